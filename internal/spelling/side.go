package spelling

import (
	"bytes"
	"fmt"
	"strings"
)

// Side is what some statements write after an amount in place of a sign. A bank account's debits
// are negative and a ledger's credits, so only the user can say which it is.
type Side string

// The sides, in any letter case and perhaps with a point.
const (
	Credit Side = "CR"
	Debit  Side = "DR"
)

// Format is the format that makes the side negative.
func (s Side) Format() string { return string(s) + "=-" }

// Pattern admits the side.
func (s Side) Pattern() string {
	return fmt.Sprintf("[%c%c][Rr][.]?", s[0], s[0]|lowerCase)
}

// NegativeSide returns the side that a format makes negative, and the other. Both are empty for any other format.
func NegativeSide(format string) (negative, positive Side) {
	switch strings.ToUpper(format) {
	case Debit.Format():
		return Debit, Credit
	case Credit.Format():
		return Credit, Debit
	}
	return "", ""
}

// cutSide takes the side off the end of a text, unless it ends a word such as IDR.
func cutSide(text []byte) ([]byte, Side) {
	rest := bytes.TrimSuffix(text, []byte("."))
	at := len(rest) - len(Credit)
	if at < 1 || rest[at+1]|lowerCase != 'r' || isLetter(rest[at-1]) {
		return text, ""
	}
	for _, side := range [...]Side{Credit, Debit} {
		if rest[at]|lowerCase == side[0]|lowerCase {
			return rest[:at], side
		}
	}
	return text, ""
}

// lowerCase is the bit that sets letters apart from their capitals.
const lowerCase = 0x20

func isLetter(c byte) bool { return (c|lowerCase)-'a' < 26 }
