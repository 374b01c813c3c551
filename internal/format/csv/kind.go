package csv

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"terraform-provider-inferred/internal/evidence"
)

// kind is as much of a cell's form as tells names from values.
type kind uint8

const (
	empty kind = iota
	null       // a null token, or a placeholder such as "-"
	word
	number
	measure
	temporal
	boolean
	kinds
)

func (k kind) isValue() bool { return k > word }

func kindOf(text []byte, nullIf []string) kind {
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return empty
	}
	switch forms := evidence.FormOf(text); {
	case forms.Has(evidence.Nulls|evidence.NonFinite) || isListed(text, nullIf):
		return null
	case forms.Has(evidence.Measure | evidence.Amount):
		return measure
	case forms.Has(evidence.Numbers | evidence.Code):
		return number
	case forms.Has(evidence.Temporals | evidence.LongFraction):
		return temporal
	case forms.Has(evidence.Boolean):
		return boolean
	case bytes.ContainsFunc(text, unicode.IsLetter):
		return word
	case bytes.ContainsFunc(text, unicode.IsDigit):
		return measure // such as 2024-01, 18-24 or (12.50)
	case len(bytes.Trim(text, "-–—.?*_")) == 0:
		return null
	}
	return word
}

// wholeNumber reads a short run of digits, or returns -1.
func wholeNumber(text []byte) int {
	if text = bytes.TrimSpace(text); len(text) == 0 || len(text) > 4 || text[0] < '0' {
		return -1
	}
	n, err := strconv.Atoi(string(text))
	if err != nil {
		return -1
	}
	return n
}

func isYear(n int) bool { return n >= 1800 && n <= 2100 }

func isDigit(c byte) bool        { return c-'0' <= 9 }
func isAlphanumeric(c byte) bool { return isDigit(c) || c|lowerCase-'a' <= 'z'-'a' }

// isUnit reports whether a word is written as a unit of measurement, such as (m), °C or km/h.
func isUnit(text string) bool {
	const longestUnit = 8
	text = strings.TrimSpace(text)
	if sum := strings.TrimLeft(text, "$€£"); sum != text && sum != "" && '1' <= sum[0] && sum[0] <= '9' {
		return false // $1.5M, unlike $000
	}
	isBracketed := strings.HasPrefix(text, "(") || strings.HasPrefix(text, "[")
	return isBracketed || slices.Contains(unitWords, strings.ToLower(text)) || len(text) <= longestUnit && strings.ContainsAny(text, "/%°$€£²³µ")
}

// unitWords leaves out those that are also common as names, such as "min" and "w".
var unitWords = strings.Fields(`mm cm m km ft mi mg g kg lb lbs oz ml ms s sec hrs
	kw mw wh kwh mwh hz pa hpa kpa psi ppm ppb mph rpm deg degc degf kb mb gb tb bytes pcs pct percent usd eur gbp chf jpy cny`)

// lowerCase is the bit that sets ASCII letters apart from their capitals.
const lowerCase = 0x20
