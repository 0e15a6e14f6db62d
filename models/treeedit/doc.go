// Package treeedit is collyheal's default change model: the probabilistic tree-edit model of
// Dalvi, Bohannon and Sha, "Robust Web Extraction" (SIGMOD 2009), for the pages of today.
//
// The paper's own model knows only tags, and is package internal/transducer. This package adds what
// decides whether a wrapper lasts. [Default] has learnt it from real sites, and [Train] adapts it to yours.
//
// # Futures
//
// A future is one revision of the site, the same on every example page. It has one of four
// severities, from slight to rebuilt. The log-odds of an event in it are a base for that severity,
// plus a weight for each trait of what it happens to, such as "tag=h1", "look=generated" or "word=title".
// A trait that training never saw has no weight.
//
//   - An element is deleted, relabelled, removed, moved or doubled, or gets a new neighbour or its first class.
//   - A text of up to 60 bytes, or the title, is reworded. A <meta> comes to say something else.
//   - A class or an attribute's value is lost all over the page, keeps only its stem, or turns up elsewhere too.
//     Names of one family, such as card-title and card-price, tend to go together.
//   - An object or a key of JSON-LD goes or gets a rival. Other JSON moves.
//
// Longer texts, styles, event handlers and the inside of an <svg> do not change.
//
// Half of the futures show another item of the template. In those, 15% of the texts in an all-purpose
// tag get a nameless element of that tag nearby, and up to 70% where the tag is rare. This is why
// //span loses to span.price. With one example page, a name such as post-213 changes too. These shares are set by hand.
//
// A future in which nothing happens, or in which the value is gone, cannot tell wrappers apart. So
// severities are sampled more evenly than they were learnt, and blocks are removed less often.
//
// # Training
//
// Each pair of pages is aligned by its identical subtrees and unique strings. The transducer is fitted
// between those, by gradient ascent. The events are then fitted as a mixture of logistic regressions:
// give each pair its likeliest severity, refit, and repeat. A site with n pairs counts as √n.
//
// The default model is trained on 361 pairs from the corpus that docs/measurements.md credits. It has a
// weight for a word only if 15 sites use it. This repeats it byte for byte, in some 20 s and 200 MB:
//
//	go run ./models/treeedit/internal/traindefault CORPUS
//
// # The model file
//
// It is JSON of at most 16 MiB, with these keys:
//
//	model, format        "tree-edit" and 1
//	severities           their shares of all revisions, slightest first
//	tags.stop, .adopt    the chances that a gap ends, and that a new node adopts one more sibling
//	tags.del, .ins, .sub chances by tag; "#text" is a text, and "other" any uncommon tag
//	events.NAME.base     the event's log-odds at each severity
//	events.NAME.traits   the log-odds that each trait adds
//
// # Departures from the paper
//
//   - Its recurrences do not describe its sampler. Package transducer has a process for which they are exact.
//   - Probabilities are kept as logarithms, since a real page underflows.
//   - Any string that is unique in both pages aligns them. That prunes enough, so their sizes are not compared.
//   - One backward pass gives the gradient. It is scaled by expected counts, which differ a millionfold.
//   - Adverts and comments, on which the paper gives up, are blocks that come and go in one edit.
//   - Edits are not independent: a revision has a severity, and a class changes everywhere at once.
//   - Futures are not independent either, but form a Latin hypercube, so that a hundred are enough.
package treeedit
