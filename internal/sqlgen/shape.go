package sqlgen

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/spelling"
)

// A warehouse cannot send back every value, so it sends back shapes. A shape is a value with
// its digits masked: package evidence classifies and sizes it as it would the value, and many
// values share it.
//
//	12.50, 47.10   99.90
//	31/01/2024     21/11/1111
//	($7.25)        ($9.99)
//	3 kg, 7°C      1 x
//	other text     x
//
// Patterns only choose the mask. They may admit more than evidence does, but no digits that
// masking would make valid.

const (
	wordShape = "x"
	// longestShape is the length past which a text is no number, date or time.
	longestShape = 100
)

// addressPattern matches a number that may be a network address. A mask of nines would make it none.
const (
	octet          = `(1\d\d|2[0-4]\d|25[0-5])`
	addressPattern = `[+-]?(` + octet + `|[1-9]\d?)(\.` + octet + `){3}`
)

// numeralOf is the SQL for the numeral of an amount, and for any other text as it is.
func numeralOf(text string) string {
	isAmount := "NOT " + regexpLike(text, spelling.NumberPattern) + " AND " + regexpLike(text, spelling.AmountPattern())
	numeral := apply("REGEXP_SUBSTR", regexpReplace(text, spelling.AbbreviationPattern(), ""), catalog.Literal(spelling.NumeralPattern))
	return apply("IFF", isAmount, numeral, text)
}

// The clues that masking would lose.
const (
	TwinClue     = "twin"
	QuantityClue = "quantity"
	UnlikeClue   = "unlike"
)

// clueOf is the SQL for what a text's shape does not tell, among the distinct texts of a file's field.
func clueOf(text string) string {
	const dayAndMonth = `\D*\d\d?\D+\d\d?\D.*`
	isAlike := regexpLike(text, `\D*`+spelling.AlikePattern(`\D+`)+`\D.*`)
	shortestTwin := fmt.Sprintf("MIN(%[1]s) OVER (PARTITION BY file_name, field_path, RTRIM(%[1]s, '0'))", text)
	return strings.Join([]string{
		"CASE",
		when(regexpLike(text, spelling.CodePattern), apply("IFF", text+" <> "+shortestTwin, catalog.Literal(TwinClue), "NULL")),
		when(regexpLike(text, `[+]?\d*[.,]\d*`), catalog.Literal(QuantityClue)),
		when(regexpLike(text, dayAndMonth)+" AND NOT "+isAlike, catalog.Literal(UnlikeClue)),
		" END",
	}, "")
}

// numberCore is the SQL for a number up to its last significant digit, and NULL for any other text.
func numberCore(text string) string {
	core := apply("RTRIM", regexpReplace(text, `[eE].*`, ""), catalog.Literal("0"+spelling.Separators))
	return apply("IFF", regexpLike(text, spelling.NumberPattern), core, "NULL")
}

// shapeOf is the SQL for the shape of a trimmed text, given its numeralOf and that one's numberCore.
func shapeOf(text, numeral, core string) string {
	lower := apply("LOWER", text)
	isCompactDate := regexpLike(text, `[1-9]\d{7}`) + " AND TRY_TO_DATE(" + text + ", 'YYYYMMDD') IS NOT NULL"
	return strings.Join([]string{
		"CASE",
		when(text+" IS NULL OR "+text+" IN ('', '1')", text),
		when(isCompactDate, "'11111111'"),
		when(regexpLike(numeral, addressPattern), maskDigits(text, "1")),
		when(core+" IS NOT NULL", apply("REPLACE", text, numeral, numberShape(numeral, core))),
		when(regexpLike(text, spelling.ZeroPattern()), text),
		when(regexpLike(lower, spelling.MomentPattern()), momentShape(text)),
		when(regexpLike(lower, spelling.KeywordPattern), lower),
		when(regexpLike(text, spelling.MeasurePattern), "'1 x'"),
		when(regexpLike(text, "["+spelling.Dashes+"]+"), text),
		when(regexpLike(text, `\d.*|[`+spelling.NumberStarts+`].*\d.*`)+" AND LENGTH("+text+") < 32", "'1x'"),
		" ELSE '" + wordShape + "' END",
	}, "")
}

// numberShape masks only the significant digits, and cuts an exponent that is beyond any FLOAT.
func numberShape(text, core string) string {
	signAndZeros := regexpReplace(core, `[1-9].*`, "")
	significant := after(core, signAndZeros)
	rest := regexpReplace(after(text, core), `[eE]\+?0*[1-9]\d{3,}`, "e999")
	rest = regexpReplace(rest, `[eE]-0*[1-9]\d{3,}`, "e-999")
	return signAndZeros + " || " + maskDigits(significant, "9") + " || " + rest
}

// momentShape masks a date or time with ones, which are valid in every part.
func momentShape(text string) string {
	// The fraction is set aside as @, and comes back with its trailing zeros.
	fraction := regexpReplace(text, `^.*:\d\d[.,](\d+).*$`, `\1`)
	maskedFraction := apply("RPAD", maskDigits(apply("RTRIM", fraction, "'0'"), "9"), apply("LENGTH", fraction), "'0'")
	withoutFraction := regexpReplace(text, `(:\d\d[.,])\d+`, `\1@`)
	maskedClock := regexpReplace(withoutFraction, `:\d\d`, ":11")

	// A first or second number above 12 tells the day from the month, so it becomes 21 by way of #1.
	markedDay := regexpReplace(maskedClock, `^(\D*(\d\d?\D+)?)(1[3-9]|[23]\d)(\D)`, `\1#1\4`)
	maskedDate := apply("TRANSLATE", markedDay, "'0123456789#'", "'11111111112'")

	// A day that its month may lack is left for evidence to judge.
	monthEnd := beside(`(29|3[01])`, `0?2`, spelling.MonthPattern(2)) + "|" + beside(`31`, `(0?[469]|11)`, spelling.MonthPattern(4, 6, 9, 11))
	shape := apply("IFF", regexpLike(apply("LOWER", maskedClock), monthEnd), maskedClock, maskedDate)
	return apply("REPLACE", shape, "'@'", maskedFraction)
}

// beside matches a text that has the day next to the month, in either order. A number before
// a colon is an hour, not a month.
func beside(day, monthNumber, monthName string) string {
	dayFirst := `(.*\D)?` + day + `(\D+` + monthNumber + `[^0-9:]|\D*` + monthName + `).*`
	monthFirst := `((.*\D)?` + monthNumber + `\D|.*` + monthName + `)\D*` + day + `(\D.*)?`
	return dayFirst + "|" + monthFirst
}

// survivesFloat is the SQL for whether a FLOAT gives a number back. It is NULL where the
// shape tells: up to 15 significant digits always survive, and more than 19 never do.
func survivesFloat(text, core string) string {
	digits := apply("LTRIM", apply("TRANSLATE", core, catalog.Literal("+-"+spelling.Separators), "''"), "'0'")
	float := apply("TRY_TO_DOUBLE", plainNumber(text))
	var cases strings.Builder
	for count := safeDigits + 1; count <= mostDigits; count++ {
		printedDigits := regexpReplace(scientific(float, count), `E.*|[-.]`, "")
		cases.WriteString(when(fmt.Sprint(count), apply("EQUAL_NULL", digits, printedDigits)))
	}
	return "CASE " + apply("LENGTH", digits) + cases.String() + " END"
}

// plainNumber is the SQL for a number without its thousands separators. The last point or
// comma is the decimal mark, unless it is the only kind and comes twice.
func plainNumber(text string) string {
	onlyGroups := regexpLike(text, `[^,]*\.[^,]*\.[^,]*|[^.]*,[^.]*,[^.]*`)
	marked := apply("IFF", onlyGroups, text, regexpReplace(text, `[.,]([^.,]*)$`, `#\1`))
	return apply("TRANSLATE", marked, catalog.Literal("#"+spelling.Separators), "'.'")
}

// floatShape is the SQL for a FLOAT in a VARIANT as text that is ready to be masked.
func floatShape(variant string) string {
	// A cast may run before the CASE around it, so other kinds are made NULL first.
	float := apply("IFF", apply("TYPEOF", variant)+" = 'DOUBLE'", variant, "NULL") + "::DOUBLE"
	isFinite := regexpLike(variant+"::VARCHAR", `.*\d.*`)
	return apply("IFF", isFinite, exactScientific(float), "'NaN'")
}

func when(condition, result string) string { return "\n      WHEN " + condition + " THEN " + result }

// after is the SQL for what follows the start of a text.
func after(text, start string) string { return apply("SUBSTR", text, apply("LENGTH", start)+" + 1") }

func maskDigits(text, digit string) string {
	return apply("TRANSLATE", text, "'0123456789'", catalog.Literal(strings.Repeat(digit, 10)))
}

func regexpLike(text, pattern string) string {
	return apply("REGEXP_LIKE", text, catalog.Literal(pattern))
}

func regexpReplace(text, pattern, replacement string) string {
	return apply("REGEXP_REPLACE", text, catalog.Literal(pattern), catalog.Literal(replacement))
}
