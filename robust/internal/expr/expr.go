// Package expr is the wrapper language: a subset of XPath 1.0 held as a structure,
// printed in shapes that antchfx/xpath gets right, and evaluated on a flat tree.
package expr

import "slices"

// A Path selects nodes step by step from a scope. With no steps it selects the scope itself.
type Path struct {
	Steps []Step
	// Relative paths start from a row, the others from the document.
	Relative bool
	// First keeps only the first node of a one-step path.
	First bool
	// Or holds further paths, for a list whose items are of several kinds. They have no Or of their own.
	Or []Path
}

// An Axis says where a step looks.
type Axis uint8

// The axes.
const (
	Descendant Axis = iota
	Child
	Sibling // those that follow; only as the first step
)

// TextNode is the name of a step that selects text nodes.
const TextNode = "text()"

// A Step selects the nodes on its axis that have its name and position and pass its tests.
type Step struct {
	Axis Axis
	Name string // "" for any element
	// Position counts from 1 among the siblings of that name, before the tests apply.
	Position int
	// After, if it has a Value, keeps only the first sibling of the step's name
	// after a label. It excludes a Position.
	After Anchor
	Tests []Test
}

// The positions other than a number.
const (
	Last       = -1
	NotFirst   = -2
	NotLast    = -3
	NextToLast = -4
)

// An Anchor is an element, known by its tag and its text.
type Anchor struct{ Name, Value string }

// A Test is a predicate on one element.
type Test struct {
	Op          Op
	Name, Value string
}

// An Op is a kind of [Test].
type Op uint8

// The kinds of test. In print.go, forms has the XPath of each.
const (
	// These test the attribute Name.
	Equals Op = iota
	Token
	NoToken
	Prefix
	Infix
	NoInfix
	Has
	Lacks

	// These test the element's text, or the elements around it.
	Holds   // has a child Name
	NoChild // has none
	Labeled // has a child Name whose text is Value
	Column  // stands in the table column that a cell Name with the text Value heads
	Under   // the nearest sibling Name before it has the text Value
	Begins  // its text starts with Value
	NotBegins
	OneOf   // its tag is among the words of Value
	Says    // its text has Value in it
	Inner   // an element within it has the token Value in its attribute Name
	NoInner // none has
)

// Positional reports whether any step relies on a position.
func (p Path) Positional() bool {
	return p.First || slices.ContainsFunc(p.allSteps(), func(s Step) bool { return s.Position != 0 })
}

// Bare reports whether neither a name nor a label tells the path's node, but only tags and positions.
func (p Path) Bare() bool { return !p.Named() && !p.Anchored() }

// Firm reports whether any step holds on to an attribute, a label, or a tag that has a meaning.
func (p Path) Firm() bool {
	return slices.ContainsFunc(p.allSteps(), func(s Step) bool {
		return len(s.Tests) > 0 || s.After.Value != "" || slices.Contains(meaningfulTags, s.Name)
	})
}

var meaningfulTags = []string{"h1", "title", "time", "address"}

func (p Path) allSteps() []Step {
	steps := slices.Clip(p.Steps)
	for _, other := range p.Or {
		steps = append(steps, other.Steps...)
	}
	return steps
}

// Hooks returns what the path holds on to, beyond tags and positions. Paths that
// share a hook break together.
func (p Path) Hooks() []string {
	var hooks []string
	for _, s := range p.allSteps() {
		if s.After.Value != "" {
			hooks = append(hooks, s.After.Value)
		}
		for _, t := range s.Tests {
			if t.Value != "" {
				hooks = append(hooks, t.Value)
			}
		}
	}
	return hooks
}

// SharesHook reports whether two paths rely on the same name or label.
func (p Path) SharesHook(other Path) bool {
	hooks := other.Hooks()
	return slices.ContainsFunc(p.Hooks(), func(hook string) bool { return slices.Contains(hooks, hook) })
}

// Named reports whether the path's last step knows its node by an attribute, or by a tag that has a meaning.
func (p Path) Named() bool {
	if len(p.Steps) == 0 {
		return true
	}
	last := p.Steps[len(p.Steps)-1]
	return last.asks(Equals, Token, Prefix, Infix) || slices.Contains(meaningfulTags, last.Name)
}

// asks reports whether the step has a test of one of the kinds.
func (s Step) asks(ops ...Op) bool {
	return slices.ContainsFunc(s.Tests, func(t Test) bool { return slices.Contains(ops, t.Op) })
}

// Anchored reports whether the path relies on a label's text.
func (p Path) Anchored() bool {
	return slices.ContainsFunc(p.allSteps(), func(s Step) bool {
		return s.After.Value != "" || s.asks(Labeled, Column, Under, Begins, Says)
	})
}
