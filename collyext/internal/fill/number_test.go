package fill

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	const refused = ""
	tests := []struct {
		text  string
		known notation
		whole bool
		want  string
	}{
		{text: "42", want: "42"},
		{text: "007", want: "007"},
		{text: "8,5", want: "8.5"},
		{text: "$1,299.00", want: "1299"},
		{text: "ab 1.299,50 €", want: "1299.5"},
		{text: "1 299,50 zł", want: "1299.5"},
		{text: "CHF 1'299.95", want: "1299.95"},
		{text: "₹12,34,567", want: "1234567"},
		{text: "1.234.567", want: "1234567"},
		{text: "0.125", want: "0.125"},
		{text: "1234.567", want: "1234.567"},
		{text: "$.99", want: "0.99"},
		{text: "Rs.500", want: "500"},
		{text: "12,- €", want: "12"},
		{text: "-3.5 °C", want: "-3.5"},
		{text: "−$4", want: "-4"},
		{text: "$-4", want: "-4"},
		{text: "HW-104", want: "104"},
		{text: "Price - 5", want: "5"},
		{text: "85 m²", want: "85"},
		{text: "5 km", want: "5"},
		{text: "100m", want: "100"},
		{text: "90 min", want: "90"},

		{text: "1.299", want: refused},
		{text: "1,299", want: refused},
		{text: "1,299 reviews", whole: true, want: "1299"},
		{text: "1.299", known: notation{tagged: ','}, want: "1299"},
		{text: "1.299", known: notation{tagged: '.'}, want: "1.299"},
		{text: "1.299", known: notation{labelled: ','}, want: "1299"},
		{text: "1.299", known: notation{labelled: '.'}, whole: true, want: "1.299"},
		{text: "8.5", known: notation{labelled: ','}, want: "8.5"},
		{text: "8.5", known: notation{tagged: ','}, want: refused},

		{text: "-US $5.00", want: "-5"},
		{text: "-S/ 5.00", want: "-5"},
		{text: "-%0,4", want: "-0.4"},
		{text: "(-) $5.00", want: "-5"},
		{text: "(US $5.00)", want: "-5"},
		{text: ",99 €", want: "0.99"},
		{text: "-.5", want: "-0.5"},
		{text: "Fr. -.90", want: refused},
		{text: "99¢", known: notation{usual: map[string]bool{}}, want: refused},
		{text: "0.4% ↓", known: notation{usual: map[string]bool{}}, want: refused},
		{text: "$1.2-million", want: refused},
		{text: "$5 (millions)", want: refused},
		{text: "1,2 € Mio.", want: refused},
		{text: "1,2 miljoonaa €", want: refused},

		{text: "free", want: refused},
		{text: "4.5 out of 5", want: refused},
		{text: "$10–$20", want: refused},
		{text: "10 20", want: refused},
		{text: "12.03.2024", want: refused},
		{text: "1½", want: refused},
		{text: "1e5", want: refused},
		{text: "1.2k views", want: refused},
		{text: "3 million", want: refused},
		{text: "£5m", want: refused},
		{text: "3万", want: refused},
	}
	for _, test := range tests {
		if got, err := test.known.read(test.text, test.whole, forReaders); got != test.want || (err != nil) != (test.want == refused) {
			t.Errorf("%q with %+v = %q, %v; want %q", test.text, test.known, got, err, test.want)
		}
	}
}

func TestTextAroundANumber(t *testing.T) {
	for label, texts := range map[string]map[string]string{
		"$12.50": {
			"($1,234.50)": "-1234.5", "$(12.00)": "-12", "- $34.50": "-34.5", "-US$ 4": "-4", "$ -4": "-4", "$4-": "-4", "Balance: -$4": "-4", "(-$4)": "-4",
			"$12.50 each": "12.5", "$12.50 USD": "12.5", "$12.50 including tax": "12.5", "+$3": "3", "$5 (sale)": "5",
			"$5 off": "", "$1.5T": "", "$2 bn": "", "$3MM": "", "$45.10 CR": "", "$45.10 DR": "", "Refund - $5": "", "Saving ($5)": "", "▼ $5": "",
		},
		"CHF 1’100.00": {"CHF-34.50": "-34.5", "-CHF 34.50": "-34.5", "Fr.-34.50": "-34.5", "CHF 12.–": "12", "(CHF 5.00)": "-5", "TCHF 120": "", "CHF 1.2 Mio.": ""},
		"12,50 €": {
			"34,50- €": "-34.5", "34,50 €-": "-34.5", "– 34,50 €": "-34.5", "(34,50 €)": "-34.5", "(34,50) €": "-34.5", "12,- €": "12", "2\u202f450,75\u00a0€": "2450.75",
			"1,2 mln €": "", "1,2 M€": "", "1,2 Md €": "", "T€ 120": "", "3 millions d’euros": "", "3 miljoen": "", "1,5 тыс. €": "", "2 qzx €": "",
		},
		"12.50":     {"\u200e-34.50": "-34.5", "－34.50": "-34.5", "(1,234.50)": "", "34.50 -": "", "5 %": "5", "-5 %": "-5", "₹1.2 Cr": "", "₹45 Lac": "", "2 juta": "", "3億": ""},
		"Ksh 12.50": {"(Ksh 1,234.50)": "-1234.5", "Ksh M1.5": "", "elfu 15": "", "Price: 15": "15", "From Ksh 15": "15", "(Xyz 15)": ""},
		"Rated 4.5": {"Rated 3": "3", "٤٫٥": "4.5", "４．５": "4.5", "१२": "12"},
		"(7)":       {"(12)": "12"},
		"HW-100":    {"HW-104": "104"},
		"950 views": {"1 view": "1", "1.5m views": "", "2 K views": ""},
		"3 days":    {"1 day": "1", "2 weeks": ""},
		"100 m":     {"250 m": "250", "2 km": ""},
		"1,2 mln":   {"1,2 mln": ""},
	} {
		var known notation
		known.learn([]string{label})
		for text, want := range texts {
			if got, err := known.read(text, false, forReaders); got != want {
				t.Errorf("%q beside %q = %q, %v; want %q", text, label, got, err, want)
			}
		}
	}
}

func TestLabelledMark(t *testing.T) {
	for labels, want := range map[string]byte{"12|8,5": ',', "1,299|$3.10": '.', "1.000.000": ',', "1.299|7": 0, "1,5|2.5": 0, "n/a": 0} {
		if got := labelledMark(strings.Split(labels, "|")); got != want {
			t.Errorf("labelledMark(%s) = %q, want %q", labels, got, want)
		}
	}
}

// However a number is written, it is read right or, with no mark known, called ambiguous.
func TestNumbersAreNeverMisread(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		whole := strconv.Itoa(random.IntN(1 << random.IntN(34)))
		fraction := fmt.Sprintf("%04d", random.IntN(10000))[:random.IntN(5)]
		style := [][2]string{{",", "."}, {".", ","}, {" ", ","}, {"'", "."}, {"", "."}, {"", ","}}[random.IntN(6)]
		text := whole
		for i := len(whole) - 3; i > 0; i -= 3 {
			text = text[:i] + style[0] + text[i:]
		}
		if fraction != "" {
			text += style[1] + fraction
		}
		want, _ := strconv.ParseFloat(whole+"."+fraction, 64)
		for _, known := range []notation{{}, {tagged: style[1][0]}, {labelled: style[1][0]}} {
			plain, err := known.read("€ "+text, false, forReaders)
			if got, _ := strconv.ParseFloat(plain, 64); (err != nil || got != want) && (known.tagged+known.labelled != 0 || !errors.Is(err, errAmbiguous)) {
				t.Fatalf("%q with %+v = %q, %v; want %v", text, known, plain, err, want)
			}
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1.299,00 €", "-.5", "1 2,3.4", "..1'"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, whole bool) {
		plain, err := notation{}.read(text, whole, forReaders)
		if _, parseErr := strconv.ParseFloat(plain, 64); err == nil && errors.Is(parseErr, strconv.ErrSyntax) {
			t.Errorf("%q was read as %q", text, plain)
		}
	})
}
