// Package labelfile reads and writes the examples file of "collyheal learn": pages and their labels,
// in YAML or JSON.
//
// It walks the document's nodes itself, where a decoder would turn the label 007 into a
// number and could not name the line of a fault.
package labelfile

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/collyheal/collyheal/robust"
)

// MaxBytes is the size of the largest file that [Parse] takes.
const MaxBytes = 4 << 20

const maxExamples = 100

// version is the newest format. It adds "at" and "without", and a file that has neither is still written as version 1.
const version = 2

// A File is the content of an examples file.
type File struct {
	Examples []Example
	// Warnings point at what was read one way and may have been meant another.
	Warnings []string
	// Order has the names of the fields and cells, each where it first stands.
	Order []string

	source *yaml.Node // the document, if it is YAML
	crlf   bool
}

// An Example is one labelled page. It has a Page, a URL or both.
type Example struct {
	// Page is the path of a file, as it was typed.
	Page   string
	URL    string
	Labels robust.Labels
}

// Parse reads an examples file.
func Parse(file []byte) (File, error) {
	if len(file) > MaxBytes {
		return File{}, fmt.Errorf("the file is larger than %d MiB", MaxBytes>>20)
	}
	r := reader{budget: maxExpanded, named: map[string]bool{}}
	root, err := r.document(file)
	if err != nil {
		return File{}, err
	}
	r.Examples, err = r.examples(root)
	if err != nil {
		return File{}, err
	}
	r.crlf = bytes.Contains(file, []byte("\r\n"))
	return r.File, nil
}

// ParseLabel reads one label, as it stands in an examples file.
func ParseLabel(text []byte) (robust.Label, error) {
	r := reader{budget: maxExpanded, named: map[string]bool{}}
	root, err := r.document(text)
	if err != nil {
		return robust.Label{}, err
	}
	return r.label("value", root, 0)
}

func (r *reader) examples(root *yaml.Node) ([]Example, error) {
	if root.Kind != yaml.MappingNode {
		return nil, at(root, `an examples file starts with the key "examples"`)
	}
	entries, err := r.mapping(root, 0)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(entries.get("version")); err != nil {
		return nil, err
	}
	if err := entries.only("examples", "version"); err != nil {
		return nil, err
	}
	list := entries.get("examples")
	switch {
	case list == nil || list.Kind == yaml.SequenceNode && len(list.Content) == 0:
		return nil, errors.New("the file has no examples")
	case list.Kind != yaml.SequenceNode:
		return nil, at(list, `"examples" must be a list, each entry starting with "- "`)
	case len(list.Content) > maxExamples:
		return nil, at(list, "%d examples are more than the limit of %d", len(list.Content), maxExamples)
	}
	examples := make([]Example, len(list.Content))
	for i, n := range list.Content {
		if examples[i], err = r.example(n); err != nil {
			return nil, err
		}
	}
	return examples, nil
}

func checkVersion(n *yaml.Node) error {
	if n == nil {
		return nil
	}
	switch v, err := strconv.Atoi(n.Value); {
	case err != nil || v < 1:
		return at(n, "the version must be a whole number, such as %d", version)
	case v > version:
		return at(n, "format version %d is from a newer collyheal; this one reads up to %d", v, version)
	}
	return nil
}

func (r *reader) example(n *yaml.Node) (e Example, err error) {
	if n, err = r.visit(n); err != nil {
		return e, err
	}
	if n.Kind != yaml.MappingNode {
		return e, at(n, "an example has the keys page, url and fields")
	}
	entries, err := r.mapping(n, 0)
	if err != nil {
		return e, err
	}
	if err := entries.only("page", "url", "fields"); err != nil {
		return e, err
	}
	if e.Page, err = entries.text("page"); err != nil {
		return e, err
	}
	if e.URL, err = entries.text("url"); err != nil {
		return e, err
	}
	fields := entries.get("fields")
	switch {
	case e.Page == "" && e.URL == "":
		return e, at(n, "the example needs a page or a url")
	case IsURL(e.Page):
		return e, at(n, `"page" is for a file; give an address as "url"`)
	case e.Page == "" && !IsURL(e.URL):
		return e, at(n, `to be fetched, the url must start with http:// or https://; give a file as "page"`)
	case fields == nil || fields.Kind != yaml.MappingNode || len(fields.Content) == 0:
		return e, at(n, `the example needs "fields", with a line "name: label" indented under it for each`)
	}
	e.Labels, err = r.labels(fields, 0)
	return e, err
}

// IsURL reports whether a page is given by an address that can be fetched.
func IsURL(address string) bool {
	address = strings.ToLower(address)
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}
