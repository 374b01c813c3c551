package csv

import (
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

// strays is the little that a scan notes of rows which may not be data. A line of 0 means none.
type strays struct {
	header, gap    int64 // the first repeated header, and the first empty row
	match, matches int64 // the first row that skip_matching leaves out, and their number
	totals         bool  // some row starts with a label such as "Total", or stands out and has one
	otherHeader    bool  // some row has the header's names in another order or spelling
	last           int64 // the last row, whatever it holds
	lastRow        []byte
}

func (s *strays) merge(later strays, lineOffset int64) {
	keepFirst(&s.header, later.header, lineOffset)
	keepFirst(&s.gap, later.gap, lineOffset)
	keepFirst(&s.match, later.match, lineOffset)
	s.matches += later.matches
	s.totals = s.totals || later.totals
	s.otherHeader = s.otherHeader || later.otherHeader
	if later.last > 0 {
		s.last, s.lastRow = later.last+lineOffset, append(s.lastRow[:0], later.lastRow...)
	}
}

// byteOrderMark is left inside a file that was joined from several.
const byteOrderMark = "\ufeff"

func stray(at finding.Position, problem string) finding.Finding {
	return finding.New(finding.StrayRow, at, problem)
}

func (s *strays) warnings() (list finding.List) {
	if s.header > 0 {
		list = append(list, stray(finding.Position{Line: s.header}, "this line repeats the header, and is left out like any other that does"))
	}
	if s.match > 0 {
		list = append(list, stray(finding.Position{Line: s.match}, "skip_matching leaves out "+finding.Plural(s.matches, "row")+", starting with this one"))
	}
	return list
}

// fewRows is as many rows as a footer may have, for the purpose of noticing one.
const fewRows = 50

// areDoubtful reports whether the file is worth an audit.
func (s *strays) areDoubtful(t *table, records *evidence.Node) bool {
	if s.last == 0 {
		return false
	}
	withValues, withFewWords := 0, 0
	for _, column := range records.Fields {
		if hasValues(column) {
			withValues++
		}
		if hasValues(column) && column.Words > 0 && column.Words <= fewRows {
			withFewWords++
		}
	}
	hasGap := 0 < s.gap && s.gap < s.last
	// The header of a second table puts a word into every column of values.
	mayHaveSecondTable := withFewWords > 0 && (hasGap || withFewWords > 1 && 2*withFewWords > withValues)
	return s.totals || s.otherHeader || t.startsOddly || mayHaveSecondTable || s.endsOddly(t, records.Fields)
}

func hasValues(column *evidence.Node) bool {
	return column.Forms.Has(evidence.Numbers | evidence.Temporals | evidence.Measure)
}

// endsOddly reports whether the last row has a label of totals or of a summary, starts with a word in place of
// a value, or lacks cells that nearly all rows have: any, if it starts with no value, and else most.
func (s *strays) endsOddly(t *table, columns []*evidence.Node) bool {
	r := reader{syntax: t.syntax, fields: t.spareFields}
	r.reset(s.lastRow, true, 1)
	if role, _ := t.next(&r); role != dataRow {
		return false
	}
	if summaryOf(r.fields) != noSummary {
		return true
	}
	lacking := 0
	for i, cell := range r.fields {
		if labelOf(cell.text) != noLabel {
			return true
		}
		if isBlank(cell.text) && columns[i].Blanks <= fewRows && columns[i].Blanks < columns[i].Count {
			lacking++
		}
	}
	switch first := r.fields[0].text; kindOf(first, t.nullIf) {
	case temporal:
		return false
	case number, boolean:
		return 2*lacking >= len(columns)
	case word:
		return lacking > 0 || hasValues(columns[0]) && columns[0].Words <= fewRows || len(columns) == 1 && isProse(first)
	default:
		return lacking > 0
	}
}
