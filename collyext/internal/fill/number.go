package fill

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

var errAmbiguous = errors.New(`the decimal mark is not known: add "decimal=." or "decimal=," to the field's tag`)

var (
	numeral = regexp.MustCompile(`[0-9]+(?:[.,'’ ][0-9]+)*`)
	// grouped admits groups of three digits, and of two before the last, as in India.
	grouped = regexp.MustCompile(`^[1-9][0-9]{0,2}(?:(?:_[0-9]{3})*|(?:_[0-9]{2})*)_[0-9]{3}$`)
)

// A number is the one numeral in a text, such as "1.299,00" in "ab 1.299,00 €".
type number struct {
	negative bool
	// digits has "_" for each separator that can only be between groups.
	digits string
	// doubts are the things around it that may change it, unless the labels had them too.
	doubts []string
	// units are the currencies beside it.
	units []string
}

// findNumber declines any text in which the numeral alone would mislead: "2 for 1", "1.2k", "1½".
func findNumber(text string) (number, error) {
	text = strings.Map(plainRune, text)
	at := numeral.FindStringIndex(text)
	if at == nil {
		return number{}, errors.New("it holds no number")
	}
	before := text[:at[0]]
	digits := text[at[0]:at[1]]
	after := squares.Replace(text[at[1]:])
	if strings.ContainsFunc(before, unicode.IsNumber) || strings.ContainsFunc(after, unicode.IsNumber) {
		return number{}, errors.New("it holds more than one number")
	}
	if isAbbreviated(before, after) {
		return number{}, errors.New("its number is abbreviated")
	}
	if rest := strings.TrimRight(before, ".,"); len(rest) == len(before)-1 {
		_, money := withoutMoney(strings.TrimRight(rest, "-"))
		switch last, _ := utf8.DecodeLastRuneInString(rest); {
		case last == '-' && (money || isMoney(unitAfter.FindString(after))):
			return number{}, errors.New("its dash may be a minus or a zero") // "Fr. -.90"
		case !unicode.IsLetter(last): // ".5", but not "No.5"
			before, digits = rest, "0"+before[len(rest):]+digits
		}
	}
	n := number{digits: groupMarks.Replace(digits), units: unitsAround(before, after)}
	n.negative, n.doubts = signOf(before, after)
	if strings.Contains(text, "¢") {
		n.doubts = append(n.doubts, "¢")
	}
	n.doubts = append(n.doubts, oddWords(before, after)...)
	return n, nil
}

// plainRune makes every space, every dash and the digits of every script the same, and drops the marks that only steer the writing.
func plainRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case unicode.Is(unicode.Cf, r):
		return -1
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Pd, r), strings.ContainsRune("−⁻₋˗➖", r):
		return '-'
	case unicode.IsDigit(r):
		return '0' + digitValue(r)
	case r == '٫':
		return '.'
	case r == '٬':
		return '\''
	case width.LookupRune(r).Kind() == width.EastAsianFullwidth:
		return plainRune(width.LookupRune(r).Folded())
	}
	return r
}

// digitValue relies on Unicode's promise that each script has its ten digits in a row, from zero.
func digitValue(r rune) rune {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return (r - first) % 10
}

var (
	squares    = strings.NewReplacer("m²", "", "m³", "", "ft²", "")
	groupMarks = strings.NewReplacer(" ", "_", "'", "_", "’", "_")
)

// mark returns the decimal mark that the numeral itself shows to be in use. It is 0 if the
// numeral has no point or comma, and also if it could be read both ways, as "1.299" can.
func (n number) mark() (mark byte, ambiguous bool) {
	i := strings.LastIndexAny(n.digits, ".,")
	if i < 0 {
		return 0, false
	}
	last := n.digits[i]
	switch {
	case strings.IndexByte(n.digits, last) < i:
		return otherMark(last), false
	case strings.ContainsAny(n.digits[:i], ".,_") || !grouped.MatchString(n.digits[:i]+"_"+n.digits[i+1:]):
		return last, false
	}
	return 0, true
}

func otherMark(mark byte) byte {
	if mark == '.' {
		return ','
	}
	return '.'
}

// plain returns the number as package strconv reads it, given its decimal mark.
func (n number) plain(mark byte) (string, error) {
	whole, fraction, _ := strings.Cut(strings.ReplaceAll(n.digits, string(otherMark(mark)), "_"), string(mark))
	if strings.ContainsAny(fraction, ".,_") || strings.Contains(whole, "_") && !grouped.MatchString(whole) {
		return "", fmt.Errorf("it is not one number with the decimal mark %q", mark)
	}
	plain := strings.ReplaceAll(whole, "_", "")
	fraction = strings.TrimRight(fraction, "0")
	if fraction != "" {
		plain += "." + fraction
	}
	if n.negative {
		plain = "-" + plain
	}
	return plain, nil
}

// A notation is what is known of how a field's numbers are written.
type notation struct {
	tagged, labelled byte // decimal marks; 0 if not known
	// grouping says that a label has a point that may divide thousands.
	grouping bool
	// usual has the doubts of the labels' numbers. It is nil if no label is known.
	usual map[string]bool
}

func (o *notation) learn(labels []string) {
	o.labelled = labelledMark(labels)
	for _, label := range labels {
		if o.usual == nil {
			o.usual = map[string]bool{}
		}
		n, _ := findNumber(label)
		_, ambiguous := n.mark()
		o.grouping = o.grouping || ambiguous && strings.Contains(n.digits, ".")
		for _, doubt := range n.doubts {
			o.usual[doubt] = true
		}
	}
}

// An origin says who a number was written for.
type origin int

const (
	forReaders  origin = iota
	forMachines        // in metadata or a JSON string, where a site may use either mark
	asJSON
)

// labelledMark returns the decimal mark that some of the labels show and none contradicts.
func labelledMark(labels []string) byte {
	var found byte
	for _, label := range labels {
		n, err := findNumber(label)
		if err != nil {
			continue
		}
		if mark, _ := n.mark(); mark != 0 && found == 0 {
			found = mark
		} else if mark != 0 && mark != found {
			return 0
		}
	}
	return found
}

// read returns the number in text as package strconv reads it. The tag overrules the
// text, and the text the labels, since a page's metadata spells numbers its own way.
func (o notation) read(text string, whole bool, from origin) (string, error) {
	if from == asJSON && strings.ContainsAny(text, "eE") {
		x, err := strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(x, 'f', -1, 64), err
	}
	n, err := findNumber(text)
	if err != nil {
		return "", err
	}
	for _, doubt := range n.doubts {
		if o.usual != nil && !o.usual[doubt] {
			return "", fmt.Errorf("%q may change the number, and no label has that", doubt)
		}
	}
	mark, ambiguous := n.mark()
	// Metadata often has a decimal point where the page has none, so the labels cannot settle "1.299" there.
	pointInData := from == forMachines && ambiguous && strings.Contains(n.digits, ".")
	labelsMislead := !o.grouping
	if !whole {
		labelsMislead = o.labelled == ','
	}
	switch {
	case from == asJSON:
		mark = '.'
	case pointInData && o.tagged == 0 && labelsMislead:
		return "", errAmbiguous
	case o.tagged != 0:
		mark = o.tagged
	case ambiguous && o.labelled != 0:
		mark = o.labelled
	case ambiguous && whole: // an integer has no fraction
		mark = otherMark(n.digits[strings.IndexAny(n.digits, ".,")])
	case ambiguous:
		return "", errAmbiguous
	case mark == 0:
		mark = '.'
	}
	return n.plain(mark)
}
