package treeedit

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A forecast is a page with the odds of every event on it. It is made once for all its futures,
// which only read it.
type forecast struct {
	page  *outline
	model *Model
	// nodes has the risks of each element and text, by node.
	nodes []risk
	// hooks and scripts are the other subjects.
	hooks, scripts []exposed
	tagCounts      map[string]int
	insert         wheel
	swap           map[string]wheel // by label
}

// A risk has the odds of each event before severity is counted, and 0 for one that cannot happen.
type risk struct {
	key  uint64
	odds [events]float32
}

// An exposed is a subject other than a node, with its risk.
type exposed struct {
	subject
	risk
	// family is the key of the roll for losing the subject. Names that share it are lost together.
	family uint64
	// itemsOwn marks a hook such as "post-213", where no second page shows that all items share it.
	itemsOwn bool
	// A new value is made of these: what may outlast the old one, and an ending of the hook's own.
	stem, ending string
}

// maxLogit keeps odds finite as a float32, whatever a file's weights are.
const maxLogit = 30

func oddsOf(logOdds float64) float32 {
	return float32(math.Exp(min(max(logOdds, -maxLogit), maxLogit)))
}

// checkEvery is how many subjects may pass between two looks at the context.
const checkEvery = 4096

func (m *Model) forecast(ctx context.Context, pages []*dom.Tree, number int) (*forecast, error) {
	page := pages[number]
	f := &forecast{
		page: newOutline(page), model: m, nodes: make([]risk, page.Len()),
		tagCounts: map[string]int{}, insert: newWheel(m.tags.Ins, ""), swap: map[string]wheel{},
	}
	count := 0
	for s, traits := range f.page.subjects() {
		count++
		if count%checkEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		n := s.nodes[0]
		r := f.riskOf(s, traits)
		switch s.kind {
		case anElement, aText:
			r.key = mix(uint64(number)<<32 | uint64(n))
			f.nodes[n] = r
			f.tagCounts[page.Tag(n)]++
		case aTag, aClass, anAttr:
			r.key = keyOf(s.name, s.value, f.page.facts[n].name)
			f.hooks = append(f.hooks, exposed{
				subject: s, risk: r, family: familyKey(s, r.key),
				itemsOwn: len(pages) == 1 && s.kind != aTag && lookOf(s.value) == "serial",
				stem:     stemOf(s.value), ending: "zq" + strconv.FormatUint(r.key%(1<<24), 36),
			})
		default:
			r.key = keyOf(s.name, s.value)
			f.scripts = append(f.scripts, exposed{subject: s, risk: r})
		}
	}
	for tag := range f.tagCounts {
		label := labelOf(tag)
		if _, made := f.swap[label]; !made {
			f.swap[label] = newWheel(m.tags.Sub[label], label)
		}
	}
	return f, nil
}

// common reports whether a tag is not rare on the page.
func (f *forecast) common(tag string) bool { return f.tagCounts[tag] > maxRare }

func (f *forecast) riskOf(s subject, traits []trait) (r risk) {
	sums := f.model.rates.sum(traits)
	label := labelOf(f.page.Tag(s.nodes[0]))
	for _, e := range eventsOf[s.kind] {
		if f.page.admits(s, e) {
			r.odds[e] = oddsOf(sums[e] + tagLogit(f.model.tags, e, label))
		}
	}
	return r
}

func familyKey(s subject, own uint64) uint64 {
	switch {
	case s.kind == aClass || s.name == "id":
		return keyOf(familyOf(s.value))
	case s.name == "itemprop" || strings.HasPrefix(s.name, "data-"):
		return keyOf(s.name)
	}
	return own
}
