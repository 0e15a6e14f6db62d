package labeller

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// This file finds the columns of some rows, and names them.

// Bounds on the columns that are proposed.
const (
	maxColumns = 12
	maxLinks   = 2
	// A column must have a cell in one of so many rows.
	rarest = 4
)

// A table is a proposed list.
type table struct {
	rows    []dom.Node
	columns []*column
	// headings is a row of plain cells that names the columns, or none.
	headings dom.Node
}

// A role is what a column takes of its elements.
type role string

const (
	asText     role = ""
	asLink     role = "link"
	asPicture  role = "picture"
	asOldPrice role = "old_price"
)

type column struct {
	// path leads from a row to its cell, and is the same in every row.
	path  string
	role  role
	cells []cell // by row
}

type cell struct {
	node dom.Node
	text string
	// way tells the cells of a column that are read differently.
	way string
}

// filled returns the cells that have a value.
func (c *column) filled() []cell {
	return slices.DeleteFunc(slices.Clone(c.cells), func(one cell) bool { return one.text == "" })
}

func (c *column) texts() (texts []string) {
	for _, one := range c.filled() {
		texts = append(texts, one.text)
	}
	return texts
}

// columnOf returns the elements of the column of texts in which n stands, or nil.
func (t table) columnOf(tree *dom.Tree, n dom.Node) []dom.Node {
	for _, c := range t.columns {
		var elements []dom.Node
		for _, one := range c.filled() {
			elements = append(elements, one.node)
		}
		if c.role == asText && slices.ContainsFunc(elements, func(e dom.Node) bool { return tree.Contains(e, n) }) {
			return elements
		}
	}
	return nil
}

func (t table) filledCells() (count int) {
	for _, c := range t.columns {
		count += len(c.filled())
	}
	return count
}

// usual returns an element of the column that is read in the plain way, or else its first.
func (c *column) usual(t *dom.Tree) dom.Node {
	i := slices.IndexFunc(c.cells, func(one cell) bool { return one.text != "" && one.way == "" })
	if i < 0 {
		i = slices.IndexFunc(c.cells, func(one cell) bool { return one.text != "" })
	}
	return elementOf(t, c.cells[i].node)
}

// mayHave reports whether a row without a cell in a column has a like element that no column has taken.
// The cell may then stand there, and must not be labelled absent.
func (t table) mayHave(tree *dom.Tree, number int, c *column) bool {
	if c.role == asOldPrice {
		return false
	}
	kind, row := kindOfElement(tree, c.usual(tree)), t.rows[number]
	for n := row + 1; n < tree.End(row); n++ {
		isLike := kindOfElement(tree, n) == kind && (c.role != asText || tree.Text(n) != "")
		takesIt := func(other *column) bool {
			taken := other.cells[number]
			return other.role == c.role && taken.text != "" && overlap(tree, n, taken.node)
		}
		if isLike && !slices.ContainsFunc(t.columns, takesIt) {
			return true
		}
	}
	return false
}

func (p Page) tableOf(rows []dom.Node) (found table) {
	found.rows, found.headings = withoutHeadings(p.Tree, rows)
	// A price with an old one beside it is marked up unlike the others, so the first reading only finds where prices stand.
	first := rowReader{Page: p, rows: found.rows}
	first.read()
	second := rowReader{Page: p, rows: found.rows, plain: first.byPath}
	second.read()

	links := 0
	for _, c := range joined(second.columns) {
		texts := c.texts()
		isTwin := slices.ContainsFunc(found.columns, func(other *column) bool {
			return slices.EqualFunc(other.cells, c.cells, func(a, b cell) bool { return a.text == b.text })
		})
		isRare := rarest*len(texts) < len(found.rows)
		isLabel := len(slices.Compact(texts)) < 2 // it is the same in every row
		saysLittle := (isRare || isLabel) && c.role != asOldPrice
		isTooMany := len(found.columns) == maxColumns || c.role == asLink && links == maxLinks
		if saysLittle || isTwin || isTooMany {
			continue
		}
		found.columns = append(found.columns, c)
		if c.role == asLink {
			links++
		}
	}
	return found
}

// joined makes one column of those that end in the same class, and that no row has both of.
func joined(columns []*column) (all []*column) {
	end := func(c *column) string { return c.path[strings.LastIndex(c.path, "/")+1:] }
	for _, c := range columns {
		_, class, _ := strings.Cut(end(c), ".")
		isNamed := len(class) > 1 || c.role != asText // without a class, a step has only its count there
		i := slices.IndexFunc(all, func(other *column) bool {
			takeTurns := slices.EqualFunc(other.cells, c.cells, func(a, b cell) bool { return a.text == "" || b.text == "" })
			return other.role == c.role && end(other) == end(c) && takeTurns
		})
		if i < 0 || !isNamed {
			all = append(all, c)
			continue
		}
		for r, moved := range c.cells {
			if moved.text != "" {
				moved.way += c.path
				all[i].cells[r] = moved
			}
		}
	}
	return all
}

// withoutHeadings takes out a first row, and its repeats, if it has words where the next ones have numbers. It returns that row too.
func withoutHeadings(t *dom.Tree, rows []dom.Node) (records []dom.Node, headings dom.Node) {
	const fewestRows = 4
	if t.Tag(rows[0]) != "tr" || len(rows) < fewestRows {
		return rows, dom.None
	}
	first := t.Text(rows[0])
	if hasDigit(first) || !hasDigit(t.Text(rows[1])) || !hasDigit(t.Text(rows[2])) {
		return rows, dom.None
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row dom.Node) bool { return t.Text(row) == first }), rows[0]
}

// A rowReader sorts the values of some rows into columns.
type rowReader struct {
	Page
	rows []dom.Node
	// plain has the columns of an earlier reading, by path and role.
	plain map[string]*column

	columns []*column
	byPath  map[string]*column
	number  int // of the row in hand
}

func (r *rowReader) read() {
	r.byPath = map[string]*column{}
	for r.number = range r.rows {
		r.element(r.rows[r.number], "", false)
	}
}

func (r *rowReader) add(path string, as role, value cell) {
	if value.text == "" {
		return
	}
	key := path + string(as)
	if r.byPath[key] == nil {
		r.byPath[key] = &column{path: path, role: as, cells: make([]cell, len(r.rows))}
		r.columns = append(r.columns, r.byPath[key])
	}
	r.byPath[key].cells[r.number] = value
}

// element reads n. Within a value, it takes only links and pictures.
func (r *rowReader) element(n dom.Node, path string, inValue bool) {
	t, row := r.Tree, r.rows[r.number]
	if t.Tag(n) == "img" {
		source := r.sourceOf(n)
		r.add(path, asPicture, cell{n, r.pointer.Address(n, source), source})
	}
	if !inValue && n != row {
		inValue = r.value(n, path)
	}
	if t.Tag(n) == "a" {
		r.add(path, asLink, cell{node: n, text: r.link(n)})
	}
	counts, term := map[string]int{}, ""
	for c := range t.Children(n) {
		mayShowValues := t.Kind(c) == dom.Element && !t.Unseen(c) && t.Tag(c) != "svg"
		if !mayShowValues || isNamesake(t, c, row) { // a reply is a row of its own
			continue
		}
		kind := kindOfElement(t, c)
		switch {
		case t.Tag(n) == "tr":
			kind = "cell"
		case t.Tag(c) == "dt" && t.Tag(n) == "dl" && n != row:
			term = t.Text(c) // it names what follows, wherever that stands in another row
			continue
		case term != "":
			kind = term
		}
		counts[kind]++
		r.element(c, fmt.Sprint(path, "/", kind, counts[kind]), inValue)
	}
}

// value adds the text of n, and reports whether that is a value.
func (r *rowReader) value(n dom.Node, path string) bool {
	t := r.Tree
	if r.plain[path] != nil {
		if price, old, isSale := r.pointer.Sale(n); isSale {
			r.add(path, asText, cell{price, t.Text(price), "sale"})
			r.add(path, asOldPrice, cell{node: old, text: t.Text(old)})
			return true
		}
	}
	const smallCell = 4 // nodes
	isSmallCell := t.Tag(n) == "td" && size(t, n) <= smallCell
	if !isSmallCell && !hasOwnText(t, n) {
		return false
	}
	r.add(path, asText, cell{node: n, text: t.Text(n)})
	return true
}

// hasOwnText reports whether n has a text outside its children that is more than a label or a separator.
func hasOwnText(t *dom.Tree, n dom.Node) bool {
	const longestLabel = 20 // bytes
	for c := range t.Children(n) {
		text := strings.TrimSpace(t.Data(c))
		hasWords := plainName(text) != "" && !strings.HasSuffix(text, ":")
		if hasWords || len(text) > longestLabel {
			return true
		}
	}
	return false
}

// columnName takes what the page says in words before what its classes say.
func (p Page) columnName(of table, c *column) string {
	if c.role != asText {
		return string(c.role)
	}
	t, texts, n := p.Tree, c.texts(), c.usual(p.Tree)
	return cmp.Or(statedName(t, n), headingOf(t, n, of.headings), className(t, n), sharedWords(texts), tagName(t, n), linkedKind(t, n), kindName(texts))
}

// headingOf returns a name from the heading of the table's column in which n stands.
func headingOf(t *dom.Tree, n, headings dom.Node) string {
	cell := nearest(t, n, "td")
	if cell == dom.None || !t.Contains(cell, n) {
		return ""
	}
	position := func(cell dom.Node) (before int) {
		for c := t.PrevSibling(cell); c != dom.None; c = t.PrevSibling(c) {
			if t.Kind(c) == dom.Element {
				before++
			}
		}
		return before
	}
	for at := max(nearest(t, cell, "table"), dom.Root); at < t.Parent(cell); at++ {
		isHeading := t.Tag(at) == "th" || t.Tag(at) == "td" && t.Parent(at) == headings
		if isHeading && position(at) == position(cell) {
			return cmp.Or(plainName(t.Text(at)), plainName(attr(t, at, "title")), signNames[t.Text(at)])
		}
	}
	return ""
}

// signNames are for headings that have no word.
var signNames = map[string]string{"#": "rank", "№": "rank", "=": "total", "Σ": "total", "%": "percent", "+/-": "change"}

// linkedKind returns what a value's own link calls it: the word right before it, as in /sets/theme-Basic, or else the first folder.
func linkedKind(t *dom.Tree, n dom.Node) string {
	a := nearest(t, n, "a")
	if a == dom.None {
		return ""
	}
	address, err := url.Parse(attr(t, a, "href"))
	if err != nil {
		return ""
	}
	steps := strings.Split(strings.Trim(address.Path, "/"), "/")
	last := strings.Split(plainName(steps[len(steps)-1]), "_")
	value, _, _ := strings.Cut(plainName(t.Text(n)), "_")
	switch {
	case slices.Index(last, value) == 1 && isWord(last[0]):
		return last[0]
	case len(steps) > 1 && isWord(steps[0]):
		return singular(plainName(steps[0]))
	}
	return ""
}

// tagNames are for the elements whose tag says what they hold.
var tagNames = map[string]string{"h2": "title", "h3": "title", "h4": "title", "time": "date", "address": "address"}

func tagName(t *dom.Tree, n dom.Node) string {
	for _, at := range closeAround(t, n) {
		if name := tagNames[t.Tag(at)]; name != "" {
			return name
		}
	}
	return ""
}
