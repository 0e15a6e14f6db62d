package collyext

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/unstable"
)

// An Example is a page with the right values of its fields. One without Labels or Rows is a further
// page on which wrappers are ranked. The log names those whose labels would help most.
type Example struct {
	// URL is fetched through the collector, unless File or Body has the page.
	// Then it says where the page came from, and where a repair may look for it again.
	URL  string
	File string
	Body []byte
	// Labels are the fields that the page has once.
	Labels Labels
	// Rows makes this a list page, with an item for each row: label two or three, in page order.
	// Fields in Labels, such as a link to the next page, are copied into every item.
	Rows []Labels
}

// Labels maps the names in a struct's tags to text as it stands on the page. A value is
//
//   - a string,
//   - a []string for a whole list, or a []Labels for a whole list of records,
//   - what [Some] returns, for part of either, or
//   - nil for a field that is not on the page. One that is left out says nothing.
type Labels map[string]any

// A Sample is part of a list, as a value in [Labels].
type Sample[T string | Labels] []T

// Some labels a list by some of its items, in page order.
func Some[T string | Labels](items ...T) Sample[T] { return items }

// rowsField is the name in the set of a list page's rows.
const rowsField = "rows"

// labelled returns the examples without their pages, and the name of their list if they are list pages.
func labelled(examples []Example) (converted []robust.Example, rows string, err error) {
	if len(examples) == 0 {
		return nil, "", errors.New("there are no examples")
	}
	for i, e := range examples {
		name := cmp.Or(e.File, unstable.CleanURL(e.URL), fmt.Sprintf("example %d", i+1))
		if e.URL == "" && e.File == "" && e.Body == nil {
			return nil, "", fmt.Errorf("%s has no URL, File or Body", name)
		}
		labels, err := e.Labels.convert(name)
		if err != nil {
			return nil, "", err
		}
		if len(e.Rows) > 0 {
			if _, taken := labels[rowsField]; taken {
				return nil, "", fmt.Errorf("%s has Rows, and so cannot have a field named %q", name, rowsField)
			}
			rows = rowsField
			if labels[rows], err = labelOf(Some(e.Rows...), rows, name); err != nil {
				return nil, "", err
			}
		}
		converted = append(converted, robust.Example{Name: name, Labels: labels})
	}
	return converted, rows, nil
}

func (l Labels) convert(page string) (robust.Labels, error) {
	labels := robust.Labels{}
	for field, value := range l {
		var err error
		if labels[field], err = labelOf(value, field, page); err != nil {
			return nil, err
		}
	}
	return labels, nil
}

func labelOf(value any, field, page string) (label robust.Label, err error) {
	var rows []Labels
	switch value := value.(type) {
	case nil:
	case string:
		label.Text = strings.TrimSpace(value)
	case []string:
		label.Items = value
	case Sample[string]:
		label.Items, label.Partial = value, true
	case []Labels:
		rows = value
	case Sample[Labels]:
		rows, label.Partial = value, true
	default:
		return label, &robust.FieldError{Field: field, Page: page, Err: fmt.Errorf(
			"a label is text as it stands on the page (a string, []string, []Labels, Some(...) or nil), not %T", value)}
	}
	for _, row := range rows {
		cells, err := row.convert(page)
		if err != nil {
			return label, err
		}
		label.Rows = append(label.Rows, cells)
	}
	return label, nil
}

// withBodies returns the examples with their files read.
func withBodies(examples []Example) ([]Example, error) {
	examples = slices.Clone(examples)
	for i, e := range examples {
		if e.File != "" && e.Body == nil {
			var err error
			if examples[i].Body, err = os.ReadFile(e.File); err != nil {
				return nil, err
			}
		}
	}
	return examples, nil
}

// digest is the same for the same examples, in this release and in later ones.
// What a URL serves today is no part of it.
func digest(examples []Example, labels []robust.Example) string {
	hash := sha256.New()
	for i, e := range examples {
		text := strings.ReplaceAll(string(e.Body), "\r\n", "\n") // as git may check a file out either way
		fmt.Fprintf(hash, "%q %x ", unstable.WithoutLogin(e.URL), sha256.Sum256([]byte(text)))
		writeLabels(hash, labels[i].Labels)
	}
	return fmt.Sprintf("examples sha256:%x", hash.Sum(nil))
}

func writeLabels(w io.Writer, labels robust.Labels) {
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		label := labels[name]
		fmt.Fprintf(w, "%q %q %q %t %d ", name, label.Text, label.Items, label.Partial, len(label.Rows))
		for _, row := range label.Rows {
			writeLabels(w, row)
		}
	}
	fmt.Fprintln(w)
}
