// Package fill turns what a wrapper set found into the user's structs.
package fill

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
)

// A Plan ties the fields of a struct to those of a set. It never changes, and goroutines may share it.
//
// A struct stands for a page if the set has all its fields. Otherwise it stands for a row
// of the set's one list that has the rest, and each row gets a copy of the page's fields.
type Plan struct {
	item  reflect.Type
	page  []*field
	rows  string // the list's name; empty if an item is a page
	cells []*field
}

// ForSet plans to fill structs of type t from a set with these fields.
func ForSet(t reflect.Type, offered []robust.Field) (*Plan, error) {
	fields, err := fieldsOf(t, nil)
	if err != nil {
		return nil, err
	}
	p := &Plan{item: t}
	var cells []robust.Field
	for _, f := range fields {
		if _, ok := offer(offered, f.name); ok {
			p.page = append(p.page, f)
		} else {
			p.cells = append(p.cells, f)
		}
	}
	for _, list := range offered {
		hasTheRest := len(p.cells) > 0 && list.Kind == robust.Records && offersAll(cellsOf(list), p.cells)
		if !hasTheRest || find(fields, list.Name) != nil {
			continue
		}
		if p.rows != "" {
			return nil, fmt.Errorf("%v could be a row of %q or of %q", t, p.rows, list.Name)
		}
		p.rows, cells = list.Name, cellsOf(list)
	}
	if p.rows == "" {
		return p, bind(fields, offered, likeliestList(offered, p.cells))
	}
	return p, errors.Join(bind(p.page, offered, nil), bind(p.cells, cells, nil))
}

// likeliestList returns the cells of a list that has some of the fields, so that an error names only the others.
func likeliestList(offered []robust.Field, fields []*field) []robust.Field {
	for _, list := range offered {
		cells := cellsOf(list)
		if slices.ContainsFunc(cells, func(cell robust.Field) bool { return find(fields, cell.Name) != nil }) {
			return cells
		}
	}
	return nil
}

// bind checks each field against the set's of that name, and learns how its numbers are written.
// A field that is only among the excused is not reported as missing.
func bind(fields []*field, offered, excused []robust.Field) error {
	var errs []error
	for _, f := range fields {
		o, ok := offer(offered, f.name)
		if _, skip := offer(excused, f.name); !ok && skip {
			continue
		}
		switch {
		case !ok:
			errs = append(errs, fmt.Errorf("field %q: no example has a value for it (they have %s)", f.name, names(slices.Concat(offered, excused))))
		case o.Kind != f.kind:
			errs = append(errs, fmt.Errorf("field %q: the struct wants %s, but the examples have %s", f.name, kindNames[f.kind], kindNames[o.Kind]))
		default:
			f.notation.learn(o.Samples)
			errs = append(errs, bind(f.cells, cellsOf(o), nil))
		}
	}
	return errors.Join(errs...)
}

var kindNames = map[robust.Kind]string{
	robust.Text: "one value", robust.List: "a list of values", robust.Records: "a list of records", robust.Elements: "a crawler's elements",
}

func offer(offered []robust.Field, name string) (robust.Field, bool) {
	if i := slices.IndexFunc(offered, func(o robust.Field) bool { return o.Name == name }); i >= 0 {
		return offered[i], true
	}
	return robust.Field{}, false
}

func offersAll(offered []robust.Field, fields []*field) bool {
	return !slices.ContainsFunc(fields, func(f *field) bool { _, ok := offer(offered, f.name); return !ok })
}

// cellsOf returns the cells of all layouts, oldest first: those were labelled by the user.
func cellsOf(list robust.Field) []robust.Field {
	var cells []robust.Field
	for _, layout := range slices.Backward(list.Layouts) {
		cells = append(cells, layout.Fields...)
	}
	return cells
}

func names(fields []robust.Field) string {
	quoted := map[string]bool{}
	for _, f := range fields {
		quoted[fmt.Sprintf("%q", f.Name)] = true
	}
	if len(quoted) == 0 {
		return "none"
	}
	return strings.Join(slices.Sorted(maps.Keys(quoted)), ", ")
}

// Rows returns the name of the list whose rows are the items, or "" if pages are.
func (p *Plan) Rows() string { return p.rows }

// Has reports whether the struct has a field of that name. A cell is named "records/cell".
func (p *Plan) Has(name string) bool { return has(p.page, name) || has(p.cells, name) }

func has(fields []*field, name string) bool {
	return slices.ContainsFunc(fields, func(f *field) bool {
		rest, within := strings.CutPrefix(name, f.name+"/")
		holdsText := f.name == name && f.parse != nil
		return holdsText || within && has(f.cells, rest)
	})
}

// Name returns the struct's name for the set's field at path.
func (p *Plan) Name(path []string) string {
	if len(path) > 1 && path[0] == p.rows {
		path = path[1:]
	}
	return strings.Join(path, "/")
}

// Admit returns an error if text cannot be the set's field at path, given its type.
// A number that could be read two ways, or in two currencies, may well be the field, and is admitted.
func (p *Plan) Admit(path []string, text string) error {
	f := p.at(path)
	if f == nil || f.parse == nil || f.elem == reflect.TypeFor[string]() {
		return nil
	}
	err := f.check(text)
	fitsAsJSON := err != nil && jsonNumber.MatchString(text) && f.set(reflect.New(f.elem).Elem(), text, asJSON) == nil
	if fitsAsJSON || errors.Is(err, errAmbiguous) || errors.Is(err, errUnknownCurrency) {
		return nil
	}
	return err
}

func (p *Plan) at(path []string) *field {
	f := &field{cells: p.page}
	if len(path) > 1 && path[0] == p.rows {
		f.cells, path = p.cells, path[1:]
	}
	for _, name := range path {
		f = find(f.cells, name)
		if f == nil {
			return nil
		}
	}
	return f
}
