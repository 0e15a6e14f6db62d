package fill

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/relvacode/iso8601"
	"github.com/sosodev/duration"
)

var (
	// The library would take a year alone, and much that is no time at all.
	isoTime   = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:[Tt ]\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[Zz]|[+-]\d\d(?::?\d\d)?)?)?$`)
	basicTime = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)`)
	// "18:00-20:00" is as likely a span of time, and no zone is 13 hours behind.
	timeSpan  = regexp.MustCompile(` \d\d?:\d\d ?-\d\d:\d\d$|:\d\d ?-(?:1[3-9]|2\d):?\d\d$`)
	zeroZone  = regexp.MustCompile(`(:[\d.,]+) ?-00(?::?00)?$`)
	isoTidier = strings.NewReplacer(" +", "+", " -", "-", " Z", "Z", " ", "T", ",", ".")
	// Each N is a number, small enough not to overflow.
	isoPeriod = regexp.MustCompile(strings.ReplaceAll(`^-?P(?:NY)?(?:NM)?(?:NW)?(?:ND)?(?:T(?:NH)?(?:\d{0,2}NM)?(?:\d{0,4}NS)?)?$`, "N", `\d{1,4}(?:\.\d+)?`))
)

func parseTime(f *field, dst reflect.Value, s source) error {
	t, err := readTime(f.layout, s.text, f.zone)
	if err == nil && f.zone != nil && !hasAbbreviation(f.layout, s.text) {
		written, _ := readTime(f.layout, s.text, time.UTC) // which skips no hour
		t, err = asWritten(t, written)
	}
	dst.Set(reflect.ValueOf(t))
	return err
}

// hasAbbreviation reports whether a text names its zone, as in "02:30 CET". That leaves no doubt which moment it means.
func hasAbbreviation(layout, text string) bool {
	if !strings.Contains(layout, "MST") {
		return false
	}
	_, err := time.Parse(layout, text)
	return err == nil
}

// readTime takes ISO 8601 beside the tag's layout: it cannot be misread, and metadata uses it.
func readTime(layout, text string, tagged *time.Location) (time.Time, error) {
	zone := cmp.Or(tagged, time.UTC)
	t, err := time.ParseInLocation(layout, text, zone)
	iso := basicTime.ReplaceAllString(text, "$1-$2-${3}T$4:$5:$6")
	switch {
	case layout != "" && err == nil:
		return inNamedZone(t, layout, text, tagged)
	case timeSpan.MatchString(iso):
		return time.Time{}, errors.New("it may be a span of time")
	case isoTime.MatchString(iso):
		return iso8601.ParseStringInLocation(isoTidier.Replace(strings.ToUpper(zeroZone.ReplaceAllString(iso, "${1}Z"))), zone)
	case layout == "":
		return time.Time{}, errors.New(`it is not ISO 8601: give the field's tag a layout, such as "layout=2 Jan 2006"`)
	}
	return time.Time{}, fmt.Errorf("it does not have the layout %q", layout)
}

// asWritten refuses a time that the zone's clocks skip, which package time moves by an hour without a word.
// Where they skip midnight, a date stands for the first moment of its day.
func asWritten(t, written time.Time) (time.Time, error) {
	if t.Format(time.DateTime) == written.Format(time.DateTime) {
		return t, nil
	}
	if t.Day() != written.Day() {
		_, t = t.ZoneBounds()
	}
	if isDate := written.Format(time.TimeOnly) == "00:00:00"; isDate && t.Day() == written.Day() {
		return t, nil
	}
	return time.Time{}, errors.New("the clocks of the tag's zone skip that time")
}

// zones has the hours east of UTC of the abbreviations that mean one thing in practice. "CST" and "IST" do not.
var zones = map[string]int{
	"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9,
	"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}

// spelledZone finds one that a layout has as mere text, such as "PST" or "GMT+2". "MST" stands for any.
var spelledZone = regexp.MustCompile(`\b(?:(?:UTC|GMT) ?[+-]\d+|[A-Z]{1,4}T|UTC|MSK)\b`)

func hasOffset(layout string) bool {
	return strings.Contains(layout, "-07") || strings.Contains(layout, "Z07")
}

// checkZone returns an error for a layout whose zone would be dropped.
func checkZone(layout string) error {
	name := spelledZone.FindString(layout)
	if _, known := zones[name]; name != "" && !known && !hasOffset(layout) {
		return fmt.Errorf(`the layout's zone %q does not say how far it is from UTC: add one to the tag, as in "zone=Asia/Kolkata"`, name)
	}
	return nil
}

// inNamedZone corrects a time for an abbreviation in its text. Package time takes any for UTC, and after "UTC" drops an offset.
func inNamedZone(t time.Time, layout, text string, tagged *time.Location) (time.Time, error) {
	name, _ := t.Zone()
	switch {
	case tagged != nil && t.Location() == tagged: // which knows its own abbreviations
		return t, nil
	case hasOffset(layout) && name == "UTC":
		return time.Parse(strings.Replace(layout, "MST", "UTC", min(1, strings.Count(text, "UTC"))), text)
	case hasOffset(layout):
		return t, nil
	case !strings.Contains(layout, "MST"):
		name = cmp.Or(spelledZone.FindString(layout), name)
	}
	if name == "UTC" {
		return t, nil
	}
	hours, known := zones[name]
	if !known {
		return time.Time{}, fmt.Errorf(`the zone %q does not say how far it is from UTC: add one to the field's tag, as in "zone=America/Chicago"`, name)
	}
	return t.Add(-time.Duration(hours) * time.Hour).In(time.FixedZone(name, hours*3600)), nil
}

func parseDuration(_ *field, dst reflect.Value, s source) error {
	text := strings.ToUpper(strings.NewReplacer(" ", "", ",", ".").Replace(s.text))
	if !isoPeriod.MatchString(text) || !strings.ContainsAny(text, "0123456789") {
		d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(s.text, "PT"), " ", "")))
		if err != nil {
			return errors.New(`it is neither like "1h 30m" nor like "PT1H30M"`)
		}
		dst.SetInt(int64(d))
		return nil
	}
	d, err := duration.Parse(text)
	if err != nil {
		return err
	}
	if d.Years != 0 || d.Months != 0 {
		return errors.New("years and months have no fixed length")
	}
	dst.SetInt(int64(d.ToTimeDuration()))
	return nil
}
