package expr

import (
	"strconv"
	"strings"
)

// forms gives the XPath of each test, for printing and parsing alike:
// %n is its name, %v its value as a literal, and %t that value between spaces.
var forms = [...]string{
	Equals:  "[@%n=%v]",
	Token:   "[contains(concat(' ',normalize-space(@%n),' '),%t)]",
	NoToken: "[not(contains(concat(' ',normalize-space(@%n),' '),%t))]",
	Prefix:  "[starts-with(@%n,%v)]",
	Infix:   "[contains(@%n,%v)]",
	Has:     "[@%n]",
	Lacks:   "[not(@%n)]",
	Holds:   "[%n]",
	NoChild: "[not(%n)]",
	Labeled: "[%n[normalize-space()=%v]]",
	// The first predicate makes it select nothing, not the first column, once the heading is gone.
	Column: "[count(ancestor::table[1]//%n[normalize-space()=%v])=1]" +
		"[count(preceding-sibling::*)=count(ancestor::table[1]//%n[normalize-space()=%v]/preceding-sibling::*)]",
	Under:     "[preceding-sibling::%n[1][normalize-space()=%v]]",
	NotBegins: "[not(starts-with(normalize-space(),%v))]",
	Begins:    "[starts-with(normalize-space(),%v)]",
	OneOf:     "[contains(%t,concat(' ',name(),' '))]",
	Says:      "[contains(.,%v)]",
	Inner:     "[.//*[contains(concat(' ',normalize-space(@%n),' '),%t)]]",
	NoInner:   "[not(.//*[contains(concat(' ',normalize-space(@%n),' '),%t)])]",
	NoInfix:   "[not(contains(@%n,%v))]",
}

const (
	// An anchor is printed label first: the other way round, antchfx/xpath is worse than quadratic.
	afterForm   = "%n[normalize-space()=%v]/following-sibling::"
	oddNameForm = "*[name()=%v]"
	siblingAxis = "following-sibling::"
	union       = " | "
)

var positionForms = [...]string{-Last: "[last()]", -NotFirst: "[position()>1]", -NotLast: "[position()<last()]", -NextToLast: "[last()-1]"}

// String returns the path as XPath 1.0.
func (p Path) String() string {
	var b strings.Builder
	if p.Relative || len(p.Steps) == 0 {
		b.WriteByte('.')
	}
	for _, s := range p.Steps {
		s.print(&b)
	}
	if p.First {
		return "(" + b.String() + ")[1]"
	}
	for _, other := range p.Or {
		b.WriteString(union + other.String())
	}
	return b.String()
}

func (s Step) print(b *strings.Builder) {
	b.WriteString([...]string{Descendant: "//", Child: "/", Sibling: "/" + siblingAxis}[s.Axis])
	if s.After.Value != "" {
		fill(b, afterForm, s.After.Name, s.After.Value)
	}
	switch {
	case s.Name == "":
		b.WriteByte('*')
	case s.Name == TextNode || PlainName(s.Name):
		b.WriteString(s.Name)
	default:
		fill(b, oddNameForm, "", s.Name)
	}
	switch {
	case s.After.Value != "":
		b.WriteString("[1]")
	case s.Position > 0:
		b.WriteString("[" + strconv.Itoa(s.Position) + "]")
	case s.Position < 0:
		b.WriteString(positionForms[-s.Position])
	}
	for _, t := range s.Tests {
		fill(b, forms[t.Op], t.Name, t.Value)
	}
}

func fill(b *strings.Builder, form, name, value string) {
	for {
		text, rest, more := strings.Cut(form, "%")
		b.WriteString(text)
		if !more {
			return
		}
		form = rest[1:]
		switch rest[0] {
		case 'n':
			b.WriteString(name)
		case 'v':
			b.WriteString(literal(value))
		case 't':
			b.WriteString(literal(" " + value + " "))
		}
	}
}

// literal quotes s. XPath 1.0 has no escapes, so a text with both quotes is put together.
func literal(s string) string {
	switch {
	case !strings.Contains(s, "'"):
		return "'" + s + "'"
	case !strings.Contains(s, `"`):
		return `"` + s + `"`
	}
	return "concat('" + strings.ReplaceAll(s, "'", `',"'",'`) + "')"
}

// PlainName reports whether a tag or attribute name can stand in XPath and CSS as it is.
func PlainName(s string) bool { return s != "" && nameLength(s) == len(s) }

func nameLength(s string) int {
	for i := range len(s) {
		switch c := s[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_':
		case i > 0 && strings.IndexByte("0123456789-", c) >= 0:
		default:
			return i
		}
	}
	return len(s)
}
