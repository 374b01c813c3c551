package csv

import (
	"bytes"
	"math/bits"
	"slices"
	"unicode/utf8"

	"terraform-provider-inferred/internal/evidence"
)

// quirks is a set of things in a file that Snowflake reads otherwise than we do, or might.
type quirks uint32

const (
	bareCR quirks = 1 << iota
	blankRow
	raggedRow
	paddedQuotes
	looseEscape
	unevenHeader
	shortHeader
	openQuoteAbove
	foreignEncoding
	foreignSyntax
	hasFooter
	repeatedHeader
	innerMark
	innerDirective
	paddedRow
	bracketedTime
	skipsMatches
)

// quirkReasons are in the order of the bits.
var quirkReasons = [...]string{
	"lines end in a bare CR",
	"some rows hold only separators or spaces",
	"rows of another width are left out",
	"there are spaces around quoted values",
	"the escape character is used outside quotes or before ordinary text",
	"the header and the rows differ in trailing separators",
	"the header has no cell above the row names",
	"a quote is left open on a line above the data",
	"Snowflake lacks its encoding or maps it differently",
	"Snowflake does not take its delimiter or quote",
	"it ends in totals or a footer",
	"it repeats its header",
	"it has a byte-order mark below its first line",
	"it has directives below its first row",
	"short rows are padded",
	"its times are in brackets",
	"skip_matching is set",
}

// reason words the first quirk for Dialect.Rewrite.
func (q quirks) reason() string {
	if q == 0 {
		return ""
	}
	return quirkReasons[bits.TrailingZeros32(uint32(q))]
}

// sharedEncodings are those that Snowflake decodes as we do. Its multi-byte encodings are
// left out, because their names cover several vendors' tables.
var sharedEncodings = []string{
	"", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "koi8-r",
	"iso-8859-2", "iso-8859-5", "iso-8859-6", "iso-8859-7", "iso-8859-8", "iso-8859-15",
	"windows-874", "windows-1250", "windows-1251", "windows-1252", "windows-1253",
	"windows-1254", "windows-1255", "windows-1256",
}

func settingQuirks(s syntax, encoding string) (q quirks) {
	if !slices.Contains(sharedEncodings, encoding) {
		q |= foreignEncoding
	}
	// Snowflake matches a delimiter as bytes, whatever the file's encoding.
	multiByte := utf8.RuneCountInString(s.delimiter) < len(s.delimiter)
	if multiByte && encoding != "" || !evidence.SnowflakeTakesSyntax(s.delimiter, byteText(s.quote)) {
		q |= foreignSyntax
	}
	return q
}

// skippedQuirks checks the titles and header, which Snowflake skips by counting LFs.
func skippedQuirks(skipped []byte, quote byte) (q quirks) {
	for len(skipped) > 0 {
		line, rest := cutLine(skipped)
		if string(skipped[len(line):len(skipped)-len(rest)]) == "\r" {
			q |= bareCR
		}
		if quote != 0 && bytes.Count(line, []byte{quote})%2 == 1 {
			q |= openQuoteAbove
		}
		skipped = rest
	}
	return q
}
