package robust

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// unfolded returns a page with its markup in place: what the examples sent folded, what it streams, and what a lost field's wrappers find
// in a comment or a <noscript>. Those often hold dead markup, so a comment is opened only for a list.
func (s *Set) unfolded(on Page, opts ExtractOptions) *read.Page {
	known := s.core().Learnt().Unfolded()
	p := read.NewPage(on.Tree, on.URL).Unfold(known, nil)
	if opts.PrimaryOnly {
		return p
	}
	for _, crease := range []read.Crease{read.Streamed, read.Noscript, read.Commented} {
		if slices.Contains(known, crease) {
			continue
		}
		lost := slices.DeleteFunc(slices.Clone(s.core().Learnt().Fields), func(f *schema.Field) bool { return !mayBeFolded(f, crease) || isSelected(f, p) })
		if len(lost) == 0 {
			continue
		}
		unfolded := p.Unfold([]read.Crease{crease}, func(markup string) bool {
			return slices.ContainsFunc(lost, func(f *schema.Field) bool { return mayHold(markup, f) })
		})
		if crease == read.Streamed || unfolded != p && slices.ContainsFunc(lost, func(f *schema.Field) bool { return isUncovered(f, p, unfolded) }) {
			p = unfolded
		}
	}
	return p
}

func mayBeFolded(f *schema.Field, crease read.Crease) bool {
	switch {
	case f.Kind == schema.Elements:
		return false
	case crease == read.Streamed:
		return true
	}
	return !f.Profile().Optional && (f.Kind != schema.Text || crease == read.Noscript)
}

// isSelected reports whether one of a field's primaries reads something.
func isSelected(f *schema.Field, p *read.Page) bool {
	return slices.ContainsFunc(f.Variants, func(v *schema.Variant) bool { return readsContent(&v.Wrappers[0], p) })
}

// isUncovered reports whether a primary, or a runner-up that goes by a name, reads something only once the page is unfolded.
func isUncovered(f *schema.Field, folded, unfolded *read.Page) bool {
	return isSelected(f, unfolded) || slices.ContainsFunc(f.Variants[0].Wrappers, func(w schema.Wrapper) bool {
		return len(w.XPath.Hooks()) > 0 && readsContent(&w, unfolded) && !readsContent(&w, folded)
	})
}

// readsContent reports whether a wrapper reads more than a skeleton.
func readsContent(w *schema.Wrapper, p *read.Page) bool {
	return slices.ContainsFunc(w.Run(p, p.Scope(dom.Root)), func(item read.Item) bool {
		return !p.IsStandIn(item.Node) && !p.Hides(max(dom.Root, p.Parent(item.Node)))
	})
}

// mayHold reports whether some markup has the tag and the names that one of a field's wrappers ends in.
func mayHold(markup string, f *schema.Field) bool {
	return slices.ContainsFunc(f.Variants[0].Wrappers, func(w schema.Wrapper) bool {
		last := w.XPath.Path
		if len(last.Steps) == 0 || w.Reader.JSON != (read.Route{}) {
			return false
		}
		last.Steps = last.Steps[len(last.Steps)-1:]
		return !slices.ContainsFunc(append(last.Hooks(), "<"+last.Steps[0].Name), func(part string) bool { return !strings.Contains(markup, part) })
	})
}
