package csv

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-inferred/internal/startup"
)

// This file tells a row of totals from a row of data.

// totalsLabels are in lower case, and at least three bytes long.
var totalsLabels = []string{
	"total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "overall",
	"summe", "gesamt", "gesamtsumme", "gesamtergebnis", "insgesamt", "zwischensumme", "totale", "totales", "totaal", "totalt",
	"i alt", "subtotaal", "összesen", "ukupno", "spolu", "всего", "suma", "summa", "somme", "razem", "celkem", "toplam", "yhteensä", "итого", "合计", "合計", "总计", "総計", "小计", "小計", "합계",
}

// label says how much of a cell is a word for totals.
type label uint8

const (
	noLabel    label = iota
	partLabel        // "Account Total", but also "Total Wine"
	wholeLabel       // "Total:"
)

func labelOf(text []byte) label {
	l, _ := findLabel(text)
	return l
}

// findLabel also returns the label's entry in totalsLabels.
func findLabel(text []byte) (label, string) {
	const longestLabel = 60
	if text = bytes.Trim(text, " \t:*-="); len(text) < 3 || len(text) > longestLabel {
		return noLabel, ""
	}
	if isDigit(text[0]) && text[len(text)-1]|lowerCase != 'l' { // but for the likes of "2024 Total"
		return noLabel, ""
	}
	lower := strings.ToLower(string(text))
	if slices.Contains(totalsLabels, lower) {
		return wholeLabel, lower
	}
	for word := range strings.FieldsFuncSeq(lower, func(c rune) bool { return !unicode.IsLetter(c) }) {
		switch {
		case slices.Contains(totalsLabels, word):
			return partLabel, word
		case strings.HasSuffix(word, "total"): // some words are joined: InvoiceTotal, 合计金额
			return partLabel, "total"
		case strings.Contains(word, "合计"):
			return partLabel, "合计"
		case strings.Contains(word, "合計"):
			return partLabel, "合計"
		}
	}
	return noLabel, ""
}

func startsWithTotalsLabel(row []field) bool {
	first := firstFilled(row)
	if first < 0 {
		return false
	}
	text := bytes.TrimSpace(row[first].text)
	if len(text) < 3 || !strayStarts[startHash(text)] {
		return false
	}
	// "Total Wine" would cost an ordinary file an audit.
	return labelOf(text) == wholeLabel || labelOf(text) == partLabel && slices.ContainsFunc(row, func(cell field) bool { return isBlank(cell.text) })
}

// match is how a row's numbers compare with the sums of their columns.
type match struct {
	equal, zero, other int // cells; zero counts those of 0 in a column of nothing else
	disguised          int // of all those, the cells that look like words or times
	// larger means that one of the others is larger than any number above it, or near their sum.
	larger bool
	// Of the columns that are equal, the most numbers added and the most digits in a sum.
	addends, digits int
}

func (a *audit) match(cells []field, sumsOf func(*tally) *sums) (m match) {
	for i, cell := range cells {
		c, k := &a.columns[i], a.kinds[i]
		if !c.isAddend(k, cell.text) {
			continue
		}
		s, larger := sumsOf(c).equalTo(cell.text)
		if k != number && k != measure {
			if !isAmountInWords(cell.text, s, larger) {
				continue
			}
			m.disguised++
		}
		switch {
		case s == nil:
			m.other++
			m.larger = m.larger || larger
		case s.addends == 0:
			m.zero++
		default:
			m.equal++
			m.addends, m.digits = max(m.addends, s.addends), max(m.digits, s.digits())
		}
	}
	return m
}

// isAmountInWords tells totals such as Gs 300 from codes such as A3, given how they compare with their column.
func isAmountInWords(text []byte, equal *sum, larger bool) bool {
	if equal != nil {
		return equal.addends > 1 && equal.total.units.CmpAbs(ten) >= 0
	}
	return larger && hasCents().Match(text)
}

var hasCents = startup.Regexp(`\d[.,]\d\d\b`)

func (m match) isWhole() bool { return m.other == 0 && m.equal+m.zero > 0 }

// isUnlikely excludes the likes of 1 + 2 = 3.
func (m match) isUnlikely() bool { return m.addends > 2 || m.addends == 2 && m.digits > 1 }

// isMoreThanAnID excludes a third row whose only sum is its number.
func (m match) isMoreThanAnID() bool { return m.addends > 1 && (m.isUnlikely() || m.other <= m.equal) }

// isBeyondChance is enough even for a row that otherwise looks like data.
func (m match) isBeyondChance() bool {
	return m.addends > 1 && m.digits > 3 || m.addends > 2 && m.digits > 2
}

// judgeTotals returns provedTotals, likelyTotals or plainRow, and whether that holds even if data follows.
func (a *audit) judgeTotals(cells []field, l look) (_ verdict, firm bool) {
	if l.label == noLabel && !l.lacksStart && (l.emptied == 0 || l.dated) {
		return plainRow, false // most rows end here
	}
	m := a.match(cells, func(c *tally) *sums { return &c.all })
	if l.label == partLabel && a.kinds[0] == number && l.emptied == 0 && !m.isUnlikely() {
		return plainRow, false // a name in the third of some numbered rows
	}
	endsSection := false
	if a.subtotals.seen && !m.isWhole() {
		section := a.match(cells, func(c *tally) *sums { return &c.section })
		if endsSection = section.equal > m.equal; endsSection {
			m = section
		}
	}
	v := a.judgeMatch(l, m)
	if v == plainRow {
		return v, false
	}
	a.subtotals.note(cells, endsSection)
	isProved := v == provedTotals && (a.rows > 1 || l.label != noLabel && l.emptied > 0)
	isMostlySums := l.label != noLabel && m.isUnlikely() && m.equal > m.other
	return v, isProved || isMostlySums || l.labelIsMisplaced
}

func (a *audit) judgeMatch(l look, m match) verdict {
	l.ownCells = max(l.ownCells-m.disguised, 0)
	switch {
	case m.equal+m.zero+m.other == 0:
		return plainRow
	case l.label != noLabel:
		return judgeLabelled(l, m)
	}
	isBare := l.lacksStart && l.ownCells == 0
	switch {
	case isBare && m.isWhole() && m.isUnlikely() && (l.misplaced == 0 || m.isBeyondChance()): // a word may be a class, such as "Other"
		return provedTotals
	case isBare && m.isMoreThanAnID(), isBare && l.isSparse() && m.larger && a.rows > 2:
		return likelyTotals
	case isBare && l.isSparse() && l.emptied > 1 && m.isWhole() && m.equal > 0:
		return likelyTotals
	case m.isWhole() && m.isBeyondChance() && !l.dated:
		return likelyTotals
	}
	return plainRow
}

// judgeLabelled allows for the label being a name, as Total is a company's.
func judgeLabelled(l look, m match) verdict {
	const manyAddends = 10
	isNoName := l.labelIsMisplaced || l.isSparse() && !l.dated
	isBare := l.ownCells == 0
	switch {
	case m.isWhole() && m.isBeyondChance(), m.isWhole() && isBare && (isNoName || l.label == wholeLabel):
		return provedTotals
	case isNoName, m.isBeyondChance(), isBare && m.equal > 0:
		return likelyTotals
	case m.isWhole() && m.addends >= manyAddends: // a round sum has few digits, but is no chance
		return likelyTotals
	case isBare && l.label == wholeLabel && (m.larger || l.emptied > 0):
		return likelyTotals
	}
	return plainRow
}
