package memory

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// maxNames bounds those of a visit. A page with more is not counted.
const maxNames = 3000

// Observe returns the memory of one page, given the caller's sightings of its fields.
// learnt is the site as it is stored, and informed as its memory has widened it.
func Observe(learnt, informed *layout.Site, p *page.Page, v *Visit) *Site {
	anyValue := false
	for _, f := range learnt.Fields {
		s := withCopies(v.Fields[f.Name], f, p)
		v.Fields[f.Name] = s
		anyValue = anyValue || s.HasValue() && f.Profile().MainLook().Channel != ""
	}
	v.Item, v.Texts = itemOf(learnt.Fields, p, v.Fields), shortTexts(p)
	m := &Site{Visits: []*Visit{v}}
	if len(p.Names()) > maxNames {
		return m
	}

	v.Names = p.Names()
	wellRead := v.isWellRead(learnt.Fields)
	if fit := layout.NewView(p).Best(informed.Layouts); fit.Known {
		v.Layout = fit.Layout.ID
	} else if wellRead && anyValue { // the wrappers have come through a change by themselves
		v.Layout = -1 - int(v.Item.Mark())
	}
	hasElements := slices.ContainsFunc(learnt.Fields, func(f *schema.Field) bool { return f.Kind == schema.Elements })
	if v.Layout != 0 && wellRead && !hasElements { // a crawler's own selectors have a template instead
		if root := outline.Of(outline.NewPage(p)); root != nil {
			m.Outlines = []Outline{{v.Layout, root}}
		}
	}
	return m
}

// isWellRead reports whether each of the fields was found or absent without doubt.
func (v *Visit) isWellRead(fields []*schema.Field) bool {
	isInDoubt := func(f *schema.Field) bool { return !v.Fields[f.Name].HasValue() && v.Fields[f.Name].Standing != Absent }
	return !slices.ContainsFunc(fields, isInDoubt)
}

// shortTexts marks the texts that may be the site's own. Of too many it keeps the lowest marks, so that pages keep the same ones.
func shortTexts(p *page.Page) (texts schema.Marks) {
	const most = 600
	s := p.Survey()
	for i, piece := range s.Pieces {
		if len(s.Of(piece)) < layout.LongText {
			texts = append(texts, s.Mark(i))
		}
	}
	texts = texts.With()
	return slices.Clone(texts[:min(len(texts), most)])
}

// itemOf hashes which item a page shows: its title, its main headings, and the values that stay while the item does.
func itemOf(fields []*schema.Field, p *page.Page, sightings map[string]Sighting) schema.Hash {
	item := schema.Fresh
	for n := range dom.Node(p.Len()) {
		if tag := p.Tag(n); tag == "title" || tag == "h1" {
			item = item.Add(p.Text(n))
		}
	}
	for _, f := range fields {
		s := sightings[f.Name]
		if !f.Profile().Fleeting() {
			item = item.Add(strings.Join(s.Texts, " "))
			for _, mark := range s.Copies {
				item = item.Mix(schema.Hash(mark))
			}
		}
		for _, cell := range f.CellNames() {
			if len(s.Rows) > 0 {
				item = item.Add(s.Rows[0][cell])
			}
		}
	}
	return item
}

// withCopies adds a value's setting and what its copies read, in the first variant whose primary reads that value.
func withCopies(s Sighting, f *schema.Field, p *page.Page) Sighting {
	if f.Kind == schema.Elements {
		return s
	}
	for _, v := range f.Variants {
		look, items := v.Look(&v.Wrappers[0]), readValue(f, &v.Wrappers[0], p)
		if len(items) == 0 || look == nil || s.HasValue() && !s.is(items) {
			continue
		}
		s.Variant, s.Place = v.ID(), p.Place(items[0].Node)
		if f.Kind == schema.Text && len(v.Profile.Looks) > 1 && standsIn(look, p, items[0]) {
			s.Copies = readCopies(f, v, p)
		}
		s.Setting = readSetting(f, v, p, func(other []read.Item) bool { return read.SameTexts(other, items) })
		return s
	}
	if v := f.Variants[0]; !s.HasValue() {
		isInPlace := func(items []read.Item) bool { return standsIn(v.Profile.MainLook(), p, items[0]) }
		s.Variant, s.Setting = v.ID(), readSetting(f, v, p, isInPlace)
	}
	return s
}

// is reports whether some items may be the value that was sighted.
func (s Sighting) is(items []read.Item) bool {
	if s.Count > 0 {
		return len(items) == s.Count
	}
	return len(s.Texts) == 0 || read.Same(read.Clip(items[0].Text, schema.SeenRunes), read.Clip(s.Texts[0], schema.SeenRunes))
}

// readSetting returns that of the first suitable value that a wrapper of the variant's main look reads.
func readSetting(f *schema.Field, v *schema.Variant, p *page.Page, suits func([]read.Item) bool) setting.Sighting {
	main := v.Profile.MainLook()
	for i := range v.Wrappers {
		w := &v.Wrappers[i]
		if v.Look(w) != main {
			continue
		}
		if items := readValue(f, w, p); len(items) > 0 && suits(items) {
			return setting.Read(setting.Value{Page: p, Scope: p.Scope(dom.Root), Reader: w.Reader, Items: items}, main)
		}
	}
	return nil
}

// readValue returns nothing where a wrapper reads several texts for a field that has one.
func readValue(f *schema.Field, w *schema.Wrapper, p *page.Page) []read.Item {
	items := w.Run(p.Page, p.Scope(dom.Root))
	if f.Kind != schema.Text {
		return items
	}
	if one, alone := read.One(items); alone {
		return one
	}
	return nil
}

func standsIn(look *schema.Look, p *page.Page, item read.Item) bool {
	return !look.Channel.InPage() || look.Places.Has(p.Place(item.Node))
}

func readCopies(f *schema.Field, v *schema.Variant, p *page.Page) []schema.Mark {
	copies := make([]schema.Mark, len(v.Profile.Looks))
	for i := range v.Wrappers {
		w := &v.Wrappers[i]
		if look := v.Look(w); look != nil && copies[w.Copy-1] == 0 {
			if items := readValue(f, w, p); len(items) > 0 && standsIn(look, p, items[0]) {
				copies[w.Copy-1] = gist(items[0].Text)
			}
		}
	}
	return copies
}

// gist marks the first few letters and digits of a text, since copies spell one value in their own ways.
func gist(text string) schema.Mark {
	const runes = 24
	letters := []rune(schema.Plain(text))
	if !read.IsAddress(text) {
		letters = letters[:min(len(letters), runes)]
	}
	return max(1, schema.Fresh.Add(strings.TrimRight(string(letters), "0")).Mark())
}
