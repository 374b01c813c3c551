package csv

import (
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
)

// This file is the fast path for unquoted floats, network addresses and ids, which have no shapes.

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

func (c *column) skimID(w *window) int {
	if w[c.idLength] != c.end || !c.node.HasID((*evidence.Window)(w[:]), c.idLength) || w[0] == '[' {
		return 0
	}
	c.count(knownWord)
	return c.idLength + 1
}
