package csv

import (
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
)

// This file is the fast path for words, and for unquoted floats, network addresses and ids, which have no shapes.

// wordsBeforeID says which word of a chunk is checked for being an id. One is enough.
const wordsBeforeID = 8

// The closing quote of a word below this length is found sooner without a call of the library.
const shortWord = 16

// expectShapeless sets a column's habit by the field between two places, and reports whether it changed.
func (s *scanner) expectShapeless(c *column, start, end int) bool {
	data, before := s.reader.data, c.habit
	window := (*evidence.Window)(data[start:])
	address, _ := c.node.KnownAddress(window)
	switch {
	case start == end || !s.table.readsPlainly():
	case c.node.KnownFloat(window) == end-start:
		c.habit = floats
	case address == end-start:
		c.habit = addresses
	case c.node.HasID(window, end-start) && s.table.delimiter[0] < evidence.LowestInID && s.table.quote < evidence.LowestInID:
		c.habit, c.idLength = ids, end-start
	}
	return c.habit != before
}

// doubtShapeless takes a cell that had a shape after all, and gives the habit up if most do.
func (c *column) doubtShapeless(class class) {
	const tolerated = 64
	if class == knownBlank {
		return
	}
	c.changes++
	if c.changes > tolerated+(c.counts[knownValue]+c.counts[knownWord])/2 {
		c.habit, c.changes = noShapes, 0
	}
}

// readsPlainly reports whether no setting gives a float, an address or an id another meaning.
func (t *table) readsPlainly() bool {
	isOdd := strings.ContainsAny(t.delimiter+byteText(t.quote), "+-.0123456789eE")
	return !isOdd && t.escape == 0 && !slices.ContainsFunc(t.nullIf, mayBeShapeless)
}

func mayBeShapeless(text string) bool {
	const longerThanAnyNullWord = 16
	return strings.Contains(text, ".") || len(text) > longerThanAnyNullWord
}

// Each of the following counts a known cell at the start of a text and returns its length with its ending, or else 0.

func (c *column) skimFloat(w *evidence.Window) int {
	length := c.node.KnownFloat(w)
	if length == 0 || w[length&63] != c.end {
		return 0
	}
	c.count(knownValue)
	return length + 1
}

func (c *column) skimAddress(w *evidence.Window) int {
	length, isWord := c.node.KnownAddress(w)
	if length == 0 || w[length] != c.end {
		return 0
	}
	if isWord {
		c.count(knownWord)
	} else {
		c.count(knownValue)
	}
	return length + 1
}

func (s *scanner) skimID(c *column, text []byte) int {
	if text[c.idLength] != c.end || !c.node.HasID((*evidence.Window)(text), c.idLength) || text[0] == '[' {
		return s.skimWord(c, text)
	}
	c.count(knownWord)
	return c.idLength + 1
}

func (s *scanner) skimWord(c *column, text []byte) int {
	if len(s.nullIf) > 0 || s.reader.escape != 0 || text[0] == '[' {
		return 0
	}
	var word []byte
	var end int
	exact := true
	switch {
	case text[0] != s.reader.quote || text[0] == 0:
		end = nextStop(text, 0, s.delimiters)
		word = text[:end]
	case c.node.Length.N < shortWord:
		closing := nextStop(text[:1+shortWord], 1, s.quotes)
		if text[closing] != text[0] {
			return 0
		}
		word, end = text[1:closing], closing+1
	default:
		word, end, exact = rawQuoted(text, 0)
	}
	if end == len(text) || text[end] != c.end {
		return 0
	}
	if c.node.HasWord(word) || exact && c.node.HasNameOrStreet(word) {
		c.count(knownWord)
		return end + 1
	}
	return 0
}
