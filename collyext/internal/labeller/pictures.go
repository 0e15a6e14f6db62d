package labeller

import (
	"regexp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// Many pages put a placeholder into src, and keep the real picture in another attribute until a script swaps them.
var (
	lazyAttribute = regexp.MustCompile(`^data-.*(src|original|lazy|url|image|img)`)
	looksLikeFile = regexp.MustCompile(`^[^\s{\[]*(/|\.[a-zA-Z]{3,4})`)
	placeholder   = regexp.MustCompile(`(?i)^data:|^$|(blank|spacer|placeholder|pixel|transparent|loading|1x1)[^/]*$`)
)

// sourceOf returns the attribute that has a picture's real address.
func (p Page) sourceOf(img dom.Node) string {
	var sets []string
	for _, a := range p.Tree.Attrs(img) {
		switch value := strings.TrimSpace(a.Val); {
		case !looksLikeFile.MatchString(value) || placeholder.MatchString(value):
		case strings.HasSuffix(a.Key, "srcset"):
			sets = append(sets, a.Key)
		case lazyAttribute.MatchString(a.Key):
			return a.Key
		}
	}
	src := attr(p.Tree, img, "src")
	if len(sets) > 0 && (placeholder.MatchString(src) || p.sharedSources()[src]) {
		return slices.Min(sets) // data-srcset before srcset
	}
	return "src"
}

// findSharedSources returns each src that stands for several different pictures.
func (p Page) findSharedSources() map[string]bool {
	firstSets, shared := map[string]string{}, map[string]bool{}
	for n := range dom.Node(p.Tree.Len()) {
		if p.Tree.Tag(n) != "img" {
			continue
		}
		src, set := attr(p.Tree, n, "src"), attr(p.Tree, n, "srcset")+attr(p.Tree, n, "data-srcset")
		if first, isSeen := firstSets[src]; !isSeen {
			firstSets[src] = set
		} else if first != set {
			shared[src] = true
		}
	}
	return shared
}
