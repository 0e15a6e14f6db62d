package treeedit

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// A future is being written. Attributes and data are edited first, while every node
// still stands, and the structure after them.
type future struct {
	*forecast
	edits       *change.Script
	dice        *dice
	factors     [events]float32 // what the severity does to the odds
	mildRemoval float32         // the factor for removal at the second severity
	// rng makes the choices that follow from an event, such as a new node's tag.
	rng *rand.Rand
	// room is how many more nodes may be created, which keeps any model within the host's limit.
	room  int
	gone  []bool  // by node
	path  []level // from the root to the node being transformed
	fresh int     // how many novel values have been made
}

// sample writes one future of a page.
func sample(odds *forecast, d *dice, rng *rand.Rand) change.Future {
	size := odds.page.Len()
	f := future{forecast: odds, edits: change.NewScript(odds.page.Tree), dice: d, rng: rng, room: size + maxTwin, gone: make([]bool, size)}
	for e := range events {
		f.factors[e] = oddsOf(f.model.rates.bases[e][d.severity])
	}
	f.mildRemoval = oddsOf(f.model.rates.bases[removed][1])
	f.editNodes()
	for i := range f.hooks {
		f.editHook(&f.hooks[i])
	}
	f.editScripts()
	f.addExtras()
	f.path = []level{{node: dom.Root}}
	f.transform(dom.Root)
	return f.edits.Future()
}

func (f *future) happens(e event, r *risk) bool { return f.happensTo(r.key, e, r) }

func (f *future) happensTo(key uint64, e event, r *risk) bool {
	return f.dice.beats(key+uint64(e), r.odds[e]*f.factors[e])
}

// novel returns a value that no page is likely to have, and that this future has not used.
func (f *future) novel() string {
	f.fresh++
	return "zq" + strconv.Itoa(f.fresh)
}

// editNodes also settles which blocks will be removed, so that no edit is spent on them.
func (f *future) editNodes() {
	for n := dom.Root; int(n) < f.page.Len(); n++ {
		switch r := &f.nodes[n]; {
		case f.removes(n):
			for end := f.page.End(n); n < end; n++ {
				f.gone[n] = true
			}
			n--
		case f.happens(reworded, r):
			f.edits.SetText(n, f.novel())
		case f.happens(classAdded, r):
			f.edits.SetAttr(n, "class", f.novel())
		}
	}
}

// removes decides on a block. A rebuilt site drops most of them, but a future in which the value is
// gone says nothing of its wrappers. So in the body, blocks go as in a moderate revision at most.
func (f *future) removes(n dom.Node) bool {
	r := &f.nodes[n]
	factor := f.factors[removed]
	if f.page.facts[n].zone != "head" {
		factor = min(factor, f.mildRemoval)
	}
	return f.dice.beats(r.key+uint64(removed), r.odds[removed]*factor)
}

func (f *future) stays(n dom.Node) bool { return !f.gone[n] }

// otherItem is the key for whether a future shows another item, as half of them do. Pairs of one
// item cannot teach that, yet it is what a wrapper will mostly meet.
const (
	otherItem     = 0
	otherItemOdds = 1
)

func (f *future) editHook(h *exposed) {
	if !slices.ContainsFunc(h.nodes, f.stays) {
		return
	}
	lost := attrLost
	if h.kind == aClass {
		lost = classLost
	}
	switch {
	case h.itemsOwn && f.dice.beats(otherItem, otherItemOdds):
		f.replace(h, h.stem+f.novel())
	case !f.happensTo(h.family, lost, &h.risk):
		if f.happens(echoed, &h.risk) {
			f.echo(h)
		}
	case f.happens(attrDropped, &h.risk):
		f.replace(h, "")
	case f.happens(stemKept, &h.risk):
		f.replace(h, h.stem+h.ending)
	default:
		f.replace(h, h.ending)
	}
}

// replace gives a hook a new value in as few edits as it can. An empty value drops it.
func (f *future) replace(h *exposed, value string) {
	if h.kind == aClass || len(h.nodes) > 1 && h.value != "" {
		f.edits.Rename(h.name, h.value, value)
		return
	}
	for _, n := range h.nodes {
		if value == "" {
			f.edits.DropAttr(n, h.name)
		} else {
			f.edits.SetAttr(n, h.name, value)
		}
	}
}

// echo adds an element with the hook, somewhere outside the part of the page that has it now.
// This is how a loose wrapper comes to select too much.
func (f *future) echo(h *exposed) {
	first := h.nodes[0]
	home := around(f.page.Tree, first, h.nodes[len(h.nodes)-1])
	place, found := f.placeOutside(home)
	if !found || !f.spend(2) {
		return
	}
	n := f.edits.Insert(f.page.Tag(first), f.page.Parent(place), place, 0)
	if h.kind != aTag {
		f.edits.SetAttr(n, h.name, h.value)
	}
	f.fill(n, f.page.Tag(first))
}

// placeOutside draws an element that is not in home, as often from near it as from anywhere.
func (f *future) placeOutside(home dom.Node) (dom.Node, bool) {
	const tries = 8
	within := dom.Root
	if f.rng.IntN(2) == 0 {
		within = home
		for within != dom.Root && (within == home || f.rng.IntN(3) > 0) {
			within = f.page.Parent(within)
		}
	}
	for range tries {
		n := within + dom.Node(f.rng.Int32N(int32(f.page.End(within)-within)))
		usable := f.page.Kind(n) == dom.Element && f.stays(n) && !f.page.isFrame(n)
		if usable && (n == home || !f.page.Contains(home, n)) {
			return n, true
		}
	}
	return home, !f.page.isFrame(home)
}

// fill gives a new element something for a wrapper to read.
func (f *future) fill(n dom.Node, tag string) {
	switch tag {
	case "meta":
		f.edits.SetAttr(n, "content", f.novel())
	case "img":
		f.edits.SetAttr(n, "src", "/"+f.novel())
	case "link":
		f.edits.SetAttr(n, "href", "/"+f.novel())
	default:
		f.edits.InsertText(f.novel(), n, dom.None)
	}
}

// spend takes room for some new nodes, and reports whether there was enough.
func (f *future) spend(nodes int) bool {
	if nodes > f.room {
		return false
	}
	f.room -= nodes
	return true
}

// editScripts loses a type or a key by spoiling its name's first letter, which needs no parsing.
func (f *future) editScripts() {
	var source []byte
	for i := range f.scripts {
		s := &f.scripts[i]
		script := s.nodes[0]
		isHuge := len(f.page.source(script)) > maxRewritten
		switch {
		case f.gone[script]:
		case f.happens(dataLost, &s.risk), isHuge && f.happens(typeLost, &s.risk):
			f.edits.SetText(script+1, "{}")
		case f.happens(typeLost, &s.risk), f.happens(keyLost, &s.risk):
			if source == nil {
				source = []byte(f.page.source(script))
			}
			source[s.at] = '_'
		case f.happens(typeEchoed, &s.risk) && f.spend(2):
			f.echoType(script, s.name)
		}
		isLastOfScript := i+1 == len(f.scripts) || f.scripts[i+1].nodes[0] != script
		if source != nil && isLastOfScript {
			f.edits.SetText(script+1, string(source))
			source = nil
		}
	}
}

// echoType adds a script with another object of the kind, which has the same keys.
func (f *future) echoType(script dom.Node, kind string) {
	var source strings.Builder
	source.WriteString(`{"@type":` + strconv.Quote(kind))
	for _, object := range f.page.objects[script] {
		if object.kind == kind {
			for _, key := range object.keys {
				source.WriteString("," + strconv.Quote(key.name) + `:"` + f.novel() + `"`)
			}
			break
		}
	}
	before := script
	if f.rng.IntN(2) == 0 {
		before = dom.None
	}
	n := f.edits.Insert("script", f.page.Parent(script), before, 0)
	f.edits.SetAttr(n, "type", linkedData)
	f.edits.InsertText(source.String()+"}", n, dom.None)
}
