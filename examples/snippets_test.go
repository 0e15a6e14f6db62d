// Package examples_test compiles the Go in the README and the manual.
package examples_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock       = regexp.MustCompile("(?ms)^[ \t]*```go\n(.*?)^[ \t]*```")
	majorVersion  = regexp.MustCompile(`/v\d+$`)
	packageClause = regexp.MustCompile(`\A(\s*//.*\n)*\s*package `)
)

// A block is a whole file, or declarations that are compiled together with the others of
// their page, with the imports that they lack.
func TestSnippetsCompile(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, name := range append(paths, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = string(text)
	}
	if output := compile(t, root, pages); output != "" {
		t.Error(output)
	}
}

func TestBrokenSnippetIsPointedAt(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	page := "# Title\n```go\nvar upper = strings.ToUpper\n```\n\n```go\nvar loud = upper(1)\n```\n"
	output := compile(t, root, map[string]string{filepath.Join(root, "page.md"): page})
	if !strings.Contains(output, "page.md:7") || strings.Contains(output, "undefined") {
		t.Errorf("got %q", output)
	}
}

// compile returns the compiler's complaints. An overlay puts the blocks into the module
// without writing there.
func compile(t *testing.T, root string, pages map[string]string) string {
	known, scratch := importPaths(t, root), t.TempDir()
	overlay := map[string]string{}
	var packages []string
	for name, page := range pages {
		dir := "./snippets/" + strings.TrimSuffix(filepath.Base(name), ".md")
		for i, span := range goBlock.FindAllStringSubmatchIndex(page, -1) {
			code, pkg := page[span[2]:span[3]], dir
			source := fmt.Sprintf("//line %s:%d\n%s", name, 1+strings.Count(page[:span[2]], "\n"), code)
			if packageClause.MatchString(code) {
				pkg += fmt.Sprint("/whole", i)
			} else {
				source = "package snippets\n" + importsFor(source, known) + source
			}
			file := filepath.Join(scratch, fmt.Sprint(len(overlay), ".go"))
			if err := os.WriteFile(file, []byte(source), 0o644); err != nil {
				t.Fatal(err)
			}
			overlay[filepath.Join(root, pkg, fmt.Sprint("block", i, ".go"))] = file
			packages = append(packages, pkg)
		}
	}
	if len(packages) == 0 {
		t.Fatal("found no Go blocks")
	}
	overlayFile := filepath.Join(scratch, "overlay.json")
	text, err := json.Marshal(map[string]any{"Replace": overlay})
	if err == nil {
		err = os.WriteFile(overlayFile, text, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", append([]string{"build", "-overlay", overlayFile, "-o", os.DevNull}, packages...)...)
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Sprintf("%v\n%s", err, output)
	}
	return ""
}

// importsFor imports each known package that the code uses and has not imported itself.
func importsFor(code string, known map[string]string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package snippets\n"+code, 0)
	if err != nil {
		return "" // the compiler will say where
	}
	imported := map[string]bool{}
	for _, spec := range file.Imports {
		if spec.Name != nil {
			imported[spec.Name.Name] = true
		}
		imported[packageName(strings.Trim(spec.Path.Value, `"`))] = true
	}
	var imports strings.Builder
	for node := range ast.Preorder(file) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if id, ok := selector.X.(*ast.Ident); ok && id.Obj == nil && known[id.Name] != "" && !imported[id.Name] {
			fmt.Fprintf(&imports, "import %q\n", known[id.Name])
			imported[id.Name] = true
		}
	}
	return imports.String()
}

// importPaths maps names to the packages that a reader would take them for.
func importPaths(t *testing.T, root string) map[string]string {
	cmd := exec.Command("go", "list", "-e", "std", "./...")
	cmd.Dir = root
	listed, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	preferred := []string{
		"embed", "encoding/json", "html/template", "math/rand/v2", "golang.org/x/net/html", "github.com/PuerkitoBio/goquery",
		"github.com/gocolly/colly/v2", "github.com/gocolly/colly/v2/queue", "github.com/redis/go-redis/v9", "github.com/bojanz/currency",
	}
	known := map[string]string{}
	for _, pkg := range slices.Concat(strings.Fields(string(listed)), preferred) {
		if !strings.Contains(pkg, "internal") && !strings.HasPrefix(pkg, "vendor/") && !strings.Contains(pkg, "/examples") {
			known[packageName(pkg)] = pkg
		}
	}
	return known
}

func packageName(importPath string) string {
	return strings.TrimPrefix(path.Base(majorVersion.ReplaceAllString(importPath, "")), "go-")
}
