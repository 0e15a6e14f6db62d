package labelfile

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/collyheal/collyheal/robust"
)

func golden(t testing.TB) (file string, want []Example) {
	text, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	first := robust.Labels{
		"name": {Text: "Crème de Mer"}, "berth": {Text: "007"}, "length": {Text: "9.50"}, "heated": {Text: "no"},
		"launched": {Text: "2019-04-01"}, "motto": {Text: "null"}, "dinghy": {},
		"crew":  {Items: []string{"Skipper", "Mate, second"}},
		"flags": {Items: []string{"red", "blue"}, Partial: true},
		"trips": {Partial: true, Rows: []robust.Labels{
			{"leaves": {Text: "06:00"}, "fare": {Text: "€9"}, "stops": {Items: []string{"Pier", "Point"}}},
			{"leaves": {Text: "21:00"}, "fare": {}},
		}},
	}
	second := maps.Clone(first)
	maps.Copy(second, robust.Labels{"name": {Text: "Gull"}, "crew": {}, "flags": {}, "trips": {}})
	return string(text), []Example{
		{Page: "pages/tide.html", URL: "https://harbour.example/boat/7", Labels: first},
		{URL: "https://harbour.example/boat/8", Labels: second},
	}
}

func TestVersion2HasPlaces(t *testing.T) {
	text, err := os.ReadFile("testdata/v2.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := []Example{{Page: "pages/tide.html", Labels: robust.Labels{
		"name":  {Text: "Crème de Mer", At: "/html/body/h1"},
		"berth": {Text: "007"},
		"crew":  {Items: []string{"Skipper"}, Partial: true, At: "//*[@id='crew']"},
		"trips": {
			Rows:    []robust.Labels{{"leaves": {Text: "06:00", At: "/html/body/table[2]/tbody/tr[1]/td[1]"}, "fare": {}}},
			Partial: true, At: "/html/body/table[2]", Without: []string{"/html/body/table[2]/tbody/tr[3]"},
		},
	}}}
	for _, nextForm := range []string{"again.yaml", "again.json", "last.yaml"} {
		file, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(file.Examples, want) {
			t.Fatalf("before %s: got %+v", nextForm, file.Examples)
		}
		if text, err = file.Format(nextForm); err != nil {
			t.Fatal(err)
		}
	}
}

func TestVersion1HoweverItWasSaved(t *testing.T) {
	file, want := golden(t)
	encode := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(file)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, saved := range map[string]string{
		"clean":           file,
		"byte-order mark": encode(unicode.UTF8BOM),
		"UTF-16":          encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"windows-1252":    encode(charmap.Windows1252),
		"CRLF":            strings.ReplaceAll(file, "\n", "\r\n"),
		"document marks":  "---\n" + file + "---\n",
		"ellipsis":        strings.ReplaceAll(file, `"..."`, "…"),
		"no version":      strings.Replace(file, "version: 1\n", "", 1),
	} {
		got, err := Parse([]byte(saved))
		if diff := cmp.Diff(want, got.Examples); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference %s", name, err, diff)
		}
		if warned := len(got.Warnings) > 0; warned != (name == "windows-1252") {
			t.Errorf("%s: warnings %q", name, got.Warnings)
		}
	}
}

const awkwardJSON = "{\n\t\"examples\": [{\"page\": \"a\\/b.html\", \"fields\": {\"face\": \"\\ud83d\\ude00\", " +
	"\"raw\": \"a\u0085\u0096b\", \"price\": 1.50, \"sold\": true, \"gone\": null, \"word\": \"null\", \"<<\": \"x\"}}]}"

func TestJSONThatYAMLWouldRefuse(t *testing.T) {
	got, err := Parse([]byte(awkwardJSON))
	want := []Example{{Page: "a/b.html", Labels: robust.Labels{
		"face": {Text: "😀"}, "raw": {Text: "a\u0085\u0096b"}, "price": {Text: "1.50"}, "sold": {Text: "true"},
		"gone": {}, "word": {Text: "null"}, "<<": {Text: "x"},
	}}}
	if diff := cmp.Diff(want, got.Examples); err != nil || diff != "" {
		t.Errorf("error %v, difference %s", err, diff)
	}
}

// withFields returns a file whose first field stands on line 4.
func withFields(lines ...string) string {
	return "examples:\n- page: a.html\n  fields:\n    " + strings.Join(lines, "\n    ") + "\n"
}

func TestLabelCutByAComment(t *testing.T) {
	got, err := Parse([]byte(withFields("room: Room #5", "colour: #ff0000", "name: Ash # as typed", `id: "7" #quoted`)))
	if err != nil || len(got.Warnings) != 2 || !strings.Contains(got.Warnings[0], `line 4: "#5"`) || !strings.Contains(got.Warnings[1], `line 5: "#ff0000"`) {
		t.Errorf("warnings %q, error %v", got.Warnings, err)
	}
}

func aliasBomb() string {
	lines := []string{"f0: &f0 [{a: x}]"}
	for i := 1; i < maxDepth; i++ {
		lines = append(lines, fmt.Sprintf("f%d: &f%[1]d [%s]", i, strings.Repeat(fmt.Sprintf("{a: *f%d},", i-1), 20)))
	}
	return withFields(lines...)
}

var faults = []struct{ file, want string }{
	{"", "the file is empty"},
	{"# to do\n", "the file is empty"},
	{"<html><body>", `line 1: an examples file starts with the key "examples"`},
	{"examples: []", "no examples"},
	{"examples: {page: a.html}", "must be a list"},
	{"example: []", `line 1: unknown key "example"; the keys here are examples, version`},
	{"version: 3\nsamples: []", "format version 3 is from a newer collyheal"},
	{"examples: [{page: a, fields: {f: {at: /html}}}]", `either one "text" or a "list"`},
	{"examples: [{page: a, fields: {f: {text: Smith, Ann, at: /html}}}]", "quote a text that has a comma"},
	{"examples: [{page: a, fields: {f: {text: Ann, without: /html}}}]", `"without" is for a list of records`},
	{"version: one", "whole number"},
	{"examples: [a.html]", "an example has the keys"},
	{"examples:\n- page: a.html\n  feilds: {a: b}", `line 3: unknown key "feilds"`},
	{"{\"examples\": [\n{\"page\": \"a\",\n\"URL\": \"b\"}]}", `line 3: unknown key "URL"`},
	{"examples: [{fields: {a: b}}]", "needs a page or a url"},
	{"examples: [{page: a.html}]", `needs "fields"`},
	{"examples: [{page: [a, b], fields: {a: b}}]", `"page" must be one text`},
	{"examples: [{page: 'https://a.example', fields: {a: b}}]", `give an address as "url"`},
	{"examples: [{url: a.html, fields: {a: b}}]", "must start with http://"},
	{withFields("a: x", "a: y"), `line 5: the key "a" is already given on line 4`},
	{withFields(`"": x`), "needs a name"},
	{withFields("[a]: x"), "plain name"},
	{withFields("a: {b: c}"), `field "a": a label is a text, null or a list`},
	{withFields("a: [x, {b: c}]"), "mixes texts and records"},
	{withFields("a: [[x]]"), "bare list"},
	{withFields("a: [x, null]"), "an item of the list is empty"},
	{withFields(`a: ["..."]`), "at least one item"},
	{withFields("a: Part two: the return"), `line 4: mapping values are not allowed in this context; check the indentation, and quote`},
	{withFields("a: !new"), "read as a YAML tag"},
	{withFields("a: *stars*"), "not valid YAML"},
	{withFields("<<: x"), "merges mappings only"},
	{"```yaml\n" + withFields("a: x") + "```", "take out the ``` lines"},
	{withFields("a:\u00a0x", "b: y"), "no-break spaces"},
	{"// boats\n{\n\"examples\": []}", "starts with #"},
	{"examples:\n\t- page: a.html", "indent with spaces"},
	{withFields("a: x") + "---\n" + withFields("a: y"), "a second document"},
	{withFields("a: &loop [{b: *loop}]"), "nested more than 8 deep"},
	{"&loop {<<: *loop}", "nested more than 8 deep"},
	{aliasBomb(), "aliases expand to too many"},
}

func TestFaultsAreNamed(t *testing.T) {
	large := []struct{ file, want string }{
		{withFields("a: &long "+strings.Repeat("x", 1<<20), "b: ["+strings.Repeat("*long,", 100)+"]"), "aliases expand to too many"},
		{"examples:\n" + strings.Repeat("- {page: a.html, fields: {a: b}}\n", 101), "101 examples are more than the limit of 100"},
		{strings.Repeat(" ", MaxBytes+1), "larger than 4 MiB"},
		{withFields("a: [" + strings.Repeat("x,", maxNodes) + "]"), "more than 500000 keys and labels"},
		{strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000), "depth"},
	}
	for _, c := range append(large, faults...) {
		if _, err := Parse([]byte(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %v, want %q", c.file, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	file, _ := golden(f)
	f.Add([]byte(file))
	f.Add([]byte(awkwardJSON))
	for _, c := range faults[:len(faults)-1] { // the bomb is too slow to vary
		f.Add([]byte(c.file))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := Parse(text)
		if (err == nil) != (len(file.Examples) > 0) {
			t.Fatalf("%d examples, error %v", len(file.Examples), err)
		}
		for _, e := range file.Examples {
			for name, label := range e.Labels {
				if e.Page+e.URL == "" || name == "" || label.Items != nil && label.Rows != nil {
					t.Fatalf("accepted %+v", e)
				}
			}
		}
	})
}

func TestYAML12(t *testing.T) {
	file, err := Parse([]byte("%YAML 1.2\r\n---\r\nexamples:\r\n  - page: a.html\r\n    fields: {v: \"a\\/b\"}\r\n"))
	if err != nil || file.Examples[0].Labels["v"].Text != "a/b" {
		t.Errorf("got %+v, %v", file, err)
	}
}
