package csv

import (
	"bytes"
	"slices"
)

// This file decides which lines above a table may be skipped.

// isRemark reports whether a row starts with #, and cannot be a row of the table.
func (c *columns) isRemark(row int) bool {
	r := &c.rows[row]
	if c.head.data[r.start] != '#' {
		return false
	}
	if c.cells[row] == nil || r.reach() == 1 && c.width > 1 {
		return true
	}
	return r.comment && c.judge(row).values == 0 && c.typed > 0
}

func (c *columns) firstUncommented() (row int) {
	for row < len(c.rows)-1 && c.isRemark(row) {
		row++
	}
	return row
}

// dataAbove returns the first row above the header that could be data rather than a title, or -1.
// Files that were joined may differ, so a row may also have another delimiter, or the usual width.
func (s *sample) dataAbove(header, usualWidth int, nullIf []string) int {
	if header == 0 {
		return -1
	}
	whole := *s
	whole.width = s.widthUnder(header)
	c := studyColumns(&whole, header, nullIf)
	for i := range header {
		r := &s.rows[i]
		if !r.comment && (c.couldBeRow(i, header) || c.cells[i] == nil && splitsIntoRow(s.textOf(r), usualWidth)) {
			return i
		}
	}
	return -1
}

// couldBeRow tells a row of data from the lines that are padded to the table's width above its header.
func (c *columns) couldBeRow(row, header int) bool {
	if c.cells[row] == nil || c.isRemark(row) || c.countsColumns(row) {
		return false
	}
	filled, v := c.rows[row].filled(), c.judge(row)
	setApart := false
	for i := row + 1; i <= header; i++ {
		setApart = setApart || c.gapAbove(i)
	}
	switch {
	case filled >= c.rows[header].filled():
		return true
	case setApart && 2*filled <= c.width: // details, such as an account's number
		return false
	case filled == 1:
		return v.values > 0
	}
	return v.names <= v.values // otherwise it names groups of columns
}

// splitsIntoRow reports whether some delimiter cuts a line into a row's fields, with a value among them.
func splitsIntoRow(line []byte, width int) bool {
	return width > 1 && slices.ContainsFunc(delimiters, func(delimiter string) bool {
		r := reader{syntax: syntax{delimiter: delimiter, quote: '"'}}
		r.reset(line, true, 1)
		return r.next() == noFault && r.width == width && (&row{cells: r.fields}).hasValue()
	})
}

// afterTitles is where a table starts that has no words above values to show its header.
// Lines are skipped only if they are plainly titles.
func (f finder) afterTitles() int {
	first := f.firstUncommented()
	row := first
	for row < len(f.rows) && f.mayBeTitle(row) {
		row++
	}
	if row == first || row == len(f.rows) || f.width == 1 {
		return first
	}
	if f.gapAbove(row) || f.rows[row-1].comment || f.isDetail(row-1) || f.isTitleOf(row-1, row) {
		return row
	}
	return first
}

func (f finder) mayBeTitle(row int) bool {
	r := &f.rows[row]
	isOneWord := r.reach() == 1 && f.judge(row).values == 0
	return f.cells[row] == nil || r.comment || isOneWord || f.isDetail(row)
}

// isDetail recognises a line such as "Status:", "final" above a much wider table.
func (f finder) isDetail(row int) bool {
	r := &f.rows[row]
	if len(f.full) == 0 {
		return false
	}
	isLabelled := r.width > 0 && bytes.HasSuffix(bytes.TrimSpace(r.cells[0].text), []byte(":"))
	return r.filled() == 2 && isLabelled && f.usualFill() > 2
}

// isTitleOf tells a title straight above a header of text from the name of a single column,
// above values that hold the delimiter.
func (f finder) isTitleOf(row, next int) bool {
	title, names := &f.rows[row], &f.rows[next]
	if f.typed > 0 || title.filled() != 1 || names.filled() < names.reach() {
		return false
	}
	if len(bytes.Fields(title.cells[0].text)) > 2 {
		return true
	}
	isProse := slices.ContainsFunc(names.cells, func(cell field) bool { return bytes.HasPrefix(cell.text, []byte(" ")) })
	return !isProse && (names.filled() > 2 || f.standsOut(next))
}

// withoutTitles drops comments, and leading rows that fill fewer cells than the most.
func (f finder) withoutTitles(candidates []int, most int) []int {
	if most == 0 { // only comments, of which the last may hold the names
		return candidates[max(len(candidates)-1, 0):]
	}
	candidates = slices.DeleteFunc(candidates, func(i int) bool { return f.rows[i].comment })
	for f.rows[candidates[0]].filled() < most && !f.namesEveryValue(candidates[0], most) {
		candidates = candidates[1:]
	}
	return candidates
}

// namesEveryValue reports whether a row that lacks some names could still be the header: it has
// one above every column of values, or lacks only the first, as above an index.
func (f finder) namesEveryValue(row, most int) bool {
	filled := f.rows[row].filled()
	return filled > 1 && !f.isDetail(row) && (f.judge(row).names == f.typed || f.cells[row][0] == empty && filled == most-1)
}

// tableAbove returns the header of a table of another width above a row, or -1.
// Its rows are data and not titles, so they must not be skipped.
func (f finder) tableAbove(row int) int {
	if f.isBelowDetails(row) {
		return -1
	}
	for i := f.firstUncommented(); i < row-1; i++ {
		names, first := &f.rows[i], &f.rows[i+1]
		if names.filled() < 2 || first.filled() < 2 || first.width != names.width || names.hasValue() || !first.hasValue() {
			continue
		}
		if f.cells[i] == nil && (!f.gapAbove(row) || names.filled() > 2 || row > maxDetails) {
			return i
		}
	}
	return -1
}

// isBelowDetails reports whether a wide row has only pairs above it, the first of which is no header: "Invoice number,1234".
func (s *sample) isBelowDetails(wide int) bool {
	const fewestNames = 5
	if wide == 0 || wide > maxDetails || s.rows[wide].filled() < fewestNames {
		return false
	}
	if first := &s.rows[0]; first.filled() < 2 || kindOf(first.cells[0].text, nil) != word || !first.hasValue() {
		return false
	}
	return !slices.ContainsFunc(s.rows[:wide], func(r row) bool { return r.reach() > 2 })
}

// maxDetails is how many lines such as "Account,1234" may be taken for titles.
const maxDetails = 30
