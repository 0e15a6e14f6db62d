package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryPluginCarriesTheCrawl(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, nil); err != nil {
		t.Fatal(err)
	}
	for _, model := range []string{"tree-edit", "mdl", "restyle"} {
		want := regexp.MustCompile(`(?m)^` + model + `\n(  \w+ +[1-9]\d+%  \(?/.+\n){3}  after the restyling: 20 of 20 products right`)
		if !want.MatchString(out.String()) {
			t.Errorf("no sound run of %s in:\n%s", model, &out)
		}
	}
}
