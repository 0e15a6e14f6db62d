// Package dictionary says what the elements of a site's new markup were called in an old one.
//
// A [Comparison] pairs one new page with the old outline, and sums up the pairs as renamings: "what is
// now .x7f was .price". That is a page's vote. The votes of many pages make a [Dictionary],
// which later pages extend and correct. An [Index] then gives any page its old names by look-up.
package dictionary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Loss is one thing that an element had in the old markup. Just one of Name, Tag, Attribute and Wrapper is set.
type Loss struct {
	// Name is one such as "class=price" or "id=main".
	Name string `json:"name,omitempty"`
	Tag  string `json:"tag,omitempty"`
	// Attribute is one whose value is now in the attribute From. If a stand-in has been left in it, Placeholder marks that.
	Attribute   string      `json:"attribute,omitempty"`
	From        string      `json:"from,omitempty"`
	Placeholder schema.Mark `json:"placeholder,omitempty"`
	// Wrapper says that the element itself is new, and its children were its parent's.
	Wrapper bool `json:"wrapper,omitempty"`
}

// A Renaming says what the elements that a selector finds have lost.
type Renaming struct {
	Is string `json:"is"`
	// Label, if it is set, marks the text before the element. It tells apart the rows of a table of facts.
	Label schema.Mark `json:"label,omitempty"`
	Was   Loss        `json:"was"`
}

// An Entry is a renaming with the votes on it.
type Entry struct {
	Renaming
	// Support is what the pages have said for it, less what they have said against it. One sure pair gives [oneVote].
	Support int `json:"support"`
	// OneToOne says that one name has taken the place of one other, so that neither can have a second meaning.
	OneToOne bool `json:"oneToOne,omitempty"`
}

const (
	oneVote = 100
	// leastSupport puts an entry to use, and maxSupport keeps it open to correction.
	leastSupport = oneVote / 2
	maxSupport   = 20 * oneVote
	// maxEntries is enough for a restyling of every name in an outline.
	maxEntries = 4000
)

// A Dictionary has its entries by falling support. It never changes once it is built, so goroutines may share it.
type Dictionary []Entry

// With returns the dictionary after some votes. A vote is an entry whose support is added to that of the same renaming.
func (d Dictionary) With(votes Dictionary) Dictionary {
	all := slices.Clone(d)
	places := make(map[Renaming]int, len(all))
	for i, e := range all {
		places[e.Renaming] = i
	}
	for _, vote := range votes {
		if i, known := places[vote.Renaming]; known {
			all[i].Support = min(all[i].Support+vote.Support, maxSupport)
			continue
		}
		places[vote.Renaming] = len(all)
		all = append(all, vote)
	}
	all = slices.DeleteFunc(all, func(e Entry) bool { return e.Support < -maxSupport })
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Compare(b.Support, a.Support) })
	return all[:min(len(all), maxEntries)]
}

// InUse returns the entries that have enough support, and that no stronger one contradicts.
// It leaves out those for a name that isStillUsed accepts, since only a name that has stopped comes back.
func (d Dictionary) InUse(isStillUsed func(name string) bool) (used Dictionary) {
	takenOld, takenNew := map[string]bool{}, map[string]bool{}
	for _, e := range d {
		switch {
		case e.Support < leastSupport, e.Was.Name != "" && isStillUsed(e.Was.Name):
			continue
		case e.OneToOne && (takenOld[e.Was.Name] || takenNew[e.Is]):
			continue
		case e.OneToOne:
			takenOld[e.Was.Name] = true
			takenNew[e.Is] = true
		}
		used = append(used, e)
	}
	return slices.DeleteFunc(used, func(e Entry) bool { return !e.OneToOne && takenOld[e.Was.Name] })
}

// HasName reports whether it gives back any name, and not only tags, levels or attributes.
func (d Dictionary) HasName() bool {
	return slices.ContainsFunc(d, func(e Entry) bool { return e.Was.Name != "" })
}

// SaysTheSame reports whether two dictionaries have the same renamings, whatever their support.
func (d Dictionary) SaysTheSame(other Dictionary) bool {
	has := make(map[Renaming]bool, len(d))
	for _, e := range d {
		has[e.Renaming] = true
	}
	return len(d) == len(other) && !slices.ContainsFunc(other, func(e Entry) bool { return !has[e.Renaming] })
}

// Valid reports whether an entry that was read from a file says one thing that can be done.
func (e Entry) Valid() bool {
	said := 0
	for _, isSet := range []bool{e.Was.Name != "", e.Was.Tag != "", e.Was.Attribute != "", e.Was.Wrapper} {
		if isSet {
			said++
		}
	}
	isName := e.Was.Name == "" || strings.Index(e.Was.Name, "=") > 0
	return said == 1 && isName && e.Is != ""
}
