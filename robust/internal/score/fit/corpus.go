package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/sync/errgroup"

	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A testCase is some labelled examples and the pages that came later.
type testCase struct {
	ID, Site, Suite, View string
	Fold                  int
	Examples, Tests       []*entry

	real bool         // it is in the corpus as it stands
	set  *layout.Site // nil if nothing could be learnt
	file []byte       // the same as a wrapper file
}

func (c *testCase) String() string { return c.ID }

// An entry is a page with its values. For a list of records they are its columns.
type entry struct {
	Page, URL string
	Fields    map[string]value

	file string // of a page of the corpus
	html string // of a made-up page
	// grafted says that a made-up page is to be put into a real one, which has more to distract.
	grafted bool
}

func (e *entry) fieldNames() []string { return slices.Sorted(maps.Keys(e.Fields)) }

// A value is a list, or one text, or with no texts absent.
type value struct {
	texts []string
	list  bool
}

func (v *value) UnmarshalJSON(data []byte) error {
	v.list = data[0] == '['
	if v.list {
		return json.Unmarshal(data, &v.texts)
	}
	return json.Unmarshal(slices.Concat([]byte("["), bytes.TrimPrefix(data, []byte("null")), []byte("]")), &v.texts)
}

func (v value) MarshalJSON() ([]byte, error) {
	switch {
	case len(v.texts) == 0:
		return []byte("null"), nil
	case v.list:
		return json.Marshal(v.texts)
	}
	return json.Marshal(v.texts[0])
}

func gunzip(name string) ([]byte, error) {
	packed, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return io.ReadAll(r)
}

func loadCases(folder string) (cases []*testCase, err error) {
	for _, name := range []string{"cases.jsonl.gz", "catalogues.jsonl.gz"} {
		lines, err := gunzip(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(lines) {
			c := &testCase{real: true}
			if err := json.Unmarshal(line, c); err != nil {
				return nil, err
			}
			for _, e := range slices.Concat(c.Examples, c.Tests) {
				e.file = filepath.Join(folder, "pages", e.Page+".html.gz")
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// derive returns another case of the same site.
func (c *testCase) derive(suite string, examples, tests []*entry) *testCase {
	return &testCase{ID: suite + "/" + c.ID, Site: c.Site, Suite: suite, View: c.View, Fold: c.Fold, Examples: examples, Tests: tests}
}

// derived returns further cases of the same pages: the redesigns run backwards, and
// the catalogues learnt from one example, as users often do.
func derived(cases []*testCase) (more []*testCase) {
	const mostTests = 8
	for _, c := range cases {
		switch c.Suite {
		case "drift":
			more = append(more, c.derive("back", c.Tests[:1], c.Examples[:1]))
		case "relaunch-items":
			more = append(more, c.derive("back-items", c.Tests[len(c.Tests)-1:], c.Examples))
		case "redesign-items":
			more = append(more, c.derive("back-items", c.Tests[:1], c.Examples[:1]))
		case "site-items", "calm-items", "restyle-items", "steady":
			more = append(more, c.derive("one-example", c.Examples[:1], c.Tests[max(0, len(c.Tests)-mostTests):]))
		}
	}
	return more
}

// mostOthers is how many pages of other sites a set is tried on.
const mostOthers = 6

// otherItems returns a case for each catalogue that tries its set on a page of other sites with the same fields.
func otherItems(cases []*testCase) (more []*testCase) {
	catalogues := slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool {
		return !slices.Contains([]string{"site-items", "calm-items", "relaunch-items", "redesign-items"}, c.Suite)
	})
	for _, c := range catalogues {
		var others []*entry
		for _, d := range catalogues {
			if !c.mayBeTriedOn(d) {
				continue
			}
			shared := sharedFields(c, d)
			e := *d.Tests[len(d.Tests)-1]
			e.Fields = maps.Clone(e.Fields)
			maps.DeleteFunc(e.Fields, func(name string, _ value) bool { return !slices.Contains(shared, name) })
			others = append(others, &e)
		}
		if len(others) > 0 {
			more = append(more, c.derive("other-items", c.Examples, read.Sample(others, mostOthers)))
		}
	}
	return more
}

// derivedLists returns further redesigns of the lists that have been learnt: each one run backwards, where its
// own wrappers give the rest of the example's rows, and the lists of other sites that have the same cells.
func derivedLists(cases []*testCase) (more []*testCase, err error) {
	lists := slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool { return c.Suite != "redesign-lists" || c.set == nil })
	for _, c := range lists {
		example, err := c.inFull(c.Examples[0])
		if err != nil {
			return nil, err
		}
		more = append(more, c.derive("back-lists", c.Tests[:1], []*entry{example}))
		var others []*entry
		for _, d := range lists {
			e := d.Tests[0]
			if d != c && d.Fold == c.Fold && slices.Equal(e.fieldNames(), example.fieldNames()) {
				others = append(others, e)
			}
		}
		if len(others) > 0 {
			more = append(more, c.derive("other-lists", c.Examples, read.Sample(others, mostOthers)))
		}
	}
	return more, nil
}

// remembering returns the case's set with the outline that a crawl of its examples and its unscored pages would leave.
func (c *testCase) remembering() (*layout.Site, error) {
	var root *outline.Part
	for i, e := range slices.Concat(c.Examples, c.Tests) {
		if i >= len(c.Examples) && len(e.Fields) > 0 {
			break
		}
		document, err := c.parse(e)
		if err != nil {
			return nil, err
		}
		root = outline.Merge(root, outline.Of(outline.NewPage(page.New(pageOf(document, e)))))
	}
	return layout.NewSite(c.set.Fields, []*layout.Layout{c.set.Layouts[0].With(nil, nil, root)}), nil
}

// inFull labels a page of the examples' layout with all that the case's set reads there.
func (c *testCase) inFull(e *entry) (*entry, error) {
	root, err := c.parse(e)
	if err != nil {
		return nil, err
	}
	outcomes, _ := decide.Page(c.set, page.New(pageOf(root, e)), decide.Options{Arbiter: score.Fitted(), PrimaryOnly: true})
	whole := *e
	whole.Fields = map[string]value{}
	for i, o := range outcomes {
		if f := c.set.Fields[i]; len(o.Columns) == 0 {
			whole.Fields[f.Name] = value{read.Texts(o.Items), f.Kind != schema.Text}
		}
		for k, cell := range o.Columns {
			column := value{list: true}
			for _, row := range o.Cells {
				column.texts = append(column.texts, strings.Join(read.Texts(row[k].Items), " "))
			}
			whole.Fields[cell.Name] = column
		}
	}
	return &whole, nil
}

// body returns an entry's page as the case sees it: for the view "markup", without its metadata.
func (c *testCase) body(e *entry) ([]byte, error) {
	if e.file == "" {
		return []byte(e.html), nil
	}
	page, err := gunzip(e.file)
	if err != nil || c.View != "markup" {
		return page, err
	}
	var kept []byte
	skipping := false
	for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
		raw := slices.Clone(z.Raw())
		token := z.Token()
		isTag := token.Type != html.TextToken
		switch {
		case isTag && (token.Data == "script" || token.Data == "title"):
			skipping = token.Type == html.StartTagToken
		case skipping, isTag && token.Data == "meta" && !bytes.Contains(bytes.ToLower(raw), []byte("charset")):
		default:
			kept = append(kept, raw...)
		}
	}
	return kept, nil
}

// learnAll runs the command on each case, so that the sets are just what users get.
func learnAll(cases []*testCase, command string) error {
	// Cases of several suites have the same examples.
	first := map[string]*testCase{}
	for _, c := range slices.Backward(cases) {
		first[c.examplesKey()] = c
	}
	err := each(slices.Collect(maps.Values(first)), func(_ int, c *testCase) error { return c.learn(command) })
	for _, c := range cases {
		learnt := first[c.examplesKey()]
		c.set, c.file = learnt.set, learnt.file
	}
	return err
}

func (c *testCase) examplesKey() string { return c.View + string(must(json.Marshal(c.Examples))) }

func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}

// each works on all the cases or crawls in parallel. An error names the one that it came from.
func each[T fmt.Stringer](all []T, do func(int, T) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, one := range all {
		group.Go(func() error {
			if err := do(i, one); err != nil {
				return fmt.Errorf("%s: %w", one, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (c *testCase) learn(command string) error {
	folder, err := os.MkdirTemp("", "fit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := c.layOut(folder); err != nil {
		return err
	}
	wrappers := filepath.Join(folder, "wrappers.json")
	learning := exec.Command(command, "learn", filepath.Join(folder, "examples.json"), "--out", wrappers, "--keep-going")
	output, err := learning.CombinedOutput()
	if err != nil && learning.ProcessState.ExitCode() != 1 { // 1 says that a field could not be learnt
		return fmt.Errorf("%w: %s", err, output)
	}
	data, err := os.ReadFile(wrappers)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var stored layout.Site
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	c.set, c.file = layout.NewSite(stored.Fields, stored.Layouts), data
	return nil
}

// layOut writes the examples as a user would have them.
func (c *testCase) layOut(folder string) error {
	var examples []map[string]any
	for i, e := range c.Examples {
		body, err := c.body(e)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("example-%d.html", i)
		if err := write(filepath.Join(folder, name), body); err != nil {
			return err
		}
		var fields any = e.Fields
		if c.hasRecords() {
			fields = map[string]any{recordsField: e.rows()}
		}
		examples = append(examples, map[string]any{"page": name, "url": e.URL, "fields": fields})
	}
	return write(filepath.Join(folder, "examples.json"), must(json.Marshal(map[string]any{"examples": examples})))
}

const recordsField = "rows"

func (c *testCase) hasRecords() bool {
	return strings.HasSuffix(c.Suite, "records") || strings.HasSuffix(c.Suite, "-lists")
}

// records returns the entry's columns as rows, in which a missing cell is "".
func (e *entry) records() (records []map[string]string) {
	for name, column := range e.Fields {
		for r, text := range column.texts {
			if r == len(records) {
				records = append(records, map[string]string{})
			}
			records[r][name] = text
		}
	}
	return records
}

// rows returns the entry's first three rows as a list of records labelled in part.
func (e *entry) rows() (rows []any) {
	records := e.records()
	for _, record := range records[:min(len(records), 3)] {
		row := map[string]value{}
		for name, text := range record {
			row[name] = valueOf(text)
		}
		rows = append(rows, row)
	}
	return append(rows, "...")
}

func valueOf(text string) value {
	if text == "" {
		return value{}
	}
	return value{texts: []string{text}}
}
