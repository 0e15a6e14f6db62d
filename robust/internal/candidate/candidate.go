package candidate

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// A Candidate is one value, in all its copies.
type Candidate struct {
	Items []read.Item
	// Copies has the best first.
	Copies []*Copy
	// Cells is set for rows.
	Cells CellFit

	opening string // its first text, folded
	terms   read.TermSet
}

// A Copy is a copy of a value, compared with the field.
type Copy struct {
	page.Copy
	// Like has the best likeness to any of the field's looks, aspect by aspect.
	Like Likeness
	// Wrappers are those that selected it, by their numbers in [Search.Wrappers].
	Wrappers []int
	// Settings has a comparison for each of [Copy.Sample]. They are read once the copy is proposed.
	Settings []setting.Comparison
	// Completed says that rows have been added to those that were selected, or dropped from them.
	Completed bool

	offered bool
}

// Cell returns the numbered cell of a column.
func (c *Copy) Cell(i int) *Copy { return &Copy{Copy: c.Item(i), Wrappers: c.Wrappers} }

// Sample returns a few cells of a column, or any other copy itself.
func (c *Copy) Sample() (cells []*Copy) {
	if !c.Column {
		return []*Copy{c}
	}
	count := min(len(c.Nodes), triedRows)
	for i := range count {
		cells = append(cells, c.Cell((2*i+1)*len(c.Nodes)/(2*count)))
	}
	return cells
}

// Run reports whether the candidate's nodes start runs of siblings.
func (c *Candidate) Run() bool { return c.Copies[0].Run }

// Bounds on a search.
const (
	// maxSearchedNodes is the size of the largest page that is searched for look-alikes.
	// It keeps a search to a second or two and some hundred megabytes.
	maxSearchedNodes = 400_000
	// shortlist is how many look-alikes are proposed, and maxCopies how many copies of each.
	shortlist = 20
	maxCopies = 24
	// maxExamined is how many are tried to find those. Any further one is too unlike the field to win.
	maxExamined = 100
)

// Propose returns what the wrappers select and the most promising look-alikes, without the copies that keep turns down.
func (s *Search) Propose(keep func(*Copy) bool) (candidates []*Candidate) {
	rejects := func(c *Copy) bool {
		c.Settings = nil
		for _, one := range c.Sample() {
			c.Settings = append(c.Settings, s.Setting(one))
		}
		return !keep(c)
	}
	copies := s.selected()
	if s.Page.Len() <= maxSearchedNodes {
		copies = s.appendLookAlikes(copies)
	}
	examined := 0
	var proposed [][]*Copy
	for value := range s.byPromise(copies) {
		examined++
		isEnough := len(candidates) >= shortlist || examined > maxExamined
		if isEnough && !slices.ContainsFunc(value, (*Copy).isDue) {
			break
		}
		value = slices.DeleteFunc(value, rejects)
		if len(value) > 0 {
			candidates = s.admit(candidates, value)
			proposed = append(proposed, value)
		}
	}
	if s.Single() {
		for value := range s.byPromise(s.betterParts(proposed)) {
			isWhole := func(c *Candidate) bool { return read.SameTexts(c.Items, s.Page.Items(&value[0].Copy)) }
			if !slices.ContainsFunc(candidates, isWhole) && !rejects(value[0]) {
				candidates = s.admit(candidates, value[:1])
			}
		}
	}
	if s.HasCells() {
		return slices.DeleteFunc(s.fitRows(candidates), func(c *Candidate) bool { return c.Copies[0].Completed && rejects(c.Copies[0]) })
	}
	return candidates
}

// isDue reports whether a copy is proposed whatever its looks.
func (c *Copy) isDue() bool { return c.Wrappers != nil || c.offered }

// Promises gives each of some copies the rough score by which look-alikes are proposed.
func (s *Search) Promises(copies []page.Copy) []float64 {
	comparer := s.newComparer(s.Names, s.Profile)
	promises := make([]float64, len(copies))
	for i := range copies {
		c := Copy{Copy: copies[i]}
		comparer.compare(&c)
		promises[i] = float64(s.promise(&c))
	}
	return promises
}

// byPromise yields the copies of each distinct value, the most promising value first.
func (s *Search) byPromise(copies []Copy) iter.Seq[[]*Copy] {
	// A value is a chain of the copies that share a key, which spares a slice for each of thousands.
	type value struct {
		first, last int32
		promise     float32
	}
	comparer := s.newComparer(s.Names, s.Profile)
	values := make([]value, 0, len(copies))
	next := make([]int32, len(copies)) // 0 ends a chain
	byKey := make(map[schema.Hash]int32, len(copies))
	for i := range int32(len(copies)) {
		c := &copies[i]
		comparer.compare(c)
		key, promise := s.key(c), s.promise(c)
		if known, ok := byKey[key]; ok {
			v := &values[known]
			next[v.last] = i
			v.last, v.promise = i, max(v.promise, promise)
		} else {
			byKey[key] = int32(len(values))
			values = append(values, value{i, i, promise})
		}
	}
	slices.SortFunc(values, func(a, b value) int { return cmp.Or(cmp.Compare(b.promise, a.promise), cmp.Compare(a.first, b.first)) })
	return func(yield func([]*Copy) bool) {
		for _, v := range values {
			chain := []*Copy{&copies[v.first]}
			for i := next[v.first]; i != 0; i = next[i] {
				chain = append(chain, &copies[i])
			}
			slices.SortStableFunc(chain, better)
			if !yield(chain[:min(len(chain), maxCopies)]) {
				return
			}
		}
	}
}

func better(a, b *Copy) int {
	return cmp.Or(len(b.Wrappers)-len(a.Wrappers), cmp.Compare(b.Like.appeal(), a.Like.appeal()))
}

// key is the same for copies with the same texts. The ends and the length of a text tell it well enough.
func (s *Search) key(c *Copy) schema.Hash {
	const headBytes, tailBytes = 24, 40
	key := schema.Fresh + schema.Hash(read.Bit(c.Run))
	for i := range c.Nodes {
		text := s.Page.TextOf(&c.Copy, i)
		start := min(len(text), headBytes)
		key = key.Add(text[:start]).Add(text[max(start, len(text)-tailBytes):]).Mix(schema.Hash(len(text)))
		if c.Column {
			key = key.Mix(schema.Hash(s.ScopeOf(c.Nodes[i])))
		}
	}
	return key
}

// promise is a rough score that decides only who is proposed.
func (s *Search) promise(c *Copy) float32 {
	if c.isDue() {
		return 10
	}
	was, text := s.Profile, s.Page.TextOf(&c.Copy, len(c.Nodes)/2)
	promise := 0.6*read.Bit(was.Values.Has(schema.TextMark(text))) - 0.3*read.Bit(was.Shape.IsNumber() && !read.HasDigit(text)) -
		0.12*math.Abs(s.Page.Length(&c.Copy)-was.Shape.Length)
	switch {
	case c.Column:
		promise += 0.3 * min(1, float64(len(c.Nodes))/float64(len(s.Scopes)))
	case s.HasCells():
		promise += 0.5 * math.Sqrt(s.Page.Coverage(&c.Copy))
	case len(c.Nodes) > 1:
		promise -= 0.08 * math.Abs(math.Log(float64(len(c.Nodes)))-was.Shape.Count)
	}
	if c.Channel.InPage() {
		promise += read.Bit(s.IsOutlined(read.Item{Node: c.Nodes[len(c.Nodes)/2], Text: text}))
		traits := s.Page.Survey().Inherited(c.Typical())
		gained := traits &^ was.Traits
		promise += 0.25*read.Bit(traits&was.Traits&schema.Headline != 0) - 0.2*read.Bit(gained&(schema.Aside|schema.Control) != 0) -
			0.1*read.Bit(gained&schema.Link != 0) - 0.03*min(4, s.OffsetGap(c))
	}
	return c.Like.appeal() + float32(promise)
}

// OffsetGap says how much nearer to the page's headline, or further from it, a copy is than any look.
func (s *Search) OffsetGap(c *Copy) float64 {
	_, offset := s.Page.Survey().Depth(c.Nodes[0])
	gap := math.Inf(1)
	for i := range s.Profile.Looks {
		if look := &s.Profile.Looks[i]; look.Channel.InPage() {
			gap = min(gap, math.Abs(offset-look.Offset))
		}
	}
	return gap
}

// admit adds a value to the candidates, or its copies to one that differs in spacing or quotes only.
func (s *Search) admit(candidates []*Candidate, copies []*Copy) []*Candidate {
	items := s.Page.Items(&copies[0].Copy)
	opening := read.Fold(items[0].Text)
	for _, twin := range candidates {
		mayBeTwin := twin.opening == opening && twin.Run() == copies[0].Run && !copies[0].Column
		if mayBeTwin && read.SameTexts(twin.Items, items) {
			twin.Copies = append(twin.Copies, copies...)
			return candidates
		}
	}
	return append(candidates, &Candidate{Items: items, Copies: copies, opening: opening})
}
