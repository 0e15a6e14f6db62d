package labeller

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

//go:embed crawler.go.tmpl
var programText string

var programTemplate = template.Must(template.New("").Parse(programText))

// A program is what differs between the crawlers that are written.
type program struct {
	Item, Dir, Set string
	// Next names the struct's field with the address of the next page, if there is one.
	Next      string
	Addresses []string
	Files     []savedPage
}

type savedPage struct{ Path, Address string }

// crawler returns a program that reads the labelled pages with the saved wrappers. It needs the lock.
func (s *Session) crawler() (string, error) {
	name, _ := url.QueryUnescape(stem(s.opts.Wrappers)) // a folder's store escapes a set's name
	code := program{Dir: filepath.ToSlash(filepath.Dir(s.opts.Wrappers)), Set: name}
	var seen []map[string]robust.Value
	for i, p := range s.pages {
		seen = append(seen, s.trial.results[i].Fields)
		switch address := unstable.CleanURL(p.Address); {
		case len(s.work().labels[i]) == 0:
		case p.isFetched():
			code.Addresses = append(code.Addresses, address)
		case filepath.IsAbs(p.File):
			code.Files = append(code.Files, savedPage{p.File, address})
		default:
			code.Files = append(code.Files, savedPage{filepath.ToSlash(filepath.Join(filepath.Dir(s.opts.Examples), p.File)), address})
		}
	}
	next := s.nextLink()
	var identifiers map[string]string
	code.Item, identifiers = s.structOf(s.trial.set.Fields(), seen, next)
	code.Next = identifiers[next]
	var source bytes.Buffer
	if err := programTemplate.Execute(&source, code); err != nil {
		return "", err
	}
	formatted, err := format.Source(source.Bytes())
	return string(formatted), err
}

// nextLink returns the field that is the link to the next page, by its name or by what was pointed at, or "".
func (s *Session) nextLink() string {
	for i, p := range s.pages {
		labels := s.work().labels[i]
		for _, name := range slices.Sorted(maps.Keys(labels)) {
			at := p.pointer.At(labels[name].At)
			isPager := at != dom.None && p.Tree.Tag(at) == "a" && linkName(p.Tree, at) == "next"
			if labelfile.IsURL(labels[name].Text) && (isNext(name) || isPager) {
				return name
			}
		}
	}
	return ""
}

// structOf returns the source of a struct type for some fields, and the identifier of each. A field is optional
// if one of the pages or rows that were seen lacks it, or if it is the link to the next page.
func (s *Session) structOf(fields []robust.Field, seen []map[string]robust.Value, next string) (string, map[string]string) {
	order := s.work().order
	slices.SortStableFunc(fields, func(a, b robust.Field) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	lines, taken, identifiers := []string{"struct {"}, map[string]bool{}, map[string]string{}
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
			if f.Kind == robust.Text && (values[f.Name].Status == robust.Absent || f.Name == next) {
				tag = f.Name + ",optional"
			}
		}
		switch f.Kind {
		case robust.Text:
			kind = "string"
		case robust.Records:
			row, _ := s.structOf(f.Layouts[0].Fields, rows, "")
			kind = "[]" + row
		}
		tag = "heal:" + strconv.Quote(tag)
		if strconv.CanBackquote(tag) {
			tag = "`" + tag + "`"
		} else {
			tag = strconv.Quote(tag)
		}
		identifiers[f.Name] = identifier(f.Name, taken)
		lines = append(lines, fmt.Sprint(identifiers[f.Name], " ", kind, " ", tag))
	}
	return strings.Join(lines, "\n") + "\n}", identifiers
}

// identifier returns an exported name that is not taken yet, and takes it.
func identifier(name string, taken map[string]bool) string {
	var runes []rune
	for word := range strings.FieldsFuncSeq(name, partsWords) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		runes = append(runes, letters...)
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
