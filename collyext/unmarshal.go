package collyext

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Unmarshal is [colly.HTMLElement.Unmarshal]: the selectors in the struct's tags heal, at any depth.
func (e *HTMLElement) Unmarshal(v any) error { return e.UnmarshalWithMap(v, nil) }

// UnmarshalWithMap is [colly.HTMLElement.UnmarshalWithMap].
func (e *HTMLElement) UnmarshalWithMap(v any, selectors map[string]string) error {
	pointer := reflect.ValueOf(v)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return errors.New("collyheal: Unmarshal needs a pointer to a struct")
	}
	from := selection{e.DOM, e.at}
	dst := pointer.Elem()
	if selectors == nil {
		return from.unmarshalStruct(dst)
	}
	for _, name := range slices.Sorted(maps.Keys(selectors)) {
		if err := from.unmarshalField(dst.FieldByName(name), selectors[name], ""); err != nil {
			return err
		}
	}
	return nil
}

func (from selection) unmarshalStruct(dst reflect.Value) error {
	for field, value := range dst.Fields() {
		if err := from.unmarshalField(value, field.Tag.Get("selector"), field.Tag.Get("attr")); err != nil {
			return err
		}
	}
	return nil
}

// unmarshalField keeps colly's ways, odd ones included, so that a ported crawler fills the same structs.
func (from selection) unmarshalField(dst reflect.Value, selector, attribute string) error {
	if !dst.CanSet() || selector == "-" {
		return nil
	}
	switch dst.Kind() {
	case reflect.String:
		dst.SetString(from.find(selector).value(attribute))
		return nil
	case reflect.Slice:
		return from.unmarshalSlice(dst, selector, attribute)
	case reflect.Struct, reflect.Pointer:
		if selector != "" {
			from = from.find(selector)
		}
		if from.Length() == 0 {
			return nil
		}
		if selector != "" {
			from.at.shown()
		}
		filled, err := from.unmarshalNew(dst.Type())
		if err == nil {
			dst.Set(filled)
		}
		return err
	}
	return errUnmarshal(dst.Type())
}

func (from selection) unmarshalSlice(dst reflect.Value, selector, attribute string) error {
	if dst.IsNil() {
		dst.Set(reflect.MakeSlice(dst.Type(), 0, 0))
	}
	elem := dst.Type().Elem()
	if kind := elem.Kind(); kind != reflect.String && kind != reflect.Struct && kind != reflect.Pointer {
		return errUnmarshal(dst.Type())
	}
	found := from.find(selector)
	for _, one := range found.EachIter() {
		item := selection{one, found.at}
		next := reflect.New(elem).Elem()
		if elem.Kind() == reflect.String {
			next.SetString(item.value(attribute))
		} else {
			item.at.shown()
			next, _ = item.unmarshalNew(elem) // colly keeps an item as far as it could be filled
		}
		dst.Set(reflect.Append(dst, next))
	}
	return nil
}

// unmarshalNew returns a struct or a pointer to one, filled up to the first error.
func (from selection) unmarshalNew(t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	if t.Kind() == reflect.Pointer {
		v.Set(reflect.New(t.Elem()))
	}
	if reflect.Indirect(v).Kind() != reflect.Struct {
		return v, errUnmarshal(t)
	}
	return v, from.unmarshalStruct(reflect.Indirect(v))
}

func (from selection) value(attribute string) string {
	if attribute == "" {
		return strings.TrimSpace(from.First().Text())
	}
	return from.holding(attribute).AttrOr(attribute, "")
}

func errUnmarshal(t reflect.Type) error {
	return fmt.Errorf("collyheal: Unmarshal cannot fill %v: it takes strings, structs, pointers to structs and slices of these", t)
}
