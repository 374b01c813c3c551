package csv

import (
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// This file deals with the lines between the header and the data: units, more names, or totals.

// checkBelowHeader skips the lines that the options say to, and otherwise refuses a first row that is no data.
func (l *location) checkBelowHeader(opts format.Options) error {
	if !l.header || l.log != "" {
		return nil
	}
	if opts.SkipAfterHeader != nil {
		l.skipBelowHeader(*opts.SkipAfterHeader)
		return nil
	}
	if l.row+1 == len(l.rows) {
		return nil
	}
	first := &l.rows[l.row+1]
	isFull := 2*first.filled() > first.width
	matching, _ := compileMatching(opts) // givenSyntax has checked it
	if isFull && first.isPlainlyData() || matches(matching, first.cells) {
		return nil
	}
	top := l.fromHeader(glanceRows)
	if len(top.rows) < 2 || startsWithData(top.rows[1:]) {
		return nil
	}
	c := studyColumns(top, 1, opts.NullIf)
	what, last := "", 0
	for row := 1; row < len(c.rows)-1 && c.whyNotData(row) != ""; row++ {
		what, last = c.whyNotData(1), row
	}
	if last == 0 {
		return nil
	}
	lines := countLines(c.head.data[c.rows[0].end:c.rows[last].end])
	return c.findingAt(1, finding.StrayRow, "this line looks like %s", what).Advise(belowHeaderAdvice(int64(lines)), finding.SkipAfterHeader)
}

func belowHeaderAdvice(lines int64) string {
	return fmt.Sprintf("set skip_after_header = %d to leave it out, or skip_after_header = 0 if it is data", lines)
}

func startsWithData(rows []row) bool { return rows[0].isPlainlyData() && !standsApart(rows) }

// standsApart reports whether the first of some rows is a statement's balance, in columns that its dated entries leave empty.
func standsApart(rows []row) bool {
	if len(rows) < 2 || rows[1].filled() < max(fewestEntryCells, 2*rows[0].filled()) {
		return false
	}
	first, entry := rows[0].cells, rows[1].cells
	for i := range min(len(first), len(entry)) {
		if !isBlank(first[i].text) && !isBlank(entry[i].text) {
			return false
		}
	}
	return rows[0].hasValue() && hasDate(entry) && !hasDate(first)
}

func (r *row) isPlainlyData() bool {
	if r.width > 0 && kindOf(r.cells[0].text, nil).isValue() {
		return true
	}
	if isUndatedBalance(r.cells) {
		return false
	}
	return r.hasValue() && !slices.ContainsFunc(r.cells[:min(len(r.cells), 2)], func(cell field) bool { return labelOf(cell.text) != noLabel })
}

// fromHeader samples the header again, with rows below it.
func (l *location) fromHeader(rows int) *sample {
	h := l.head
	h.start = l.rows[l.row].start
	return takeSample(h, l.syntax, rows)
}

// whyNotData says what a row near the header looks like, or returns "".
func (c *columns) whyNotData(row int) string {
	if r := &c.rows[row]; r.width == 1 && c.width > 2 && c.kinds[0].isValue() && !r.hasValue() {
		return "a heading or a note"
	}
	if c.cells[row] == nil || c.sameCells(0, row) {
		return ""
	}
	words := c.wordsAboveValues(row)
	switch {
	case c.isUnits(row):
		return "a row of units"
	case slices.Contains(c.kinds, temporal) && isUndatedBalance(c.rows[row].cells), standsApart(c.rows[row:]):
		return "an opening balance"
	case len(words) == 1 && labelOf([]byte(words[0])) != noLabel:
		return "a totals row"
	case len(words) > 1 && len(words) == c.typed && !c.repeatsOneWord(row) && !c.rows[row].hasValue():
		return "units or more names"
	}
	return ""
}

// skipBelowHeader makes the lines part of the header. It stops at a row of data, since a file may lack them.
func (l *location) skipBelowHeader(lines int) {
	if lines == 0 {
		return
	}
	header := l.rows[l.row]
	below := l.fromHeader(lines + glanceRows).rows[1:]
	for end := header.end; len(below) > 0 && countLines(l.head.data[end:below[0].end]) <= lines; below = below[1:] {
		if startsWithData(below) {
			l.warnings = append(l.warnings, guess(l.lineAt(below[0].start), "this line is read as data in spite of skip_after_header, because it has numbers or dates"))
			break
		}
		header.end = below[0].end
	}
	l.rows = slices.Concat(l.rows[:l.row], []row{header}, below)
}
