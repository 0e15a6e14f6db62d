package treeedit

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
)

func golden(tb testing.TB) string {
	tb.Helper()
	file, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return string(file)
}

// The file says that generated classes and the tag h1 always change, and nothing else does.
func TestFormat1KeepsItsMeaning(t *testing.T) {
	asWindowsSavesIt := "\ufeff" + strings.ReplaceAll(golden(t), "\n", "\r\n")
	for _, file := range []string{golden(t), asWindowsSavesIt} {
		m, err := Parse([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if string(m.Bytes()) != golden(t) {
			t.Errorf("it was written back as\n%s", m.Bytes())
		}
		for _, o := range outcomes(t, m, parse(t, `<h1 class="title css-1x8dk2">Kettle</h1>`), 10, 0) {
			const heading = 4
			if page := o.Tree; page.Tag(heading) != "div" || !hasClass("title")(page, heading) || hasClass("css-1x8dk2")(page, heading) {
				t.Errorf("the heading became <%s %v>", page.Tag(heading), page.Attrs(heading))
			}
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	edit := func(old, replacement string) string { return strings.Replace(golden(t), old, replacement, 1) }
	for _, c := range []struct {
		file  string
		cause error
		says  string
	}{
		{"", ErrDamaged, "unexpected end"},
		{golden(t)[:300], ErrDamaged, "unexpected end"},
		{strings.Repeat("[", 1<<20), ErrDamaged, "depth"},
		{strings.Repeat(" ", maxFileBytes+1), ErrDamaged, "16 MiB"},
		{`{"format": 7, "fields": {}}`, ErrDamaged, "collyheal train"},
		{`{"model": "tree-edit", "tags": [], "format": 2}`, ErrNewerFormat, "format is 2"},
		{edit(`"tags"`, `"togs"`), ErrDamaged, `"tags" is missing`},
		{edit("0.3,", "0.9,"), ErrDamaged, "severities"},
		{edit("0.97", "1.5"), ErrDamaged, "between 0 and 1"},
		{edit("0.6", "0.1"), ErrDamaged, `"ins"`},
		{edit(`"h1": 0.9`, `"h1": 0.2`), ErrDamaged, `"sub" of "h1"`},
		{edit("twinned", "tripled"), ErrDamaged, `no event "tripled"`},
		{edit("-20,", ""), ErrDamaged, "base of 4"},
		{edit(": 40", ": 1e300"), ErrDamaged, "beyond"},
		{edit("look=", "look "), ErrDamaged, `without "="`},
	} {
		if _, err := Parse([]byte(c.file)); !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q with %q", err, c.cause, c.says)
		}
	}
}

func TestDefaultHoldsNoAddress(t *testing.T) {
	for _, sign := range []string{"://", "www", ".com", ".org", ".net"} {
		if bytes.Contains(defaultFile, []byte(sign)) {
			t.Errorf("the default model has %q", sign)
		}
	}
}

// Whatever parses must give valid futures, and a file that parses again.
func FuzzParse(f *testing.F) {
	f.Add(golden(f))
	page := parse(f, shopPage(2))
	f.Fuzz(func(t *testing.T, file string) {
		m, err := Parse([]byte(file))
		if err != nil {
			return
		}
		outcomes(t, m, page, 4, 0)
		if _, err := Parse(m.Bytes()); err != nil {
			t.Error(err)
		}
	})
}
