package warehouse_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// spelling writes random values in one way.
type spelling func(r *rand.Rand) string

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// digits favours zeros and ones, on which most rules turn.
func digits(r *rand.Rand, count int) string {
	text := make([]byte, count)
	for i := range text {
		text[i] = oneOf(r, []byte("00001112223456789")...)
	}
	return string(text)
}

// template fills each # with a digit and each * with a run of them.
func template(pattern string) spelling {
	return func(r *rand.Rand) string {
		var text strings.Builder
		for _, c := range pattern {
			switch c {
			case '#':
				text.WriteString(digits(r, 1))
			case '*':
				text.WriteString(digits(r, 1+r.IntN(oneOf(r, 4, 12, 22, 42))))
			default:
				text.WriteRune(c)
			}
		}
		return text.String()
	}
}

func moment(layout string) spelling {
	return func(r *rand.Rand) string {
		at := time.Date(oneOf(r, 1900, 2000, 2023, 2024), time.Month(1+r.IntN(12)), oneOf(r, 0, 1+r.IntN(28)), r.IntN(24), r.IntN(60), r.IntN(60),
			r.IntN(1000)*oneOf(r, 1, 1000, 1_000_000), time.FixedZone("", (r.IntN(48)-24)*1800))
		return at.Format(layout)
	}
}

func float(verb byte, precision int) spelling {
	return func(r *rand.Rand) string {
		return strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(16)-8), verb, precision, 64)
	}
}

func words(choices ...string) spelling {
	return func(r *rand.Rand) string { return oneOf(r, choices...) }
}

var spellings = func() []spelling {
	all := []spelling{
		float('g', -1), float('e', 16), float('e', 18), float('f', 2),
		words("true", "FALSE", "True"), words("Y", "n", "yes", "Off", "t"), words("0", "1"), words("NaN", "-inf", "Infinity", "1.5"),
		words("NA", "n/a", "null", `\N`, "", "  ", "7"), words("Ada", "Größe", "東京", "-", "e5", "May", "a \"b\", c", "two\nlines", strings.Repeat("long ", 30)),
		words("12%", "$5", "$ -", "- €", "-%", "3 kg", "-€ 4.50", "7°C", "12B"),
		words("4.1", "4.10", "5"), words("4.1", "5.10"), words("4.1", "4.10", "4.05"), words("10.10.2031", "1.01.2031"), words("-", "-", "-", "5"),
		words("--", "5", "2.5"), words("–", "5"), words("3 mai 2031", "14 FÉVR. 2031", "9 Jan 2031"), words("30 avril 2031", "31 avril 2031"),
		words("2031-03-14 04:10 GMT+1", "2031-03-14 04:10 UTC-03:30"), words("1,5", "2.25", "1.234,5"),
		words("2031-03-14 04:10 JST", "2031-03-14 04:10 CEST"), words("2031-03-14 04:10 CST"),
		func(r *rand.Rand) string {
			return fmt.Sprintf("%d.%d.%d.%d", r.IntN(300), 90+r.IntN(200), 90+r.IntN(200), 90+r.IntN(200))
		},
		func(r *rand.Rand) string { // days that the month may lack
			day, month, year := 28+r.IntN(5), 1+r.IntN(12), oneOf(r, "1900", "2000", "2023", "2024", "0000")
			name := time.Month(month).String()
			return oneOf(r, fmt.Sprintf("%s-%02d-%d", year, month, day), fmt.Sprintf("%s%02d%d", year, month, day), fmt.Sprintf("%d.%d.%s", day, month, year),
				fmt.Sprintf("%02d/%d/%s 10:15", month, day, year[2:]), fmt.Sprintf("%d-%.3s-%s", day, name, year), fmt.Sprintf("%s %d, %s", name, day, year),
				fmt.Sprintf("Tue %.3s %d 10:15:00 +0000 %s", name, day, year))
		},
	}
	for pattern := range strings.SplitSeq("*|-*|+*| * |########|*.*|-*.*|.*|*.|*,*|#.###|##,###|###,###,###.##|#.###.###,*|#,##,###|#,###,###,###,###,###|## ### ###|#'###.*|"+
		"*.*\t|*\t|\t2024-01-1#|$*|($#,###.##)|-*.*%|#.###,## €|USD *.*|*-|(*)|R$ *,##|Rs.*|$*.## USD|CAD-*|kr. #.###,##|R *.##|*.## Dr|\u2212*|$###.###.###.###|"+
		"#e#|##E##|#.*e-##|#.#e###|*e*|#e-*|####-##-##|##/##/####|##.##.##|##:##|#:##:##.*|##:## PM|2024-01-## ##:##:##+##:##|##/Jan/2024:##:##:## -####", "|") {
		all = append(all, template(pattern))
	}
	for _, layout := range []string{
		time.DateOnly, time.DateTime, time.TimeOnly, time.Kitchen, time.RFC3339, time.RFC3339Nano, time.RFC1123Z, time.RubyDate,
		"2006-01-02T15:04:05.000Z", "2006-01-02 15:04:05.000000-07", "2006-01-02 15:04:05,000 UTC", "2006/01/02", "20060102", "02/01/2006", "1/2/2006 3:04:05 PM",
		"02.01.2006, 15:04", "01-02-06", "02-Jan-2006", "02Jan2006", "2 January 2006", "Jan 2, 2006", "2006-Jan-02",
		"Jan. 2, 2006", "2. 1. 2006", "2006 Jan 02 03:04:05 PM",
	} {
		all = append(all, moment(layout))
	}
	return all
}()
