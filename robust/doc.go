// Package robust learns wrappers from labelled pages, and extracts with them from
// pages that may have changed since.
//
// [Learn] finds each label in all its copies, enumerates the minimal XPath wrappers for
// each copy, and ranks them under a change model. [Set.Extract] checks the best wrapper,
// falls back to runner-ups and look-alikes where it must, and tells an absent field from
// a moved one. Where it is unsure it gives no value.
//
// Both are pure: no network, no files, and no goroutine left running. Package heal adds
// storage and repair, and package collyext attaches it all to a colly collector.
package robust
