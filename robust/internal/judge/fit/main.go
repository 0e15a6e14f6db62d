// Fit estimates the judge's weights and writes them as Go source.
//
// It learns each case of a corpus with the collyheal command, hears every field on the case's
// later pages, and fits the scorer to the right answers. To the corpus it adds its cases run
// backwards in time, its pages with a field cut out, and generated shop pages, since its
// redesigns are of recipes and news only. The same inputs give the same bytes.
//
//	go run ./robust/internal/judge/fit -corpus DIR -collyheal bin/collyheal -out robust/internal/judge/weights.go
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	var (
		corpus    = flag.String("corpus", "", "folder with cases.jsonl.gz and pages/")
		command   = flag.String("collyheal", "collyheal", "the built command")
		flags     = flag.String("learn-flags", "", "further flags for learn")
		work      = flag.String("work", "", "folder in which learnt sets are kept between runs; empty it when learning changes")
		out       = flag.String("out", "", "Go file for the weights fitted on all sites")
		folds     = flag.String("folds", "", "folder for weights0.go and weights1.go, each fitted on one fold")
		report    = flag.Bool("report", false, "print how each fold does under the other's weights")
		failures  = flag.Bool("failures", false, "with -report, list the values that were not right")
		threshold = flag.Float64("min-confidence", 0.84, "with -report, the least confidence to accept")
	)
	flag.Parse()
	log.SetFlags(0)
	cases, err := loadCases(*corpus)
	if err == nil {
		cases = slices.Concat(cases, reversed(cases), generate())
		err = learnAll(cases, learner{*command, strings.Fields(*flags), *work})
	}
	if err == nil {
		err = fitAll(cases, *out, *folds, reporter{*report, *failures, *threshold})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func fitAll(cases []*testCase, out, folds string, r reporter) error {
	samples, err := hearAll(cases)
	if err != nil {
		return err
	}
	if out != "" {
		w, err := fitCalibrated(cases, samples, func(*testCase) bool { return true })
		if err != nil {
			return err
		}
		if err := os.WriteFile(out, source(w), 0o644); err != nil {
			return err
		}
	}
	if folds == "" && !r.enabled {
		return nil
	}
	var fitted [2]*weights
	for fold := range fitted {
		if fitted[fold], err = fitCalibrated(cases, samples, func(c *testCase) bool { return c.Fold == fold }); err != nil {
			return err
		}
		if folds != "" {
			if err := os.WriteFile(filepath.Join(folds, fmt.Sprintf("weights%d.go", fold)), source(fitted[fold]), 0o644); err != nil {
				return err
			}
		}
	}
	return r.print(cases, fitted)
}
