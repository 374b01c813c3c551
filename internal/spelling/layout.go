// Package spelling lists every way to write a number, date, time or null. The classifier, the
// CSV fast path, the patterns in generated SQL and the checks of users' formats derive from it.
package spelling

import "strings"

// A layout is a Snowflake format in which [x] is optional and (x|y) is a choice.
// To read another spelling of a date, add its layout here.
var dates = []string{
	"YYYY-(MM|MON)-DD",                      // 2024-01-31, 2024-Jan-31
	"YYYY/(MM|MON)/DD",                      // 2024/01/31
	"YYYY.(MM|MON).DD",                      // 2024.01.31
	"YYYY. MM. DD",                          // 2024. 01. 31
	"YYYY MON DD",                           // 2024 Jan 31
	`YYYY"年"MM"月"DD"日"`,                     // 2024年1月31日
	`YYYY"년" MM"월" DD"일"`,                   // 2024년 1월 31일
	"??-??-" + year,                         // 31-01-2024, 1-31-24
	"??/??/" + year,                         // 31/01/2024
	"??.??." + year,                         // 31.01.2024
	"??. ??. " + year,                       // 31. 1. 2024
	"DD-" + month + "[.]-" + year,           // 31-Jan-2024
	"DD/" + month + "/" + year,              // 31/Jan/2024
	"DD.MON." + year,                        // 31.Jan.2024
	"DD[.] " + month + "[(.|,)] " + year,    // 31 January 2024, 31. Dez. 2024
	"DD" + ordinal + " MON[,] " + year,      // 31st January 2024
	`DD" de "` + month + `[.]" de "` + year, // 31 de enero de 2024
	"DDMON" + year,                          // 31jan2024
	"MON-DD-" + year,                        // Jan-31-2024
	"MON/DD/" + year,                        // Jan/31/2024
	"MON[.] DD[" + ordinal + "][,] " + year, // Jan. 31, 2024
}

const (
	year        = "(YYYY|YY)"
	month       = "(MON|" + ForeignMonth + ")"
	ordinal     = `("st"|"nd"|"rd"|"th")`
	weekday     = "DY[,] "
	unixDay     = weekday + "MON DD "
	beforeClock = `("T"|, | |:|;| - | / |" at ")`
	seconds     = "[:SS[(.|,)FF]]"
	clock       = "(HH24:MI" + seconds + "|HH12:MI" + seconds + "[( |\"\u202f\")]AM)"
)

var zone = "[ ]" + anyOf(
	`TZH[[:]TZM][ "UTC"]`,                         // +01:00, +0000 UTC
	`("GMT"|"UTC")(`+ShortOffset+`[:TZM]|TZHTZM)`, // GMT+1, GMT+0100
	`"`+strings.Join(zoneWords, `"|"`)+`"`,
)

// Snowflake lacks these elements, so the text is rewritten for MON and TZH.
const (
	// ForeignMonth is a month's name in another language than English.
	ForeignMonth = "MONTH"
	// ShortOffset is the hours of an offset, which may have one digit.
	ShortOffset = "TZO"
)

// moments returns the layout of every time, date and timestamp.
func moments(dates []string) string {
	return anyOf(
		unixDay+clock+"["+zone+"] YYYY", // Wed Jan 31 10:00:00 +0000 2024
		"["+weekday+"]"+anyOf(dates...)+"["+beforeClock+clock+"["+zone+"]]",
		"YYYY(.MM.|. MM. )DD.[ "+clock+"]", // 2024.01.31. 10:00
		clock,
		`YYYY-MM-DD("T"|, | |:)HH`, // 2024-01-31T10
	)
}

func anyOf(choices ...string) string { return "(" + strings.Join(choices, "|") + ")" }

// elements are what layouts are made of. Of two names that start alike, the longer comes first.
var elements = []*Element{
	number("YYYY", Year, 4, 1, 9999, `([1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])`),
	number("YY", Year, 2, 0, 99, `\d\d`),
	number("MM", Month, 1, 1, 12, `(1[0-2]|0?[1-9])`),
	number("DD", Day, 1, 1, 31, `([12]\d|3[01]|0?[1-9])`),
	number(OpenOrder, DayOrMonth, 1, 1, 31, ""),
	number("HH24", Hour, 1, 0, 23, `(2[0-3]|[01]?\d)`),
	number("HH12", Hour, 1, 1, 12, `(1[0-2]|0?[1-9])`),
	number("HH", Hour, 2, 0, 23, `(2[0-3]|[01]\d)`).writtenAs("HH24"),
	number("MI", Sixtieth, 2, 0, 59, `[0-5]\d`),
	number("SS", Sixtieth, 2, 0, 59, `[0-5]\d`),
	number("FF", Fraction, 1, 0, 0, `\d+`),
	number("TZH", Zone, 2, 0, 14, `(0\d|1[0-4])`).withSign(),
	number(ShortOffset, Zone, 1, 0, 14, `(1[0-4]|0?\d)`).withSign(),
	number("TZM", Zone, 2, 0, 59, `[0-5]\d`),
	names(ForeignMonth, Month, "[^-0-9 .,/]+", foreignMonths),
	// MON stands for long and short names alike, since May cannot tell them apart.
	names("MON", Month, "[A-Za-z]+", englishMonths),
	names("DY", Filler, "[A-Za-z]+", "monday|mon tuesday|tue wednesday|wed thursday|thu friday|fri saturday|sat sunday|sun"),
	names("AM", Filler, "[AaPp][Mm]", "am pm"),
}
