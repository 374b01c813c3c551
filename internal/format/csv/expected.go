package csv

import (
	"bytes"
	"cmp"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// contract finds the table in a later file. It takes the quote, the escape and whether there
// is a header as given, and looks only for the delimiter and the line with the names.
type contract struct {
	*evidence.Expected
	syntax syntax // its delimiter is empty unless the user set one
	opts   format.Options
}

func newContract(given syntax, opts format.Options) contract {
	c := contract{Expected: opts.Expected, syntax: given, opts: opts}
	if opts.Quote == nil {
		c.syntax.quote, _ = settingByte(c.Quote)
	}
	if opts.Escape == "" {
		c.syntax.escape, _ = settingByte(c.Escape)
	}
	c.syntax.log = c.Log
	c.opts.Header = cmp.Or(opts.Header, &c.Header)
	return c
}

// locate implements locator.
func (c contract) locate(h head) location {
	if c.Log == evidence.DirectiveLog {
		return c.locateLog(h)
	}
	if found, ok := c.glance(h); ok {
		return found
	}
	if *c.opts.Header {
		return c.locateHeader(h)
	}
	return c.locateRows(h)
}

// syntaxes lists the ways in which the file may be written, the likeliest first.
func (c contract) syntaxes(h head) []syntax {
	syn := c.syntax
	if syn.delimiter = cmp.Or(syn.delimiter, h.hint); syn.delimiter != "" {
		return []syntax{syn}
	}
	syn.delimiter = cmp.Or(c.Delimiter, ",")
	all := []syntax{syn}
	for _, delimiter := range delimiters {
		if delimiter != all[0].delimiter && bytes.Contains(h.data[h.start:], []byte(delimiter)) {
			syn.delimiter = delimiter
			all = append(all, syn)
		}
	}
	return all
}

// glance settles the usual file by two rows: it starts with the table's names, and nothing else.
func (c contract) glance(h head) (location, bool) {
	syn := c.syntax
	syn.delimiter = cmp.Or(syn.delimiter, h.hint, c.Delimiter, ",")
	s := takeSample(h, syn, 2)
	if !*c.opts.Header || len(s.rows) < 2 {
		return location{}, false
	}
	first := &s.rows[0]
	if first.width < 2 || first.width != s.rows[1].width || c.knownIn(first) < first.width {
		return location{}, false
	}
	return location{sample: s, header: true, settled: true, doubt: checkHeaderQuotes(s, 0, c.opts)}, true
}

// locateHeader takes the first delimiter under which a line has the table's names.
func (c contract) locateHeader(h head) location {
	var likeliest *sample
	for _, syn := range c.syntaxes(h) {
		s := takeSample(h, syn, studyRows)
		if c.Width == 1 && c.syntax.delimiter == "" {
			s = cmp.Or(oneColumn(s), s)
		}
		likeliest = cmp.Or(likeliest, s)
		rowNames := s.nameRows()
		row := c.headerRow(s)
		if row < 0 {
			continue
		}
		found := location{sample: s, row: row, header: true, rowNames: rowNames}
		found.doubt = checkHeaderQuotes(s, row, c.opts)
		if data := s.dataAbove(row, c.Width, c.opts.NullIf); data >= 0 {
			found.doubt = s.findingAt(data, finding.MissingHeader, "this line looks like a row of data, but the header comes only on line %d", s.lineOf(row)).
				Advise("put the header first, or set skip_lines if every file has such titles", finding.SkipLines)
		}
		return found
	}
	return lacksHeader(likeliest)
}

func lacksHeader(s *sample) location {
	found := location{sample: s}
	if len(s.rows) > 0 {
		found.doubt = s.findingAt(0, finding.MissingHeader, "the table's files have a header, and no line at the top of this one has names that the table knows").
			Advise("restore the header, or give each renamed field in the aliases of its column in overrides", finding.Overrides)
	}
	return found
}

// locateRows finds the delimiter that gives a file without a header the table's width.
func (c contract) locateRows(h head) location {
	var likeliest, best *sample
	for _, syn := range c.syntaxes(h) {
		s := takeSample(h, syn, studyRows)
		if len(s.rows) == 0 {
			return location{sample: s}
		}
		likeliest = cmp.Or(likeliest, s)
		// Ann;1,5 has two fields under either delimiter.
		if c.HasWidth(s.width) && (best == nil || s.valueBytes() > best.valueBytes() && s.misfits() <= best.misfits()) {
			best = s
		}
	}
	s := cmp.Or(best, likeliest)
	found := location{sample: s, width: s.width}
	if c.opts.SkipLines == nil {
		found.row = studyColumns(s, 0, c.opts.NullIf).firstUncommented()
	}
	first := &s.rows[found.row]
	other, hasOther := otherSyntax(s.syntax, s.textOf(first), c.Width)
	switch {
	case c.opts.ShortRows == evidence.PadShortRows && s.width > 1 && s.widestFrom(found.row) <= max(c.Width, c.MaxWidth):
		found.width = max(s.widestFrom(found.row), c.Width)
	case hasOther && first.width != c.Width:
		found.doubt = otherDialect(s.head.at(s.lineOf(found.row)), s.syntax, other)
	case best != nil:
	case c.HasWidth(first.width):
		found.width = first.width // the scan reports the first row of another width
	case first.fault == noFault:
		found.doubt = s.findingAt(found.row, finding.OtherDialect, "this row has %s, but the table's files have %d and no header to tell them by",
			finding.Plural(first.width, "field"), c.Width).
			Advise("correct the file, or check delimiter and skip_lines", finding.Delimiter, finding.SkipLines)
	}
	return found
}

// knownIn counts the different names of the table that a row holds.
func (c contract) knownIn(r *row) (known int) {
	for _, name := range r.names().loose() {
		if c.Names[name] {
			known++
		}
	}
	return known
}

func (c contract) isNew(cell field) bool {
	loose, couldBeName := looseName(cell.text)
	isKnown := couldBeName && c.Names[loose]
	return !isKnown && !isBlank(cell.text)
}

// headerRow returns the row with the most known names if it is a header, and otherwise -1.
func (c contract) headerRow(s *sample) int {
	if len(c.Names) == 0 && len(s.rows) > 0 {
		return 0 // header = true is new, and there is nothing to know it by
	}
	best, most := -1, 0
	for i := range s.rows {
		known := c.knownIn(&s.rows[i])
		// Of a title and a header that hold one name each, the header is the fuller.
		if known > most || known > 0 && known == most && s.rows[best].filled() == 1 && s.rows[i].filled() > 1 {
			best, most = i, known
		}
		if c.opts.SkipLines != nil || most == len(c.Names) {
			break
		}
	}
	if best < 0 || !c.isHeader(s.from(best), most) {
		return -1
	}
	return best
}

// isHeader judges the first row of a sample, which holds some known names. Its other cells
// would become columns, so they must be shown to be no values.
func (c contract) isHeader(s *sample, known int) bool {
	first := &s.rows[0]
	if !slices.ContainsFunc(first.cells, c.isNew) && (known > 1 || len(c.Names) == 1) {
		return true
	}
	if !s.spans(first) && known < 2 {
		return false
	}
	s.width = s.widthUnder(0)
	cols := studyColumns(s, 0, c.opts.NullIf)
	if cols.cells[0] == nil {
		return false
	}
	values := 0
	for column, k := range cols.cells[0] {
		if k.isValue() && k == cols.kinds[column] && c.isNew(first.cells[column]) {
			values++
		}
	}
	recurs := cols.recurs(0, func(column int) bool { return c.isNew(first.cells[column]) })
	switch {
	case values > 0:
		return c.allowsNumbersAsNames(cols, known, values)
	case known > 1:
		return !recurs || 2*known > first.filled()
	case recurs:
		return false
	}
	return c.oneNameSuffices(cols)
}

// allowsNumbersAsNames accepts the next year in a header such as country,2019,2020.
func (c contract) allowsNumbersAsNames(cols *columns, known, values int) bool {
	words := 0
	for column, k := range cols.cells[0] {
		if k == word && !c.isNew(cols.rows[0].cells[column]) {
			words++
		}
	}
	if words > 1 && known > values {
		return true
	}
	for name := range c.Names {
		if name != "" && isDigit(name[0]) {
			return words > 0
		}
	}
	return false
}

// oneNameSuffices tells a header that has only one known name from a title or a row of data that holds it by chance.
func (c contract) oneNameSuffices(cols *columns) bool {
	first := &cols.rows[0]
	if len(c.Names) == 1 && c.Width == 1 {
		return true // no row of the table is as wide
	}
	if first.filled() == 1 {
		return len(cols.full) > 1 && cols.usualFill() == 1 // the file has only this column
	}
	if len(cols.full) < 2 || first.filled() < cols.usualFill()-1 {
		return false
	}
	setApart := cols.gapAbove(1) && (len(cols.rows) == 2 || !cols.gapAbove(2))
	return !setApart && (cols.judge(0).names > 0 || cols.standsOut(0))
}
