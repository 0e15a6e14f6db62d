package collyext

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gocolly/colly/v2"
)

// Colly does not export a collector's callbacks, so this file reaches them by reflection. If its fields change, we see none.

// A registration is one call of a collector's OnHTML or OnXML.
type registration struct {
	selector string
	function uintptr
	active   *atomic.Bool // detaching clears it
}

// A fieldNumbers has the places of the fields that we read, in a collector and in its record of a callback.
type fieldNumbers struct{ callbacks, lock, selector, function, active int }

var (
	htmlFields = fieldsOf("htmlCallbacks", "Selector", reflect.TypeFor[colly.HTMLCallback]())
	xmlFields  = fieldsOf("xmlCallbacks", "Query", reflect.TypeFor[colly.XMLCallback]())
)

// fieldsOf returns those of one list of callbacks, or nil if colly's types are not as we know them.
func fieldsOf(list, selector string, callback reflect.Type) *fieldNumbers {
	isKnown := true
	find := func(in reflect.Type, name string, wanted reflect.Type) int {
		field, found := in.FieldByName(name)
		if !found || field.Type != wanted {
			isKnown = false
			return 0
		}
		return field.Index[0]
	}
	collector := reflect.TypeFor[colly.Collector]()
	callbacks, found := collector.FieldByName(list)
	if !found || !strings.HasPrefix(callbacks.Type.String(), "[]*colly.") {
		return nil
	}
	record := callbacks.Type.Elem().Elem()
	numbers := &fieldNumbers{
		callbacks: callbacks.Index[0],
		lock:      find(collector, "lock", reflect.TypeFor[*sync.RWMutex]()),
		selector:  find(record, selector, reflect.TypeFor[string]()),
		function:  find(record, "Function", callback),
		active:    find(record, "active", reflect.TypeFor[atomic.Bool]()),
	}
	if !isKnown {
		return nil
	}
	return numbers
}

func (at *fieldNumbers) registrationsOf(c *colly.Collector) (all []registration) {
	if at == nil {
		return nil
	}
	collector := reflect.ValueOf(c).Elem()
	mu := (*sync.RWMutex)(collector.Field(at.lock).UnsafePointer())
	mu.RLock()
	defer mu.RUnlock()
	callbacks := collector.Field(at.callbacks)
	for i := range callbacks.Len() {
		record := callbacks.Index(i).Elem()
		active := (*atomic.Bool)(record.Field(at.active).Addr().UnsafePointer())
		all = append(all, registration{record.Field(at.selector).String(), record.Field(at.function).Pointer(), active})
	}
	return all
}

// callbacksOf returns the selectors and the functions of the user's own OnHTML callbacks that are not detached.
func callbacksOf(c *colly.Collector) (selectors []string, functions []uintptr) {
	for _, r := range htmlFields.registrationsOf(c) {
		if r.selector != oncePerPage && !r.isMarker() && r.active.Load() {
			selectors, functions = append(selectors, r.selector), append(functions, r.function)
		}
	}
	return selectors, functions
}

// Detaching must reach a callback of [Pages], which runs even where its selector matches nothing and so cannot
// be registered under that. An idle marker is registered in its place.

func htmlMarker(*colly.HTMLElement) {}
func xmlMarker(*colly.XMLElement)   {}

func (r registration) isMarker() bool {
	return r.function == reflect.ValueOf(htmlMarker).Pointer() || r.function == reflect.ValueOf(xmlMarker).Pointer()
}

// attachment returns a function that says whether the latest marker for a selector is still attached.
func (at *fieldNumbers) attachment(c *colly.Collector, selector string) (isAttached func() bool) {
	isAttached = func() bool { return true }
	for _, r := range at.registrationsOf(c) {
		if r.isMarker() && r.selector == selector {
			isAttached = r.active.Load
		}
	}
	return isAttached
}
