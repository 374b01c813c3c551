package csv

import (
	"bytes"
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

// How many rows are sampled, not counting comments. A glance settles most files.
const (
	glanceRows = 8
	studyRows  = 200
	// Enough for any preamble, and a bound on memory for a file of nothing but comments.
	maxSampleRows = 5000
)

// row is a sampled record that is not blank.
type row struct {
	cells      []field
	width      int   // 0 after a fault
	fault      fault // then the row is its first physical line
	start, end int
	comment    bool
}

// filled counts the cells that hold something.
func (r *row) filled() (n int) {
	for _, cell := range r.cells {
		if !isBlank(cell.text) {
			n++
		}
	}
	return n
}

func (r *row) hasValue() bool {
	return slices.ContainsFunc(r.cells, func(cell field) bool { return kindOf(cell.text, nil).isValue() })
}

func (r *row) names() *names { return namesOf(r.cells, len(r.cells)) }

func (r *row) reach() int { return reach(r.cells, r.width) }

// reach is a record's width without trailing separators.
func reach(cells []field, width int) int {
	for width > 0 && width <= len(cells) && isBlank(cells[width-1].text) {
		width--
	}
	return width
}

// sample is the first rows of a text under one syntax.
type sample struct {
	syntax
	head head
	rows []row

	voters int // rows that are not comments
	width  int // the commonest
	agree  int // voters that have it, but for trailing separators
	faults int
}

func takeSample(h head, syn syntax, limit int) *sample {
	s := &sample{syntax: syn, head: h, rows: make([]row, 0, glanceRows)}
	r := reader{syntax: syn}
	r.reset(h.data, h.whole, 1)
	for r.pos = h.start; r.pos < len(h.data) && s.voters < limit && len(s.rows) < maxSampleRows; {
		if isLineEnd(h.data[r.pos]) {
			r.pos++
			continue
		}
		next := row{start: r.pos, comment: isComment(h.data[r.pos:])}
		r.fields = slices.Grow(r.fields[:0], r.likelyWidth())
		switch next.fault = r.next(); {
		case next.fault == incomplete:
			return s.counted()
		case next.fault != noFault:
			_, rest := cutLine(h.data[next.start:])
			r.pos = len(h.data) - len(rest)
		case r.blank():
			continue
		default:
			next.cells, next.width = slices.Clip(r.fields), r.width
			r.fields, r.unescaped = nil, nil // the row keeps both
		}
		next.end = r.pos
		if s.rows = append(s.rows, next); !next.comment {
			s.voters++
		}
	}
	return s.counted()
}

// isComment leaves out the likes of #id and #ff0000, which may be a name or a value.
func isComment(line []byte) bool {
	return len(line) > 1 && line[0] == '#' && (line[1] == ' ' || line[1] == '#' || line[1] == '!' || isLineEnd(line[1]))
}

// commonestWidth counts widths above 1 from a row on, and of two as common takes the wider.
func (s *sample) commonestWidth(from int) (width, rows int) {
	votes := map[int]int{}
	width = 1
	for i := from; i < len(s.rows); i++ {
		if r := &s.rows[i]; r.width > 1 && (!r.comment || s.voters == 0) {
			if votes[r.width]++; votes[r.width] > rows || votes[r.width] == rows && r.width > width {
				width, rows = r.width, votes[r.width]
			}
		}
	}
	return width, rows
}

// counted sets the table's width, and counts the rows that have it.
func (s *sample) counted() *sample {
	s.width, _ = s.commonestWidth(0)
	// Lines such as "Account,1234" may outnumber the rows of a short table below them.
	isWider := func(r row) bool { return r.reach() > 2 && (s.rows[0].filled() > 2 || r.reach() > s.rows[0].reach()) }
	if below := slices.IndexFunc(s.rows, isWider); below > 0 && (s.gapAbove(below) || s.isBelowDetails(below)) {
		if width, rows := s.commonestWidth(below); rows > 1 && width == s.rows[below].width && !s.rows[below].hasValue() {
			s.width = width
		}
	}
	for i := range s.rows {
		switch r := &s.rows[i]; {
		case r.comment:
		case r.fault != noFault:
			s.faults++
		case s.spans(r):
			s.agree++
		}
	}
	return s
}

// spans reports whether a row has the commonest width, or would with more or fewer trailing separators.
func (s *sample) spans(r *row) bool {
	if r.width >= s.width {
		return r.reach() <= s.width
	}
	return r.width > 0 && r.width == s.width-1 && r.reach() >= min(r.width, 3) && s.endsInSeparator()
}

// endsInSeparator reports whether every row of the commonest width ends in an empty cell.
func (s *sample) endsInSeparator() bool {
	for i := range s.rows {
		if r := &s.rows[i]; r.width == s.width && !r.comment && r.reach() == s.width {
			return false
		}
	}
	return true
}

// widthUnder is the width of the rows under a header. It differs from the header's only where
// they all end in a separator that the header lacks, or lack those that it ends in.
func (s *sample) widthUnder(header int) int {
	names, rows := &s.rows[header], s.rows[header+1:]
	if len(rows) == 0 {
		return names.width
	}
	width := rows[0].width
	if width < max(names.reach(), 1) || width > evidence.MaxColumns+1 {
		return names.width
	}
	for i := range rows {
		if r := &rows[i]; r.width == names.width || r.width == width && r.reach() > names.width {
			return names.width
		}
	}
	return width
}

func (s *sample) widestFrom(first int) (width int) {
	for i := first; i < len(s.rows); i++ {
		width = max(width, min(s.rows[i].width, evidence.MaxColumns))
	}
	return width
}

// from returns the sample without the rows above one.
func (s *sample) from(row int) *sample {
	rest := &sample{syntax: s.syntax, head: s.head, rows: slices.Clone(s.rows[row:])}
	rest.rows[0].comment = false // a header may start with #
	for i := range rest.rows {
		if !rest.rows[i].comment {
			rest.voters++
		}
	}
	return rest.counted()
}

func (s *sample) findingAt(row int, code finding.Code, problem string, args ...any) finding.Finding {
	return finding.New(code, s.head.at(s.lineOf(row)), fmt.Sprintf(problem, args...))
}

func (s *sample) textOf(r *row) []byte { return s.head.data[r.start:r.end] }

func (s *sample) lineOf(row int) int64 { return s.lineAt(s.rows[row].start) }

func (s *sample) lineAt(offset int) int64 { return int64(countLines(s.head.data[:offset]) + 1) }

// gapAbove reports whether blank rows part a row from the one before it.
func (s *sample) gapAbove(row int) bool { return s.rows[row-1].end < s.rows[row].start }

func (s *sample) hasGap() bool {
	for i := 1; i < len(s.rows); i++ {
		if s.gapAbove(i) {
			return true
		}
	}
	return false
}

// text is the bytes that the rows cover.
func (s *sample) text() []byte {
	if len(s.rows) == 0 {
		return nil
	}
	return s.head.data[s.head.start:s.rows[len(s.rows)-1].end]
}

func (s *sample) holds(text string) bool { return bytes.Contains(s.text(), []byte(text)) }
