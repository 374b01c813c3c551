package csv

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"terraform-provider-inferred/internal/evidence"
)

// verdict is what a row seems to be, judged by the rows above it.
type verdict uint8

const (
	plainRow     verdict = iota
	unevenRow            // data, but for its width or quotes
	noteRow              // a remark, a heading or a trailer
	likelyTotals         // but not the sums
	provedTotals
	secondHeader
)

// entry is a judged row.
type entry struct {
	verdict
	line, offset int64
	rowsAbove    int64 // of data
	// firm means that it is no data even if data follows.
	firm bool
}

// audit reads a table's rows in order, one at a time.
type audit struct {
	*table
	columns  []tally
	kinds    []kind // of the current row's cells
	rows     int64  // of data
	hasDates bool
	// goesOn means that a header has followed the suspect.
	goesOn bool
	gaps   int // between rows
	// lastLine is the last that holds something, and endLine the last of all.
	lastLine, endLine int64

	// Their lines are 0 where there is none.
	last        entry
	suspect     entry // the first that is firm, or that no data has followed
	innerTotals entry // the first that may be totals, though data has followed
	subtotals   subtotals
	top         top
	// fragment is the first line that has a lone cell among dated entries.
	fragment int64
	// recent has the rows that start within so many lines of the end.
	recent      []entry
	recentLines int64
}

// tally is what the rows of data hold in one column.
type tally struct {
	values, words, blanks int64
	prose                 bool
	latest                []byte
	// all leaves out the rows that are proved to be totals. section starts below the latest totals, if there are any.
	all, section sums
}

func (c *tally) isTyped() bool { return c.values > c.words }

// audit keeps the rows of the last lines, if that is above 0.
func (f *source) audit(ctx context.Context, lastLines int) (*audit, error) {
	a := &audit{recentLines: int64(lastLines)}
	err := f.withTable(func(t *table) error {
		a.start(t)
		return a.read(ctx)
	})
	return a, err
}

func (a *audit) start(t *table) {
	a.table, a.columns, a.endLine = t, make([]tally, len(t.keys)), t.skippedLines()
}

func (a *audit) read(ctx context.Context) error {
	r := reader{syntax: a.syntax}
	for size := 8 * usualHead; ctx.Err() == nil; {
		data, err := a.text.Peek(size)
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return a.text.ReadFailure(a.endLine+int64(countLines(wholeLines(data)))+1, err)
		}
		if !isLast {
			data = wholeLines(data)
		}
		r.reset(data, isLast, 1)
		read := a.readRecords(&r)
		switch a.text.Skip(read); {
		case isLast, read == 0 && size > evidence.MaxRecordBytes: // the scan reports a record so long
			return nil
		case read == 0:
			size *= 4
		}
	}
	return ctx.Err()
}

// readRecords judges the reader's whole records, and returns their length.
func (a *audit) readRecords(r *reader) int {
	for {
		start := r.pos
		role, fault := a.next(r)
		if fault == incomplete {
			return start
		}
		if fault != noFault { // its first line is then one cell
			line, rest := cutLine(r.data[start:])
			r.pos, r.fields = len(r.data)-len(rest), append(r.fields[:0], field{text: line})
		}
		e := entry{line: a.endLine + 1, offset: a.text.Offset() + int64(start), rowsAbove: a.rows}
		a.endLine += int64(countLines(r.data[start:r.pos]))
		if role == dataRow || role == misfitRow && (!a.skipRagged || a.recentLines > 0) {
			if role == dataRow {
				a.noteTop(r.fields, e.line)
			}
			e.verdict, e.firm = a.judge(r.fields, role == dataRow, fault, a.isFirstGap(e.line))
			a.noteFragment(e, r.fields)
			a.note(e)
		}
		if a.suspect.line > 0 && (role == headerRow || e.verdict == secondHeader) {
			a.goesOn = true
		}
		if role != emptyRow {
			a.lastLine = a.endLine
		}
	}
}

// isFirstGap reports whether empty rows part a line from rows of data that have none between them.
func (a *audit) isFirstGap(line int64) bool {
	if a.rows == 0 || line == a.lastLine+1 {
		return false
	}
	a.gaps++
	return a.gaps == 1
}

func (a *audit) judge(cells []field, fits bool, fault fault, setApart bool) (_ verdict, firm bool) {
	if fault != noFault {
		if !setApart && 2*bytes.Count(cells[0].text, []byte(a.delimiter)) >= len(a.keys)-1 {
			return unevenRow, false
		}
		return noteRow, false
	}
	width := len(cells)
	cells = cells[:min(width, len(a.keys))]
	l := a.look(cells)
	if !fits && width == 1 && rowCount().Match(cells[0].text) {
		return noteRow, setApart
	}
	if !fits {
		return a.judgeMisfit(l, width, setApart), setApart
	}
	v := plainRow
	switch {
	case a.allIsData:
	case a.isOtherHeader(cells), a.isSecondHeader(cells, l, setApart):
		v, firm = secondHeader, true
	default:
		v, firm = a.judgeTotals(cells, l)
		if v == plainRow && a.isNote(l, setApart) {
			v, firm = noteRow, setApart && l.misplaced > 0
		}
		if a.hasDates && !l.dated && isUndatedBalance(cells) || v == plainRow && (a.isTrailer(cells, l) || a.isSummary(cells, l)) {
			v = noteRow
		}
	}
	a.hasDates = a.hasDates || l.dated
	a.count(cells, v)
	return v, firm
}

func (a *audit) judgeMisfit(l look, width int, setApart bool) verdict {
	switch {
	case setApart && l.values == 0 && l.filled > 1 && !l.prose:
		return secondHeader
	case setApart, l.label != noLabel && !l.dated && a.rows > 0, l.filled == 1 && l.prose:
		return noteRow
	case l.lacksStart && l.misplaced > 0, l.filled == 1 && l.values == 0 && width == 1 && len(a.keys) > 2:
		return noteRow
	}
	return unevenRow
}

// isSecondHeader recognises words above every column of values.
func (a *audit) isSecondHeader(cells []field, l look, setApart bool) bool {
	if l.values > 0 || l.misplaced == 0 || l.misplaced < l.typed || l.filled < 2 {
		return false
	}
	names := looseTexts(cells)
	hadWords := slices.ContainsFunc(a.columns, func(c tally) bool { return c.isTyped() && c.words > 0 })
	return setApart || a.hasEveryName(names) || l.typed > 1 && len(names) == len(cells) && !hadWords && a.rows > 1
}

// isNote recognises a remark that is padded to the table's width.
func (a *audit) isNote(l look, setApart bool) bool {
	startsWithWord := l.lacksStart && l.misplaced > 0
	switch {
	case l.dated:
		return false
	case len(a.keys) == 1:
		return l.prose && (startsWithWord || setApart)
	case startsWithWord:
		return l.isSparse() || setApart || l.prose || l.trailer
	}
	return l.values == 0 && l.filled == 1 && (l.isSparse() || a.rows == 0) && (l.prose || setApart || a.suspect.line > 0)
}

// isTrailer recognises the balances below dated entries, and a count of the rows.
func (a *audit) isTrailer(cells []field, l look) bool {
	isBalance := a.hasDates && !l.dated && (l.isApart() || l.balance)
	return isBalance || l.filled == 1 && l.emptied > 0 && rowCount().Match(cells[0].text)
}

func (a *audit) noteFragment(e entry, cells []field) {
	if a.fragment > 0 || !a.hasDates || a.allIsData || len(cells) <= fewestEntryCells {
		return
	}
	if lone := (row{cells: cells}); lone.filled() == 1 && !lone.hasValue() {
		a.fragment = e.line
	}
}

// count adds a row to the sums, and to the rest of the tallies if it is data.
func (a *audit) count(cells []field, v verdict) {
	isTop := a.top.line > 0 && a.last.line == 0
	for i, cell := range cells {
		c, k := &a.columns[i], a.kinds[i]
		if v != provedTotals && !isTop && c.isAddend(k, cell.text) {
			c.all.add(cell.text)
		}
		switch {
		case v.isTotals():
			c.section = sums{}
		case a.subtotals.seen && c.isAddend(k, cell.text):
			c.section.add(cell.text)
		}
		switch {
		case v != plainRow:
		case k == empty:
			c.blanks++
		case k == word:
			c.words++
			c.prose, c.latest = c.prose || isProse(cell.text), append(c.latest[:0], cell.text...)
		case k.isValue():
			c.values++
		}
	}
}

func (a *audit) note(e entry) {
	switch {
	case e.verdict != plainRow && a.suspect.line == 0:
		a.suspect = e
	case e.verdict != plainRow:
		a.suspect.firm = a.suspect.firm || e.firm
	case !a.suspect.firm:
		if a.innerTotals.line == 0 && a.suspect.isTotals() {
			a.innerTotals = a.suspect
		}
		a.suspect, a.goesOn = entry{}, false
	}
	if a.last = e; e.verdict == plainRow {
		a.rows++
	}
	a.recent = append(a.recent, e)
	for len(a.recent) > 0 && a.recent[0].line <= a.endLine-a.recentLines {
		a.recent = a.recent[1:]
	}
}

func (v verdict) isTotals() bool { return v == likelyTotals || v == provedTotals }
