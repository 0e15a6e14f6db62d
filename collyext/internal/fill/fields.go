package fill

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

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
	notation notation
	html     bool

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
		return nil, fmt.Errorf("%v cannot be read from text: use a string, a number, time.Time, url.URL, "+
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
	return f, nil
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
		case last == "decimal=" && word == "", strings.HasPrefix(last, "layout=") && word != "optional" && word != "required":
			options[len(options)-1] += "," + part
		case word != "":
			options = append(options, word)
		}
	}
	return options
}

func (f *field) setOption(option string) error {
	switch key, value, _ := strings.Cut(option, "="); {
	case key == "optional" || key == "required":
		f.optional = key == "optional"
	case key == "html" && f.elem.Kind() == reflect.String:
		f.html = true
	case key == "layout" && f.elem == timeType:
		f.layout = value
	case key == "decimal" && isNumber(f.elem) && slices.Contains([]string{".", ","}, value):
		f.notation.tagged = value[0]
	default:
		return fmt.Errorf(`option %q does not suit %v: there are "optional" and "required", "html" for strings, `+
			`"layout=LAYOUT" for times, and "decimal=." and "decimal=," for numbers`, option, f.elem)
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
