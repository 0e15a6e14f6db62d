package fix

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// A use is a place where the source gives a selector, or something else that a change of markup may break.
type use struct {
	expr ast.Expr
	role role
	// text is the value of expr, if isKnown.
	text    string
	isKnown bool
	// within has the selectors that lead to the element in which it is run, as far as they are known.
	within []string
	// holders are the constants, variables and parameters through which it gets to the library.
	holders []*holder
	isTag   bool // expr is a struct's tag
}

// A holder is a constant, a variable or a parameter.
type holder struct {
	name string
	// values are the expressions that it is declared with or, for a parameter, called with.
	values []ast.Expr
	// otherUses are the mentions of it that are not known to hand it on as a selector.
	otherUses map[*ast.Ident]bool
}

// A finder follows selectors back from the calls that take them to where they are written.
type finder struct {
	fset *token.FileSet
	// info is the type information of all the packages together.
	info    types.Info
	holders map[string]*holder
	// scopes has what leads to the element in each parameter of a callback.
	scopes map[types.Object][]string
	uses   []use
}

func findUses(pkgs []*packages.Package) []use {
	f := &finder{fset: pkgs[0].Fset, holders: map[string]*holder{}, scopes: map[types.Object][]string{}}
	f.info = types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	var files []*ast.File
	for _, p := range pkgs {
		maps.Copy(f.info.Types, p.TypesInfo.Types)
		maps.Copy(f.info.Defs, p.TypesInfo.Defs)
		maps.Copy(f.info.Uses, p.TypesInfo.Uses)
		files = append(files, p.Syntax...)
	}
	for id, object := range f.info.Uses {
		if h := f.holderOf(object); h != nil {
			h.otherUses[id] = true
		}
	}
	for _, visit := range []func(ast.Node){f.noteValues, f.noteUses} {
		for _, file := range files {
			for n := range ast.Preorder(file) {
				visit(n)
			}
		}
	}
	return f.uses
}

// holderOf returns nil unless the object is a constant, a variable or a parameter.
func (f *finder) holderOf(object types.Object) *holder {
	_, isConstant := object.(*types.Const)
	v, isVariable := object.(*types.Var)
	if !isConstant && (!isVariable || v.IsField()) {
		return nil
	}
	// A package may know another's objects from its compiled form, and so as different ones.
	at := f.fset.Position(object.Pos())
	key := fmt.Sprint(object.Pkg(), filepath.Base(at.Filename), at.Line, object.Name())
	if f.holders[key] == nil {
		f.holders[key] = &holder{name: object.Name(), otherUses: map[*ast.Ident]bool{}}
	}
	return f.holders[key]
}

func (f *finder) callee(call *ast.CallExpr) *types.Func { return typeutil.StaticCallee(&f.info, call) }

// noteValues takes in what a declaration or a call gives to holders.
func (f *finder) noteValues(n ast.Node) {
	give := func(object types.Object, value ast.Expr) {
		if h := f.holderOf(object); h != nil {
			h.values = append(h.values, value)
		}
	}
	switch n := n.(type) {
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if len(n.Values) == len(n.Names) {
				give(f.info.Defs[name], n.Values[i])
			}
		}
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if name, isName := left.(*ast.Ident); isName && len(n.Rhs) == len(n.Lhs) {
				give(f.info.Defs[name], n.Rhs[i])
			}
		}
	case *ast.CallExpr:
		callee := f.callee(n)
		for i, argument := range n.Args {
			switch {
			case onlyPrints(callee):
				f.handedOn(argument)
			case callee != nil && !callee.Signature().Variadic() && len(n.Args) == callee.Signature().Params().Len():
				give(callee.Signature().Params().At(i), argument)
			}
		}
	}
}

// handedOn notes that an expression goes where a new selector will do as well. It returns the holder that it names, or nil.
func (f *finder) handedOn(expr ast.Expr) *holder {
	if qualified, isQualified := expr.(*ast.SelectorExpr); isQualified {
		expr = qualified.Sel
	}
	name, _ := expr.(*ast.Ident)
	h := f.holderOf(f.info.Uses[name])
	if h != nil {
		delete(h.otherUses, name)
	}
	return h
}

// noteUses takes in the selectors of a call or of a struct's field. It sees a call before the callbacks within it.
func (f *finder) noteUses(n ast.Node) {
	switch n := n.(type) {
	case *ast.Field:
		if n.Tag != nil {
			f.noteTag(n.Tag)
		}
	case *ast.CallExpr:
		if callee := f.callee(n); isLibrary(callee) {
			f.noteCall(n, callee)
		}
	}
}

func (f *finder) noteTag(literal *ast.BasicLit) {
	tag, _ := strconv.Unquote(literal.Value)
	for key, r := range map[string]role{"selector": selector, "attr": attribute} {
		if text := reflect.StructTag(tag).Get(key); text != "" && text != "-" {
			f.uses = append(f.uses, use{expr: literal, role: r, text: text, isKnown: true, isTag: true})
		}
	}
}

func (f *finder) noteCall(call *ast.CallExpr, callee *types.Func) {
	var within []string
	if searches(callee) {
		within = f.scopeOfReceiver(call)
	}
	for i, argument := range call.Args {
		if r := roleOf(callee, i); r != other {
			f.follow(use{expr: argument, role: r, within: within})
		}
		if callback, isLiteral := argument.(*ast.FuncLit); isLiteral {
			for _, param := range callback.Type.Params.List {
				for _, name := range param.Names {
					f.scopes[f.info.Defs[name]] = f.scopeOf(call)
				}
			}
		}
	}
}

// follow goes from an argument back to the literals that it may be.
func (f *finder) follow(u use) {
	u.expr = ast.Unparen(u.expr)
	h := f.handedOn(u.expr)
	if h != nil && h.values != nil && u.role != xpath {
		if slices.Contains(u.holders, h) { // a function that calls itself
			return
		}
		for _, value := range h.values {
			f.follow(use{expr: value, role: u.role, within: u.within, holders: append(slices.Clip(u.holders), h)})
		}
		return
	}
	if literal, isLiteral := u.expr.(*ast.CompositeLit); isLiteral {
		for _, element := range literal.Elts {
			if pair, isPair := element.(*ast.KeyValueExpr); isPair {
				element = pair.Value
			}
			f.follow(use{expr: element, role: selector, within: u.within, holders: u.holders})
		}
		return
	}
	if !f.info.Types[u.expr].IsNil() {
		u.text, u.isKnown = f.textOf(u.expr)
		f.uses = append(f.uses, u)
	}
}

func (f *finder) textOf(expr ast.Expr) (text string, isKnown bool) {
	if value := f.info.Types[expr].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

// scopeOf returns the selectors that lead to the elements of an expression, or nil if it cannot tell.
func (f *finder) scopeOf(expr ast.Expr) []string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return f.scopes[f.info.Uses[expr]]
	case *ast.SelectorExpr: // such as e.DOM
		return f.scopeOf(expr.X)
	case *ast.CallExpr:
		switch callee := f.callee(expr); {
		case !isLibrary(callee):
		case narrows(callee):
			return f.scopeOfReceiver(expr)
		case searches(callee) && len(expr.Args) > 0:
			if text, isKnown := f.textOf(expr.Args[0]); isKnown {
				return append(slices.Clip(f.scopeOfReceiver(expr)), text)
			}
			return f.scopeOfReceiver(expr)
		}
	}
	return nil
}

func (f *finder) scopeOfReceiver(call *ast.CallExpr) []string {
	if method, isMethod := ast.Unparen(call.Fun).(*ast.SelectorExpr); isMethod {
		return f.scopeOf(method.X)
	}
	return nil
}
