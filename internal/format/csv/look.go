package csv

import (
	"bytes"
	"slices"

	"terraform-provider-inferred/internal/startup"
)

// look is how a row compares with the rows of data above it.
type look struct {
	filled, values int // cells
	typed          int // columns of values
	misplaced      int // words in those
	// usual counts the columns that every row of data fills, and emptied those that this one does not.
	usual, emptied int
	// lacksStart means that the first such column is empty, or has a word in place of a value.
	lacksStart bool
	// ownCells counts the dates, the booleans, and the words that are neither a label nor those of the row above.
	ownCells int
	dated    bool
	// prose means that the first text reads as a remark, unlike those above it.
	prose bool
	// trailer means that a word such as "Balance" stands in place of the first value.
	trailer bool
	// shared counts the cells in columns that some row of data fills.
	shared int
	// balance means that it lacks its start, and has a text that ends in a word such as "Balance".
	balance          bool
	label            label
	labelIsMisplaced bool
}

func (l look) isSparse() bool { return l.emptied > 0 && 2*l.emptied >= l.usual }

// fewestEntryCells is how many cells every entry of a statement fills: its date, its amount and its purpose.
const fewestEntryCells = 3

// isApart recognises a statement's balances, which have columns of their own.
func (l look) isApart() bool { return l.shared == 0 && l.usual >= fewestEntryCells }

// look also sets a.kinds.
func (a *audit) look(cells []field) (l look) {
	a.kinds = a.kinds[:0]
	for i := range a.columns {
		c := &a.columns[i]
		var text []byte
		if i < len(cells) {
			text = cells[i].text
		}
		k := kindOf(text, a.nullIf)
		a.kinds = append(a.kinds, k)
		if c.isTyped() {
			l.typed++
		}
		if a.rows > 0 && c.blanks == 0 {
			l.addUsual(k, c)
		}
		if k == word {
			l.addWord(text, c)
		}
		if k == temporal {
			l.dated = true
			l.ownCells++
		}
		if bytes.EqualFold(text, []byte("true")) || bytes.EqualFold(text, []byte("false")) {
			l.ownCells++
		}
		if k.isValue() {
			l.values++
		}
		if k != empty {
			l.filled++
		}
		if k != empty && c.blanks < a.rows {
			l.shared++
		}
	}
	return l
}

func (l *look) addUsual(k kind, c *tally) {
	if l.usual++; l.usual == 1 {
		l.lacksStart = k == empty || k == word && c.isTyped()
	}
	if k == empty {
		l.emptied++
	}
}

func (l *look) addWord(text []byte, c *tally) {
	if c.isTyped() {
		l.misplaced++
	}
	if l.filled == 0 {
		l.prose = !c.prose && isProse(text)
		l.trailer = c.isTyped() && c.words == 0 && trailerWord().Match(text)
	}
	isRepeat := bytes.Equal(text, c.latest)
	if label := labelOf(text); label > l.label && !isRepeat {
		l.label, l.labelIsMisplaced = label, c.isTyped()
	} else if !isRepeat && !c.isTyped() {
		l.ownCells++
		l.balance = l.balance || l.lacksStart && balanceWord().Match(text)
	}
}

var balanceWord = startup.Regexp(`(?i)(balance|solde|saldo|kontostand)\W*$`)

var rowCount = startup.Regexp(`(?i)^\W*\d+ (row|record|transaction|item)(s|\(s\))?( [a-z]+)?\W*$`)

var trailerWord = startup.Regexp(`(?i)\b(end|eof|trailer|footer|count|records|rows|balance|solde|average|mean)\b|saldo|kontostand`)

var balanceLabel = startup.Regexp(`(?i)^\s*((opening|beginning|starting|closing|ending) balance|(anfangs|end|schluss)saldo|(solde|saldo) (initial|inicial|final))\b`)

// isUndatedBalance recognises a statement's opening or closing balance, which lacks the date that an entry has.
func isUndatedBalance(cells []field) bool {
	isLabel := func(cell field) bool { return balanceLabel().Match(cell.text) }
	return slices.ContainsFunc(cells, isLabel) && !hasDate(cells)
}

func hasDate(cells []field) bool {
	return slices.ContainsFunc(cells, func(cell field) bool { return kindOf(cell.text, nil) == temporal })
}

// isProse reports whether a text reads as a remark: a sentence, "Source: …", or one that starts with a mark.
func isProse(text []byte) bool {
	const sentence = 6 // words
	text = bytes.TrimSpace(text)
	for _, mark := range []string{"*", "# ", "©", "--", "=="} {
		if bytes.HasPrefix(text, []byte(mark)) {
			return true
		}
	}
	hasColon := bytes.Contains(text, []byte(": ")) || bytes.HasSuffix(text, []byte(":")) || bytes.Contains(text, []byte("："))
	isEnd := len(text) > 7 && bytes.EqualFold(text[:7], []byte("end of "))
	return hasColon || isEnd || bytes.Count(text, []byte(" ")) >= sentence-1
}

// firstFilled returns the place of the first cell that is not blank, or -1.
func firstFilled(cells []field) int {
	return slices.IndexFunc(cells, func(cell field) bool { return !isBlank(cell.text) })
}
