package fill

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bojanz/currency"

	"github.com/collyheal/collyheal/robust"
)

// A field is a struct's field with a "heal" tag.
type field struct {
	name     string
	index    []int
	kind     robust.Kind
	elem     reflect.Type // the type of one value or row, without pointer or slice
	optional bool

	parse    parser // nil for records
	layout   string
	zone     *time.Location // nil for UTC
	notation notation
	html     bool
	currency string
	answers  answers

	cells []*field
}

// fieldsOf returns the tagged fields of t and of the structs that it embeds.
// Within are the records that hold t.
func fieldsOf(t reflect.Type, within []reflect.Type) ([]*field, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	if slices.Contains(within, t) {
		return nil, fmt.Errorf("%v holds itself", t)
	}
	var fields []*field
	for _, member := range reflect.VisibleFields(t) {
		tag, tagged := member.Tag.Lookup("heal")
		if !tagged || tag == "-" {
			continue
		}
		f, err := newField(t, member, tag, within)
		if err == nil && find(fields, f.name) != nil {
			err = fmt.Errorf("another field is named %q too", f.name)
		}
		if err != nil {
			return nil, fmt.Errorf("%v.%s: %w", t, member.Name, err)
		}
		fields = append(fields, f)
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf(`%v has no field with a tag such as heal:"title"`, t)
	}
	return fields, nil
}

func newField(owner reflect.Type, member reflect.StructField, tag string, within []reflect.Type) (*field, error) {
	if !member.IsExported() {
		return nil, errors.New("a field with a tag must be exported")
	}
	if _, err := reflect.Zero(owner).FieldByIndexErr(member.Index); err != nil {
		return nil, errors.New("embed its struct, not a pointer to it")
	}
	f := &field{index: member.Index, kind: robust.Text, elem: member.Type}
	f.optional = f.elem.Kind() == reflect.Pointer || f.elem.Kind() == reflect.Slice
	if f.elem.Kind() == reflect.Slice && parserFor(f.elem) == nil {
		f.kind, f.elem = robust.List, f.elem.Elem()
	}
	if f.elem.Kind() == reflect.Pointer {
		f.elem = f.elem.Elem()
	}
	f.parse = parserFor(f.elem)
	switch {
	case f.parse != nil:
	case f.kind == robust.List && f.elem.Kind() == reflect.Struct:
		var err error
		if f.cells, err = fieldsOf(f.elem, append(within, owner)); err != nil {
			return nil, err
		}
		f.kind = robust.Records
	default:
		return nil, fmt.Errorf("%v cannot be read from text: use a string, a number, a bool, currency.Amount, time.Time, url.URL, "+
			"an encoding.TextUnmarshaler, or a slice of these or of structs", member.Type)
	}

	f.name, tag, _ = strings.Cut(tag, ",")
	if f.name == "" {
		f.name = member.Name
	}
	for _, option := range splitOptions(tag) {
		if err := f.setOption(option); err != nil {
			return nil, err
		}
	}
	if f.zone != nil {
		return f, nil
	}
	return f, checkZone(f.layout)
}

// splitOptions splits at commas, but for those in a layout and the one in "decimal=,".
func splitOptions(tag string) []string {
	var options []string
	for part := range strings.SplitSeq(tag, ",") {
		part := strings.TrimRight(part, " ")
		last := ""
		if len(options) > 0 {
			last = options[len(options)-1]
		}
		switch word := strings.TrimSpace(part); {
		case last == "decimal=" && word == "", strings.HasPrefix(last, "layout=") && !followsLayout(word):
			options[len(options)-1] += "," + part
		case word != "":
			options = append(options, word)
		}
	}
	return options
}

func followsLayout(option string) bool {
	return option == "optional" || option == "required" || strings.HasPrefix(option, "zone=")
}

func (f *field) setOption(option string) error {
	isBool := f.elem.Kind() == reflect.Bool
	switch key, value, _ := strings.Cut(option, "="); {
	case key == "optional" || key == "required":
		f.optional = key == "optional"
	case key == "html" && f.elem.Kind() == reflect.String:
		f.html = true
	case key == "layout" && f.elem == timeType:
		f.layout = value
	case key == "zone" && f.elem == timeType && value != "":
		var err error
		f.zone, err = time.LoadLocation(value)
		return err
	case key == "currency" && f.elem == moneyType && value != "" && currency.IsValid(value):
		f.currency = value
	case key == "true" && isBool:
		f.answers.yes = anyOf(value)
	case key == "false" && isBool:
		f.answers.no = anyOf(value)
	case option == "present" && isBool && f.kind == robust.Text:
		f.answers.byPresence = true
	case key == "decimal" && f.holdsNumber() && slices.Contains([]string{".", ","}, value):
		f.notation.tagged = value[0]
	default:
		return fmt.Errorf(`option %q does not suit %v: there are "optional" and "required", "html" for strings, `+
			`"layout=LAYOUT" and "zone=Europe/Oslo" for times, "decimal=." and "decimal=," for numbers, "currency=USD" for money, `+
			`and "true=TEXT|TEXT", "false=TEXT|TEXT" and "present" for bools`, option, f.elem)
	}
	return nil
}

func find(fields []*field, name string) *field {
	for _, f := range fields {
		if f.name == name {
			return f
		}
	}
	return nil
}
