package csv

import "math/bits"

// While a node keeps its decimals, the short fields that hold them stand in for shapes. Each is one word, with the byte that ends it.

// shortField returns the field that a word starts with and its length, or a length of 0 if it runs on.
func shortField(word, delimiters uint64) (field uint64, length int) {
	stop := stops(word, delimiters)
	if stop == 0 {
		return 0, 0
	}
	return word & throughLowest(stop), bits.TrailingZeros64(stop)>>3 + 1
}

// expectDecimal takes a field, of that length with its ending, that holds a decimal which the node keeps.
func (c *column) expectDecimal(w *window, length int, delimiters uint64) {
	if field, short := shortField(wordAt(w, 0), delimiters); short == length {
		c.decimals.Add(field)
		c.habit = keptDecimals
	}
}

// skimDecimal counts a kept decimal, and returns its length with its ending, or else 0.
func (c *column) skimDecimal(w *window) int {
	end := equal(wordAt(w, 0), c.ends)
	if end == 0 || !c.decimals.SurelyHas(wordAt(w, 0)&throughLowest(end)) {
		return 0
	}
	c.count(knownValue)
	return bits.TrailingZeros64(end)>>3 + 1
}
