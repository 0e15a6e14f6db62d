// Package transducer is the plain tree-edit model of Dalvi, Bohannon and Sha,
// "Robust Web Extraction" (SIGMOD 2009): a random process that deletes, relabels and
// inserts the nodes of a forest. [Fit] learns its probabilities from pairs of forests.
//
// The process keeps a list of output trees. It runs a gap, and then takes the source
// trees in order. A root u is deleted with probability Del[u], and its children are taken
// in its place. Otherwise it is relabelled by Sub[u], its children are transformed as a
// forest of their own, it joins the output, and a gap follows. In a gap, until a draw
// with probability Stop ends it, a node labelled by Ins is inserted. It adopts the output's
// trees from the last backwards, each with probability Adopt, until one is not taken.
//
// The paper stops once a forest and adopts uniformly, but the recurrences that it prints
// do not describe that process, and sum to more than 1. For this one they are exact.
package transducer

// Text is the label of a text node.
const Text = "#text"

// A Forest is a list of ordered, labelled trees.
type Forest []Tree

// A Tree is a node with all that lies below it.
type Tree struct {
	Label string
	// Key is the paper's alignment string, or empty. Where a key occurs exactly once in
	// each forest of a [Pair], the two nodes are taken to be the same node.
	Key  string
	Kids Forest
}

// Params are the probabilities of the process. A label that they do not name is never
// deleted, relabelled or inserted.
type Params struct {
	// Stop must be above 0, or no gap ever ends.
	Stop  float64            `json:"stop"`
	Adopt float64            `json:"adopt"`
	Del   map[string]float64 `json:"del"`
	// Ins sums to 1.
	Ins map[string]float64 `json:"ins"`
	// Each row of Sub sums to 1, and includes the label staying as it is.
	Sub map[string]map[string]float64 `json:"sub"`
}
