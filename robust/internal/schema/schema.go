// Package schema is what a wrapper file stores, and the hashes that it is written in.
//
// Files outlive releases, so nothing here may change its meaning: a new fact gets a new key and
// raises the format. What earlier formats stored is brought up to date when it is read (upgrade.go).
package schema

import (
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Kind is the form of a field's value.
type Kind string

// The kinds, as in package robust.
const (
	Text     Kind = "text"
	List     Kind = "list"
	Records  Kind = "records"
	Elements Kind = "elements"
)

// A Field is a page's field or a row's cell.
type Field struct {
	Name   string   `json:"name"`
	Kind   Kind     `json:"kind"`
	Advice []string `json:"advice,omitempty"`
	// Above says that a cell is the heading of its row's group. Its variants are then those of
	// a list of all the page's headings, and each row has the last one before it.
	Above bool `json:"above,omitempty"`
	// Variants has the newest first.
	Variants []*Variant `json:"layouts"`
}

// A Variant is a field on one layout of the site.
type Variant struct {
	Revision int `json:"revision"`
	// Corrects is the [Variant.ID] of an earlier variant that is not used while this one stands.
	Corrects Mark `json:"corrects,omitempty"`
	// Wrappers has the primary first.
	Wrappers []Wrapper `json:"wrappers"`
	// Run says that a row is a selected node and its siblings up to the next.
	Run     bool     `json:"run,omitempty"`
	Cells   []*Field `json:"cells,omitempty"`
	Profile Profile  `json:"profile"`
}

// A Wrapper selects nodes and reads them.
type Wrapper struct {
	XPath  expr.Query  `json:"xpath"`
	Reader read.Reader `json:"read,omitzero"`
	// Copy is the number of the look that it reads, from 1; 0 in a wrapper added by hand.
	Copy  int     `json:"copy,omitempty"`
	Right float64 `json:"right,omitempty"`
	Wrong float64 `json:"wrong,omitempty"`
}

// A Profile is what a field was like on the examples.
type Profile struct {
	// Single says that an [Elements] field had one element each time.
	Single   bool `json:"single,omitempty"`
	Optional bool `json:"optional,omitempty"`
	// Plain says that no label had text that a reader does not see, so none joins a value.
	Plain bool `json:"plain,omitempty"`
	// Unshadowed says that the labels were read without the text of shadow roots.
	Unshadowed bool `json:"unshadowed,omitempty"`

	Shape Shape `json:"shape"`
	// Traits are those of all its copies together.
	Traits Traits `json:"traits,omitempty"`
	Looks  []Look `json:"looks"`
	Seen   []Seen `json:"seen,omitempty"`
	// Values marks the texts of the examples' values.
	Values Marks `json:"values,omitempty"`
	// Repeats is the share of a column's cells that repeat another.
	Repeats float64 `json:"repeats,omitempty"`
	// Units marks the words that all its numbers came with, such as "kg".
	Units Marks `json:"units,omitempty"`
	// Placeholders marks the texts, such as "?", that stood in its place where it was labelled absent.
	Placeholders Marks `json:"placeholders,omitempty"`
	// Constants marks texts that were the same on different items, among the pages without labels.
	Constants Marks `json:"constants,omitempty"`
}

// A Look is how one copy of a field stood on the examples.
type Look struct {
	Channel Channel `json:"channel"`
	Tag     string  `json:"tag"`
	// Words are those of the node's attributes, Around those of its ancestors', and Path their tags.
	Words  string `json:"words,omitempty"`
	Around string `json:"around,omitempty"`
	Path   string `json:"path,omitempty"`
	// Label and Column are set where they can be trusted to name the value.
	Label  string `json:"label,omitempty"`
	Column string `json:"column,omitempty"`
	Traits Traits `json:"traits,omitempty"`
	// Depth is how far down the page's text it stood, from 0 to 1, and Offset how far from the
	// main heading, as a signed logarithm. Pieces is the logarithm of its number of text nodes.
	Depth  float64 `json:"depth,omitempty"`
	Offset float64 `json:"offset,omitempty"`
	Pieces float64 `json:"pieces,omitempty"`

	// Places marks the node itself, Home its container, and Near the elements around it.
	Places Marks `json:"places,omitempty"`
	Home   Marks `json:"home,omitempty"`
	Near   Marks `json:"near,omitempty"`
	// These mark the text just before it, the one just after, and the heading above.
	Before  Marks `json:"before,omitempty"`
	After   Marks `json:"after,omitempty"`
	Heading Marks `json:"heading,omitempty"`

	// These are the stems that most examples had in the texts just before and after it.
	StemsBefore Marks `json:"stems_before,omitempty"`
	StemsAfter  Marks `json:"stems_after,omitempty"`
	// Position marks where it and its ancestors stood among their siblings.
	Position Marks `json:"position,omitempty"`

	// Peered says that other values stood in its place: on the page or, for a cell, in its row.
	Peered  bool    `json:"peered,omitempty"`
	Setting Setting `json:"aspects,omitempty"`

	earlierLook
}

// A Setting counts what a reader would tell a value by. It leaves out the aspects that say nothing of this one.
type Setting map[Aspect]Counts

// An Aspect is one part of a setting. Package setting reads and weighs them.
type Aspect string

// The aspects.
const (
	OwnNames  Aspect = "names"    // the tags and classes of the value and the elements around it
	Parts     Aspect = "parts"    // those of the elements within it
	Label     Aspect = "label"    // the words before it, or a link's own
	Suffix    Aspect = "suffix"   // the words after it
	Column    Aspect = "column"   // the heading of its column
	Section   Aspect = "section"  // the heading or caption of its block
	Icon      Aspect = "icon"     // the picture before it
	Prefix    Aspect = "prefix"   // the words in it, before its number
	Unit      Aspect = "unit"     // the words in it, after its number
	Currency  Aspect = "currency" // its currency or percent sign
	Number    Aspect = "number"   // whether it has a number
	Stroke    Aspect = "stroke"   // whether it is struck out
	Region    Aspect = "region"   // whether it is hidden, or in a sidebar or the like
	Amounts   Aspect = "amounts"  // the other amounts close by
	Cheaper   Aspect = "cheaper"  // whether a slightly lower amount stands close by
	Inner     Aspect = "inner"    // whether a lower one stands within its element, of which it is only the own text
	Dearer    Aspect = "dearer"   // whether a higher one stands close by
	Target    Aspect = "target"   // the folder that a link leads to
	PeerTexts Aspect = "peers"    // the texts of its peers, where only its position tells it from them
	Order     Aspect = "order"    // its position among its peers
)

// A Channel is the way in which a page states a value.
type Channel string

// The channels.
const (
	Shown     Channel = "text"      // text that a reader sees
	Attribute Channel = "attribute" // of an element in the page
	Metadata  Channel = "metadata"  // <title>, <meta> or <link>
	Data      Channel = "json"
)

// InPage reports whether the channel is the page's body, as against what describes the page.
func (c Channel) InPage() bool { return c == Shown || c == Attribute }
