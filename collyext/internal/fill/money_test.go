package fill

import (
	"reflect"
	"testing"

	"github.com/bojanz/currency"

	"github.com/collyheal/collyheal/robust"
)

func TestMoney(t *testing.T) {
	for _, test := range []struct{ tagged, text, want string }{
		{"", "12,50 €", "12.50 EUR"}, {"", "USD 7", "7.00 USD"}, {"", "US$ 7.5", "7.50 USD"}, {"", "US $7.50", "7.50 USD"}, {"", "CA$19.99", "19.99 CAD"},
		{"", "$19.99 AUD", "19.99 AUD"}, {"", "R$ 1.449,00", "1449.00 BRL"}, {"", "1 299,50 zł", "1299.50 PLN"}, {"", "９８０円", "980 JPY"},
		{"", "(Ksh 1,234.50)", "-1234.50 KES"}, {"", "١٬٢٣٤٫٥٠ ج.م.", "1234.50 EGP"}, {"", "0.1234 €", "0.1234 EUR"}, {"", "12,- €", "12.00 EUR"},
		{"", "€12345678901234567.89", "12345678901234567.89 EUR"},
		{"", "$5", ""}, {"", "5 kr", ""}, {"", "5", ""}, {"", "€5 USD", ""}, {"", "5 all", ""},
		{"CAD", "$5", "5.00 CAD"}, {"GBP", "£5", "5.00 GBP"}, {"SEK", "5 kr", "5.00 SEK"}, {"USD", "5", "5.00 USD"}, {"INR", "Rs. 5", "5.00 INR"},
		{"CAD", "C$5", "5.00 CAD"}, {"NIO", "C$5", "5.00 NIO"}, {"", "C$5", ""}, {"USD", "C$5", ""}, {"", "A$5", "5.00 AUD"}, {"USD", "AU$5", "5.00 AUD"},
		{"SGD", "S$5", "5.00 SGD"}, {"USD", "S$5", ""}, {"MXN", "Mex$5", "5.00 MXN"}, {"USD", "Mex$5", ""}, {"CAD", "5 $ US", "5.00 USD"},
		{"USD", "AU $5", "5.00 AUD"}, {"CAD", "AS LOW AS $5", "5.00 CAD"}, {"USD", "U$S 5", "5.00 USD"},
		{"PKR", "₨5", "5.00 PKR"}, {"NZD", "5 dollars", "5.00 NZD"}, {"EUR", "5 dollars", ""}, {"EUR", "Rs. 5", ""}, {"USD", "₿5", ""},
		{"USD", "€5", "5.00 EUR"}, {"USD", "5 kr", ""}, {"USD", "£5", ""}, {"USD", "$5k", ""}, {"USD", "99¢", ""}, {"USD", "5%", ""},
	} {
		var got currency.Amount
		err := parseMoney(&field{currency: test.tagged}, reflect.ValueOf(&got).Elem(), source{text: test.text})
		if (err != nil) != (test.want == "") || err == nil && got.String() != test.want {
			t.Errorf("%q with currency=%s is %v, %v; want %q", test.text, test.tagged, got, err, test.want)
		}
	}
}

// Whatever CLDR writes for an amount is read as that amount, or not at all.
func TestAmountsAsLocalesWriteThem(t *testing.T) {
	read, all := 0, 0
	for _, locale := range []string{"en", "de", "de-CH", "fr", "fr-CM", "pl", "pt", "sv", "nl", "sw", "ar-EG", "fa", "hi", "bn", "ja", "he", "tr", "my"} {
		for _, number := range []string{"7.25", "-7.25", "1234567.89", "-1234567.89"} {
			for _, code := range []string{"EUR", "USD", "KES", "CHF"} {
				want, _ := currency.NewAmount(number, code)
				format := currency.NewFormatter(currency.NewLocale(locale))
				format.AccountingStyle = all%3 == 0
				text := format.Format(want)
				var got currency.Amount
				err := parseMoney(&field{currency: code}, reflect.ValueOf(&got).Elem(), source{text: text})
				if all++; err == nil {
					read++
				}
				if err == nil && !got.Equal(want) {
					t.Errorf("%s: %q is read as %v", locale, text, got)
				}
			}
		}
	}
	if read < all*9/10 {
		t.Errorf("only %d of %d are read", read, all)
	}
}

func TestYesOrNo(t *testing.T) {
	type item struct {
		Plain  bool  `heal:"plain"`
		Tagged bool  `heal:"tagged,true=Auf Lager|Nur noch * Stück|No,false=Ausverkauft|Nur noch 0 Stück"`
		Sale   bool  `heal:"sale,present"`
		Maybe  *bool `heal:"maybe"`
	}
	fields, err := fieldsOf(reflect.TypeFor[item](), nil)
	if err != nil {
		t.Fatal(err)
	}
	plan := &Plan{item: reflect.TypeFor[item](), page: fields}
	read := func(name string, v robust.Value) (item, error) {
		found := robust.Value{Node: -1, Status: robust.Primary, Text: "no"}
		values := map[string]robust.Value{"plain": found, "tagged": found, "sale": found, "maybe": found, name: v}
		got := plan.Items(robust.Page{}, robust.Result{Fields: values}, Options{Note: func(string, robust.Value) {}})[0]
		return got.Value.Interface().(item), got.Err
	}
	for _, test := range []struct{ field, text, want string }{
		{"plain", "In Stock!", "true"}, {"plain", "https://schema.org/OutOfStock", "false"}, {"plain", "Not in stock", ""}, {"plain", "https://schema.org/PreOrder", ""},
		{"tagged", "nur noch 3 Stück", "true"}, {"tagged", "no", "true"}, {"tagged", "Ausverkauft", "false"}, {"tagged", "false", "false"},
		{"tagged", "Nicht auf Lager", ""}, {"tagged", "Nur noch 0 Stück", ""},
	} {
		got, err := read(test.field, robust.Value{Node: -1, Status: robust.Primary, Text: test.text})
		value := map[string]bool{"plain": got.Plain, "tagged": got.Tagged}[test.field]
		if (err != nil) != (test.want == "") || err == nil && value != (test.want == "true") {
			t.Errorf("%q is %v, %v; want %q", test.text, value, err, test.want)
		}
	}
	for status, want := range map[robust.Status]bool{robust.Primary: true, robust.Absent: false} {
		if got, err := read("sale", robust.Value{Node: -1, Status: status, Text: "Sale"}); err != nil || got.Sale != want {
			t.Errorf("a badge that is %s gives %v, %v", status, got.Sale, err)
		}
	}
	if _, err := read("sale", robust.Value{Status: robust.Failed}); err == nil {
		t.Error("a badge that has failed gives a no")
	}
}
