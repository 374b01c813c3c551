package csv

import (
	"bytes"
	"math/bits"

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
	for i := 0; i < len(columns); i++ {
		if columns[i].habit.isShaped() {
			cells, left := skimShaped(columns[i:], data[pos:])
			i, pos = i+cells, len(data)-left
		}
		if i >= len(columns) {
			break
		}
		if len(data)-pos < len(window{}) {
			return -1, i
		}
		c, text, length := &columns[i], data[pos:], 0
		switch c.habit {
		case noShapes:
			if c.counts[knownWord] > wordsBeforeID {
				length = s.skimWord(c, text)
			}
		case floats:
			length = c.skimFloat((*evidence.Window)(text))
		case addresses:
			length = c.skimAddress((*evidence.Window)(text))
		case ids:
			length = s.skimID(c, text)
		case manyShapes:
			length = s.skimUncached(c, (*window)(text))
		case oneShape, keptDecimals:
		}
		if length > 0 {
			pos += length
		} else if pos = s.skimCell(c, pos, i); pos < 0 {
			return -1, i
		}
	}
	return pos - 1, len(columns)
}

// skimShaped counts cells for as long as they have the shapes that their columns expect, and returns
// how many, and the bytes that are left. It calls nothing, so that all it needs stays in registers.
//
//nolint:gocognit // flatter forms of it were measured to be a tenth slower
func skimShaped(columns []column, text []byte) (cells, left int) {
	for i := range columns {
		c := &columns[i]
		if len(text) < len(window{}) {
			return i, len(text)
		}
		w, known := (*window)(text), c.usual
		if c.habit != oneShape {
			if !c.habit.isShaped() {
				return i, len(text)
			}
			// The next place comes from the text and not from the shape, so that it need not wait for the lookup.
			if end := c.endIn(wordAt(w, 0)); end != 0 {
				used, class := throughLowest(end), knownValue
				if c.habit == manyShapes {
					class = c.shapes.shortClass(wordAt(w, 0), used)
				} else if !c.decimals.SurelyHas(wordAt(w, 0) & used) {
					class = novel
				}
				if class == novel {
					return i, len(text)
				}
				c.count(class)
				text = text[bits.TrailingZeros64(end)>>3&7+1:]
				continue
			}
			if c.habit != manyShapes {
				return i, len(text)
			}
			known = *c.shapes.mediumSlot(w, throughLowest(c.endIn(wordAt(w, 1))))
		}
		if known == nil || !known.startMatches(w) {
			return i, len(text)
		}
		if !known.simple {
			cell := (*evidence.Window)(w[known.quotes&1:])
			if known.length > 16 && known.outsideMiddle(w) != 0 || known.length > 24 && known.outsideEnd(w) != 0 {
				return i, len(text)
			}
			if !known.calendar.HasDay(cell) || !known.calendar.HasHour(cell) {
				return i, len(text)
			}
		}
		c.count(known.class)
		text = text[known.length&63:]
	}
	return len(columns), len(text)
}

// skimCell counts any cell, and returns where the next one starts, or -1.
func (s *scanner) skimCell(c *column, pos, index int) int {
	data := s.reader.data
	text, end, exact := s.plainField(pos)
	if end >= len(data) || data[end] != c.end {
		return s.skimRare(pos, index)
	}
	isKnownWord := c.node.HasWord(text) || exact && c.node.HasNameOrStreet(text)
	if isKnownWord && (len(s.nullIf) == 0 || exact && !isListed(text, s.nullIf)) {
		if c.habit == noShapes && c.counts[knownWord] == wordsBeforeID {
			s.expectShapeless(c, pos, end)
		}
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
			c.expect(known, w, s.delimiters)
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
	case first == r.quote && first != 0:
		text, end, exact = rawQuoted(r.data, pos)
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

func rawQuoted(data []byte, open int) (text []byte, end int, exact bool) {
	quote := data[open]
	for end, exact = open+1, true; ; end, exact = end+1, false {
		length := bytes.IndexByte(data[end:], quote)
		if end += length + 1; length < 0 || end == len(data) {
			return nil, len(data), false
		}
		if data[end] != quote {
			return data[open+1 : end-1], end, exact
		}
	}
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
