package csv

import (
	"bytes"
	"strings"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// This file finds the rows that sum up a table under a word that data has too, such as Average.
// Only their numbers can show them.

// summary is what a row's first word says that it holds.
type summary uint8

const (
	noSummary summary = iota
	meanSummary
	countSummary
	allSummary
	otherSummary
)

var summaryWords = map[string]summary{
	"average": meanSummary, "averages": meanSummary, "avg": meanSummary, "mean": meanSummary,
	"durchschnitt": meanSummary, "mittelwert": meanSummary, "moyenne": meanSummary, "promedio": meanSummary,
	"count": countSummary, "anzahl": countSummary, "all": allSummary,
	"median": otherSummary, "min": otherSummary, "minimum": otherSummary, "max": otherSummary, "maximum": otherSummary,
}

func summaryOf(cells []field) summary {
	first := firstFilled(cells)
	if first < 0 {
		return noSummary
	}
	word, rest, _ := bytes.Cut(bytes.Trim(cells[first].text, " \t:."), []byte(" "))
	said := summaryWords[strings.ToLower(string(word))]
	if len(rest) > 0 && said != allSummary { // All regions, but not Count Basie
		return noSummary
	}
	return said
}

// isSummary reports whether a row holds what its word says, or follows a row that is no data.
func (a *audit) isSummary(cells []field, l look) bool {
	if l.dated || l.ownCells > 1 || l.values == 0 || a.rows < 2 {
		return false
	}
	said := summaryOf(cells)
	switch {
	case said == noSummary:
		return false
	case said == allSummary:
		m := a.match(cells, func(c *tally) *sums { return &c.all })
		return m.isUnlikely() && m.equal >= m.other
	case a.last.verdict != plainRow:
		return true
	}
	for i, cell := range cells {
		c := &a.columns[i]
		if said == meanSummary && c.all.haveMean(cell.text, c.values) || said == countSummary && int64(wholeNumber(cell.text)) == a.rows {
			return true
		}
	}
	return false
}

// top is a first row that starts with a label of totals. It is not added to the sums.
type top struct {
	cells []field
	line  int64
}

func (a *audit) noteTop(cells []field, line int64) {
	if a.last.line > 0 || len(a.names) == 0 || labelOf(cells[0].text) != wholeLabel {
		return
	}
	a.top.line = line
	for _, cell := range cells {
		a.top.cells = append(a.top.cells, field{text: bytes.Clone(cell.text)})
	}
}

// startsWithTotals reports whether the first row holds the sums of all the others.
func (a *audit) startsWithTotals(opts format.Options) bool {
	if a.top.line == 0 || opts.SkipAfterHeader != nil {
		return false
	}
	a.look(a.top.cells) // for their kinds
	m := a.match(a.top.cells, func(c *tally) *sums { return &c.all })
	return m.addends > 1 && m.equal >= m.other
}

func (a *audit) refuseTop() error {
	return stray(a.at(a.top.line), "this line looks like a totals row").Advise(belowHeaderAdvice(a.top.line-a.skippedLines()), finding.SkipAfterHeader)
}
