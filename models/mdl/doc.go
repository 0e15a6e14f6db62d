// Package mdl finds what repeats in pages, by the suffix tree and the minimum description length
// score of Kang and Sohn, "Wrapper Induction based on Minimum Description Length using a Suffix
// Tree". [Patterns] is the paper's algorithm, and [Discover] applies it to finding lists.
//
// A page loses its decorative tags and becomes a sequence of tokens. The sequences go into a generalised
// suffix tree, whose inner nodes each score (occurrences + α) × length. The tree
// takes linear time, and some 85 bytes a token (BenchmarkSuffixTree).
//
// # As a change model
//
// The paper has none. [Model] is our reading of it as one: what compresses well is template, what
// repeats is a list, and what tokenising drops is decoration. It needs no training.
//
// A name is the likelier to change the more bits it costs. Those come from a second suffix tree, over
// the words of the example pages: a word costs its surprise after the two before it, plus the spelling
// of any digits and random capitals. So "price" in each of twenty cards is cheap, a class that occurs
// once is dear, and "Price_amount__x7Gq2" is dearest. What a public standard dictates seldom changes.
//
// It is the template that changes, not single nodes: a name is renamed everywhere, and a table gains
// a whole column. Each future has a severity that scales every rate. The rates are set by hand, and
// were revised after reading the failures on a quarter of the corpus's drift cases, of both folds.
//
// # Departures from the paper
//
//   - It counts overlapping runs of tokens, which favours fragments. [Patterns] does too, but
//     the records of [Discover] are whole sibling elements, counted without overlap.
//   - It takes exact occurrences. Here, siblings that share 60% of a pattern's tokens join its list,
//     and so do like records under like parents.
//   - It takes the one best pattern. [Discover] also weighs how much distinct text a list has, and
//     marks down menus and footers.
//   - Its alphabet has only tables and links. That is [Figure2]; the default is [Modern].
//   - It gives each token a weight. Here every token weighs 1.
//   - It normalises relative URLs. Here every address is one token.
package mdl
