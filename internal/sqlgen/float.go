package sqlgen

import (
	"fmt"
	"strings"
)

// A FLOAT's plain text may have as few as 10 significant digits, so a FLOAT only becomes text
// by way of this file.

// Any number of up to safeDigits comes back from a FLOAT, and any FLOAT from fullDigits.
const safeDigits, fullDigits = 15, 17

// mostDigits is the longest that a program prints a FLOAT.
const mostDigits = 19

// scientific is the SQL for a FLOAT as 1.50E+003, with so many significant digits.
func scientific(float string, digits int) string {
	return apply("TRIM", paddedScientific(float, digits))
}

func paddedScientific(float string, digits int) string {
	return fmt.Sprintf("TO_VARCHAR(%s, '9.%sEEEEE')", float, strings.Repeat("0", digits-1))
}

// mantissa is the SQL for a number's text without its exponent.
func mantissa(text string) string {
	return apply("SPLIT_PART", apply("REPLACE", text, "'e'", "'E'"), "'E'", "1")
}

func withoutPoint(text string) string { return apply("REPLACE", text, "'.'", "''") }

func significantDigits(mantissa string) string {
	return apply("TRIM", withoutPoint(mantissa), "' +-0'")
}

// roundsInFloat is true for a whole number, such as an id, that its FLOAT does not give back. One
// that ends in 0 may be a FLOAT as a program printed it. A long fraction is let pass, since only
// printing its FLOAT could tell, at dozens of times the cost of the cast.
func roundsInFloat(whole string) string {
	return fmt.Sprintf("%s::FLOAT::NUMBER <> %[1]s AND %[1]s %% 10 <> 0", whole)
}

func textRoundsInFloat(text string) string {
	return fmt.Sprintf("LENGTH(%s) > %d AND %s AND %s", text, safeDigits, unlike(text, "%.%"), roundsInFloat(apply("TRY_TO_DECIMAL", text)))
}

// fitsFloat is true for a number that its FLOAT gives back, if that takes no more than fullDigits.
// It uses only functions that COPY allows.
func fitsFloat(text string) string {
	digits, float := significantDigits(mantissa(text)), apply("TRY_TO_DOUBLE", text)
	printed := apply("CONCAT", paddedScientific(float, safeDigits+1), paddedScientific(float, fullDigits))
	showsDigits := withoutPoint(printed) + " LIKE " + apply("CONCAT", "'%'", digits, "'E%'")
	return fmt.Sprintf("(LENGTH(%s) <= %d OR %s)", digits, safeDigits, showsDigits)
}

// exactScientific has as many digits as it takes to read the FLOAT back.
func exactScientific(float string) string {
	text := scientific(float, fullDigits)
	for digits := fullDigits - 1; digits >= safeDigits; digits-- {
		shorter := scientific(float, digits)
		text = apply("IFF", readsBack(shorter, float), shorter, text)
	}
	return text
}

func readsBack(text, float string) string { return apply("TRY_TO_DOUBLE", text) + " = " + float }

// tidyExponent turns 1.50E+003 into 1.5e+03, as most programs write it.
func tidyExponent(text string) string { return regexpReplace(text, `\.?0*E([-+])0?`, `e\1`) }

// floatAsText is the SQL for a FLOAT with every digit, and an exponent only if it is very large or small.
func floatAsText(float string) string {
	const holdsOrdinarySizes = "38, 22" // 17 digits of a number between the bounds below
	plain, exact := float+"::VARCHAR", exactScientific(float)
	positional := unpaddedNumber(apply("TRY_TO_DECIMAL", exact, holdsOrdinarySizes))
	return "CASE" +
		when(readsBack(plain, float), plain) +
		when("ABS("+float+") BETWEEN 1e-4 AND 9e15", positional) +
		" ELSE " + tidyExponent(exact) + " END"
}

// longFloat is the SQL for the FLOAT in a VARIANT if its plain text would lose digits, and
// otherwise NULL. It uses only functions that COPY allows.
func longFloat(variant string) string {
	printed := apply("TRY_TO_DOUBLE", variant+"::VARCHAR")
	numeric := apply("NVL2", printed, apply("IFF", apply("IS_DECIMAL", variant), "NULL", variant), "NULL")
	return apply("NULLIF", numeric+"::DOUBLE", printed)
}
