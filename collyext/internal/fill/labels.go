package fill

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/collyheal/collyheal/robust"
)

// ForExamples plans to fill structs of type t from the set that the examples will give.
// It needs only their names and labels, and checks that these suit the struct.
// Rows names the list whose rows are the items, and is empty if pages are.
func ForExamples(t reflect.Type, examples []robust.Example, rows string) (*Plan, error) {
	fields, err := fieldsOf(t, nil)
	if err != nil {
		return nil, err
	}
	known := fields
	if rows != "" {
		known = append(slices.Clip(fields), &field{name: rows, kind: robust.Records, cells: fields})
	}
	var labels []robust.Labels
	for _, example := range examples {
		if err := eachLabel(known, example.Name, example.Labels, func(*field, string) error { return nil }); err != nil {
			return nil, err
		}
		labels = append(labels, example.Labels)
	}
	p, err := ForSet(t, offeredBy(labels))
	if err != nil {
		return nil, err
	}
	known = p.page
	if rows != "" {
		if p.rows != rows {
			return nil, errors.New("the rows have no field of their own: label each field in the rows or beside them, not both")
		}
		known = append(slices.Clip(known), &field{name: rows, kind: robust.Records, cells: p.cells})
	}
	for _, example := range examples {
		err := eachLabel(known, example.Name, example.Labels, func(f *field, text string) error {
			return f.check(text)
		})
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// eachLabel calls check with every text among the labels, and fails for a label that has no field.
func eachLabel(fields []*field, page string, labels robust.Labels, check func(f *field, text string) error) error {
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		f := find(fields, name)
		label := labels[name]
		kind := KindOf(label)
		switch {
		case f == nil:
			return &robust.FieldError{Field: name, Page: page, Err: fmt.Errorf("the struct has no field with the tag heal:%q in that place", name)}
		case kind != "" && kind != f.kind:
			return &robust.FieldError{Field: name, Page: page, Err: fmt.Errorf("the struct wants %s, but the label is %s", kindNames[f.kind], kindNames[kind])}
		}
		for _, text := range textsOf(label) {
			if err := check(f, text); err != nil {
				return &robust.FieldError{Field: name, Page: page, Err: err}
			}
		}
		for _, row := range label.Rows {
			if err := eachLabel(f.cells, page, row, check); err != nil {
				return err
			}
		}
	}
	return nil
}

// KindOf returns the kind of field that a label is for, or "" for one that says "absent".
func KindOf(label robust.Label) robust.Kind {
	switch {
	case label.Text != "":
		return robust.Text
	case len(label.Items) > 0:
		return robust.List
	case len(label.Rows) > 0:
		return robust.Records
	}
	return ""
}

func textsOf(label robust.Label) []string {
	if label.Text != "" {
		return []string{label.Text}
	}
	return label.Items
}

// offeredBy describes the fields that a set learnt from the labels will have.
func offeredBy(all []robust.Labels) []robust.Field {
	fields, rows := map[string]robust.Field{}, map[string][]robust.Labels{}
	for _, labels := range all {
		for name, label := range labels {
			if kind := KindOf(label); kind != "" {
				fields[name] = robust.Field{Name: name, Kind: kind, Samples: append(fields[name].Samples, textsOf(label)...)}
				rows[name] = append(rows[name], label.Rows...)
			}
		}
	}
	var offered []robust.Field
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f := fields[name]
		f.Layouts = []robust.Layout{{Fields: offeredBy(rows[name])}}
		offered = append(offered, f)
	}
	return offered
}
