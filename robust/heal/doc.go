// Package heal keeps a wrapper set in step with a changing site. It is the one stateful part of
// collyheal, and knows nothing of colly: it takes a [Store] and, if there is one, a way to fetch.
//
// A [Healer] extracts with the current revision and watches the results:
//
//   - A sample of the pages goes into the set's memory, which all its healers share.
//   - A page on which a field was healed or has failed is gathered in the store. Three distinct
//     pages of one layout are compared, and the fields that they settle make a repair.
//   - When a field is not surely found, pages whose values are known are fetched and gathered too.
//
// A field that stays unsettled becomes a question, which a user answers at a [Desk].
//
// A repair is learnt in the background, checked, saved by compare-and-swap as a new revision,
// and only then put to use. Block pages and absent fields teach nothing.
package heal
