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
	"os"
	"path/filepath"
	"regexp"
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
	fold := flag.Int("fold", -1, "train on the sites of this fold only")
	suite := flag.String("suite", "", "train on the cases of this suite only")
	untrained := flag.Bool("untrained", false, "print the hand-chosen model that training starts from")
	flag.Parse()
	model, err := treeedit.Untrained(), error(nil)
	switch {
	case *untrained:
	case flag.NArg() != 1:
		err = errors.New("usage: traindefault [-fold N] [-suite NAME] CORPUS")
	default:
		model, err = train(flag.Arg(0), func(c corpusCase) bool {
			return (*fold < 0 || c.Fold == *fold) && (*suite == "" || c.Suite == *suite)
		})
	}
	if err == nil {
		_, err = os.Stdout.Write(model.Bytes())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "traindefault:", err)
		os.Exit(1)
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

func train(corpus string, wanted func(corpusCase) bool) (*treeedit.Model, error) {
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
			if wanted(c) && !seen[r] {
				revisions, seen[r] = append(revisions, r), true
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
	if c.View != "full" || c.Suite != "drift" && c.Suite != "step" && c.Suite != "records" {
		return nil
	}
	site, _, _ := strings.Cut(c.Site, "/")
	var revisions []revision
	for _, a := range c.Examples {
		for _, b := range c.Tests {
			title := string(a.Fields.Title)
			sameTitle := strings.HasPrefix(title, `"`) && title == string(b.Fields.Title)
			if a.Date != b.Date && (c.Suite == "step" || a.URL == b.URL || sameTitle) {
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
