package fix_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/collyext/internal/fix"
)

// A restyling makes "new" of "old", and shows in a cell's selector what led to it.
type restyling struct{}

func (restyling) Translate(selector string, within ...string) (string, error) {
	switch selector {
	case ".gone":
		return "", errors.New("it is gone")
	case "[quoted]":
		return `[class~="a:b"]`, nil
	case "td":
		return fmt.Sprint("div.cell", len(within)), nil
	}
	return strings.ReplaceAll(selector, "old", "newer"), nil
}

func (restyling) Attribute(key string) string { return map[string]string{"data-old": "data-new"}[key] }

func TestPackages(t *testing.T) {
	plan, err := fix.Packages(t.Context(), "testdata", []string{"./crawler", "./names"}, restyling{})
	if err != nil {
		t.Fatal(err)
	}
	var changed, left []string
	for _, file := range plan.Files {
		before := strings.Split(string(file.Before), "\n")
		for i, line := range strings.Split(string(file.After), "\n") {
			if line != before[i] {
				changed = append(changed, strings.TrimSpace(line))
			}
		}
	}
	for _, problem := range plan.Left {
		left = append(left, fmt.Sprintf("%s:%d: %s", filepath.Base(problem.At.Filename), problem.At.Line, problem.Reason))
	}
	if diff := cmp.Diff([]string{
		`card  = "div.newer-card" // each product`,
		"title = `h2.newer-name`  // its name",
		"Name  string `json:\"old-name\" selector:\"h2.newer-name\"`",
		`price := "span.newer-price"`,
		`log.Print("old-price", e.ChildText(title), e.ChildText(price), e.ChildAttr("a", "href"), text(e.DOM, ".newer-badge"))`,
		`e.DOM.Find("table").First().Each(func(_ int, s *goquery.Selection) { s.Find("div.cell2").Closest(".newer-row") })`,
		"e.ForEach(`[class~=\"a:b\"]`, func(int, *colly.HTMLElement) {})",
		`_ = e.UnmarshalWithMap(&item{}, map[string]string{"Name": ".newer-name"})`,
		`p.Validate("div.newer-card >> div.cell1", nil)`,
		`const Pager = "a.newer-next"`,
	}, changed); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{
		`crawler.go:17: ".old-key" should be ".newer-key", but key is also used for something else`,
		`crawler.go:24: some elements now have the value of "data-old" in "data-new"`,
		`crawler.go:42: this selector is built at run time`,
		`crawler.go:43: "b.old-sum" should be "b.newer-sum", but it is put together from several texts, or declared in a package that was not given`,
		`crawler.go:45: ".gone": it is gone`,
		`crawler.go:49: an XPath is not checked`,
	}, left); diff != "" {
		t.Error(diff)
	}
}

func TestAPackageThatIsNotThere(t *testing.T) {
	if _, err := fix.Packages(t.Context(), "testdata", []string{"./nowhere"}, restyling{}); err == nil || !strings.Contains(err.Error(), "nowhere") {
		t.Errorf("error = %v", err)
	}
}
