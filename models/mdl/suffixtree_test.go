package mdl

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func letters(s string) []symbol {
	symbols := make([]symbol, len(s))
	for i := range s {
		symbols[i] = symbol(s[i])
	}
	return symbols
}

func mustBuild(tb testing.TB, sequences ...[]symbol) *suffixTree {
	tb.Helper()
	tree, err := newSuffixTree(tb.Context(), sequences...)
	if err != nil {
		tb.Fatal(err)
	}
	return tree
}

func scan(sequences [][]symbol, pattern []symbol) (count int32) {
	for _, s := range sequences {
		for i := 0; i+len(pattern) <= len(s); i++ {
			if slices.Equal(s[i:i+len(pattern)], pattern) {
				count++
			}
		}
	}
	return count
}

// The paper's figure 1: three inner nodes, and a leaf for each of the seven suffixes of "banana$".
func TestBanana(t *testing.T) {
	tree := mustBuild(t, letters("banana"))
	inner, leaves := map[string]int32{}, 0
	for _, n := range tree.nodes[1:] {
		if n.to == leafEnd {
			leaves++
			continue
		}
		var pattern []rune
		for _, s := range tree.text[n.pattern().from:n.pattern().to] {
			pattern = append(pattern, rune(s))
		}
		inner[string(pattern)] = n.count
	}
	if diff := cmp.Diff(map[string]int32{"a": 3, "na": 2, "ana": 2}, inner); diff != "" || leaves != 7 {
		t.Errorf("%d leaves, want 7; inner nodes (-want +got):\n%s", leaves, diff)
	}
}

func checkAgainstScan(t *testing.T, sequences [][]symbol) {
	t.Helper()
	tree := mustBuild(t, sequences...)
	if got := int(tree.nodes[root].count); got != len(tree.text) || len(tree.nodes) > 2*got+1 {
		t.Fatalf("%v: %d leaves and %d nodes for %d symbols", sequences, got, len(tree.nodes), len(tree.text))
	}
	for _, s := range sequences {
		for from := range s {
			for to := from + 1; to <= len(s); to++ {
				if got, want := tree.nodes[tree.descend(root, s[from:to])].count, scan(sequences, s[from:to]); got != want {
					t.Fatalf("%v occurs %d times in %v, not %d", s[from:to], want, sequences, got)
				}
			}
		}
	}
}

func TestCountsAgreeWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		sequences, alphabet := make([][]symbol, random.IntN(4)), 1+random.IntN(4)
		for i := range sequences {
			for range random.IntN(25) {
				sequences[i] = append(sequences[i], symbol(random.IntN(alphabet)))
			}
		}
		checkAgainstScan(t, sequences)
	}
}

func FuzzSuffixTree(f *testing.F) {
	f.Add("mississippi", "abcabxabcd")
	f.Fuzz(func(t *testing.T, a, b string) {
		checkAgainstScan(t, [][]symbol{letters(a[:min(len(a), 40)]), letters(b[:min(len(b), 40)])})
	})
}

func TestWhatRecursInItsContextIsCheap(t *testing.T) {
	text := letters("abc abc abc abc abc abx cab")
	bits := mustBuild(t, text).surprise(text)
	if inContext, elsewhere, unique := bits[2], bits[24], bits[22]; inContext >= 1 || elsewhere <= inContext || unique <= elsewhere {
		t.Errorf("a symbol costs %.1f bits in its usual context, %.1f elsewhere, and %.1f if unique", inContext, elsewhere, unique)
	}
}

// Linear growth shows as a level ns/token, but for a step where the tree outgrows the cache.
func BenchmarkSuffixTree(b *testing.B) {
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		random := rand.New(rand.NewPCG(1, 2))
		var records []symbol // of 40 tokens, three of them optional
		noisy, periodic := make([]symbol, size), make([]symbol, size)
		for i := range size {
			noisy[i], periodic[i] = symbol(random.IntN(10)), symbol(i%12)
		}
		for i := 0; len(records) < size; i++ {
			if i%40 >= 3 || random.IntN(2) == 0 {
				records = append(records, symbol(i%40))
			}
		}
		for i, text := range [][]symbol{records, periodic, noisy} {
			b.Run(fmt.Sprintf("%s/%d", []string{"records", "periodic", "random"}[i], size), func(b *testing.B) {
				b.ReportAllocs()
				var tree *suffixTree
				for b.Loop() {
					tree = mustBuild(b, text)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/token")
				b.ReportMetric(float64(len(tree.nodes)-1)/float64(size), "edges/token")
			})
		}
	}
}
