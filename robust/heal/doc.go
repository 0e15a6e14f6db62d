// Package heal keeps a wrapper set in step with a changing site. It is the one stateful part of
// collyheal, and knows nothing of colly: it takes a [Store] and, if there is one, a way to fetch.
//
// A [Healer] extracts with the current revision and watches the results:
//
//   - A sample of the pages goes into the set's memory, which all its healers share.
//   - A page on which a field was found by other means than its primary, with independent
//     evidence in agreement, is gathered in the store. Three distinct pages make a repair.
//   - When a field is not found at all, pages whose values are known are fetched again, and
//     the values are looked for in the new layout.
//
// A repair is learnt in the background, checked, saved by compare-and-swap as a new revision,
// and only then put to use. Refused pages and absent fields teach nothing.
package heal
