// Command traindefault trains the model that package treeedit embeds, and prints its file.
//
//	go run ./models/treeedit/internal/traindefault CORPUS > model.json
//
// CORPUS is a folder with cases.jsonl.gz and pages/. With -fold, only the sites of
// that fold are trained on, so that the model can be measured on the others.
package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust/dom"
)

// minSites keeps the words of any one site, or family of sites, out of the model.
const minSites = 15

// platform matches what many sites have and yet names one: their links and badges. The
// names of metadata such as "twitter:title" are a standard's, and stay.
var platform = regexp.MustCompile(`(?i)://|facebook|=fb|twitter$|tweet|instagram|pinterest|youtube|tiktok|linkedin|reddit|` +
	`whatsapp|flipboard|yummly|google|bingbot|apple|amazon|outbrain|taboola|slickstream|mediavine|adthrive|akismet|jetpack|yoast`)

func main() {
	log.SetFlags(0)
	log.SetPrefix("traindefault: ")
	fold := flag.Int("fold", -1, "train on the sites of this fold only")
	untrained := flag.Bool("untrained", false, "print the hand-chosen model that training starts from")
	flag.Parse()
	model := treeedit.Untrained()
	if !*untrained {
		if flag.NArg() != 1 {
			log.Fatal("usage: traindefault [-fold N] CORPUS")
		}
		var err error
		if model, err = train(flag.Arg(0), *fold); err != nil {
			log.Fatal(err)
		}
	}
	if _, err := os.Stdout.Write(model.Bytes()); err != nil {
		log.Fatal(err)
	}
}

type corpusCase struct {
	Suite, View, Site string
	Fold              int
	Examples, Tests   []snapshot
}

type snapshot struct {
	Page, URL, Date string
	Fields          struct{ Title json.RawMessage }
}

// A revision names the pages of one item at two dates.
type revision struct{ site, old, new string }

// train uses the sites of one fold, or all of them if fold is negative.
func train(corpus string, fold int) (*treeedit.Model, error) {
	cases, err := readGzip(filepath.Join(corpus, "cases.jsonl.gz"))
	if err != nil {
		return nil, err
	}
	var revisions []revision
	seen := map[revision]bool{}
	for line := range strings.Lines(string(cases)) {
		var c corpusCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			return nil, fmt.Errorf("reading the cases: %w", err)
		}
		for _, r := range c.revisions() {
			if (fold < 0 || c.Fold == fold) && !seen[r] {
				revisions = append(revisions, r)
				seen[r] = true
			}
		}
	}
	fmt.Fprintln(os.Stderr, "training on", len(revisions), "pairs")
	model, _, err := treeedit.Train(context.Background(), func(yield func(treeedit.Pair, error) bool) {
		for _, r := range revisions {
			older, errOld := readPage(corpus, r.old)
			newer, errNew := readPage(corpus, r.new)
			if !yield(treeedit.Pair{Site: r.site, Old: older, New: newer}, errors.Join(errOld, errNew)) {
				return
			}
		}
	}, treeedit.TrainOptions{Start: treeedit.Untrained(), MinSites: minSites, Omit: platform.MatchString})
	return model, err
}

// revisions returns the case's pairs that show the same item, by address or title, at two dates.
// The other suites and views hold the same pages again, or pages that were cut.
func (c corpusCase) revisions() []revision {
	if c.View != "full" || !slices.Contains([]string{"drift", "step", "records"}, c.Suite) {
		return nil
	}
	site, _, _ := strings.Cut(c.Site, "/")
	var revisions []revision
	for _, a := range c.Examples {
		for _, b := range c.Tests {
			title := string(a.Fields.Title)
			sameTitle := strings.HasPrefix(title, `"`) && title == string(b.Fields.Title)
			sameItem := c.Suite == "step" || a.URL == b.URL || sameTitle
			if sameItem && a.Date != b.Date {
				revisions = append(revisions, revision{site, a.Page, b.Page})
			}
		}
	}
	return revisions
}

func readPage(corpus, name string) (*dom.Tree, error) {
	body, err := readGzip(filepath.Join(corpus, "pages", name+".html.gz"))
	if err != nil {
		return nil, err
	}
	page, err := dom.Parse(body, "")
	if err != nil {
		return nil, fmt.Errorf("page %s: %w", name, err)
	}
	return page, nil
}

func readGzip(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(unzipped)
}
