package restore

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/internal/dictionary"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A template is stored twice, in one format. The working file has all that is known, and changes with every crawl.
// The kept file is for version control. It has what cannot be learnt again, and changes only when that does.
var (
	keptFile    = heal.Document[file]{Part: heal.Template, Title: "it", Format: format, Decode: decode, Encode: encode, Irreplaceable: true}
	workingFile = heal.Document[file]{Part: "designs", Title: "its working copy", Format: format, Decode: decode, Encode: encode}
)

const format = 2

type file struct {
	Format  int     `json:"format"`
	Designs designs `json:"designs"`
}

// lasting returns the designs without what a crawl soon learns again: foreign ones, suspects, and entries that are not in use.
func (ds designs) lasting() designs {
	own := ds.own().withoutLooseLinks()
	for i, d := range own {
		own[i] = d.changed(func(d *design) {
			d.Suspects = nil
			for k, l := range d.Links {
				d.Links[k].Dictionary = l.inUse()
			}
		})
	}
	return own
}

// isBehind reports whether a design or a dictionary has changed since the kept file was written.
func (f file) isBehind(known designs) bool {
	known = known.own()
	if f.Format < format || len(known) != len(f.Designs) {
		return true
	}
	return slices.ContainsFunc(known, func(d *design) bool {
		kept := f.Designs.find(d.ID)
		if kept == nil || kept.Used != d.Used || kept.hasDrifted(d) {
			return true
		}
		return !slices.EqualFunc(f.Designs.predecessors(kept), known.predecessors(d), func(a, b *link) bool {
			isSameLink := a.From == b.From && a.Retired == b.Retired && a.Returned == b.Returned
			return isSameLink && a.Dictionary.SaysTheSame(b.inUse())
		})
	})
}

// hasDrifted reports whether a name that the design did not have has become common, or a constant one rare.
func (d *design) hasDrifted(now *design) bool {
	for _, m := range now.Names.Seen() {
		if times := now.Names.Times(m); times >= trustedPages && 2*times > now.Names.Of && !d.Names.Seen().Has(m) {
			return true
		}
	}
	return slices.ContainsFunc(d.Names.Constant(), func(m schema.Mark) bool { return 2*now.Names.Times(m) < now.Names.Of })
}

// encode gives each design's outline a line, and each entry of a dictionary one, so that a change is easy to review.
func encode(f file) ([]byte, error) {
	var doc bytes.Buffer
	encoder := json.NewEncoder(&doc)
	encoder.SetEscapeHTML(false) // for the ">" in a selector
	if err := encoder.Encode(f); err != nil {
		return nil, err
	}
	// A quotation mark within a string is escaped, so these stand only between values.
	lines := doc.Bytes()
	for _, start := range []string{`{"id":`, `{"design":`, `{"is":`, `"names":{`, `"watched":[`, `"outline":{`} {
		lines = bytes.ReplaceAll(lines, []byte(start), []byte("\n"+start))
	}
	return lines, nil
}

func decode(doc []byte) (file, int, error) {
	doc = bytes.TrimPrefix(doc, []byte("\ufeff"))
	var f file
	err := json.Unmarshal(doc, &f)
	if f.Format == 1 {
		f.Designs, err = decodeFirstFormat(doc)
	}
	switch {
	case err != nil:
		return file{}, f.Format, err
	case f.Format < 1:
		return file{}, 0, errors.New("it is not a template")
	}
	for i, d := range f.Designs {
		if d == nil || !d.isValid() || f.Designs[:i].find(d.ID) != nil {
			return file{}, f.Format, fmt.Errorf("design %d is malformed", i+1)
		}
		d.prepare(nil)
	}
	return f, f.Format, nil
}

func (d *design) isValid() bool {
	isMalformed := func(e dictionary.Entry) bool { return !e.Valid() }
	return (d.isForeign() || d.Outline.Valid()) && d.Names.Of > 0 &&
		!slices.ContainsFunc(d.Links, func(l link) bool { return slices.ContainsFunc(l.Dictionary, isMalformed) }) &&
		!slices.ContainsFunc(d.Suspects, func(s dictionary.Suspect) bool { return slices.ContainsFunc(s.Renamings, isMalformed) })
}

// decodeFirstFormat reads designs that had only their outlines, the latest first. Counts are begun from those.
// A design that follows others has no dictionary yet, and gets one from its next pages.
func decodeFirstFormat(doc []byte) (ds designs, err error) {
	var f struct {
		Designs []struct {
			ID      id
			Follows bool
			Outline *outline.Part
		}
	}
	if err := json.Unmarshal(doc, &f); err != nil {
		return nil, err
	}
	for _, old := range slices.Backward(f.Designs) {
		if !old.Outline.Valid() {
			return nil, errors.New("an outline is malformed")
		}
		d := &design{ID: old.ID, Outline: old.Outline}
		counted := min(old.Outline.Pages, maxCounted/4)
		for page := range counted {
			d.Names = d.Names.With(old.Outline.MarksOn(page * old.Outline.Pages / counted))
		}
		d.watch(d.Names.Constant(), &program{})
		for _, earlier := range ds {
			if old.Follows {
				d.Links = append(d.Links, link{From: earlier.ID, Change: redesigned})
			}
		}
		ds = append(ds, d)
	}
	return ds, nil
}
