package labeller

import (
	"cmp"
	"fmt"
	"go/format"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/unstable"

	"github.com/collyheal/collyheal/robust"
)

const program = `package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gocolly/colly/v2"
	"github.com/collyheal/collyheal/collyext"
)

type Item %s

func main() {
	ctx := context.Background()
	c := colly.NewCollector()
	h := collyext.New(c, collyext.WithDir(%q))
	items, err := collyext.Load[Item](ctx, h, %q, nil)
	if err != nil {
		log.Fatal(err)
	}
	items.OnItem(func(item Item, _ *collyext.Result) { fmt.Printf("%%+v\n", item) })

	if err := errors.Join(c.Visit(%q), h.Wait(ctx), h.Verdict(ctx)); err != nil {
		log.Fatal(err)
	}
}
`

// crawler returns a program that uses the saved wrappers. It needs the lock.
func (s *Session) crawler() (string, error) {
	address := ""
	for _, p := range s.pages {
		address = cmp.Or(address, unstable.CleanURL(p.Address))
	}
	name, _ := url.QueryUnescape(stem(s.opts.Wrappers)) // a folder's store escapes a set's name
	var seen []map[string]robust.Value
	for _, result := range s.trial.results {
		seen = append(seen, result.Fields)
	}
	source := fmt.Sprintf(program, s.structOf(s.trial.set.Fields(), seen), filepath.ToSlash(filepath.Dir(s.opts.Wrappers)), name, cmp.Or(address, "https://shop.example/item/1"))
	formatted, err := format.Source([]byte(source))
	return string(formatted), err
}

// structOf makes a field optional if any of the pages or rows that were read has lacked it.
func (s *Session) structOf(fields []robust.Field, seen []map[string]robust.Value) string {
	order := s.work().order
	slices.SortStableFunc(fields, func(a, b robust.Field) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	lines, taken := []string{"struct {"}, map[string]bool{}
	for _, f := range fields {
		if strings.Contains(f.Name, ",") || f.Name == "-" {
			lines = append(lines, fmt.Sprintf("// %q cannot be named in a tag; rename it.", f.Name))
			continue
		}
		kind, tag := "[]string", f.Name
		var rows []map[string]robust.Value
		for _, values := range seen {
			for _, row := range values[f.Name].Items {
				rows = append(rows, row.Fields)
			}
			if f.Kind == robust.Text && values[f.Name].Status == robust.Absent {
				tag = f.Name + ",optional"
			}
		}
		switch f.Kind {
		case robust.Text:
			kind = "string"
		case robust.Records:
			kind = "[]" + s.structOf(f.Layouts[0].Fields, rows)
		}
		tag = "heal:" + strconv.Quote(tag)
		if strconv.CanBackquote(tag) {
			tag = "`" + tag + "`"
		} else {
			tag = strconv.Quote(tag)
		}
		lines = append(lines, fmt.Sprint(identifier(f.Name, taken), " ", kind, " ", tag))
	}
	return strings.Join(lines, "\n") + "\n}"
}

// identifier returns an exported name that is not taken yet, and takes it.
func identifier(name string, taken map[string]bool) string {
	var runes []rune
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes = append(runes, []rune(word)...)
		first := len(runes) - len([]rune(word))
		runes[first] = unicode.ToUpper(runes[first])
	}
	base := string(runes)
	if len(runes) == 0 || !unicode.IsUpper(runes[0]) {
		base = "Field" + base
	}
	unique := base
	for i := 2; taken[unique]; i++ {
		unique = fmt.Sprint(base, i)
	}
	taken[unique] = true
	return unique
}
