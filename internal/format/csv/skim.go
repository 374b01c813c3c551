package csv

import (
	"bytes"

	"terraform-provider-inferred/internal/evidence"
)

// This file is the fast path. It takes rows of the table's width, and only counts the cells
// that are like earlier ones. At any other row it stops, with nothing recorded.

// novelCell waits to be recorded until its row has proved whole.
type novelCell struct {
	field
	column     int
	start, end int
}

func (s *scanner) skim(limit int64) (rows int64) {
	r := &s.reader
	// One byte must mark a field's end, and never be taken for a digit or for the padding of a word.
	isMarked := len(r.delimiter) == 1 && !isDigit(r.delimiter[0]) && r.delimiter[0] != 0
	if !isMarked || s.isShort || s.table.matching != nil {
		return 0
	}
	pos, lastRow := r.pos, 0
	for ; rows < limit && !s.table.gate.stops(r.data[pos:]); rows++ {
		end, taken := s.skimRow(pos)
		if end < 0 || s.watchesLines && spansLines(r.data[pos:end]) || len(s.novel) > 0 && !s.recordNovel(pos) {
			s.forget(taken)
			break
		}
		if lastRow, pos = pos, end+1; r.data[end] == '\r' {
			r.pos = end
			r.passLineEnd()
			pos = r.pos
		}
	}
	if r.pos = pos; rows > 0 {
		s.lastRow = r.data[lastRow:pos]
		if s.strays.last = r.lineAt(lastRow); r.data[pos-1] == '\r' {
			s.strays.last-- // its own bare CR is already counted
		}
	}
	return rows
}

// skimRow returns where the line end is or else -1, and how many cells it has counted.
// For each cell it tries the column's habit, and only then calls skimCell.
func (s *scanner) skimRow(pos int) (end, taken int) {
	data, columns := s.reader.data, s.columns
	for i := range columns {
		if len(data)-pos < len(window{}) {
			return -1, i
		}
		c, w, length := &columns[i], (*window)(data[pos:pos+len(window{})]), 0
		switch c.habit {
		case oneShape:
			usual := c.usual
			if usual.simple && usual.startMatches(w) { // too little work for a call
				c.count(usual.class)
				pos += int(usual.length)
				continue
			}
			length = c.skimUsualShape(w)
		case shortShapes:
			length = c.skimShortShape(w)
		case keptDecimals:
			length = c.skimDecimal(w)
		case mediumShapes:
			length = c.skimMediumShape(w)
		case anyShapes:
			length = s.skimAnyShape(c, w)
		case shortWords:
			length = s.skimShortWord(c, w)
			if length == 0 {
				length = s.skimWord(c, data[pos:])
			}
		case anyWords:
			length = s.skimWord(c, data[pos:])
		case floats:
			length = c.skimFloat((*evidence.Window)(w[:]))
		case addresses:
			length = c.skimAddress((*evidence.Window)(w[:]))
		case ids:
			length = c.skimID(w)
		case noHabit:
		}
		if length > 0 {
			pos += length
		} else if pos = s.skimCell(c, pos, i); pos < 0 {
			return -1, i
		}
	}
	return pos - 1, len(columns)
}

// skimCell counts any cell, and returns where the next one starts, or -1.
func (s *scanner) skimCell(c *column, pos, index int) int {
	data := s.reader.data
	text, end, exact := s.plainField(pos)
	if end >= len(data) || data[end] != c.end {
		return s.skimRare(pos, index)
	}
	if c.hasWord(text, exact) && (len(s.nullIf) == 0 || exact && !isListed(text, s.nullIf)) {
		s.expectWord(c, pos, end)
		c.count(knownWord)
		return end + 1
	}
	if c.node.HasDecimal(text) {
		c.expectDecimal((*window)(data[pos:]), end+1-pos, s.delimiters)
		c.count(knownValue)
		return end + 1
	}
	if length := end + 1 - pos; c.shapes != nil && length <= longestShape {
		w := (*window)(data[pos:])
		if known := c.shapes.find(w, length); known != nil {
			c.count(known.class)
			c.expectShape(known, w, s.delimiters)
			return end + 1
		}
	}
	if !exact {
		return s.skimRare(pos, index)
	}
	return s.postpone(index, field{text, len(text) < end-pos}, pos, end)
}

// skimRare has the reader read a cell. The row must go on after it as the table does.
func (s *scanner) skimRare(pos, index int) int {
	r, c := &s.reader, &s.columns[index]
	if r.pos = pos; len(s.novel) == 0 {
		r.unescaped = r.unescaped[:0]
	}
	f, end, fault := r.field()
	if fault != noFault || end == len(r.data) || isLineEnd(r.data[end]) != (index == len(s.columns)-1) {
		return -1
	}
	if c.endWith(r.data[end]); c.node.HasWord(f.text) && !isListed(f.text, s.nullIf) {
		c.count(knownWord)
		return end + 1
	}
	return s.postpone(index, f, pos, end)
}

// postpone keeps a novel cell until its row has proved whole.
func (s *scanner) postpone(index int, f field, start, end int) int {
	s.columns[index].count(novel)
	s.novel = s.novel[:len(s.novel)+1] // it has room for every column
	cell := &s.novel[len(s.novel)-1]
	cell.text, cell.quoted, cell.column, cell.start, cell.end = f.text, f.quoted, index, start, end
	return end + 1
}

// plainField reads a field without padded quotes or escapes. It leaves doubled quotes in the
// text, which is then not exact. For any other field the end is past the data.
func (s *scanner) plainField(pos int) (text []byte, end int, exact bool) {
	r := &s.reader
	switch first := r.data[pos]; {
	case int(first) == s.quote:
		text, end, exact = rawQuoted(r.data[pos:])
		end += pos
	case first == ' ' && r.opensQuote(r.skipSpaces(pos)), first == '[' && r.log != "":
		end = len(r.data)
	default:
		end = nextStop(r.data, pos, s.delimiters)
		text, exact = r.data[pos:end], true
	}
	if r.escape != 0 && bytes.IndexByte(text, r.escape) >= 0 {
		end = len(r.data)
	}
	return text, end, exact
}

// recordNovel records the new cells of a whole row, unless one has a value beyond the header.
func (s *scanner) recordNovel(rowStart int) bool {
	for i := len(s.novel) - 1; i >= 0 && s.novel[i].column >= s.table.usable; i-- {
		if !isBlank(s.novel[i].text) {
			return false
		}
	}
	line := s.reader.lineAt(rowStart)
	for i := range s.novel {
		cell := &s.novel[i]
		c := &s.columns[cell.column]
		s.observe(c.node, cell.field, line)
		if c.wait--; c.wait < 0 {
			c.pace(s.learn(c, cell) || s.expectShapeless(c, cell.start, cell.end))
		}
	}
	s.novel = s.novel[:0]
	return true
}

// forget takes back the counts of a row's first cells.
func (s *scanner) forget(cells int) {
	for i := range cells {
		c := &s.columns[i]
		c.counts[c.latest]--
	}
	s.novel = s.novel[:0]
}
