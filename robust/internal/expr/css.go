package expr

import (
	"fmt"
	"strings"
)

// CSS returns the path as a CSS selector, or "" where CSS cannot say it.
func (p Path) CSS() string {
	if p.First || len(p.Steps) == 0 || p.Steps[0].Axis != Descendant {
		return ""
	}
	var b strings.Builder
	for i, s := range p.Steps {
		compound, ok := s.css()
		if !ok {
			return ""
		}
		if i > 0 {
			b.WriteString(map[Axis]string{Descendant: " ", Child: " > "}[s.Axis])
		}
		b.WriteString(compound)
	}
	for _, other := range p.Or {
		if other.CSS() == "" {
			return ""
		}
		b.WriteString(", " + other.CSS())
	}
	return b.String()
}

func (s Step) css() (string, bool) {
	hasPlainTag := s.Name == "" || PlainName(s.Name) && s.Name == strings.ToLower(s.Name)
	if s.After.Value != "" || !hasPlainTag {
		return "", false
	}
	out := s.Name
	among := "of-type"
	if s.Name == "" {
		among = "child"
	}
	for _, t := range s.Tests {
		simple := t.CSS()
		if simple == "" {
			return "", false
		}
		out += simple
	}
	switch {
	case s.Position > 0:
		out += fmt.Sprintf(":nth-%s(%d)", among, s.Position)
	case s.Position < 0:
		out += fmt.Sprintf(cssPositions[-s.Position], among)
	case out == "":
		out = "*"
	}
	return out, true
}

// cssForms is forms for the tests that CSS can say.
var cssForms = map[Op]string{
	Equals: "[%n=%v]", Token: "[%n~=%v]", Prefix: "[%n^=%v]", Infix: "[%n*=%v]",
	NoInfix: ":not([%n*=%v])", Has: "[%n]", Lacks: ":not([%n])",
}

var cssPositions = [...]string{-Last: ":last-%s", -NotFirst: ":not(:first-%s)", -NotLast: ":not(:last-%s)", -NextToLast: ":nth-last-%s(2)"}

var cssEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `, "\r", `\d `, "\f", `\c `)

// CSS returns the test in CSS, or "" if that cannot say it.
func (t Test) CSS() string {
	switch {
	case t.Name != strings.ToLower(t.Name):
		return ""
	case t.Op == NoToken:
		return ":not(" + Test{Token, t.Name, t.Value}.CSS() + ")"
	case t.Op == Equals && t.Name == "id" && PlainName(t.Value):
		return "#" + t.Value
	case t.Op == Token && t.Name == "class" && PlainName(t.Value):
		return "." + t.Value
	}
	return strings.NewReplacer("%n", t.Name, "%v", `"`+cssEscapes.Replace(t.Value)+`"`).Replace(cssForms[t.Op])
}
