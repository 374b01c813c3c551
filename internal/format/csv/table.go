package csv

import (
	"cmp"
	"regexp"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// location is where in a sample the table starts.
type location struct {
	*sample
	row      int
	header   bool
	rowNames bool // the header was given a first cell that it lacks
	width    int  // of a row; 0 leaves it to the rows at the top
	// settled means that a longer head would change nothing.
	settled  bool
	warnings finding.List
	// doubt is why the table cannot be read without the user's help.
	doubt error
}

// A locator finds the table in the head of a text: by detection, by a table's contract, or
// by the dialect that a scan returned.
type locator func(head) location

// table is a file whose syntax and columns are known, and whose text stands at the first row.
type table struct {
	syntax
	text    *format.Text
	dialect evidence.Dialect
	outline evidence.Outline
	keys    []evidence.Key // one for each field of a row
	usable  int            // how many may hold values; the rest come from trailing separators
	names   []field        // by which a repeated header is known
	gate    gate
	// spareFields has room for a row, for a reader that runs before or after the scan.
	spareFields []field

	nullIf     []string
	skipRagged bool
	pads       bool
	matching   *regexp.Regexp // of the rows to leave out, or nil
	// allIsData means that the user has said so of the rows that look like totals or notes.
	allIsData bool
	// byContract means that the quote and escape are those of other files.
	byContract   bool
	doubtsQuotes bool
	// mayLackQuoting means that, besides, this is a first file whose sample has no quoted value.
	mayLackQuoting bool

	glances []evidence.Glances // by column
	quirks  quirks
	// firstRows are those that hasStrays has judged.
	firstRows []byte
	// startsOddly means that some of the first rows may not be data.
	startsOddly bool
	warnings    finding.List
}

func (t *table) skippedLines() int64 { return int64(t.dialect.SkipLines + t.dialect.HeaderLines) }

// openTable reads as much of the input as it takes to find the table in it. A file that
// holds nothing gives a nil table.
func openTable(in format.Input, opts format.Options, locate locator) (*table, error) {
	text, err := in.Text(opts.Encoding)
	if err != nil {
		return nil, err
	}
	found, err := locateIn(text, opts, locate)
	if err != nil || len(found.rows) == 0 {
		return nil, err
	}
	// A wrong encoding is the likelier cause of a doubt, and must be settled first.
	if valid, all := validLines(found.head.data[:found.rows[found.row].end]); !all {
		return nil, text.BadByte(int64(countLines(valid) + 1))
	}
	if found.doubt != nil {
		return nil, found.doubt
	}
	if err := found.checkBelowHeader(opts); err != nil {
		return nil, err
	}
	return newTable(text, found, opts)
}

// endAt leaves out the text from an offset on, unless that is 0.
func (t *table) endAt(offset int64) {
	if offset > 0 {
		t.text.EndAt(offset)
		t.dialect.FooterAt = offset
		t.quirks |= hasFooter
	}
}

// newTable moves the text to the table's first row of data.
func newTable(text *format.Text, found location, opts format.Options) (*table, error) {
	first := &found.rows[found.row]
	t := &table{syntax: found.syntax, text: text, nullIf: found.log.NullIf(opts.NullIf), skipRagged: opts.SkipMalformed}
	t.pads = opts.ShortRows == evidence.PadShortRows
	t.allIsData = opts.SkipFooter != nil && *opts.SkipFooter == 0
	t.dialect = evidence.Dialect{
		Type: evidence.CSV, Encoding: text.Encoding, Delimiter: t.delimiter, Quote: byteText(t.quote), Escape: byteText(t.escape),
		Header: found.header, SkipLines: countLines(found.head.data[:first.start]), RowNames: found.rowNames, Log: t.log,
	}
	t.byContract = opts.Expected != nil
	t.doubtsQuotes = DoubtsQuotes(t.dialect, opts)
	t.mayLackQuoting = t.doubtsQuotes && !t.byContract && opts.Escape == "" && !found.hasQuotedCell()
	if err := t.checkFirstRow(first); err != nil {
		return nil, err
	}

	var names []field
	width, skipped := cmp.Or(found.width, first.width), first.start
	if t.pads && found.width == 0 && !found.header {
		width = found.widestFrom(found.row)
	}
	t.usable = width
	if found.header {
		names, width, skipped = first.cells, cmp.Or(found.width, found.widthUnder(found.row)), first.end
		t.usable = min(width, first.width)
		t.dialect.HeaderLines = countLines(found.head.data[first.start:first.end])
	}
	t.outline = namesOf(names, width).outline()
	t.keys = t.outline.Keys
	t.names = found.repeatableNames()
	t.gate = newGate(t.syntax, t.names)
	t.quirks = settingQuirks(t.syntax, text.Encoding) | skippedQuirks(found.head.data[:skipped], t.quote)
	for i, name := range names[:min(len(names), width)] {
		t.dialect.PaddedHeader = t.dialect.PaddedHeader || len(name.text) != len(t.keys[i].Name)
	}
	if t.matching, _ = compileMatching(opts); t.matching != nil { // givenSyntax has checked it
		t.quirks |= skipsMatches
	}
	if width != first.width {
		t.dialect.RowWidth = width
	}
	if width != first.width && found.header {
		t.quirks |= unevenHeader
	}
	t.warnings = append(found.titleWarning(), found.warnings...)
	if found.rowNames {
		t.quirks |= shortHeader
		t.warnings = append(t.warnings, guess(0, "the header is one name short, so the first column is read as row names, as R writes them"))
	}
	t.glanceAt(found.head, skipped)
	t.startsOddly = t.hasStrays(found.head.data[skipped:])
	text.Skip(skipped)
	return t, nil
}

// glanceAt checks the first rows for personal data, since the fast path never sees most values.
func (t *table) glanceAt(h head, start int) {
	t.glances = make([]evidence.Glances, len(t.keys))
	t.spareFields = make([]field, 0, len(t.keys))
	r := reader{syntax: t.syntax, fields: t.spareFields}
	r.reset(h.data, h.whole, 1)
	r.pos = start
	for wanted := true; wanted && r.pos < len(h.data); {
		if r.next() != noFault {
			return
		}
		wanted = false
		for i := range t.glances {
			var text []byte
			if i < len(r.fields) {
				text = r.fields[i].text
			}
			t.glances[i].Take(text)
			wanted = wanted || t.glances[i].Wanted()
		}
	}
}

// repeatableNames returns the header's names, unless a row of data could be equal to them: that
// of a single column of text.
func (l location) repeatableNames() []field {
	header, rows := &l.rows[l.row], l.rows[l.row+1:]
	if !l.header || header.filled() < 2 && (len(rows) == 0 || !rows[0].hasValue()) {
		return nil
	}
	return header.cells
}

// checkFirstRow holds the header, or the first row of data, to the limits.
func (t *table) checkFirstRow(first *row) error {
	line := int64(t.dialect.SkipLines + 1)
	if first.fault != noFault {
		return t.quoteError(first.fault, line)
	}
	if first.reach() > evidence.MaxColumns {
		return t.text.Errorf(line, "this row has %d fields, and a table can have at most %d columns", first.width, evidence.MaxColumns).
			Advise("split the file, or check delimiter", finding.Delimiter)
	}
	for _, cell := range first.cells {
		if t.dialect.Header && len(cell.text) > evidence.MaxNameBytes {
			return t.text.LongName(line).Advise("shorten it, or set header = false if this line is data", finding.Header)
		}
	}
	return nil
}

func byteText(c byte) string {
	if c == 0 {
		return ""
	}
	return string(rune(c))
}
