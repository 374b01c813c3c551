package csv

import "math/bits"

// This file is the fast path for cells of a known shape. Each function counts one, and returns its length with
// its ending, or else 0. Where shapes vary, that length comes from the text, so that it need not wait for a lookup.

func (c *column) skimUsualShape(w *window) int {
	usual := c.usual
	if !usual.startMatches(w) {
		return 0
	}
	if usual.length > 16 && usual.outsideMiddle(w) != 0 || usual.length > 24 && usual.outsideEnd(w) != 0 {
		return 0
	}
	if cell := usual.cellIn(w); !usual.calendar.HasDay(cell) || !usual.calendar.HasHour(cell) {
		return 0
	}
	c.count(usual.class)
	return int(usual.length)
}

func (c *column) skimShortShape(w *window) int {
	word := wordAt(w, 0)
	end := equal(word, c.ends)
	used := throughLowest(end)
	slot := cacheSlot(outline(word, used), 0)
	known, class := &c.shapes.cached[slot], c.shapes.cachedClasses[slot]
	if end == 0 || known.outside(0, word)&used&highBits != 0 || class == novel {
		return 0
	}
	c.count(class)
	return bits.TrailingZeros64(end)>>3 + 1
}

func (c *column) skimMediumShape(w *window) int {
	first, second := wordAt(w, 0), wordAt(w, 1)
	firstEnd, secondEnd := equal(first, c.ends), equal(second, c.ends)
	firstUsed, secondUsed := throughLowest(firstEnd), throughLowest(secondEnd)
	secondUsed &= -uint64(oneIf(firstEnd == 0)) // none of it, if the field ends in the first
	slot := cacheSlot(outline(first, firstUsed), outline(second, secondUsed))
	known, class := &c.shapes.cached[slot], c.shapes.cachedClasses[slot]
	outside := known.outside(0, first)&firstUsed | known.outside(1, second)&secondUsed
	if firstEnd|secondEnd == 0 || outside&highBits != 0 || class == novel {
		return 0
	}
	c.count(class)
	return throughFlagOf16(firstEnd, secondEnd)
}

// skimAnyShape also takes those that the cache cannot hold: dates, long ones, and those with a delimiter
// inside quotes. It only guesses at the length, which the shape then proves.
func (s *scanner) skimAnyShape(c *column, w *window) int {
	// Often only the cells that hold a delimiter have quotes, so those take no branch.
	quotes := oneIf(int(w[0]) == s.quote)
	stop := [2]uint64{c.ends, s.quotes}[quotes&1]
	first := wordAt(w, 0) ^ uint64(quotes) // which hides the opening quote
	length := quotes + throughFlagOf32(equal(first, stop), equal(wordAt(w, 1), stop), equal(wordAt(w, 2), stop), equal(wordAt(w, 3), stop))
	known := c.shapes.find(w, length)
	if known == nil {
		return 0
	}
	c.count(known.class)
	return length
}
