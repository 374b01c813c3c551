package evidence

import (
	"bytes"
	"strings"

	"terraform-provider-inferred/internal/spelling"
)

// Clues is a set of facts about a node's values that, unlike Forms, need no position.
type Clues uint16

// The clues.
const (
	LooseSign    Clues = 1 << iota // an Amount such as (12) or 12-, which may be a code
	Twins                          // one file writes a number both as 4.1 and as 4.10
	Quantity                       // a CSV cell that no column of such codes has, such as 4.05 or -3
	UnlikeDates                    // a date such as 01/02/2024, whose day is not the number of its month
	Dash                           // a Word of dashes alone
	NoDash                         // any other Word
	Garbled                        // a Word that starts like a number or time, such as 24:10:00
	Tabbed                         // a Padded value with a tab in its padding
	NumberKeys                     // a Map whose keys are declared as whole numbers
	Unsigned                       // a declared whole number above 2^63-1
	UnitInFormat                   // a unit that a workbook's number format shows, and a load does not see
	Sided                          // an Amount with CR or DR in place of a sign
	DoubleDash                     // the NullToken --
	LongDash                       // a Dash that is more than one hyphen
)

// Has reports whether c holds any of the given clues.
func (c Clues) Has(clues Clues) bool { return c&clues != 0 }

// wordClues tells the words that stand for nothing from those that hold data.
func wordClues(text []byte) Clues {
	if len(text) >= shortestID {
		return NoDash
	}
	if isDigit(text[0]) { // the usual case, for which trimming is slow
		return NoDash | Garbled
	}
	if isLetter(text[0]) {
		return NoDash
	}
	switch text = bytes.Trim(text, spelling.Padding); {
	case string(text) == "-":
		return Dash
	case len(bytes.TrimLeft(text, spelling.Dashes)) == 0:
		return Dash | LongDash
	case isDigit(text[0]), strings.IndexByte(spelling.NumberStarts, text[0]) >= 0 && countDigits(text) > 0:
		return NoDash | Garbled
	}
	return NoDash
}
