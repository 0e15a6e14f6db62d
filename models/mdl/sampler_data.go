package mdl

import (
	"regexp"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

const (
	// revisionRate is that of a script's JSON-LD being written anew. Each revision sends the
	// whole text, so they are few, and each changes many keys.
	revisionRate = 0.1
	// maxRevisedBytes is the size of the largest script that is revised.
	maxRevisedBytes = 64 << 10
	// titleBits is the cost of a page's <title>, which mixes its subject with words of the site's own.
	titleBits = 3 * newWordBits
	// scriptBits is the cost of any script but JSON-LD.
	scriptBits = 4 * newWordBits
)

// jsonKey matches the keys of JSON-LD, but for its keywords, which start with "@".
var jsonKey = regexp.MustCompile(`"[A-Za-z]+"\s*:`)

// reviseData changes the texts that describe a page to machines.
func (s *sampler) reviseData(sl *slot) {
	for _, n := range sl.nodes {
		if s.page.End(n) != n+2 || s.page.Kind(n+1) != dom.Text {
			continue
		}
		switch text := s.page.Data(n + 1); {
		case s.page.Tag(n) == "title":
			for f := range s.lottery.draw(rateOf(nameRate, titleBits)) {
				s.scripts[f].SetText(n+1, filler)
			}
		case linkedData(s.page, n) && len(text) <= maxRevisedBytes:
			keys := jsonKey.FindAllStringIndex(text, -1)
			for f := range s.lottery.draw(revisionRate) {
				s.scripts[f].SetText(n+1, s.loseKeys(text, keys))
			}
		}
	}
}

// loseKeys misspells some keys, each at the standard rate over all futures; so a longer path
// into the data breaks more often.
func (s *sampler) loseKeys(text string, keys [][]int) string {
	var revised strings.Builder
	lost := map[string]bool{}
	from := 0
	for _, at := range keys {
		key := text[at[0]:at[1]]
		if _, drawn := lost[key]; !drawn {
			lost[key] = s.lottery.Float64() < standardRate/revisionRate
		}
		if lost[key] {
			revised.WriteString(text[from:at[0]+1] + "_")
			from = at[0] + 1
		}
	}
	return revised.String() + text[from:]
}
