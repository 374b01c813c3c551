package csv

import (
	"bytes"
	"slices"

	"terraform-provider-inferred/internal/evidence"
)

// This file is the fast path for columns of text, and for the blanks among them.

// cellsPerLongWord is how seldom skimShortWord must fail to be worth trying first.
const cellsPerLongWord = 4

// expectWord takes a known word, between two places, that the column's habit has missed.
func (s *scanner) expectWord(c *column, start, end int) {
	if c.habit == shortWords || c.habit == anyWords || !c.givesUpHabit() {
		return
	}
	if !s.expectShapeless(c, start, end) && s.table.readsWordsPlainly() {
		c.habit = shortWords
	}
}

// readsWordsPlainly reports whether no setting gives a word or an empty text another meaning.
func (t *table) readsWordsPlainly() bool {
	return t.escape == 0 && !slices.ContainsFunc(t.nullIf, func(token string) bool {
		return evidence.FormOf([]byte(token)).Has(evidence.Word | evidence.Empty)
	})
}

// At the last byte that is searched, a stop cannot be told from none.
const longestIn16, longestIn32 = 14, 30

// skimShortWord counts a word that ends within 32 bytes and is known by its first three, or a known blank.
// It returns the length with the ending, or else 0. It calls nothing, and the length of a word costs it no branch.
func (s *scanner) skimShortWord(c *column, w *window) int {
	longest := c.node.Length.N
	text, blank := (*evidence.Window)(w[:]), evidence.Null
	var length, end int
	switch {
	case int(w[0]) == s.quote:
		text, blank = (*evidence.Window)(w[1:]), evidence.Empty
		first, second := equal(wordIn(text, 0), s.quotes), equal(wordIn(text, 1), s.quotes)
		if longest <= longestIn16 {
			length = throughFlagOf16(first, second) - 1
		} else {
			length = throughFlagOf32(first, second, equal(wordIn(text, 2), s.quotes), equal(wordIn(text, 3), s.quotes)) - 1
		}
		end = length + len(`""`)
	case w[0] == '[':
		return 0
	default:
		first, second := stops(wordIn(text, 0), s.delimiters), stops(wordIn(text, 1), s.delimiters)
		if longest <= longestIn16 {
			length = throughFlagOf16(first, second) - 1
		} else {
			length = throughFlagOf32(first, second, stops(wordIn(text, 2), s.delimiters), stops(wordIn(text, 3), s.delimiters)) - 1
		}
		end = length
	}
	if length > longest || length > longestIn32 || w[end&63] != c.end {
		return 0
	}

	switch {
	case length > 2 && evidence.OpensWord(text[0], text[1], text[2]), length == 2 && evidence.OpensWord(text[0], text[1], ' '):
		c.count(knownWord)
	case length == 0 && c.node.Forms.Has(blank):
		c.count(knownBlank)
	default:
		return 0
	}
	return end + 1
}

// skimWord is skimShortWord for any known word.
func (s *scanner) skimWord(c *column, text []byte) int {
	var word []byte
	var end int
	blank, exact := evidence.Empty, true
	if int(text[0]) == s.quote {
		word, end, exact = rawQuoted(text)
	} else {
		end = nextStop(text, 0, s.delimiters)
		word, blank = text[:end], evidence.Null
	}
	if end == len(text) || text[end] != c.end || text[0] == '[' {
		return 0
	}

	switch {
	case len(word) > 2 && len(word) <= c.node.Length.N && evidence.OpensWord(word[0], word[1], word[2]):
		c.count(knownWord)
	case len(word) == 0 && c.node.Forms.Has(blank):
		c.count(knownBlank)
	case c.hasWord(word, exact):
		c.count(knownWord)
	default:
		return 0
	}
	if c.habit == shortWords && c.changesOften(cellsPerLongWord) {
		c.habit = anyWords
	}
	return end + 1
}

// hasWord reports whether a text is a known word. It is not exact if its quotes are still doubled.
func (c *column) hasWord(text []byte, exact bool) bool {
	if exact && len(text) > 0 && isDigit(text[0]) { // the likelier test goes first
		return c.node.HasNameOrStreet(text) || c.node.HasWord(text)
	}
	return c.node.HasWord(text) || exact && c.node.HasNameOrStreet(text)
}

// rawQuoted reads the quoted field that data starts with. If that does not end, the end is len(data).
func rawQuoted(data []byte) (text []byte, end int, exact bool) {
	quote := data[0]
	for end, exact = 1, true; ; end, exact = end+1, false {
		length := bytes.IndexByte(data[end:], quote)
		if end += length + 1; length < 0 || end == len(data) {
			return nil, len(data), false
		}
		if data[end] != quote {
			return data[1 : end-1], end, exact
		}
	}
}
