package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// format is the latest version of the wrapper file. Each version has a golden file in testdata.
// A file without rulings is written in plainFormat, which more releases read.
const (
	format      = 4
	plainFormat = 3
)

// MaxNesting bounds records within records.
const MaxNesting = 8

// maxFileBytes is the size of the largest wrapper file that [Parse] takes.
const maxFileBytes = 16 << 20

// The causes when [Parse] fails.
var (
	ErrDamaged     = errors.New("damaged wrapper file")
	ErrNewerFormat = errors.New("wrapper file is from a newer version of collyheal")
)

// A file is a set as it is stored.
type file struct {
	Format    int              `json:"format"`
	Source    string           `json:"source,omitempty"`
	Revisions []Revision       `json:"revisions"`
	Rejected  []rejection      `json:"rejected,omitempty"`
	Rulings   []layout.Ruling  `json:"rulings,omitempty"`
	Fields    []*schema.Field  `json:"fields"`
	Layouts   []*layout.Layout `json:"templates"`
}

// A Revision is one step in the life of a set.
type Revision struct {
	Number     int       `json:"number"`
	Time       time.Time `json:"time,omitzero"`
	Reason     string    `json:"reason"`
	Changes    []Change  `json:"changes,omitempty"`
	RolledBack bool      `json:"rolledBack,omitempty"`
}

// A Change is the primary of a field before and after a revision.
type Change struct {
	Field  string `json:"field"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// A rejection marks a variant that was rolled back.
type rejection struct {
	Field   string      `json:"field"`
	Variant schema.Mark `json:"layout"`
}

// Bytes returns the set as a wrapper file: indented JSON, the same bytes for the same set.
func (s *Set) Bytes() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(s.file); err != nil {
		panic(err) // every type in a file can be encoded
	}
	return out.Bytes()
}

// Parse reads a wrapper file.
func Parse(data []byte) (*Set, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%w: it is larger than %d MiB", ErrDamaged, maxFileBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // as editors on Windows save it
	var f file
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&f)
	if err != nil { // a newer file may well have failed before its version was read
		var head struct{ Format int }
		if json.Unmarshal(data, &head) == nil {
			f.Format = head.Format
		}
	}
	switch {
	case f.Format > format:
		return nil, fmt.Errorf("%w: it has format %d, and this one reads up to %d", ErrNewerFormat, f.Format, format)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrDamaged, locateError(data, err))
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return nil, fmt.Errorf("%w: more follows its end", ErrDamaged)
	case f.Format < 1, len(f.Revisions) == 0, len(f.Fields) == 0, len(f.Layouts) == 0, slices.Contains(f.Layouts, nil):
		return nil, fmt.Errorf("%w: it lacks its format, revisions, fields or templates", ErrDamaged)
	}
	if slices.ContainsFunc(f.Rulings, func(r layout.Ruling) bool {
		return !slices.Contains([]layout.Fate{layout.Gone, layout.Mistaken, layout.Placed}, r.Is)
	}) {
		return nil, fmt.Errorf("%w: a ruling is neither %q nor %q", ErrDamaged, layout.Gone, layout.Mistaken)
	}
	if err := checkFields(f.Fields, 1); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if f.Format < plainFormat {
		f.upgrade()
	}
	return open(f), nil
}

// upgrade begins the counts of an earlier format from what it holds.
func (f *file) upgrade() {
	schema.Upgrade(f.Fields)
	for _, l := range f.Layouts {
		l.Upgrade()
	}
}

func locateError(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), err)
	}
	if strings.HasSuffix(err.Error(), "EOF") {
		return errors.New("it is empty or cut off")
	}
	return err
}

// checkFields checks what a decision relies on, and sorts the fields by name.
func checkFields(fields []*schema.Field, depth int) error {
	if slices.Contains(fields, nil) || depth > MaxNesting && len(fields) > 0 {
		return errors.New("a field is null or nested too deep")
	}
	slices.SortStableFunc(fields, byName)
	for i, f := range fields {
		if i > 0 && fields[i-1].Name == f.Name {
			return fmt.Errorf("field %q is there twice", f.Name)
		}
		if err := checkField(f, depth); err != nil {
			return fmt.Errorf("field %q: %w", f.Name, err)
		}
	}
	return nil
}

func checkField(f *schema.Field, depth int) error {
	hasRows := f.Kind == schema.Records || f.Kind == schema.Elements
	if !hasRows && f.Kind != schema.Text && f.Kind != schema.List {
		return fmt.Errorf("unknown kind %q", f.Kind)
	}
	if len(f.Variants) == 0 || slices.Contains(f.Variants, nil) {
		return errors.New("it has no layout")
	}
	for _, v := range f.Variants {
		switch {
		case len(v.Wrappers) == 0:
			return errors.New("it has no wrapper")
		case f.Kind == schema.Records && len(v.Cells) == 0, !hasRows && len(v.Cells) > 0:
			return errors.New("its cells do not fit its kind")
		}
		for i, w := range v.Wrappers {
			if !w.XPath.Foreign() && !w.XPath.Relative && len(w.XPath.Steps) == 0 {
				return errors.New("a wrapper has no xpath")
			}
			if hasRows { // so that one added by hand need not say it
				v.Wrappers[i].Reader = read.Reader{Element: true}
			}
		}
		if err := checkFields(v.Cells, depth+1); err != nil {
			return err
		}
	}
	return nil
}
