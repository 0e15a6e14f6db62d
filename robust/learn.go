package robust

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/memory"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/rank"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// maxExamples is the most labelled pages that one call of [Learn] takes.
const maxExamples = 100

// LearnOptions are the settings of [Learn]. The zero value ranks wrappers shortest first.
type LearnOptions struct {
	// Model ranks the wrappers. Params is passed to it.
	Model  change.Model
	Params []byte
	Seed   uint64
	// Progress, if set, is called as the work goes on, one call at a time.
	Progress func(done, total int)
}

// Learn induces wrappers for every labelled field. If only some fields or cells can be learnt, it
// returns the set of those together with an error that joins a [*FieldError] for each other.
// The same examples, model and seed give the same set.
//
// An example without any labels is a further page of the site. Wrappers are ranked on up to 40 of those
// too, and the set learns from them what varies.
func Learn(ctx context.Context, examples []Example, opts LearnOptions) (*Set, error) {
	l, err := newLearner(examples, opts)
	if err != nil {
		return nil, err
	}
	drafts, faults, futures, err := l.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if len(drafts) == 0 {
		return nil, errors.Join(faults...)
	}
	l.dropClashingWrappers(drafts, l.documents())
	l.tryOnPages(drafts)
	if futures != nil {
		var contests []*rank.Contest
		for _, d := range drafts {
			contests = d.appendContests(contests)
		}
		if err := rank.Run(ctx, l.pages[:len(futures)], futures, contests, func() { l.advance(1) }); err != nil {
			return nil, err
		}
	}
	pages := make([]*page.Page, len(l.pages))
	for i, p := range l.pages {
		pages[i] = page.New(p)
	}
	var fields []*schema.Field
	for _, d := range drafts {
		fields = append(fields, l.finish(d, pages))
		faults = append(faults, d.faults...)
	}
	first := layout.New(pages)
	first.ID = 1
	first.Unfolded = l.creases
	first.URLs = slices.DeleteFunc(first.URLs, func(address string) bool {
		return slices.ContainsFunc(l.examples, func(e Example) bool { return e.Posted && secret.Clean(e.URL) == address })
	})
	adviseOnTwins(fields)
	core.Conceal(fields, l.isLabelled)
	set := (*Set)(core.New(fields, []*layout.Layout{first}))
	return set.widened(l.unlabelled), errors.Join(faults...)
}

// A learner holds what all the fields of one call of [Learn] share.
type learner struct {
	LearnOptions
	examples   []Example
	unlabelled []Page
	sent       []*read.Page   // the examples' pages as they were sent
	pages      []*read.Page   // the same with the creases unfolded
	located    []*locate.Page // and made ready for finding labels
	creases    []read.Crease
	names      []string        // of the fields
	values     map[string]bool // every labelled text, in plain form

	mu          sync.Mutex
	done, total int
}

func newLearner(examples []Example, opts LearnOptions) (*learner, error) {
	l := &learner{LearnOptions: opts, values: map[string]bool{}}
	names := map[string]bool{}
	for i, e := range examples {
		e.Name = cmp.Or(e.Name, secret.Clean(e.URL), fmt.Sprintf("example %d", i+1))
		if e.Tree == nil {
			return nil, fmt.Errorf("%s has no page", e.Name)
		}
		if len(e.Labels) == 0 {
			l.unlabelled = append(l.unlabelled, e.Page)
			continue
		}
		l.examples = append(l.examples, e)
		l.sent = append(l.sent, read.NewPage(e.Tree, e.URL))
		for name, label := range e.Labels {
			names[name] = true
			for _, text := range label.texts(e.Tree) {
				l.values[schema.Plain(text)] = true
			}
		}
	}
	if len(examples) == 0 || len(l.examples) > maxExamples {
		return nil, fmt.Errorf("learning takes from 1 to %d examples, not %d", maxExamples, len(l.examples))
	}
	if len(names) == 0 {
		return nil, errors.New("the examples label no field")
	}
	l.names = slices.Sorted(maps.Keys(names))
	l.unlabelled = read.Sample(l.unlabelled, memory.MaxVisits)
	l.creases = l.neededCreases()
	for _, p := range l.sent {
		unfolded := p.Unfold(l.creases, nil)
		l.pages = append(l.pages, unfolded)
		l.located = append(l.located, locate.NewPage(unfolded))
	}
	return l, nil
}

// neededCreases returns what must be unfolded for the pages to show their labels.
// That is nothing if a label points at nodes, since those are numbered as the page was sent.
func (l *learner) neededCreases() (creases []read.Crease) {
	const enough = 12 // of a label's texts
	var firstLists []read.Crease
	for i, e := range l.examples {
		var texts, cells []string
		for _, label := range e.Labels {
			if label.kind() == Elements {
				return nil
			}
			some := read.Sample(label.texts(nil), enough)
			texts = append(texts, some...)
			if label.kind() == Records {
				cells = append(cells, some...)
			}
		}
		needed := locate.Creases(l.sent[i], texts, cells)
		creases = append(creases, needed...)
		switch lists := slices.DeleteFunc(needed, func(c read.Crease) bool { return !c.IsData() }); {
		case len(firstLists) == 0:
			firstLists = lists
		case len(lists) > 0 && !slices.Contains(firstLists, lists[0]): // the list's key differs from page to page
			creases = append(creases, read.Data)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(creases)))
}

// fieldWork is what drafting a field counts for in the progress, where a future counts 1.
const fieldWork = 10

// prepare drafts the fields while the model samples its futures.
func (l *learner) prepare(ctx context.Context) (drafts []*draft, faults []error, futures [][]change.Future, err error) {
	request := l.request()
	l.total = fieldWork*len(l.names) + request.Count*len(request.Pages)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	if l.Model != nil {
		group.Go(func() (err error) {
			futures, err = sample(groupCtx, l.Model, request)
			return err
		})
	}
	drafts, faults = make([]*draft, len(l.names)), make([]error, len(l.names))
	for i, name := range l.names {
		group.Go(func() error {
			defer l.advance(fieldWork)
			drafts[i], faults[i] = l.draft(groupCtx, []string{name}, l.instances(name))
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, nil, nil, cmp.Or(ctx.Err(), err)
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return d == nil }), faults, futures, nil
}

// The budget for futures. With 96 of them, a share is known to about five points;
// huge pages get fewer, so that learning stays linear in their size.
const (
	wantedFutures = 96
	fewestFutures = 8 // for each page
	futureNodes   = 1_500_000
	sampledPages  = 12
)

func (l *learner) request() change.Request {
	request := change.Request{Seed: l.Seed, Params: l.Params}
	if l.Model == nil {
		return request
	}
	nodes := 0
	for _, p := range l.pages[:min(len(l.pages), sampledPages)] {
		request.Pages = append(request.Pages, p.Tree)
		nodes += p.Len()
	}
	request.Count = max(fewestFutures, min(wantedFutures/len(request.Pages), futureNodes/nodes))
	return request
}

func sample(ctx context.Context, model change.Model, request change.Request) (futures [][]change.Future, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the caller cannot recover, as this is not its goroutine
			err = fmt.Errorf("change model panicked: %v", cause)
		}
	}()
	response, err := model.Futures(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("change model: %w", err)
	}
	if len(response.Futures) != len(request.Pages) ||
		slices.ContainsFunc(response.Futures, func(f []change.Future) bool { return len(f) != request.Count }) {
		return nil, fmt.Errorf("change model: %w: it did not give %d futures for each of %d pages", change.ErrInvalid, request.Count, len(request.Pages))
	}
	return response.Futures, nil
}

func (l *learner) advance(work int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.done += work
	if l.Progress != nil {
		l.Progress(l.done, l.total)
	}
}

func (l *learner) documents() (scopes []labelledScope) {
	for i, e := range l.examples {
		scopes = append(scopes, labelledScope{i, l.pages[i].Scope(dom.Root), e.Labels})
	}
	return scopes
}

// instances returns the field's label on each example that has one.
func (l *learner) instances(field string) (instances []instance) {
	for i, e := range l.examples {
		if label, ok := e.Labels[field]; ok {
			instances = append(instances, instance{field: field, page: i, scope: l.pages[i].Scope(dom.Root), where: e.Name, label: label})
		}
	}
	return instances
}

// isLabelled reports whether a text is among the labels. It allows for a long text
// that was clipped, and for a link that was labelled as a relative one.
func (l *learner) isLabelled(text string) bool {
	own := schema.Plain(text)
	isClipped, isLink := strings.HasSuffix(text, "…"), read.IsURL(text)
	if l.values[own] || !isClipped && !isLink {
		return l.values[own]
	}
	for value := range l.values {
		startsValue := isClipped && strings.HasPrefix(value, own)
		endsInValue := isLink && len(value) > 1 && strings.HasSuffix(own, value)
		if startsValue || endsInValue {
			return true
		}
	}
	return false
}
