// Fit estimates the weights of the packages score and assign, and writes them as Go source.
//
// It learns each case of a corpus with the collyheal command, runs the stages of the decision on the
// case's later pages, and fits the scorer to the right answers. To the corpus it adds its redesigns run
// backwards, its lists tried on other sites, and 300 made-up catalogues. To all of these it makes treacherous
// changes, which tempt the scorer to a wrong value while the right one is known: an old price beside the
// price, a teaser for another item, a field cut out, a column moved, a page translated.
//
// There are weights for each form of field, on intact pages and on others, all held near a shared set.
// The calibration uses only the corpus's own pages, each half of the sites under the weights of the other.
//
// The weights of columns are fitted to crawls: several changed pages of one case, with and without known values.
// A fit takes about ten minutes on two cores, and the same inputs give the same bytes.
//
//	go run ./robust/internal/score/fit -corpus DIR -collyheal bin/collyheal -out robust/internal
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/collyheal/collyheal/robust/internal/assign"
)

func main() {
	var (
		corpus  = flag.String("corpus", "", "folder with cases.jsonl.gz, catalogues.jsonl.gz and pages/")
		command = flag.String("collyheal", "collyheal", "the built command")
		out     = flag.String("out", "", "folder with the packages score and assign, for the weights fitted on all sites")
		folds   = flag.String("folds", "", "folder for the same in 0/ and 1/, each fitted on one fold, with trials/ for each source of evidence")
	)
	flag.Parse()
	log.SetFlags(0)
	if err := run(*corpus, *command, *out, *folds); err != nil {
		log.Fatal(err)
	}
}

func run(corpus, command, out, folds string) error {
	cases, crawls, err := prepare(corpus, command)
	if err != nil {
		return err
	}
	samples, err := sampleAll(cases)
	if err != nil {
		return err
	}
	log.Printf("%d samples of %d cases, and %d crawls", len(samples), len(cases), len(crawls))
	if out != "" {
		if _, err := fitInto(out, samples, crawls); err != nil {
			return err
		}
	}
	if folds == "" {
		return nil
	}
	for fold := range 2 {
		own := those(samples, func(c *testCase) bool { return c.Fold == fold })
		ownCrawls := slices.DeleteFunc(slices.Clone(crawls), func(c crawl) bool { return c.from.Fold != fold })
		folder := filepath.Join(folds, strconv.Itoa(fold))
		columns, err := fitInto(folder, own, ownCrawls)
		if err != nil {
			return err
		}
		if err := writeTrials(filepath.Join(folder, "trials"), columns); err != nil {
			return err
		}
	}
	return nil
}

// prepare learns the corpus's cases, and those that are made from them.
func prepare(corpus, command string) ([]*testCase, []crawl, error) {
	cases, err := loadCases(corpus)
	if err != nil {
		return nil, nil, err
	}
	cases = slices.Concat(cases, derived(cases), generate(), otherItems(cases))
	if err := learnAll(cases, command); err != nil {
		return nil, nil, err
	}
	lists, listErr := derivedLists(cases)
	back, backErr := relaunchesBackwards(cases)
	err = errors.Join(listErr, backErr, learnAll(slices.Concat(lists, back), command))
	return append(cases, lists...), crawlsOf(slices.Concat(cases, lists, back)), err
}

// fitInto writes the weights of both packages under a folder, and returns the samples of columns.
func fitInto(folder string, samples []sample, crawls []crawl) ([]sample, error) {
	w, unseen := fitCalibrated(samples)
	columns, err := sampleCrawls(crawls, unseen)
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		write(filepath.Join(folder, "score", "fitted.go"), source(w)),
		write(filepath.Join(folder, "assign", "fitted.go"), columnSource(fitColumns(columns, assign.Sources...))),
	)
	return columns, err
}

// writeTrials writes the weights of package assign for each source of evidence alone, and for the others without it.
func writeTrials(folder string, columns []sample) (err error) {
	for i, source := range assign.Sources {
		others := slices.Delete(slices.Clone(assign.Sources), i, i+1)
		err = errors.Join(err,
			write(filepath.Join(folder, "only-"+string(source)+".go"), columnSource(fitColumns(columns, source))),
			write(filepath.Join(folder, "without-"+string(source)+".go"), columnSource(fitColumns(columns, others...))),
		)
	}
	return err
}

func write(name string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, data, 0o644))
}
