// Package names has a selector for another package.
package names

// Pager is the link to the next page.
const Pager = "a.old-next"
