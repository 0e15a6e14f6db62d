package fill

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// The causes of an item's error, each within a [robust.FieldError].
var (
	ErrNoValue = errors.New("no value")
	ErrStrict  = errors.New("a fallback in strict mode")
)

// An Item is a struct, filled as far as it could be.
type Item struct {
	Value reflect.Value
	// Row is the item's place in its list, and 0 for a page.
	Row    int
	Fields map[string]robust.Value
	// Err says why the item is not whole.
	Err error
}

// Options are the settings of [Plan.Items].
type Options struct {
	// Strict fails an item unless each of its fields is primary or absent.
	Strict bool
	// Note is told how each field ended, once for each page or row that has it.
	Note func(name string, v robust.Value)
}

// Items returns the page's items in order. A bad row of a list within an item is left out
// of it, and stands before it as an item of the row's own type.
// A value that does not suit its type is marked as failed, in result too.
func (p *Plan) Items(page robust.Page, result robust.Result, opts Options) []Item {
	w := &filler{Options: opts, page: page}
	whole := w.item(p.item, p.page, "", result.Fields)
	if p.rows == "" {
		return append(w.items, whole)
	}

	list := valueOf(result.Fields, p.rows)
	w.Note(p.rows, list)
	if list.Status == robust.Failed {
		whole.Err = errors.Join(noValue(p.rows, list), whole.Err)
		return append(w.items, whole)
	}
	// Each row is given values of its own, but the page's fields count only once.
	again := &filler{page: page, Options: Options{Strict: opts.Strict, Note: func(string, robust.Value) {}}}
	for i, row := range list.Items {
		item := w.item(p.item, p.cells, "", row.Fields)
		item.Row = i
		item.Fields = make(map[string]robust.Value, len(p.page)+len(p.cells))
		maps.Copy(item.Fields, row.Fields)
		for _, f := range p.page {
			item.Fields[f.name] = result.Fields[f.name]
		}
		item.Err = errors.Join(item.Err, again.fields(item.Value, p.page, "", item.Fields))
		if item.Err == nil && w.Strict && fellBack(list) {
			item.Err = strict(p.rows, list)
		}
		w.items = append(w.items, item)
	}
	return w.items
}

type filler struct {
	Options
	page  robust.Page
	base  *string // of the page's links, once known
	items []Item
}

func (w *filler) item(t reflect.Type, fields []*field, prefix string, values map[string]robust.Value) Item {
	item := Item{Value: reflect.New(t).Elem(), Fields: values}
	item.Err = w.fields(item.Value, fields, prefix, values)
	if item.Err != nil || slices.ContainsFunc(fields, func(f *field) bool { return values[f.name].Status.Found() }) {
		return item
	}
	// Though all its fields are optional, an item with nothing but failures is not an empty one.
	for _, f := range fields {
		if v := valueOf(values, f.name); v.Status == robust.Failed {
			item.Err = errors.Join(item.Err, noValue(prefix+f.name, v))
		}
	}
	return item
}

func (w *filler) fields(dst reflect.Value, fields []*field, prefix string, values map[string]robust.Value) error {
	var errs []error
	for _, f := range fields {
		name := prefix + f.name
		v := valueOf(values, f.name)
		if v.Status.Found() {
			member := dst.FieldByIndex(f.index)
			if err := w.field(member, f, name, v); err != nil {
				member.SetZero()
				v.Status, v.Confidence, v.Reason = robust.Failed, 0, err.Error()
				values[f.name] = v
			}
		}
		w.Note(name, v)
		switch {
		case v.Status == robust.Absent && f.answers.byPresence:
			pointee(dst.FieldByIndex(f.index))
		case !v.Status.Found() && !f.optional, v.Status == robust.Failed && w.Strict:
			errs = append(errs, noValue(name, v))
		case w.Strict && fellBack(v):
			errs = append(errs, strict(name, v))
		}
	}
	return errors.Join(errs...)
}

func (w *filler) field(dst reflect.Value, f *field, name string, v robust.Value) error {
	if f.kind == robust.Text {
		return w.value(dst, f, v)
	}
	for i, entry := range v.Items {
		next := reflect.New(dst.Type().Elem()).Elem()
		if f.kind == robust.List {
			if err := w.value(next, f, entry); err != nil {
				return err
			}
		} else {
			row := w.item(f.elem, f.cells, name+"/", entry.Fields)
			row.Row = i
			if row.Err != nil {
				w.items = append(w.items, row)
				continue
			}
			pointee(next).Set(row.Value)
		}
		dst.Set(reflect.Append(dst, next))
	}
	if dst.Len() == 0 {
		return errors.New("none of its rows is whole")
	}
	return nil
}

func (w *filler) value(dst reflect.Value, f *field, v robust.Value) error {
	text, from := v.Text, forReaders
	switch {
	case f.html:
		text = innerHTML(w.page.Tree, v)
	case f.elem == urlType:
		var err error
		if text, err = w.resolve(v); err != nil {
			return fmt.Errorf("reading %.80q as a link: %w", v.Text, err)
		}
	case f.holdsNumber():
		from = originOf(w.page.Tree, v)
	}
	return f.set(pointee(dst), text, from)
}

// check returns the error that a text would give. An exponent shows that it is from JSON.
func (f *field) check(text string) error {
	from := forReaders
	if jsonNumber.MatchString(text) && strings.ContainsAny(text, "eE") {
		from = asJSON
	}
	return f.set(reflect.New(f.elem).Elem(), text, from)
}

func (f *field) set(dst reflect.Value, text string, from origin) error {
	if err := f.parse(f, dst, source{text, from}); err != nil {
		return fmt.Errorf("reading %.80q as %v: %w", text, f.elem, err)
	}
	return nil
}

// pointee returns v, or what it newly points to if it is a pointer.
func pointee(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	v.Set(reflect.New(v.Type().Elem()))
	return v.Elem()
}

// valueOf allows for a set that has been replaced, in its store, by one with other fields.
func valueOf(values map[string]robust.Value, name string) robust.Value {
	if v, ok := values[name]; ok {
		return v
	}
	return robust.Value{Node: dom.None, Status: robust.Failed, Reason: "the set has no wrappers for it"}
}

func fellBack(v robust.Value) bool { return v.Status.Found() && v.Status != robust.Primary }

func noValue(name string, v robust.Value) error { return fieldError(name, ErrNoValue, v) }
func strict(name string, v robust.Value) error  { return fieldError(name, ErrStrict, v) }

func fieldError(name string, cause error, v robust.Value) error {
	if v.Reason == "" {
		v.Reason = string(v.Status)
	}
	return &robust.FieldError{Field: name, Err: fmt.Errorf("%w: %s", cause, v.Reason)}
}
