package css

import (
	"slices"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

func TestParse(t *testing.T) {
	for selector, want := range map[string]struct {
		printed string
		names   []string
	}{
		"DIV.card>span.price":                 {"div.card > span.price", []string{"class=card", "class=price"}},
		" #main  a:not(.off, .on) ,h1+*":      {"#main a:not(.off, .on), h1 + *", []string{"id=main"}},
		`td:contains("a, b > c") ~ td`:        {`td:contains("a, b > c") ~ td`, nil},
		`[itemprop="a b"][href^='/'].md\:big`: {`[itemprop="a b"][href^='/'].md\:big`, []string{"itemprop=a b", "class=md:big"}},
		`.\31 0 li:nth-child(2n + 1)`:         {`.\31 0 li:nth-child(2n + 1)`, []string{"class=10"}},
	} {
		group, err := Parse(selector)
		if err != nil || group.String() != want.printed || !slices.Equal(group.Names(), want.names) {
			t.Errorf("%s: got %q with %q, %v", selector, group, group.Names(), err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a.b > #c[d="e"]:not(.f), g ~ h`)
	f.Add(`p:matches(^[a-z]+")`)
	f.Fuzz(func(t *testing.T, selector string) {
		group, err := Parse(selector)
		if err != nil {
			return
		}
		group.Names()
		if again, err := Parse(group.String()); err != nil || !slices.Equal(again.Names(), group.Names()) || len(again[0]) != len(group[0]) {
			t.Errorf("%q is printed as %q, and then as %q, %v", selector, group, again, err)
		}
	})
}

// A name from a page stays a name, whatever signs it has.
func TestATestFindsItsNameAlone(t *testing.T) {
	for _, value := range []string{"price", "md:big", "1st", `a"b\c`, "w-1/2", "x],*", "größe", "-"} {
		for _, key := range []string{"class", "id", "data-testid"} {
			test := TestFor(key + "=" + value)
			matcher, err := cascadia.Compile(test)
			with := func(value string) *html.Node {
				return &html.Node{Type: html.ElementNode, Data: "p", Attr: []html.Attribute{{Key: key, Val: value}}}
			}
			if err != nil || !matcher.Match(with(value)) || matcher.Match(with("other")) || nameOf(test) != key+"="+value {
				t.Errorf("%s=%s: %s, %v", key, value, test, err)
			}
		}
	}
}
