package transducer_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
)

// Example 2 of the paper: three ways lead from a(b) to c.
func ExampleParams_LogProb() {
	params := &transducer.Params{
		Stop: 0.8, Adopt: 0.5,
		Del: map[string]float64{"a": 0.5, "b": 0.5},
		Ins: map[string]float64{"c": 1},
		Sub: map[string]map[string]float64{"a": {"a": 0.9, "c": 0.1}, "b": {"b": 0.9, "c": 0.1}},
	}
	source := transducer.Forest{{Label: "a", Kids: transducer.Forest{{Label: "b"}}}}
	target := transducer.Forest{{Label: "c"}}
	fmt.Printf("P(%v | %v) = %.4f\n", target, source, math.Exp(params.LogProb(transducer.NewPair(source, target))))
	// Output: P(c | a(b)) = 0.0656
}

func ExampleFit() {
	truth := &transducer.Params{Stop: 1, Del: map[string]float64{"li": 0.3}}
	list := transducer.Forest{{Label: "ul", Kids: transducer.Forest{{Label: "li"}, {Label: "li"}, {Label: "li"}}}}
	rng := rand.New(rand.NewPCG(1, 2))
	var pairs []*transducer.Pair
	for range 500 {
		pairs = append(pairs, transducer.NewPair(list, truth.Sample(list, rng)))
	}
	start := &transducer.Params{Stop: 1, Del: map[string]float64{"li": 0.9}}
	learnt, err := transducer.Fit(context.Background(), start, pairs, transducer.FitOptions{Steps: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("del(li) = %.1f\n", learnt.Del["li"])
	// Output: del(li) = 0.3
}
