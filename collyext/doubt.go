package collyext

import (
	"fmt"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/unstable"
)

// This file has what a watch does about a selector that matches, but perhaps the wrong thing.

// check doubts the selectors that match something else than their wrappers. If teach is set, the set learns from the others.
func (w *watch) check(page robust.Page, teach bool) {
	t := w.tracker
	var lesson robust.Labels
	if teach {
		lesson, w.taught = t.selectors.Lesson(page.Tree)
		if len(w.taught) == 0 && !t.withholdDoubt {
			return
		}
	}
	if set := t.healer.Set(); set != nil {
		w.doubted = map[*adopt.Selector]string{}
		ruling := t.selectors.Rule(page.Tree, set.Extract(page, t.selectors.options(nil)))
		for _, d := range ruling.Doubts(lesson) {
			w.doubted[d.Selector] = "the selector matches something else than its wrappers"
			if d.Selector.Used() {
				w.doubt(d, w.doubted[d.Selector])
			}
		}
	}
	if len(lesson) > 0 {
		t.healer.Teach(page, lesson)
	}
}

func (w *watch) doubt(d adopt.Doubt, reason string) {
	t := w.tracker
	if !w.firstTime(report{selector: d.Selector, doubt: true}) {
		return
	}
	if t.tally.News(d.Selector.Name, "doubt") {
		t.log.Warn("collyheal: selector may match the wrong element", "field", d.Selector.Name, "reason", reason,
			"matched", fmt.Sprintf("%.80s", d.Matched), "expected", fmt.Sprintf("%.80s", d.Expected), "url", addressOf(w.response.Value()))
	}
	call(&t.onDoubt, &Doubt{Set: t.name, Response: w.response.Value(), Field: d.Selector.Name, Matched: d.Matched, Expected: d.Expected, Reason: reason})
}

// admit returns a selector's own matches, unless they are in doubt and that is to be withheld.
func (w *watch) admit(s *adopt.Selector, nodes []*html.Node) []*html.Node {
	t := w.tracker
	reason := w.doubted[s]
	for i := 0; i < len(nodes) && reason == "" && t.selectors.validators.exist(); i++ {
		text := adopt.TextOf(nodes[i])
		if err := t.selectors.validators.check(s.Name, text); err != nil {
			reason = "its validator says: " + err.Error()
			w.doubt(adopt.Doubt{Selector: s, Matched: text}, reason)
		}
	}
	if reason == "" || !t.withholdDoubt {
		w.outcomes.NoteMatch(s.Name, len(nodes), unstable.Glance(nodes[0]))
		return nodes
	}
	w.substitutions.Add(1)
	w.withhold(s, reason)
	return nil
}
