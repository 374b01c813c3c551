package csv

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format/chunk"
)

// notes is what a run of rows showed beside the evidence.
type notes struct {
	quirks      quirks
	strays      strays
	ragged      int64
	firstRagged int64
}

func (n *notes) merge(later notes, lineOffset int64) {
	n.quirks |= later.quirks
	n.strays.merge(later.strays, lineOffset)
	n.ragged += later.ragged
	keepFirst(&n.firstRagged, later.firstRagged, lineOffset)
}

// keepFirst sets a line from a later chunk's, if it is still 0.
func keepFirst(line *int64, later, lineOffset int64) {
	if *line == 0 && later > 0 {
		*line = later + lineOffset
	}
}

// findings is all that a file's rows showed.
type findings struct {
	notes
	records *evidence.Node // nil until the first commit
}

// scanner gathers the evidence of one chunk at a time.
type scanner struct {
	notes
	table   *table
	all     *findings
	reader  reader
	records *evidence.Node
	columns []column

	nullIf []string

	delimiters uint64 // the delimiter in every byte
	quotes     uint64 // likewise
	quote      int    // -1 when quotes are data
	novel      []novelCell
	// watchesLines leaves rows of several lines to the reader, where lone quotes may have made them.
	watchesLines bool
	// isShort means that too few rows are left to learn a shape from.
	isShort   bool
	lastRow   []byte // within the chunk
	firstLine int64  // of the chunk
}

// spareScanners have read a file of one chunk, and lend their room to the next.
var spareScanners = sync.Pool{New: func() any { return &scanner{} }}

func newScanner(t *table, all *findings) *scanner {
	s, width := spareScanners.Get().(*scanner), len(t.keys)
	*s = scanner{
		table: t, all: all, nullIf: t.nullIf,
		delimiters: uint64(t.delimiter[0]) * everyByte, quotes: uint64(t.quote) * everyByte, quote: cmp.Or(int(t.quote), -1),
		reader:  reader{syntax: t.syntax, fields: slices.Grow(s.reader.fields[:0], width)},
		columns: slices.Grow(s.columns[:0], width)[:width],
		novel:   slices.Grow(s.novel[:0], width),
	}
	s.records = t.outline.NewRecords()
	for i := range s.columns {
		s.columns[i] = column{node: s.records.Fields[i], wait: firstWait}
		s.columns[i].endWith(t.delimiter[0])
	}
	s.columns[len(s.columns)-1].endWith('\n')
	return s
}

// Scan implements chunk.Scanner.
func (s *scanner) Scan(c chunk.Chunk[stateless]) (chunk.Result[stateless], error) {
	s.watchesLines = s.table.doubtsQuotes && bytes.IndexByte(c.Data, s.table.quote) >= 0
	s.isShort = c.Last && bytes.Count(c.Data, []byte{'\n'}) <= firstWait
	s.firstLine = c.Line
	return s.table.readRows(c, &s.reader, s)
}

// Commit implements chunk.Scanner.
func (s *scanner) Commit(lineOffset int64) error {
	for i := range s.columns {
		c := &s.columns[i]
		c.node.Tally(c.counts[knownValue], c.counts[knownWord], c.counts[knownBlank])
		c.counts, c.changes, c.doubts = [classes]int64{}, 0, 0
	}
	if s.all.records == nil && s.reader.last && lineOffset == 0 {
		s.all.records = s.records // the file is one chunk
		defer spareScanners.Put(s)
	} else {
		s.mergeColumns(lineOffset)
	}
	s.quirks |= s.reader.quirks
	s.strays.lastRow = s.lastRow
	s.strays.totals = s.strays.totals || s.table.hasOddLabel(s.reader.data, s.firstLine+lineOffset, s.all.records)
	s.all.merge(s.notes, lineOffset)
	s.notes = notes{}
	return nil
}

// mergeColumns forgets only the nodes' counts. Keeping the rest keeps the shapes true from chunk to chunk.
func (s *scanner) mergeColumns(lineOffset int64) {
	if s.all.records == nil {
		s.all.records = s.table.outline.NewRecords()
	}
	for i, node := range s.records.Fields {
		s.all.records.Fields[i].Merge(node, lineOffset)
		node.ForgetCounts()
	}
}

func (s *scanner) take(start int, line int64) {
	s.strays.last, s.lastRow = line, s.reader.data[start:s.reader.pos]
	s.strays.totals = s.strays.totals || startsWithTotalsLabel(s.reader.fields)
	s.strays.otherHeader = s.strays.otherHeader || s.table.isOtherHeader(s.reader.fields)
	for i, f := range s.reader.fields {
		s.observe(s.columns[i].node, f, line)
	}
}

func (s *scanner) leave(role role, line int64) {
	switch role {
	case misfitRow:
		s.quirks |= raggedRow
		s.ragged++
		keepFirst(&s.firstRagged, line, 0)
	case headerRow:
		keepFirst(&s.strays.header, line, 0)
	case matchingRow:
		s.strays.matches++
		keepFirst(&s.strays.match, line, 0)
	case emptyRow:
		keepFirst(&s.strays.gap, line, 0)
	case dataRow, directiveRow, otherFieldsRow:
	}
}

func (s *scanner) observe(node *evidence.Node, f field, line int64) {
	if s.isNull(f) {
		node.Observe(evidence.Null, line)
	} else {
		node.Cell(f.text, line)
	}
}

func (s *scanner) isNull(f field) bool {
	return len(f.text) == 0 && !f.quoted || isListed(f.text, s.nullIf)
}

func isListed(text []byte, list []string) bool {
	return len(list) > 0 && slices.ContainsFunc(list, func(entry string) bool { return entry == string(text) })
}
