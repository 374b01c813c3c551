package csv

import (
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// findTop finds the header of a first file, or else its first row of data. It goes by structure
// alone, and never by what a word means. Two mistakes are never risked: skipping a row of data
// as a title, and taking one as names, which would put values in state. Where either is
// possible, the location has a doubt that only the user can settle.
func findTop(s *sample, opts format.Options) location {
	if opts.SkipLines == nil && opts.Header == nil && s.plainHeader() {
		return location{sample: s, header: true}
	}
	f := finder{columns: studyColumns(s, 0, opts.NullIf), opts: opts}
	found := f.find()
	if skipped := f.skippedData(found); skipped >= 0 && found.doubt == nil {
		return f.twoStarts(skipped, found.row)
	}
	found.warnings = slices.Concat(f.skippedWarning(), found.warnings, f.delimiterWarning(found))
	return found
}

// plainHeader recognises the usual file: a first line of nothing but words, straight above values.
func (s *sample) plainHeader() bool {
	isEven := s.width > 1 && s.agree == len(s.rows) && !s.hasGap()
	if !isEven || len(s.rows) < 2 || s.delimiter == " " {
		return false
	}
	first, second := &s.rows[0], &s.rows[1]
	if first.width != s.width || second.filled() < s.width-s.width/4 {
		return false
	}
	if !first.names().areWords() {
		return false
	}
	return slices.ContainsFunc(second.cells, func(cell field) bool {
		k := kindOf(cell.text, nil)
		return k == temporal || k == number && !isYear(wholeNumber(cell.text))
	})
}

// finder looks for the top of the table, as far as the options leave it open.
type finder struct {
	*columns
	opts format.Options
}

// With more full lines of words than this above the first values, they are all rows of text.
const maxCandidates = 4

func (f finder) find() location {
	switch {
	case f.opts.SkipLines != nil:
		return f.startAt(0)
	case f.opts.Header != nil && !*f.opts.Header:
		return f.startAt(f.firstUncommented())
	}
	candidates, data := f.namesAboveData()
	if len(candidates) > 0 && len(candidates) <= maxCandidates {
		return f.choose(candidates)
	}
	start := f.afterTitles()
	if late := f.namesBelow(data); late >= 0 && f.opts.Header == nil {
		return f.twoStarts(start, late)
	}
	return f.startAt(start)
}

// namesAboveData returns the rows that could be the header, and the first row of data or -1.
func (f finder) namesAboveData() (candidates []int, data int) {
	most := 0 // cells that a candidate fills
	for _, i := range f.full {
		// Below a line of names that is as full, years and the like are data.
		isBelowNames := most >= f.rows[i].filled() && f.judge(i).values > 0
		switch {
		case f.isNames(i) && !isBelowNames:
			candidates = append(candidates, i)
			if !f.rows[i].comment {
				most = max(most, f.rows[i].filled())
			}
		case f.isData(i), isBelowNames && most > f.width/2 && !f.gapAbove(i):
			return f.withoutTitles(candidates, most), i
		}
	}
	return f.withoutTitles(candidates, most), -1
}

// namesBelow returns a row below the first row of data that has names above nearly all values, or -1.
func (f finder) namesBelow(data int) int {
	if data < 0 || f.typed < 2 {
		return -1
	}
	for _, i := range f.full {
		v := f.judge(i)
		namesNearlyAll := v.values == 0 && v.names >= f.typed-1 && 2*f.rows[i].filled() > len(f.kinds)
		if i > data && namesNearlyAll && f.isNames(i) && !f.repeatsOneWord(i) {
			return i
		}
	}
	return -1
}

// choose takes the first of the rows that could be the header, unless another is as likely.
func (f finder) choose(candidates []int) location {
	first := candidates[0]
	if above := f.tableAbove(first); above >= 0 {
		return f.at(above, true) // the scan reports the first row of another width
	}
	found := f.at(first, true)
	for _, rival := range candidates[1:] {
		if f.opts.SkipAfterHeader != nil || f.sameCells(first, rival) || f.isUnits(rival) || f.repeatsOneWord(rival) {
			continue
		}
		if f.isAsLikely(rival, first) {
			return f.twoStarts(first, rival)
		}
		found.warnings = finding.List{guess(f.lineOf(rival), "this line is read as data, though it has words above numbers or dates").
			Advise("if that is wrong, set skip_lines and header", finding.SkipLines, finding.Header)}
		return found
	}
	// A single word above values may be one that they have among them, such as "unknown".
	hasValues := func(column int) bool { return f.kinds[column].isValue() }
	if f.opts.Header == nil && f.judge(first).names == 1 && f.recurs(first, hasValues) {
		return f.namesOrData(first)
	}
	return found
}

// isAsLikely tells a second line of names from a first row that has words in place of values.
func (f finder) isAsLikely(rival, first int) bool {
	if f.rows[rival].filled() < f.rows[first].filled() || f.rows[rival].hasValue() || f.resemblesData(rival) {
		return false
	}
	return f.typed > 1 || f.lineOf(rival) > f.lineOf(first)+1 || f.standsOut(rival)
}

// startAt decides whether the table that starts at a row has a header.
func (f finder) startAt(row int) location {
	switch {
	case f.opts.Header != nil:
		return f.at(row, *f.opts.Header)
	case f.cells[row] == nil: // the scan reports the first row of another width
		return f.at(row, !f.rows[row].hasValue())
	case f.isNames(row):
		return f.at(row, true)
	case f.typed == 0:
		return f.startText(row)
	case f.mayBeNames(row):
		return f.namesOrData(row)
	}
	return f.at(row, false)
}

// mayBeNames reports whether a first row that was not shown to be names still differs from those below.
func (f finder) mayBeNames(row int) bool {
	v := f.judge(row)
	if (v.names > 0 || v.values+v.nulls == 0) && !f.resemblesData(row) {
		return true
	}
	// What is left is a label beside numbers, as in Country,2020 or area,0,5,10.
	if f.cells[row][0] != word || row == len(f.rows)-1 {
		return false
	}
	if len(f.years(row)) > 0 {
		return true
	}
	return f.isScale(row) && (!f.isScale(row+1) || f.standsOut(row))
}

// startText starts a table of text, whose first line is its header unless it resembles the others.
func (f finder) startText(row int) location {
	if f.width == 1 && isLogLine(f.textOf(&f.rows[row])) {
		return f.at(row, false)
	}
	mayBeTitle := f.rows[row].reach() == 1 && f.usualFill() > 1
	if mayBeTitle || f.resemblesData(row) {
		return f.namesOrData(row)
	}
	found := f.at(row, true)
	if row < len(f.rows)-1 && !f.standsOut(row) {
		found.warnings = finding.List{guess(f.lineOf(row), "this line is read as the header, though it looks like the rows below it").
			Advise(headerAdvice, finding.Header, finding.SkipLines)}
	}
	return found
}

// skippedData returns a row above the table that a later file would not be allowed to skip, or -1.
func (f finder) skippedData(found location) int {
	if found.header {
		return f.dataAbove(found.row, f.width, f.opts.NullIf)
	}
	if first := f.firstUncommented(); first < found.row {
		return first // without a header, nothing tells a title from a short row
	}
	return -1
}

func (f finder) at(row int, header bool) location {
	return location{sample: f.sample, row: row, header: header}
}

func (f finder) twoStarts(first, second int) location {
	doubt := f.findingAt(first, finding.UnclearHeader, "the table could start here or on line %d", f.lineOf(second))
	advice := fmt.Sprintf("set skip_lines to the number of lines above it (%d or %d), and header to say whether it starts with names",
		f.lineOf(first)-1, f.lineOf(second)-1)
	if second == first+1 && !f.rows[first].hasValue() && !f.rows[second].hasValue() {
		advice += fmt.Sprintf(". If the second holds units, set skip_after_header = %d instead", f.lineOf(second)-f.lineOf(first))
	}
	return location{sample: f.sample, row: first, doubt: doubt.Advise(advice, finding.SkipLines, finding.Header)}
}

const headerAdvice = "set header to true or false, and skip_lines if the table starts lower"

func (f finder) namesOrData(row int) location {
	doubt := f.findingAt(row, finding.UnclearHeader, "this line could be the header or a row of data")
	return location{sample: f.sample, row: row, doubt: doubt.Advise(headerAdvice, finding.Header, finding.SkipLines)}
}
