package spelling

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// A number is a numeral with a sign, and perhaps a unit, around it.
const (
	// GroupSpaces are the thousands separators that are never a decimal mark.
	GroupSpaces = " '\u00a0\u202f\u2019"
	// Separators may stand between a numeral's digits.
	Separators = ".," + GroupSpaces
	// Currencies are the units that may come before a numeral.
	Currencies = "$€£¥"
	// UnitStarts are the ASCII characters that may start a unit after a numeral. 12B is a seat
	// and 3rd a rank, so letters need a space before them.
	UnitStarts = " %$"
	// LongestUnit is how many bytes may follow the first of such a unit.
	LongestUnit = 4
	// TelephoneDigits or more after a plus sign are a telephone number.
	TelephoneDigits = 7
	// NumberStarts are the ASCII characters other than digits that a number may start with.
	NumberStarts = "-+.($"
	// Padding may stand around a value. Banks add a tab so that a spreadsheet leaves the value alone.
	Padding = " \t"
	// Dashes often stand for a missing value.
	Dashes = "-\u2013\u2014"
	// DoubleDash is a null token, since unlike a single dash it is no accountant's zero.
	DoubleDash = "--"
)

// Keywords, in any letter case. Flags are text that a BOOLEAN also takes.
var (
	Booleans   = []string{"true", "false"}
	Flags      = []string{"t", "f", "y", "n", "yes", "no", "on", "off"}
	NullTokens = []string{"NA", "N/A", "NULL", `\N`}
	NonFinite  = []string{"nan", "inf", "infinity"} // with or without a sign
)

// NumberPattern admits every number without a unit, and some texts whose separators are misplaced.
const NumberPattern = `[+-]?(\d+(,\d\d)*([` + Separators + `]\d{3})*([.,]\d*)?|\.\d+)([eE][+-]?\d+)?`

// MeasurePattern admits every number with a unit.
var MeasurePattern = fmt.Sprintf(`[+-]?([%s][ -]*\d(.*\d)?|[0-9.,]+([%s]|[^ -~])\D{0,%d})`, Currencies, UnitStarts, LongestUnit)

// KeywordPattern admits every keyword in lower case.
var KeywordPattern = strings.ToLower(anyOf(WordPattern(Booleans), WordPattern(Flags), WordPattern(NullTokens), DoubleDash, "[+-]?"+WordPattern(NonFinite)))

// WordPattern admits just the given words.
func WordPattern(words []string) string {
	return anyOf(strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, "|")), `\|`, "|"))
}

// NumberShape admits the plain numbers that are no codes, and that the scale does not round.
func NumberShape(scale int) string {
	return fmt.Sprintf("(-?(0|[1-9][0-9]*)|[+](0|[1-9][0-9]{0,%d}))|[-+]?(0|[1-9][0-9]*)?[.]%s", TelephoneDigits-2, fractionShape(scale))
}

func fractionShape(scale int) string {
	if scale == 0 {
		return "0*"
	}
	return fmt.Sprintf("[0-9]{0,%d}0*", scale)
}

// GroupedShape returns the patterns for a number with thousands separators, and for one separator.
func GroupedShape(decimalMark string) (number, separator string) {
	mark, separator := marksFor(decimalMark)
	return fmt.Sprintf("[-+]?%s(%s[0-9]+)?", groupsShape(separator), mark), separator
}

func marksFor(decimalMark string) (mark, separator string) {
	if decimalMark == "," {
		return ",", "[." + GroupSpaces + "]"
	}
	return "[.]", "[," + GroupSpaces + "]"
}

func groupsShape(separator string) string {
	return fmt.Sprintf("[1-9][0-9]{0,2}(%[1]s[0-9]{2,3})*%[1]s[0-9]{3}", separator)
}

// A decimal may be a code, such as section 4.10, if it is short and its second part is not padded as in 4.05.
const (
	LongestCode  = codeWhole + len(".") + codeFraction
	codeWhole    = 10
	codeFraction = 4
)

// CodePattern admits the decimals that may be codes.
var CodePattern = fmt.Sprintf(`\d{1,%d}[.,](0|[1-9]\d{0,%d})`, codeWhole, codeFraction-1)

// MayBeCode is CodePattern for digits with one decimal mark.
func MayBeCode(decimal []byte) bool {
	mark := bytes.IndexAny(decimal, ".,")
	fraction := decimal[mark+1:]
	if mark == 0 || mark > codeWhole || len(fraction) == 0 || len(fraction) > codeFraction {
		return false
	}
	return fraction[0] != '0' || len(fraction) == 1
}

// Patterns for the numbers of a column that has both decimal marks, whatever stands around them.
const (
	// CommaMarkedPattern admits those whose mark is a comma, or whose points group thousands.
	CommaMarkedPattern = `[^,]*,[^.,]*|.*[.].*[.].*`
	// TwoReadingsPattern admits those such as 1,234.
	TwoReadingsPattern = `[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9]*`
)
