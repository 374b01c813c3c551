package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"time"
)

// A serial is a count of days, which is how a workbook stores a date or time. It is exact to a millisecond.
const (
	dayMillis = 24 * 60 * 60 * 1000
	// maxSerial is the first day after the year 9999.
	maxSerial = 2_958_466
	// falseLeapDay is 29 February 1900, which Excel counts although there was no such day.
	falseLeapDay = 60
)

var (
	epoch1900 = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC).UnixMilli()
	epoch1904 = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
)

// appendSerial writes a date or time in ISO 8601, with any part that its format hides. It
// reports false for a number that is no date.
func appendSerial(out []byte, serial float64, means meaning, from1904 bool) ([]byte, bool) {
	if math.Abs(serial) >= maxSerial {
		return out, false
	}
	millis := int64(math.Round(serial * dayMillis))
	hasNoDay := millis > 0 && millis < dayMillis && !from1904
	if means == duration || means == timeOfDay && millis < dayMillis || hasNoDay {
		return appendClock(out, millis), true
	}
	epoch := epoch1900
	switch day := millis / dayMillis; {
	case from1904:
		epoch = epoch1904
	case millis < 0: // other programs write earlier dates so
	case day == 0:
		return append(out, "1900-01-00"...), true // as Excel shows it, and no date
	case day == falseLeapDay:
		return appendTime(append(out, "1900-02-29"...), millis%dayMillis, means), true
	case day < falseLeapDay:
		epoch += dayMillis
	}
	moment := time.UnixMilli(epoch + millis).UTC()
	if moment.Year() < 1 || moment.Year() > 9999 {
		return out, false
	}
	return appendMoment(out, moment, means), true
}

// appendISO writes a date or time that is stored as text, as strict workbooks do.
func appendISO(out, stored []byte, means meaning) []byte {
	local := string(bytes.TrimSuffix(stored, []byte("Z"))) // a sheet has no time zones
	if clock, err := time.Parse(time.TimeOnly, local); err == nil {
		return appendClock(out, millisOfDay(clock.Round(time.Millisecond)))
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateOnly} {
		moment, err := time.Parse(layout, local)
		if err != nil {
			continue
		}
		moment = moment.Round(time.Millisecond)
		if moment.Year() == 1899 && means == timeOfDay {
			return appendClock(out, millisOfDay(moment))
		}
		return appendMoment(out, moment, means)
	}
	return append(out, stored...)
}

func millisOfDay(moment time.Time) int64 {
	return moment.Sub(moment.Truncate(24 * time.Hour)).Milliseconds()
}

func appendMoment(out []byte, moment time.Time, means meaning) []byte {
	return appendTime(moment.AppendFormat(out, time.DateOnly), millisOfDay(moment), means)
}

// appendTime follows a date. Midnight is left out unless the format shows a time.
func appendTime(out []byte, millis int64, means meaning) []byte {
	if millis == 0 && means != timestamp && means != timeOfDay {
		return out
	}
	return appendClock(append(out, ' '), millis)
}

// appendClock writes a time of day, or a duration such as 36:15:00.
func appendClock(out []byte, millis int64) []byte {
	if millis < 0 {
		out, millis = append(out, '-'), -millis
	}
	seconds := millis / 1000
	out = append(appendPadded(out, seconds/3600), ':')
	out = append(appendPadded(out, seconds/60%60), ':')
	out = appendPadded(out, seconds%60)
	if millis%1000 != 0 {
		out = fmt.Appendf(out, ".%03d", millis%1000)
	}
	return out
}

// appendPadded writes at least two digits, several times faster than fmt.
func appendPadded(out []byte, n int64) []byte {
	if n < 10 {
		out = append(out, '0')
	}
	return strconv.AppendInt(out, n, 10)
}
