package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/sync/errgroup"

	"github.com/collyheal/collyheal/robust/internal/judge"
)

// A testCase is some labelled examples and the pages that came later.
type testCase struct {
	ID, Site, Suite, View string
	Fold                  int
	Examples, Tests       []*entry

	known *judge.Knowledge // nil if nothing could be learnt
}

// An entry is a page with its values. In the suite "records" they are columns.
type entry struct {
	Page, URL string
	Fields    map[string]value

	file string // or
	html string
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
	lines, err := gunzip(filepath.Join(folder, "cases.jsonl.gz"))
	for line := range bytes.Lines(lines) {
		c := &testCase{}
		if err := json.Unmarshal(line, c); err != nil {
			return nil, err
		}
		for _, e := range slices.Concat(c.Examples, c.Tests) {
			e.file = filepath.Join(folder, "pages", e.Page+".html.gz")
		}
		cases = append(cases, c)
	}
	return cases, err
}

// reversed returns the redesigns run backwards: learn the new page, read the old.
func reversed(cases []*testCase) (back []*testCase) {
	for _, c := range cases {
		if c.Suite == "drift" {
			back = append(back, &testCase{ID: "back/" + c.ID, Site: c.Site, Suite: "back", View: c.View, Fold: c.Fold, Examples: c.Tests[:1], Tests: c.Examples[:1]})
		}
	}
	return back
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
	flags   []string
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
		c.known = sets[c.examplesKey()].known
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
		args := append([]string{"learn", filepath.Join(folder, "examples.json"), "--out", wrappers, "--keep-going"}, l.flags...)
		output, err := exec.Command(l.command, args...).CombinedOutput()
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
	c.known = &judge.Knowledge{}
	return errors.Join(err, json.Unmarshal(data, c.known))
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

func (c *testCase) hasRecords() bool { return strings.HasSuffix(c.Suite, "records") }

// rows returns the entry's first three rows as a list of records labelled in part.
func (e *entry) rows() json.RawMessage {
	var rows []json.RawMessage
	for r := range 3 {
		row := map[string]string{}
		for name, column := range e.Fields {
			row[name] = column.texts[r]
		}
		rows = append(rows, must(json.Marshal(row)))
	}
	return must(json.Marshal(append(rows, json.RawMessage(`"..."`))))
}
