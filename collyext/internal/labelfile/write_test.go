package labelfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const commented = `# The teas.
version: 1
examples:
  # The first.
  - page: 1.html
    url: https://teas.test/
    fields:
      title: Keemun # the heading
      price: €1.50
  # The second.
  - page: 2.html
    url: https://teas.test/
    fields:
      title: Oolong
      # It has none.
      price: null
`

func rewritten(t *testing.T, text string, edit func(*File)) string {
	t.Helper()
	file, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	edit(&file)
	out, err := file.Format("examples.yaml")
	if err != nil {
		t.Fatal(err)
	}
	again, err := Parse(out)
	if diff := cmp.Diff(file.Examples, again.Examples); err != nil || diff != "" {
		t.Fatalf("%v\n%s\n%s", err, diff, out)
	}
	return string(out)
}

func TestCommentsStayInPlace(t *testing.T) {
	for _, text := range []string{commented, strings.ReplaceAll(commented, "\n", "\r\n")} {
		if got := rewritten(t, text, func(*File) {}); got != text {
			t.Errorf("got\n%s", got)
		}
	}
	got := rewritten(t, commented, func(f *File) {
		f.Order[0] = "name"
		for _, e := range f.Examples {
			e.Labels["name"] = e.Labels["title"]
			delete(e.Labels, "title")
		}
	})
	if got != strings.ReplaceAll(commented, "title", "name") {
		t.Errorf("after a renaming, got\n%s", got)
	}
}

func TestNoCommentIsLostOrGoesToAnotherExample(t *testing.T) {
	got := rewritten(t, `examples:
  - page: 1.html
    fields: &base # one
      title: Keemun
      gone: x # two
      sizes: none # three
  - page: 2.html
    fields:
      # four
      <<: *base # five
      price: €2.50
`, func(f *File) {
		delete(f.Examples[0].Labels, "gone")
		sizes := f.Examples[0].Labels["sizes"]
		sizes.Text, sizes.Items = "", []string{"S", "L"}
		f.Examples[0].Labels["sizes"] = sizes
	})
	first, second, _ := strings.Cut(got, "2.html")
	for part, comments := range map[string][]string{first: {"one", "two", "three"}, second: {"four", "five"}} {
		for _, comment := range comments {
			if !strings.Contains(part, "# "+comment) {
				t.Errorf("%q is not with its example:\n%s", comment, got)
			}
		}
	}
}

func TestJSONKeepsTheOrderOfFields(t *testing.T) {
	file, err := Parse([]byte(`{"examples": [{"page": "1.html", "fields": {"title": "<\"K\">", "rows": [{"b": "1", "a": null}, "..."]}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	out, err := file.Format("examples.json")
	const want = `{"version":1,"examples":[{"page":"1.html","fields":{"title":"<\"K\">","rows":[{"b":"1","a":null},"..."]}}]}`
	if got := strings.Join(strings.Fields(string(out)), ""); got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}
