package restore

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/css"
)

// A program is the selectors that a crawler runs on whole pages. They show which pages, and which markup, it was written for.
type program struct {
	texts     []string
	callbacks []uintptr
	selectors []selector // the valid ones
	// build is a hash of the selectors, the callbacks and the executable, or 0 if that cannot be read.
	build uint32
}

type selector struct {
	text    string
	matcher cascadia.Matcher
	names   []string // such as "class=price"
}

// programOf compiles some selectors, unless they are those of the page before.
func (t *Template) programOf(texts []string, callbacks []uintptr) *program {
	if p := t.program.Load(); p != nil && slices.Equal(p.texts, texts) && slices.Equal(p.callbacks, callbacks) {
		return p
	}
	p := &program{texts: slices.Clone(texts), callbacks: slices.Clone(callbacks)}
	if sum, err := executableSum(); err == nil {
		described := fmt.Append(nil, texts)
		for _, callback := range callbacks { // by name, since the addresses may differ from run to run
			described = append(described, runtime.FuncForPC(callback).Name()...)
		}
		p.build = crc32.Update(sum, crc32.IEEETable, described)
	}
	for _, text := range texts {
		if matcher, err := cascadia.ParseGroup(text); err == nil {
			group, _ := css.Parse(text) // one that cannot be taken apart still matches
			p.selectors = append(p.selectors, selector{text, matcher, group.Names()})
		}
	}
	t.program.Store(p)
	return p
}

var executableSum = sync.OnceValues(func() (uint32, error) {
	path, err := os.Executable()
	if err != nil {
		return 0, err
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return sum.Sum32(), err
})

// findsByName reports whether a selector that asks for a name finds something on a page.
func (p *program) findsByName(document *html.Node) bool {
	return slices.ContainsFunc(p.selectors, func(s selector) bool { return s.names != nil && cascadia.Query(document, s.matcher) != nil })
}

// mayRead reports whether the program may read a page by selectors that we cannot see: it has shown none, or one such as "body" matches.
func (p *program) mayRead(document *html.Node) bool {
	matchesByTag := func(s selector) bool { return s.names == nil && cascadia.Query(document, s.matcher) != nil }
	return len(p.selectors) == 0 || slices.ContainsFunc(p.selectors, matchesByTag)
}

// isNewer reports whether a selector asks for a name that a design has, and an older one never had.
func (s selector) isNewer(d, old *design) bool {
	return slices.ContainsFunc(s.names, func(name string) bool {
		isInDesign := d.hasCounted(name) || d.hasInOutline(name)
		hasStarted := isInDesign && !old.hasInOutline(name)
		return hasStarted || d.linkTo(old.ID).lookUp().Replaces(name)
	})
}

// isNewer reports whether the program has been written for a design, in part at least, and not only for an older one.
func (p *program) isNewer(d, old *design) bool {
	return slices.ContainsFunc(p.selectors, func(s selector) bool { return s.isNewer(d, old) })
}

// asking returns the first selector that asks for one of some names, or "".
func (p *program) asking(names []string) string {
	for _, s := range p.selectors {
		if slices.ContainsFunc(s.names, func(name string) bool { return slices.Contains(names, name) }) {
			return s.text
		}
	}
	return ""
}

// matches returns what each selector finds.
func (p *program) matches(document *html.Node) [][]*html.Node {
	found := make([][]*html.Node, len(p.selectors))
	for i, s := range p.selectors {
		found[i] = cascadia.QueryAll(document, s.matcher)
	}
	return found
}
