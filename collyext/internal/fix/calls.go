package fix

import (
	"go/types"
	"slices"
	"strings"
)

// This file knows which arguments of colly's, goquery's and our own functions are selectors.

// A role is what an argument is to a function.
type role int

const (
	other role = iota
	selector
	selectorPath // "outer >> inner"
	selectorMap  // has a selector for each key
	xpath
	attribute
)

var libraries = []string{
	"github.com/gocolly/colly", "github.com/gocolly/colly/v2", "github.com/PuerkitoBio/goquery", "github.com/andybalholm/cascadia",
	"github.com/collyheal/collyheal/collyext", "github.com/collyheal/collyheal/robust/restore",
}

// roles goes by the parameter's name, which the libraries keep to.
var roles = map[string]role{
	"selector": selector, "selectors": selector, "goquerySelector": selector, "filterSelector": selector, "untilSelector": selector, "sel": selector,
	"structMap":  selectorMap,
	"xpathQuery": xpath, "query": xpath,
	"attrName": attribute, "attribute": attribute, "k": attribute,
}

func isLibrary(f *types.Func) bool {
	return f != nil && f.Pkg() != nil && slices.Contains(libraries, f.Pkg().Path())
}

// roleOf returns the role of a library function's numbered argument.
func roleOf(f *types.Func, argument int) role {
	params := f.Signature().Params()
	param := params.At(min(argument, params.Len()-1))
	r := roles[param.Name()]
	_, isMap := param.Type().Underlying().(*types.Map)
	switch {
	case isMap && r != other:
		return selectorMap
	case r == selector && f.Name() == "Validate":
		return selectorPath
	case r == attribute && !strings.Contains(f.Name(), "Attr"), !strings.HasSuffix(param.Type().String(), "string"):
		return other
	}
	return r
}

// searches reports whether a library's function runs its selector within its receiver, and hands on what it finds.
func searches(f *types.Func) bool {
	name := f.Name()
	startsName := func(family string) bool { return strings.HasPrefix(name, family) }
	isElementMethod := slices.ContainsFunc([]string{"ForEach", "ChildText", "ChildAttr"}, startsName)
	return name == "OnHTML" || name == "Find" || isElementMethod
}

// narrows reports whether a library's function hands on some of its receiver's own elements.
func narrows(f *types.Func) bool {
	return slices.Contains([]string{"First", "Last", "Eq", "Slice", "Filter", "Not", "Has", "Each", "EachWithBreak", "Map"}, f.Name())
}

// onlyPrints reports whether a function shows its arguments to a person, so that they may change.
func onlyPrints(f *types.Func) bool {
	if f == nil || f.Pkg() == nil {
		return false
	}
	switch f.Pkg().Path() {
	case "log", "log/slog":
		return true
	case "fmt":
		return f.Name() == "Errorf"
	}
	return false
}
