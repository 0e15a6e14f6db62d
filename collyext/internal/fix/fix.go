// Package fix rewrites the CSS selectors in Go source for the markup that a site has now.
//
// It starts at each call of colly or goquery that takes a selector, and follows the argument back through constants,
// variables and the parameters of helpers to a literal. It changes only such literals, and the tags that colly's Unmarshal reads.
package fix

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/packages"
)

// A Translator knows the new markup.
type Translator interface {
	// Translate returns a selector for the new markup, given those that lead to the element in which it is run.
	Translate(selector string, within ...string) (string, error)
	// Attribute returns the one to which an attribute's value has moved, or "".
	Attribute(key string) string
}

// A Plan is what would bring some packages up to date.
type Plan struct {
	Files []File
	// Mended counts the selectors that it changes.
	Mended int
	// Left has what it cannot mend, in the order of the source.
	Left []Problem
}

// A File is one with its present and its mended content.
type File struct {
	Path          string
	Before, After []byte
}

// A Problem is something that a person must look at.
type Problem struct {
	At     token.Position
	Reason string
}

// Packages plans the fix for those that some patterns name, such as "./...". It leaves tests alone, since their pages may be old ones.
func Packages(ctx context.Context, dir string, patterns []string, t Translator) (*Plan, error) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	pkgs, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: mode}, patterns...)
	if err != nil {
		return nil, err
	}
	if len(pkgs) == 0 {
		return nil, fmt.Errorf("%s names no Go package", strings.Join(patterns, " "))
	}
	p := planner{fset: pkgs[0].Fset, translator: t, isWritable: map[string]bool{}, edits: map[string][]edit{}}
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("package %s does not compile: %w", pkg.ID, pkg.Errors[0])
		}
		for _, file := range pkg.Syntax {
			path := p.fset.File(file.Pos()).Name()
			p.isWritable[path] = slices.Contains(pkg.GoFiles, path) && !ast.IsGenerated(file)
		}
	}
	return p.plan(findUses(pkgs))
}

type planner struct {
	Plan
	fset       *token.FileSet
	translator Translator
	isWritable map[string]bool
	edits      map[string][]edit // by path
}

// An edit puts one literal in another's place.
type edit struct {
	offset   int
	old, new string
}

func (p *planner) plan(uses []use) (*Plan, error) {
	type subject struct {
		expr ast.Expr
		role role
	}
	bySubject := map[subject][]use{}
	for _, u := range uses {
		key := subject{u.expr, u.role}
		bySubject[key] = append(bySubject[key], u)
	}
	for _, same := range bySubject {
		if err := p.mend(same); err != nil {
			p.Left = append(p.Left, Problem{p.fset.Position(same[0].expr.Pos()), err.Error()})
		}
	}
	slices.SortFunc(p.Left, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.At.Filename, b.At.Filename), cmp.Compare(a.At.Offset, b.At.Offset), cmp.Compare(a.Reason, b.Reason))
	})
	for _, path := range slices.Sorted(maps.Keys(p.edits)) {
		file, err := edited(path, p.edits[path])
		if err != nil {
			return nil, err
		}
		p.Files = append(p.Files, file)
	}
	return &p.Plan, nil
}

// mend plans the edit for all uses of one expression, or says why there is none.
func (p *planner) mend(uses []use) error {
	u := uses[0]
	switch {
	case u.role == xpath:
		return errors.New("an XPath is not checked")
	case u.role == attribute:
		if moved := p.translator.Attribute(u.text); moved != "" {
			return fmt.Errorf("some elements now have the value of %q in %q", u.text, moved)
		}
		return nil
	case !u.isKnown:
		return errors.New("this selector is built at run time")
	}
	mended, err := p.translate(uses)
	if err != nil {
		return fmt.Errorf("%q: %w", u.text, err)
	}
	if mended == u.text {
		return nil
	}
	e, err := p.edit(uses, mended)
	if err != nil {
		return fmt.Errorf("%q should be %q, but %w", u.text, mended, err)
	}
	path := p.fset.File(u.expr.Pos()).Name()
	p.edits[path] = append(p.edits[path], e)
	p.Mended++
	return nil
}

// translate returns one text for all uses. If that depends on where it is run, it must serve the whole page.
func (p *planner) translate(uses []use) (string, error) {
	u := uses[0]
	if u.role == selectorPath {
		const separator = " >> "
		old := strings.Split(u.text, separator)
		var steps []string
		for i, step := range old {
			mended, err := p.translator.Translate(step, old[:i]...)
			if err != nil {
				return "", err
			}
			steps = append(steps, mended)
		}
		return strings.Join(steps, separator), nil
	}
	mended, err := p.translator.Translate(u.text, u.within...)
	for _, other := range uses[1:] {
		again, otherErr := p.translator.Translate(u.text, other.within...)
		if again != mended || (otherErr == nil) != (err == nil) {
			return p.translator.Translate(u.text)
		}
	}
	return mended, err
}

func (p *planner) edit(uses []use, mended string) (edit, error) {
	u := uses[0]
	literal, isLiteral := u.expr.(*ast.BasicLit)
	if !isLiteral {
		return edit{}, errors.New("it is put together from several texts, or declared in a package that was not given")
	}
	file := p.fset.File(literal.Pos())
	if !p.isWritable[file.Name()] {
		return edit{}, errors.New("its file is generated")
	}
	for _, other := range uses {
		if i := slices.IndexFunc(other.holders, func(h *holder) bool { return len(h.otherUses) > 0 }); i >= 0 {
			return edit{}, fmt.Errorf("%s is also used for something else", other.holders[i].name)
		}
	}
	if u.isTag {
		tag, _ := strconv.Unquote(literal.Value)
		before, after, found := strings.Cut(tag, "selector:"+strconv.Quote(u.text))
		if !found {
			return edit{}, errors.New("its tag has unusual escapes")
		}
		mended = before + "selector:" + strconv.Quote(mended) + after
	}
	return edit{file.Offset(literal.Pos()), literal.Value, quote(mended, literal.Value)}, nil
}

// quote writes a text in the quotes of another literal, or in backquotes if that spares escapes.
// The text comes from a page, so any character that does not print is escaped.
func quote(text, like string) string {
	isPlain := strconv.CanBackquote(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	if isPlain && (like[0] == '`' || strings.ContainsAny(text, `"\`)) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// edited applies some edits to a file. One that was formatted is formatted again, since the comments beside a literal may have to move.
func edited(path string, edits []edit) (File, error) {
	before, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.offset, a.offset) })
	after := slices.Clone(before)
	for _, e := range edits {
		if e.offset > len(after) || !bytes.HasPrefix(after[e.offset:], []byte(e.old)) {
			return File{}, fmt.Errorf("%s does not have %s where it was read", path, e.old)
		}
		after = slices.Replace(after, e.offset, e.offset+len(e.old), []byte(e.new)...)
	}
	if formatted, err := format.Source(before); err == nil && bytes.Equal(formatted, before) {
		if after, err = format.Source(after); err != nil {
			return File{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	return File{path, before, after}, nil
}
