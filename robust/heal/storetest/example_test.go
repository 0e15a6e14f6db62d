package storetest_test

import (
	"testing"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/heal/storetest"
)

// Run needs a [testing.T], so this is the body of a test of your own.
func ExampleRun() {
	_ = func(t *testing.T) {
		storetest.Run(t, func(t *testing.T) heal.Store { return heal.Dir(t.TempDir()) })
	}
}
