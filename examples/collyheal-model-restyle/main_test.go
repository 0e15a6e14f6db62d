package main

import (
	"testing"

	"github.com/collyheal/collyheal/plugins/plugintest"
)

func TestConforms(t *testing.T) {
	if err := plugintest.TestModel(t.Context(), restyle{}); err != nil {
		t.Fatal(err)
	}
}
