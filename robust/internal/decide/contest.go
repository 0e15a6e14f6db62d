package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A contest decides a field in the scopes that are still open.
type contest struct {
	task   *task
	open   []int // the numbers of those scopes in the task
	scores *score.Contest

	// rejected says why a value that a wrapper or the field's place had is not among the entries.
	rejected rejection
}

// holdContests is one round for all the fields that have open scopes. The last leaves none open.
func (d *decider) holdContests(tasks []*task, last bool) {
	var contests []*contest
	for _, t := range tasks {
		if c := d.newContest(t); c != nil {
			d.rank(c, tasks)
			contests = append(contests, c)
		}
	}
	// What one field takes another cannot have. So those that every page has go first, and of those the surest.
	priority := func(c *contest) float64 { return c.scores.Lead - read.Bit(c.task.query.Field.Optional())/2 }
	slices.SortStableFunc(contests, func(a, b *contest) int { return cmp.Compare(priority(b), priority(a)) })
	for i, c := range contests {
		if i > 0 {
			d.rank(c, tasks)
		}
		d.settle(c, tasks, last)
	}
}

// newContest closes the open scopes in which there is plainly nothing to find, and returns nil if none is left.
func (d *decider) newContest(t *task) *contest {
	if !slices.ContainsFunc(t.outcomes, func(o Outcome) bool { return o.Status == open }) {
		return nil
	}
	c, q := &contest{task: t}, t.query
	q.Usual = t.usualNames((*Outcome).Found)
	var scopes []expr.Scope
	for i, scope := range q.Scopes {
		switch {
		case t.outcomes[i].Status != open:
		case isVacant(&q, scope):
			t.outcomes[i] = Outcome{Status: Absent, Reason: absentReason}
		default:
			scopes = append(scopes, scope)
			c.open = append(c.open, i)
		}
	}
	if scopes == nil {
		return nil
	}
	q.Scopes = scopes
	d.propose(c, d.newSearch(q))
	return c
}

func (d *decider) newSearch(q candidate.Query) *candidate.Search {
	s := candidate.NewSearch(q)
	if !s.Intact || q.IsUnplaced() { // another layout's outline fits many a page, and has no say on one whose own is known
		s.Outlined = d.outlined(q)
	}
	return s
}

// propose enters what a search finds in a contest.
func (d *decider) propose(c *contest, s *candidate.Search) {
	candidates := s.Propose(func(one *candidate.Copy) bool {
		r := d.reject(s, one)
		// The first doubt is the one to report, or else the first rejection of what a wrapper selects.
		saysMore := r.doubted != "" || c.rejected.reason == "" && one.Wrappers != nil
		if c.rejected.doubted == "" && saysMore {
			c.rejected = r
		}
		return r.reason == ""
	})
	s.Doubted = c.rejected.doubted != ""
	c.scores = score.NewContest(s, candidates)
}

// outlined runs the check on the page in its remembered markup. What that finds is one more candidate, with evidence of its own.
func (d *decider) outlined(q candidate.Query) (o candidate.Outlined) {
	r := q.Restyling()
	if r == nil || q.Field.Kind == schema.Elements {
		return o
	}
	o.Trust = r.Trust
	scopes := q.Scopes
	q.Page, q.View, q.Scopes, q.Usual = r.Page, r.View, nil, nil
	for _, scope := range scopes {
		if restored := (expr.Scope{Node: r.Node(scope.Node), End: r.Node(scope.End)}); restored.Node < restored.End {
			q.Scopes = append(q.Scopes, restored)
		}
	}
	for _, scope := range q.Scopes {
		switch found := d.check(&q, scope, 0); {
		case found.Found() && found.shown && found.reader.JSON == (read.Route{}):
			o.Reader = found.reader
			for _, item := range found.Items {
				o.Items = append(o.Items, read.Item{Node: r.Origin(item.Node), Text: item.Text})
			}
		case found.Status == Absent, found.Status == open && isEmpty(&q, scope):
			o.Vacant += 1 / float64(len(scopes))
		}
	}
	return o
}

// usualNames returns all the names in some of the rows that have their cell, or nil if none has.
func (t *task) usualNames(hasCell func(*Outcome) bool) (usual map[schema.Mark]bool) {
	const enough = 20
	rows := 0
	for i, scope := range t.query.Scopes {
		if !hasCell(&t.outcomes[i]) || rows == enough {
			continue
		}
		if usual == nil {
			usual = map[schema.Mark]bool{}
		}
		rows++
		for n := scope.Node; n < scope.End; n++ {
			usual[t.query.Page.Place(n)] = true
		}
	}
	return usual
}

func (d *decider) rank(c *contest, all []*task) {
	c.scores.Weigh(func(item read.Item) bool { return c.task.isTaken(item, all) })
	d.opts.Arbiter.Rank(c.scores)
}

// settle ends a contest. A winner takes the scopes in which it has a value, and leaves the others to the
// next round. Without one, the field is absent or has failed in them all.
func (d *decider) settle(c *contest, all []*task, last bool) {
	scores := c.scores
	loss := Outcome{Status: Failed, Contest: scores, Doubted: c.rejected.doubted}
	isTie := scores.Lead >= plausible && scores.RunnerUp() > maxRunnerUp
	isClear := scores.Lead >= clearLead && scores.Confidence >= d.opts.MinConfidence && !isTie && !c.leadsByDoubted()
	awarded := isClear && !isStranger(scores) && d.award(c, all)
	switch {
	case awarded && !last:
		return
	case c.rejected.doubted != "":
		loss.Reason = c.rejected.reason
	case isClear:
		loss.Reason = "what is most like it is another field's value, or may be something else"
	case isAbsent(c, all):
		loss.Status, loss.Reason = Absent, absentReason
	case isTie:
		loss.Reason = "two different values are about as likely"
	default:
		loss.Reason = fmt.Sprintf("the markup has changed, and nothing is sure enough (best %.2f)", min(scores.Lead, scores.Confidence))
	}
	if c.rejected.reason != "" && c.rejected.doubted == "" {
		loss.Reason += "; " + c.rejected.reason
	}
	for _, i := range c.open {
		if c.task.outcomes[i].Status == open {
			c.task.outcomes[i] = loss
		}
	}
}

// leadsByDoubted reports whether the first entry is only a doubted value cut differently.
func (c *contest) leadsByDoubted() bool {
	p, best := c.scores.Search.Page, c.scores.Entries[0].Copies[0]
	isDoubted := func(n dom.Node) bool {
		return slices.ContainsFunc(c.rejected.nodes, func(doubted dom.Node) bool { return p.Nested(doubted, n) })
	}
	return !best.Column && best.Wrappers == nil && read.Share(best.Nodes, isDoubted) > 0.5
}

// award gives the first entry's items to their scopes, and reports whether any has taken them.
func (d *decider) award(c *contest, all []*task) (awarded bool) {
	s := c.scores.Search
	win, source := winner(c.scores)
	items := s.Page.Items(&source.Copy)
	for from, to := 0, 1; from < len(items); from, to = to, to+1 {
		scope := s.ScopeOf(items[from].Node)
		for to < len(items) && s.ScopeOf(items[to].Node) == scope {
			to++
		}
		o := win
		o.Items = items[from:to:to]
		if c.mustYield(source, o.Items[0], all) {
			continue
		}
		if source.Column { // it may be wrong in some rows only
			cell := source.Cell(from)
			if compared := s.Setting(cell); d.rejectOne(s, cell, &compared).reason != "" {
				continue
			}
			if !s.HasCells() && !s.Profile.Shape.SameKind(shapeOf(o.Items)) {
				o.Confidence = min(o.Confidence, d.opts.Arbiter.Trust(score.Unusual+score.InRow))
			}
		}
		if o.Confidence < d.opts.MinConfidence {
			o = Outcome{Status: Failed, Reason: "it is unlike the rest of its column", Contest: c.scores}
		}
		c.task.outcomes[c.open[scope]] = o
		awarded = true
	}
	return awarded
}

// mustYield reports whether the winner's item is another field's. Only a cell or an optional value gives way.
func (c *contest) mustYield(source *candidate.Copy, item read.Item, all []*task) bool {
	s := c.scores.Search
	mayYield := source.Column || s.Single() && s.Field.Optional()
	isGuess := source.Wrappers == nil && (!c.scores.Entries[0].Labelled() || len(schema.Currencies(item.Text)) > 0)
	return mayYield && (c.task.isTaken(item, all) || isGuess && s.Field.Optional() && c.task.isEchoed(item, all))
}

// winner returns the first entry's outcome, without its items, and the copy to take them from: that of its best wrapper.
func winner(c *score.Contest) (Outcome, *candidate.Copy) {
	s, e := c.Search, c.Entries[0]
	o := Outcome{
		Status: Relocated, Reason: "no wrapper selects it", Confidence: c.Confidence, Corroborated: e.Sources() >= 2, Contest: c,
		variant: s.Variant, run: e.Run(), firm: e.Firm(),
		shown: slices.ContainsFunc(e.Copies, func(one *candidate.Copy) bool { return one.Channel.InPage() }),
	}
	source, best := e.Copies[0], len(s.Wrappers)
	for _, one := range e.Copies {
		if len(one.Wrappers) > 0 && one.Wrappers[0] < best {
			source, best = one, one.Wrappers[0]
		}
	}
	if best == len(s.Wrappers) || source.Completed {
		return o, source
	}
	o.Status, o.Wrapper, o.Reason = Fallback, s.Wrappers[best], fallbackReason
	selectsOthers := slices.ContainsFunc(c.Entries[1:], func(other *score.Entry) bool {
		return slices.ContainsFunc(other.Copies, func(one *candidate.Copy) bool { return slices.Contains(one.Wrappers, best) })
	})
	for _, v := range s.Field.Variants {
		if o.Wrapper == &v.Wrappers[0] && !selectsOthers {
			o.Status, o.Reason, o.variant = Primary, "", v
		}
	}
	return o, source
}
