package fill

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"
)

var moneyType = reflect.TypeFor[currency.Amount]()

// errUnknownCurrency is for an amount that may well be the field.
var errUnknownCurrency = errors.New(`add the currency to the field's tag, as in "currency=USD"`)

// currenciesOf has, for each symbol in CLDR, the codes of the currencies that go by it: in English, and in their own countries.
var currenciesOf = sync.OnceValue(func() map[string][]string {
	codes := map[string][]string{}
	add := func(code string, symbols ...string) {
		for _, symbol := range symbols {
			if !slices.Contains(codes[symbol], code) {
				codes[symbol] = append(codes[symbol], code)
			}
		}
	}
	for _, code := range currency.GetCurrencyCodes() {
		add(code, symbolOf(code, "en"), symbolOf(code, "en-001"))
	}
	for i := range 26 * 26 {
		country := string([]rune{'A' + rune(i/26), 'A' + rune(i%26)})
		code, exists := currency.ForCountryCode(country)
		if !exists {
			continue
		}
		spoken, _ := language.Make("und-" + country).Base()
		symbol := symbolOf(code, spoken.String()+"-"+country)
		add(code, symbol, symbolOf(code, "en-"+country))
		if symbol == "$" && strings.HasPrefix(code, country) {
			add(code, country+"$", "$"+country)
		}
	}
	return codes
})

func symbolOf(code, locale string) string {
	symbol, _ := currency.GetSymbol(code, currency.NewLocale(locale))
	return plainUnit(symbol)
}

// spokenMoney has names that pages give to currencies, and CLDR does not.
var spokenMoney = map[string]string{
	"euro": "EUR", "euros": "EUR", "руб": "RUB", "грн": "UAH", "lei": "RON", "лв": "BGN", "tl": "TRY", "sfr": "CHF", "円": "JPY", "원": "KRW", "đ": "VND",
	"р": "RUB BYN", "fr": "CHF XAF XOF XPF", "rs": "INR LKR MUR NPR PKR SCR", "din": "RSD MKD", "元": "CNY HKD TWD",
	"﷼": "IRR OMR QAR SAR YER", "₵": "GHS", "₲": "PYG",
}

// otherNames stand for whatever a better known unit does.
var otherNames = map[string]string{"dollar": "$", "dollars": "$", "₨": "rs", "₤": "£", "﹩": "$"}

// plainUnit makes the ways to write one unit the same.
func plainUnit(unit string) string {
	return strings.Trim(strings.ReplaceAll(strings.Map(plainRune, unit), " ", ""), ".")
}

// denoted returns the currencies that a unit may stand for.
func denoted(unit string) []string {
	unit = plainUnit(unit)
	unit = cmp.Or(otherNames[strings.ToLower(unit)], unit)
	hasSign := strings.ContainsFunc(unit, isCurrencySign)
	spoken := spokenMoney[strings.ToLower(unit)]
	switch {
	case unit == "" || len(unit) == 1 && !hasSign && unit != "R": // a letter is as often a magnitude, as "K" is
		return nil
	case currency.IsValid(unit):
		return []string{unit}
	case spoken != "":
		return strings.Fields(spoken)
	}
	codes := currenciesOf()[unit]
	if codes == nil {
		codes = currenciesOf()[strings.ToLower(unit)]
	}
	letters := strings.ToUpper(strings.Join(strings.FieldsFunc(unit, isCurrencySign), ""))
	isClear := len(codes) == 1 && (strings.HasPrefix(codes[0], letters) || symbolOf(codes[0], "en") == unit)
	if !hasSign || letters == "" || isClear {
		return codes
	}
	// Pages put any start of a country's name beside a sign. "C$" is Nicaragua's in CLDR, but Canada's on most of them.
	return slices.DeleteFunc(slices.Clone(currency.GetCurrencyCodes()), func(code string) bool {
		return code[0] != letters[0] && !slices.Contains(codes, code)
	})
}

func isMoney(unit string) bool {
	return strings.ContainsFunc(plainUnit(unit), isCurrencySign) || denoted(unit) != nil
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// unitsAround returns the currencies that end the text before a number, and that begin the one after it.
func unitsAround(before, after string) (units []string) {
	before, after = strings.TrimRight(before, " (-"), strings.TrimLeft(after, " ),-")
	for _, text := range []string{unitBefore.FindString(before), unitAfter.FindString(after)} {
		words := strings.Fields(text)
		if code := strings.Join(words, ""); isMoney(code) && (len(words) == 1 || currenciesOf()[plainUnit(code)] != nil) {
			units = append(units, code)
		} else {
			units = append(units, slices.DeleteFunc(words, func(word string) bool { return !isMoney(word) })...)
		}
	}
	return units
}

// CurrencyAround returns the currency that ends the text before a number or begins the one after it, or "".
func CurrencyAround(before, after string) string {
	if before == "" && after == "" {
		return ""
	}
	return strings.Join(unitsAround(before, after), " ")
}

// currencyOf returns the one that fits all of a number's units. The tag's decides between several, and stands in where there is no unit.
func currencyOf(units []string, tagged string) (string, error) {
	var fitting []string
	for _, unit := range units {
		codes := denoted(unit)
		if len(codes) == 0 {
			return "", fmt.Errorf("%q is no known currency", unit)
		}
		if fitting != nil {
			codes = slices.DeleteFunc(slices.Clone(codes), func(code string) bool { return !slices.Contains(fitting, code) })
		}
		if len(codes) == 0 {
			return "", fmt.Errorf("%q are not one currency", units)
		}
		fitting = codes
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case tagged == "":
		return "", fmt.Errorf("its currency is not clear: %w", errUnknownCurrency)
	case fitting != nil && !slices.Contains(fitting, tagged):
		return "", fmt.Errorf("%q is not %s", units[0], tagged)
	}
	return tagged, nil
}

func parseMoney(f *field, dst reflect.Value, s source) error {
	plain, err := f.notation.read(s.text, false, s.from)
	if err != nil {
		return err
	}
	if strings.ContainsAny(s.text, "¢%") {
		return errors.New("it is no amount of a currency's main unit")
	}
	n, _ := findNumber(s.text) // one with an exponent has no unit
	code, err := currencyOf(n.units, f.currency)
	if err != nil {
		return err
	}
	amount, err := currency.NewAmount(plain, code)
	if err == nil && amount.Round().Equal(amount) {
		amount = amount.Round() // which gives it the currency's usual decimals
	}
	dst.Set(reflect.ValueOf(amount))
	return err
}
