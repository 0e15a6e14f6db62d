package decide

// These are the thresholds of the decision. The scorer's weights are fitted, and those of a setting stand in its table.

// A contest's winner needs these, beside the least confidence that the user asks for.
const (
	// clearLead is the least that the scorer must give it, and maxRunnerUp the most that it may give another value.
	clearLead   = 0.55
	maxRunnerUp = 0.3
	// maxRounds is how many contests a column may have. The first settles most rows, and each later one some odd ones.
	maxRounds = 3
)

// A field without a winner is absent only within these.
const (
	// plausible is the chance from which a value anywhere may be the field, and plausibleNearby that for one in its place.
	plausible       = 0.35
	plausibleNearby = 0.1
	// usuallyKept is the share of its layout's constant names that nine in ten unchanged pages have.
	usuallyKept = 0.95
	// restyled is the trust from which the remembered outline shows that a changed page lacks a part.
	restyled = 0.7
)

// sameWording is the share of a layout's constant texts that a changed page must keep
// for a surprise in a setting to rule a value out. On a page that is worded anew, it only counts against it.
const sameWording = 0.7

// A page of no known layout may be refused unless it has as much that is new as a redesign has.
const (
	// A page is thin if it gains less than thinShare of the names that it has lost, or has less than that of the examples' running text.
	thinShare = 0.25
	// A page that keeps less than guttedShare of its layout's constant names has lost more than a block or two.
	guttedShare = 0.7
	// A notice or a form has up to noticeNames new names, and less than noticeProse bytes of running text.
	noticeNames = 16
	noticeProse = 300
	// A page with rebuiltNames new names and more text than a notice is never thin.
	rebuiltNames = 80
	// A page has none of the site's wording if no more than strangeWording of its texts are known.
	strangeWording = 0.1
)
