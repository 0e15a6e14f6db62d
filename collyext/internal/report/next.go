package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust"
)

// NextStep says in a few sentences what the reader of the report should do.
func (r *Report) NextStep() string {
	failed, healed := r.namesWith(robust.Failed), r.namesWith(robust.Fallback, robust.Relocated)
	switch {
	case r.Refusal != "":
		return "Open the page in a browser. If it is a block or error page, mend the request. If it is a real one, add it to your examples with collyheal label."
	case failed != "":
		return fmt.Sprintf("Add this page to your examples with collyheal label, and point at %s, or say that there is none. "+
			"If a crawl with healing on has met such pages, answer its question with collyheal review. "+
			"If the whole site has changed, collyheal extract --heal on three or more of its pages may repair the set instead.", failed)
	case healed != "":
		return fmt.Sprintf("Check what was read for %s. If it is right, a crawl or collyheal extract --heal repairs the set once it has seen three such pages. "+
			"If it is wrong, add this page to your examples with collyheal label.", healed)
	case slices.ContainsFunc(r.Fields, func(f Field) bool { return len(f.Advice) > 0 }):
		return "Heed the warnings: open your examples with collyheal label, and add what they ask for."
	case r.Source == "":
		return "To see how a page is read, give it after the wrappers."
	}
	return "Nothing needs doing. If a value is wrong all the same, add this page to your examples with collyheal label."
}

// namesWith lists the fields and cells that have one of some statuses.
func (r *Report) namesWith(statuses ...robust.Status) string {
	var names []string
	for _, f := range r.Fields {
		if f.Decision != nil && slices.Contains(statuses, f.Decision.Status) {
			names = append(names, strconv.Quote(f.Name))
		}
	}
	return strings.Join(names, ", ")
}
