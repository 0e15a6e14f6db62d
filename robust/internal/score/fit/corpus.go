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

// An entry is a page with its values. For a list of records they are its columns.
type entry struct {
	Page, URL string
	Fields    map[string]value

	file string // or
	html string
	// grafted says that a made-up page is to be put into a real one, which has more to distract.
	grafted bool
}

// A value is a list, or one text, or with no texts absent.
type value struct {
	texts []string
	list  bool
}

func (v *value) UnmarshalJSON(data []byte) error {
	if v.list = data[0] == '['; v.list {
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

// derived returns further cases of the same pages: the redesigns run backwards, and
// the catalogues learnt from one example, as users often do.
func derived(cases []*testCase) (more []*testCase) {
	add := func(c *testCase, suite string, examples, tests []*entry) {
		more = append(more, &testCase{ID: suite + "/" + c.ID, Site: c.Site, Suite: suite, View: c.View, Fold: c.Fold, Examples: examples, Tests: tests})
	}
	for _, c := range cases {
		switch c.Suite {
		case "drift":
			add(c, "back", c.Tests[:1], c.Examples[:1])
		case "relaunch-items":
			add(c, "back-items", c.Tests[len(c.Tests)-1:], c.Examples)
		case "redesign-items":
			add(c, "back-items", c.Tests[:1], c.Examples[:1])
		case "site-items", "calm-items", "restyle-items", "steady":
			add(c, "one-example", c.Examples[:1], c.Tests[max(0, len(c.Tests)-8):])
		}
	}
	return more
}

// otherItems returns a case for each catalogue that tries its set on a page of other sites with the same fields.
func otherItems(cases []*testCase) (more []*testCase) {
	const mostOthers = 6
	catalogues := slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool {
		return !slices.Contains([]string{"site-items", "calm-items", "relaunch-items", "redesign-items"}, c.Suite)
	})
	for _, c := range catalogues {
		other := &testCase{ID: "other-items/" + c.ID, Site: c.Site, Suite: "other-items", View: c.View, Fold: c.Fold, Examples: c.Examples}
		for _, d := range catalogues {
			shared := sharedFields(c, d)
			if d.Site == c.Site || d.Fold != c.Fold || len(shared) < 2 {
				continue
			}
			e := *d.Tests[len(d.Tests)-1]
			e.Fields = maps.Clone(e.Fields)
			maps.DeleteFunc(e.Fields, func(name string, _ value) bool { return !slices.Contains(shared, name) })
			other.Tests = append(other.Tests, &e)
		}
		if other.Tests = read.Sample(other.Tests, mostOthers); len(other.Tests) > 0 {
			more = append(more, other)
		}
	}
	return more
}

// derivedLists returns further redesigns of the lists that have been learnt: each one run backwards, where its
// own wrappers give the rest of the example's rows, and the lists of other sites that have the same cells.
func derivedLists(cases []*testCase) (more []*testCase, err error) {
	const mostOthers = 6
	lists := slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool { return c.Suite != "redesign-lists" || c.set == nil })
	for _, c := range lists {
		example, err := c.inFull(c.Examples[0])
		if err != nil {
			return nil, err
		}
		more = append(more, &testCase{ID: "back-lists/" + c.ID, Site: c.Site, Suite: "back-lists", View: c.View, Fold: c.Fold, Examples: c.Tests[:1], Tests: []*entry{example}})
		other := &testCase{ID: "other-lists/" + c.ID, Site: c.Site, Suite: "other-lists", View: c.View, Fold: c.Fold, Examples: c.Examples}
		for _, d := range lists {
			if e := d.Tests[0]; d != c && d.Fold == c.Fold && slices.Equal(slices.Sorted(maps.Keys(e.Fields)), slices.Sorted(maps.Keys(example.Fields))) {
				other.Tests = append(other.Tests, e)
			}
		}
		if other.Tests = read.Sample(other.Tests, mostOthers); len(other.Tests) > 0 {
			more = append(more, other)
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

// inFull returns an example with all the rows that its case's set reads there.
func (c *testCase) inFull(e *entry) (*entry, error) {
	root, err := c.parse(e)
	if err != nil {
		return nil, err
	}
	var r result
	r.add(c, pageOf(root, e), decide.Options{Arbiter: score.Fitted(), PrimaryOnly: true})
	whole := *e
	whole.Fields = r.Answers[0]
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
	for z, skipping := html.NewTokenizer(bytes.NewReader(page)), false; z.Next() != html.ErrorToken; {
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

// A learner runs the command, so that the sets are just what users get.
type learner struct {
	command string
	work    string
}

func learnAll(cases []*testCase, l learner) (err error) {
	if l.work == "" {
		if l.work, err = os.MkdirTemp("", "fit"); err != nil {
			return err
		}
		defer os.RemoveAll(l.work)
	}
	// Cases of several suites have the same examples.
	sets := map[string]*testCase{}
	var distinct []*testCase
	for _, c := range cases {
		if key := c.examplesKey(); sets[key] == nil {
			sets[key], distinct = c, append(distinct, c)
		}
	}
	err = each(distinct, func(_ int, c *testCase) error { return l.learn(c) })
	for _, c := range cases {
		c.set, c.file = sets[c.examplesKey()].set, sets[c.examplesKey()].file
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

func each(cases []*testCase, do func(int, *testCase) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range cases {
		group.Go(func() error {
			if err := do(i, c); err != nil {
				return fmt.Errorf("%s: %w", c.ID, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (l learner) learn(c *testCase) error {
	folder := filepath.Join(l.work, strings.ReplaceAll(c.ID, "/", "_"))
	wrappers, log := filepath.Join(folder, "wrappers.json"), filepath.Join(folder, "learn.log")
	if _, err := os.Stat(log); err != nil {
		if err := c.layOut(folder); err != nil {
			return err
		}
		output, err := exec.Command(l.command, "learn", filepath.Join(folder, "examples.json"), "--out", wrappers, "--keep-going").CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
			return fmt.Errorf("%w: %s", err, output)
		}
		if err := os.WriteFile(log, output, 0o644); err != nil {
			return err
		}
	}
	data, err := os.ReadFile(wrappers)
	if errors.Is(err, os.ErrNotExist) {
		return nil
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
	type example struct {
		Page   string                     `json:"page"`
		URL    string                     `json:"url"`
		Fields map[string]json.RawMessage `json:"fields"`
	}
	var examples []example
	err := os.MkdirAll(folder, 0o755)
	for i, e := range c.Examples {
		x := example{fmt.Sprintf("example-%d.html", i), e.URL, map[string]json.RawMessage{}}
		if c.hasRecords() {
			x.Fields[recordsField] = e.rows()
		}
		for name, v := range e.Fields {
			if !c.hasRecords() {
				x.Fields[name] = must(json.Marshal(v))
			}
		}
		body, readErr := c.body(e)
		examples, err = append(examples, x), errors.Join(err, readErr, os.WriteFile(filepath.Join(folder, x.Page), body, 0o644))
	}
	file := must(json.Marshal(map[string][]example{"examples": examples}))
	return errors.Join(err, os.WriteFile(filepath.Join(folder, "examples.json"), file, 0o644))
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
func (e *entry) rows() json.RawMessage {
	var rows []json.RawMessage
	records := e.records()
	for _, record := range records[:min(len(records), 3)] {
		row := map[string]value{}
		for name, text := range record {
			row[name] = valueOf(text)
		}
		rows = append(rows, must(json.Marshal(row)))
	}
	return must(json.Marshal(append(rows, json.RawMessage(`"..."`))))
}

func valueOf(text string) value {
	if text == "" {
		return value{}
	}
	return value{texts: []string{text}}
}
