package expr

import (
	"strconv"
	"strings"
)

// parsePath is the inverse of [Path.String]. It reports false for any other XPath.
func parsePath(source string) (Path, bool) {
	in := scanner(source)
	p, ok := in.path()
	for ok && in.take(union) {
		var other Path
		other, ok = in.path()
		ok = ok && !other.First
		p.Or = append(p.Or, other)
	}
	// Printing it again settles all that the scanner was lax about.
	return p, ok && p.String() == source
}

// A scanner is what is left to read.
type scanner string

func (in *scanner) take(text string) bool {
	rest, ok := strings.CutPrefix(string(*in), text)
	*in = scanner(rest)
	return ok
}

func (in *scanner) path() (p Path, ok bool) {
	p.First = in.take("(")
	p.Relative = in.take(".")
	for in.take("/") {
		s := in.step()
		startsFromRow := p.Relative && len(p.Steps) == 0
		maySidestep := startsFromRow && s.After.Value == "" && s.Position >= 0
		testsText := s.Name == TextNode && len(s.Tests) > 0
		if s.Axis == Sibling && !maySidestep || testsText {
			return Path{}, false
		}
		p.Steps = append(p.Steps, s)
	}
	return p, !p.First || len(p.Steps) == 1
}

func (in *scanner) step() Step {
	s := Step{Axis: Child}
	if in.take("/") {
		s.Axis = Descendant
	} else if in.take(siblingAxis) {
		s.Axis = Sibling
	}
	s.After.Name, s.After.Value, _ = in.form(afterForm)
	if _, odd, ok := in.form(oddNameForm); ok {
		s.Name = odd
	} else if in.take(TextNode) {
		s.Name = TextNode
	} else if !in.take("*") {
		s.Name = in.name()
	}
	if position := in.position(); s.After.Value == "" { // after a label, [1] is part of the form
		s.Position = position
	}
	for t, ok := in.test(); ok; t, ok = in.test() {
		s.Tests = append(s.Tests, t)
	}
	return s
}

func (in *scanner) position() int {
	for k, form := range positionForms {
		if k > 0 && in.take(form) {
			return -k
		}
	}
	inside, rest, _ := strings.Cut(string(*in), "]")
	if k, err := strconv.Atoi(strings.TrimPrefix(inside, "[")); err == nil && k > 0 {
		*in = scanner(rest)
		return k
	}
	return 0
}

func (in *scanner) test() (Test, bool) {
	for op, form := range forms {
		if name, value, ok := in.form(form); ok {
			return Test{Op(op), name, value}, true
		}
	}
	return Test{}, false
}

// form reads one of the printed forms whole, or nothing.
func (in *scanner) form(form string) (name, value string, ok bool) {
	for at := *in; ; {
		text, rest, more := strings.Cut(form, "%")
		if !at.take(text) {
			return "", "", false
		}
		if !more {
			*in = at
			return name, value, true
		}
		form = rest[1:]
		switch rest[0] {
		case 'n':
			name = at.name()
			ok = name != ""
		case 'v':
			value = at.literal()
			ok = value != ""
		case 't':
			value = strings.Trim(at.literal(), " ")
			ok = value != ""
		}
		if !ok {
			return "", "", false
		}
	}
}

func (in *scanner) name() string {
	name := string(*in)[:nameLength(string(*in))]
	in.take(name)
	return name
}

func (in *scanner) literal() string {
	if !in.take("concat(") {
		return in.quoted()
	}
	var value strings.Builder
	for more := true; more; more = in.take(",") {
		value.WriteString(in.quoted())
	}
	in.take(")")
	return value.String()
}

func (in *scanner) quoted() string {
	for _, quote := range []string{"'", `"`} {
		if in.take(quote) {
			value, rest, _ := strings.Cut(string(*in), quote)
			*in = scanner(rest)
			return value
		}
	}
	return ""
}
