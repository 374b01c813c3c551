package spelling

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-inferred/internal/startup"
)

// A format is what Snowflake takes to read a date or time, such as DD/MM/YYYY, or one of these.
const (
	// ISO stands for ISO 8601 among a column's formats.
	ISO = "AUTO"
	// Compact reads the number 20240131 as a date.
	Compact = "YYYYMMDD"

	EpochSeconds      = "epoch_seconds"
	EpochMilliseconds = "epoch_milliseconds"
	EpochMicroseconds = "epoch_microseconds"
	EpochNanoseconds  = "epoch_nanoseconds"
)

// EpochDigits is the most digits that a count of seconds has before it passes the year 9999.
const EpochDigits = 11

var epochScales = map[string]int{EpochSeconds: 0, EpochMilliseconds: 3, EpochMicroseconds: 6, EpochNanoseconds: 9}

// EpochScale returns the fraction digits of a second that a count has.
func EpochScale(format string) (scale int, isCount bool) {
	scale, isCount = epochScales[format]
	return scale, isCount
}

// IsCount reports whether a format counts seconds, or parts of them, since 1970.
func IsCount(format string) bool {
	_, isCount := epochScales[format]
	return isCount
}

// CountOfDigits returns the count that puts a number of so many digits between 1973 and 2286, or "".
func CountOfDigits(digits int) string {
	for format, scale := range epochScales {
		if seconds := digits - scale; seconds == 9 || seconds == 10 {
			return format
		}
	}
	return ""
}

// Order is a set of the ways to read a date such as 01/02/2024.
type Order uint8

// The orders.
const (
	DayFirst Order = 1 << iota
	MonthFirst
	BothOrders = DayFirst | MonthFirst
)

func (o Order) String() string {
	return [...]string{"in no order", "day first", "month first", "in both orders"}[o]
}

// OpenOrder stands for a day or a month in a format whose order is not yet known. Such a
// format reads only the dates that are the same in both orders, such as 10/10/2024.
const OpenOrder = "??"

// WithOrder settles the order that a format leaves open.
func WithOrder(format string, order Order) string {
	first, second := "DD", "MM"
	if order == MonthFirst {
		first, second = second, first
	}
	return strings.Replace(strings.Replace(format, OpenOrder, first, 1), OpenOrder, second, 1)
}

var numericDate = startup.Regexp(`(DD[^A-Z]+MM|MM[^A-Z]+DD)[^A-Z]+YY`)

// Only the start of a user's format is checked, since the rest is taken from the values.
var (
	knownDate  = formatsStartingWith("[" + weekday + "]" + anyOf(orderedDates()...))
	knownClock = formatsStartingWith("[" + unixDay + "]HH")
)

func formatsStartingWith(layout string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		formats := pattern(layout, func(e *Element) string { return regexp.QuoteMeta(e.name) })
		return regexp.MustCompile("(?i)^" + strings.ReplaceAll(formats, "MON", "(MON|MMMM)"))
	})
}

// OrderOf returns the order that a format settles, or 0 if its dates have only one reading.
func OrderOf(format string) Order {
	switch match := numericDate().FindString(format); {
	case match == "":
		return 0
	case match[0] == 'D':
		return DayFirst
	}
	return MonthFirst
}

// DatePart returns the date that a format starts with.
func DatePart(format string) string { return knownDate().FindString(format) }

// HasShortYear reports whether a format has a year of two digits.
func HasShortYear(format string) bool {
	return strings.Contains(format, "YY") && !strings.Contains(format, "YYYY")
}

var betweenDayAndMonth = startup.Regexp(`(\?\?|DD|MM)([^A-Z?]+)(\?\?|DD|MM)[^A-Z]+YY`)

// DateSeparator returns what stands between the day and month of a date such as 31/01/2024, or "".
func DateSeparator(format string) string {
	if match := betweenDayAndMonth().FindStringSubmatch(format); match != nil {
		return match[2]
	}
	return ""
}

// NeedsConversion reports whether Snowflake cannot take a format as it is: a count, or one with
// a zone's name or an element of our own.
func NeedsConversion(format string) bool {
	has := func(element string) bool { return strings.Contains(format, element) }
	return IsCount(format) || ZoneOf(format).Name != "" || slices.ContainsFunc([]string{OpenOrder, ForeignMonth, ShortOffset}, has)
}

// IsISOTime reports whether a format is a time of day that ISO reads too.
func IsISOTime(format string) bool {
	return slices.Contains([]string{"HH24:MI", "HH24:MI:SS", "HH24:MI:SS.FF"}, format)
}

// Contradicts reports whether a format reads the same text as one of the others, differently.
func Contradicts(format string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		if IsCount(format) && IsCount(other) {
			return format != other
		}
		zone, otherZone := ZoneOf(format), ZoneOf(other)
		return OrderOf(format)|OrderOf(other) == BothOrders || zone.Name == otherZone.Name && zone.Offset != otherZone.Offset
	})
}

// Canonical returns a user's format in its usual letter case, if values can be checked against it.
func Canonical(format string) (string, error) {
	upper, lower := strings.ToUpper(format), strings.ToLower(format)
	switch {
	case IsCount(lower):
		return lower, nil
	case givenZone().FindString(upper) == upper, upper == ISO, upper == Compact, knownDate().MatchString(upper), knownClock().MatchString(upper):
		return upper, nil
	}
	return "", fmt.Errorf(`values cannot be checked against the format %q: use one such as "DD/MM/YYYY", "MM/DD/YY HH24:MI", "YYYYMMDD", "epoch_seconds" or "epoch_milliseconds", or keep the column as text and convert it in a view's expressions`, format)
}
