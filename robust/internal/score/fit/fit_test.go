package main

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/internal/score"
)

// Answers are drawn from a known logit over one feature, which the fit must recover.
func TestFitRecoversAWeight(t *testing.T) {
	const feature, weight = 0, 2.0 // the wrappers' votes
	r := rand.New(rand.NewPCG(1, 2))
	var samples []sample
	for range 4000 {
		x := 2*r.Float64() - 1
		s := sample{weight: 1, class: score.Number, options: []option{{terms: []term{{feature, float32(x)}}}, {}}}
		if r.Float64() < 1/(1+math.Exp(-weight*x)) {
			s.options[0].credit = 1
		} else {
			s.options[1].credit = 1
		}
		samples = append(samples, s)
	}
	got := fit(samples, scorerSigns()).Features[feature]
	if math.Abs(float64(got[score.Number])-weight) > 0.2 || got[score.Phrase] < weight/2 {
		t.Errorf("got %v, want about %v for its form, and most of that for the others", got, weight)
	}
}

func TestPlattRecoversABias(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var claims []claim
	for range 2000 {
		odds := 6*r.Float64() - 2
		claims = append(claims, claim{score.Address, 1 / (1 + math.Exp(-odds)), 1, r.Float64() < 1/(1+math.Exp(-0.5*odds-1))})
	}
	c := platt(claims)
	for _, odds := range []float64{0, 1, 2, 4} {
		lead, want := 1/(1+math.Exp(-odds)), 1/(1+math.Exp(-0.5*odds-1))
		if own, other := c.Confidence(lead, score.Address), c.Confidence(lead, score.Phrase); math.Abs(own-want) > 0.03 || math.Abs(other-want) > 0.06 {
			t.Errorf("a lead of %.2f gives %.2f for addresses and %.2f for the others, want about %.2f", lead, own, other, want)
		}
	}
}

func TestGrades(t *testing.T) {
	list := value{strings.Fields("a b c d e f g h i j"), true}
	for _, c := range []struct {
		want value
		got  []string
		grade
	}{
		{value{}, nil, right},
		{value{}, []string{"x"}, wrong},
		{list, nil, missed},
		{list, list.texts[1:], right},
		{list, []string{"a b c d e", "f g h i j"}, near},
		{list, list.texts[5:], wrong},
		{value{texts: []string{"Tide tables"}}, []string{"Tide tables | Port"}, near},
		{value{texts: []string{"https://a.test/lighthouse.jpg"}}, []string{"https://b.test/lighthouse-300x200.jpg"}, near},
	} {
		if got := gradeOf(c.want, c.got); got != c.grade {
			t.Errorf("%v for %v is %d, want %d", c.got, c.want.texts, got, c.grade)
		}
	}
}

func TestGeneratedPagesShowTheirValues(t *testing.T) {
	for _, c := range generate() {
		for _, e := range c.Tests {
			for name, v := range e.Fields {
				for _, text := range v.texts {
					if !strings.Contains(e.html, text+"<") {
						t.Fatalf("%s: %s is %q, which is not on its page", c.ID, name, text)
					}
				}
			}
		}
	}
}
