package robust

import (
	"errors"
	"fmt"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Page is a parsed page and where it came from.
type Page struct {
	Tree *dom.Tree
	// URL resolves the page's links and tells which item it shows. It may be empty.
	URL string
	// Posted says that a GET of the URL would not bring the page, as where it answered a form. A repair never fetches it again.
	Posted bool
}

// An Example is a page with the right values of its fields. One without any is just a further page of the site.
type Example struct {
	Page
	// Name stands for the page in messages. Without one, its URL or number does.
	Name   string
	Labels Labels
}

// Labels maps the names of fields to their values on one page or in one record.
// A field that is left out says nothing; the zero [Label] says that it is absent.
type Labels map[string]Label

// A Label is the right value of a field. Set one of Text, Items, Rows and Nodes.
//
// Text is as it stands on the page. It is found despite white space, Unicode form,
// quote style and, failing that, letter case.
type Label struct {
	Text  string
	Items []string
	Rows  []Labels
	// Partial says that Items or Rows are only some of the list, in page order.
	Partial bool
	// At is optional. It is an XPath for the one element in which the label stands, for a text that stands
	// in several places or a list that has a like one beside it. It holds for this page only.
	At string
	// Without has XPaths for rows that do not belong to Rows. Rows like them are left out on every page.
	Without []string
	// Nodes points at elements, in document order, where the others quote text.
	// Rows may go with it, one for each node, and label what lies within by Nodes too.
	Nodes []dom.Node
}

// A Kind is the form of a field's value.
type Kind string

// The kinds of field.
const (
	Text     Kind = "text"     // one value
	List     Kind = "list"     // values in page order
	Records  Kind = "records"  // rows, each with fields of its own
	Elements Kind = "elements" // learnt from [Label.Nodes]; each may have fields of its own
)

// The causes of a [FieldError].
var (
	ErrNotOnPage     = errors.New("label is not on the page")
	ErrContradiction = errors.New("examples contradict each other")
	ErrNoWrapper     = errors.New("no wrapper found")
)

// A FieldError says why a field could not be learnt.
type FieldError struct {
	Field string
	// Page names the example at fault, if one is.
	Page string
	Err  error
}

// Error names the field, the page and the cause.
func (e *FieldError) Error() string {
	if e.Page == "" {
		return fmt.Sprintf("field %q: %v", e.Field, e.Err)
	}
	return fmt.Sprintf("field %q on %s: %v", e.Field, e.Page, e.Err)
}

// Unwrap returns the cause.
func (e *FieldError) Unwrap() error { return e.Err }
