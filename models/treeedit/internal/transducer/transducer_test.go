package transducer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
)

// forest reads the form that Forest.String writes. "a:k" has the key k.
func forest(text string) Forest {
	tokens := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text))
	var read func() Forest
	read = func() (f Forest) {
		for len(tokens) > 0 {
			token := tokens[0]
			switch tokens = tokens[1:]; token {
			case ")":
				return f
			case "(":
				f[len(f)-1].Kids = read()
			default:
				label, key, _ := strings.Cut(token, ":")
				f = append(f, Tree{Label: label, Key: key})
			}
		}
		return f
	}
	return read()
}

func randomForest(rng *rand.Rand, size int, labels ...string) (f Forest) {
	for size > 0 {
		kids := rng.IntN(size)
		f = append(f, Tree{Label: labels[rng.IntN(len(labels))], Kids: randomForest(rng, kids, labels...)})
		size -= kids + 1
	}
	return f
}

func twoLabels() *Params {
	return &Params{
		Stop: 0.85, Adopt: 0.5,
		Del: map[string]float64{"a": 0.3, "b": 0.2},
		Ins: map[string]float64{"a": 0.4, "b": 0.6},
		Sub: map[string]map[string]float64{"a": {"a": 0.8, "b": 0.2}, "b": {"a": 0.3, "b": 0.7}},
	}
}

func prob(p *Params, source, target string) float64 {
	return math.Exp(p.LogProb(NewPair(forest(source), forest(target))))
}

func TestReferenceValues(t *testing.T) {
	for target, want := range map[string]float64{
		"a(b) b": 0.0634362111236, "": 0.0102, "b": 0.0456263, "a(b b)": 0.004705956966,
	} {
		if got := prob(twoLabels(), "a(b) b", target); math.Abs(got-want) > 1e-12 {
			t.Errorf("P(%q) = %.13f, want %.13f", target, got, want)
		}
	}
}

// literal is the recurrences as printed, on forests and with no table.
func literal(p *Params, s, t Forest) float64 {
	without := func(f Forest) Forest { return slices.Concat(f[:len(f)-1], f[len(f)-1].Kids) }
	var a, b func(s, t Forest) float64
	a = func(s, t Forest) float64 {
		if len(t) == 0 {
			return b(s, t)
		}
		v := t[len(t)-1]
		q := math.Pow(p.Adopt, float64(len(v.Kids)))
		if len(t) > 1 {
			q *= 1 - p.Adopt
		}
		return b(s, t) + (1-p.Stop)*p.Ins[v.Label]*q*a(s, without(t))
	}
	b = func(s, t Forest) float64 {
		if len(s) == 0 {
			return float64(1 - min(len(t), 1))
		}
		u := s[len(s)-1]
		sum := p.Del[u.Label] * b(without(s), t)
		if len(t) > 0 {
			v := t[len(t)-1]
			sum += (1 - p.Del[u.Label]) * p.Sub[u.Label][v.Label] * literal(p, s[:len(s)-1], t[:len(t)-1]) * literal(p, u.Kids, v.Kids)
		}
		return sum
	}
	return p.Stop * a(s, t)
}

func TestTableAgreesWithLiteralRecurrences(t *testing.T) {
	rng, p := rand.New(rand.NewPCG(1, 0)), twoLabels()
	for range 300 {
		s, target := randomForest(rng, rng.IntN(7), "a", "b"), randomForest(rng, rng.IntN(7), "a", "b")
		if got, want := p.LogProb(NewPair(s, target)), math.Log(literal(p, s, target)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("log P(%v | %v) = %v, want %v", target, s, got, want)
		}
	}
}

func TestSamplerAgreesWithLogProb(t *testing.T) {
	const samples = 50_000
	rng, p, seen := rand.New(rand.NewPCG(2, 0)), twoLabels(), map[string]float64{}
	for range samples {
		seen[p.Sample(forest("a(b) b"), rng).String()]++
	}
	mass := 0.0
	for target, n := range seen {
		chance := prob(p, "a(b) b", target)
		mass += chance
		if want := samples * chance; want >= 20 && math.Abs(n-want) > 4.5*math.Sqrt(want) {
			t.Errorf("%q came %v times, want about %.0f", target, n, want)
		}
	}
	if mass < 0.9 || mass > 1 {
		t.Errorf("the sampled forests have probability %v in all, want just under 1", mass)
	}
}

func TestAlignmentStrings(t *testing.T) {
	p := twoLabels()
	// The one way left: keep the node, with a gap before it, in it and after it.
	if got, want := prob(p, "a:k", "a:k"), 0.7*0.8*0.85*0.85*0.85; math.Abs(got-want) > 1e-12 {
		t.Errorf("a pinned node has probability %v, want %v", got, want)
	}
	if got, want := prob(p, "a:k a:k", "a:k"), prob(p, "a a", "a"); got != want {
		t.Errorf("a key that repeats gave %v, want %v as without it", got, want)
	}
	if got, most := prob(p, "a:x b:y", "b:y a:x"), prob(p, "a b", "b a"); got <= 0 || got >= most {
		t.Errorf("keys that cross gave %v, want between 0 and %v", got, most)
	}
}

func catalogue(tb testing.TB, rows int) Forest {
	tb.Helper()
	var body strings.Builder
	for i := range rows {
		fmt.Fprintf(&body, "<div><b>Item %d</b> <span>in stock</span></div>\n", i)
	}
	page, err := dom.Parse([]byte(body.String()), "")
	if err != nil {
		tb.Fatal(err)
	}
	return ForestOf(page)
}

func catalogueParams() *Params {
	return &Params{
		Stop: 0.95, Adopt: 0.4,
		Del: map[string]float64{"div": 0.05, "b": 0.05, "span": 0.05},
		Ins: map[string]float64{"div": 0.5, "span": 0.5},
		Sub: map[string]map[string]float64{"b": {"b": 0.9, "span": 0.1}},
	}
}

func TestLargePageNeitherUnderflowsNorExplodes(t *testing.T) {
	const rows, nodes = 1000, 5000
	p, source := catalogueParams(), catalogue(t, rows)
	pair := NewPair(source, p.Sample(source, rand.New(rand.NewPCG(4, 0))))
	if got := p.LogProb(pair); math.IsInf(got, 0) || !(got < math.Log(math.SmallestNonzeroFloat64)) {
		t.Errorf("log P = %v, want a finite value whose exponential would underflow", got)
	}
	if len(pair.cells) > 30*nodes {
		t.Errorf("%d cells for %d nodes", len(pair.cells), nodes)
	}
}

func samplePairs(p *Params, rng *rand.Rand, count int, source func() Forest) []*Pair {
	pairs := make([]*Pair, count)
	for i := range pairs {
		s := source()
		pairs[i] = NewPair(s, p.Sample(s, rng))
	}
	return pairs
}

func TestGradientAgreesWithFiniteDifferences(t *testing.T) {
	rng, p := rand.New(rand.NewPCG(5, 0)), twoLabels()
	pairs := samplePairs(p, rng, 10, func() Forest { return randomForest(rng, 6, "a", "b") })
	pairs[0].Weight = 2.5
	c := newAscent(p, pairs, 3)
	alpha := make([]float64, c.size())
	for i := range alpha {
		alpha[i] = rng.NormFloat64()
	}
	at := func(i int, nudge float64) point {
		nudged := slices.Clone(alpha)
		nudged[i] += nudge
		here, err := c.visit(t.Context(), c.softmax(nudged))
		if err != nil {
			t.Fatal(err)
		}
		return here
	}
	const h = 1e-5
	gradient, _ := c.gradient(at(0, 0))
	for i, got := range gradient {
		if want := (at(i, h).height - at(i, -h).height) / (2 * h); math.Abs(got-want) > 1e-5 {
			t.Errorf("gradient[%d] = %v, want %v", i, got, want)
		}
	}
}

// The experiment of the paper's section 7.3.
func TestFitRecoversTheTrueModel(t *testing.T) {
	labels := []string{"a1", "a2", "a3", "a4", "a5", "b", "root"}
	truth := &Params{Stop: 0.8, Adopt: 0.5, Del: map[string]float64{}, Ins: map[string]float64{"b": 1}, Sub: map[string]map[string]float64{}}
	for i, a := range labels[:5] {
		truth.Del[a], truth.Sub[a] = 0.4, map[string]float64{a: 0.5, labels[(i+1)%5]: 0.5}
	}
	start := &Params{Stop: 0.5, Adopt: 0.3, Del: map[string]float64{}, Ins: map[string]float64{}, Sub: map[string]map[string]float64{}}
	for _, label := range labels {
		start.Del[label], start.Ins[label], start.Sub[label] = 0.5, 1.0/7, start.Ins
	}
	rng := rand.New(rand.NewPCG(6, 0))
	source := func() Forest { return Forest{{Label: "root", Kids: randomForest(rng, 10+rng.IntN(11), labels[:5]...)}} }
	training, validation := samplePairs(truth, rng, 400, source), samplePairs(truth, rng, 400, source)

	var climb []float64
	learnt, err := Fit(t.Context(), start, training, FitOptions{Steps: 20, Progress: func(_ int, ll float64) { climb = append(climb, ll) }})
	if err != nil {
		t.Fatal(err)
	}
	if len(climb) < 2 || !slices.IsSorted(climb) {
		t.Errorf("the likelihood did not rise at every step: %v", climb)
	}
	loss := func(p *Params) (sum float64) {
		for _, pair := range validation {
			sum -= p.LogProb(pair)
		}
		return sum
	}
	best, first, got := loss(truth), loss(start), loss(learnt)
	t.Logf("negative log-likelihood: true %.0f, at the start %.0f, learnt %.0f", best, first, got)
	if got > 1.02*best || first < 1.2*best {
		t.Error("want the learnt model within 2% of the true one, from a start that is far off")
	}
}

func TestInertiaHoldsWhatThePairsDoNotShow(t *testing.T) {
	p, pairs := twoLabels(), []*Pair{NewPair(forest("a:k"), forest("a:k"))}
	learnt, err := Fit(t.Context(), p, pairs, FitOptions{Steps: 100, Inertia: 9})
	if err != nil {
		t.Fatal(err)
	}
	if a, b := learnt.Del["a"], learnt.Del["b"]; math.Abs(a-0.27) > 1e-6 || math.Abs(b-0.2) > 1e-6 {
		t.Errorf("del(a) = %v and del(b) = %v, want 0.27 and 0.2", a, b)
	}
}

func TestFitFails(t *testing.T) {
	if _, err := Fit(t.Context(), twoLabels(), []*Pair{NewPair(forest("a"), forest("c"))}, FitOptions{Steps: 100}); err == nil {
		t.Error("an impossible pair gave no error")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, twoLabels(), []*Pair{NewPair(nil, nil)}, FitOptions{Steps: 100}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gave %v", err)
	}
}

func BenchmarkLogProb(b *testing.B) {
	for _, rows := range []int{1000, 10_000} {
		p, source := catalogueParams(), catalogue(b, rows)
		target := p.Sample(source, rand.New(rand.NewPCG(4, 0)))
		b.Run(fmt.Sprint(5*rows, "nodes"), func(b *testing.B) {
			for b.Loop() {
				p.LogProb(NewPair(source, target))
			}
		})
	}
}
