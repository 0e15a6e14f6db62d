package layout

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Ruling is a user's word on a field, for the pages of one layout.
type Ruling struct {
	Revision int      `json:"revision"`
	Field    []string `json:"field"`
	Is       Fate     `json:"is"`
	// Names count those of the pages that the user was shown.
	Names schema.Counts `json:"names"`
}

// A Fate is what a user has said of a field.
type Fate string

// The fates.
const (
	Gone     Fate = "gone"     // where it is not found, it is absent
	Mistaken Fate = "mistaken" // healing has taken something else for it, so only a primary is believed
	Placed   Fate = "placed"   // an answer has said where it is, which ends what was said before
)

// Covers reports whether the ruling is about a field on a page that has some names.
func (r Ruling) Covers(field []string, names schema.Marks) bool {
	return slices.Equal(r.Field, field) && Allows(r.Names.Compare(names), r.Names.Of)
}
