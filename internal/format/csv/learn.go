package csv

import (
	"slices"

	"terraform-provider-inferred/internal/evidence"
)

// column is what the fast path has learned of one column.
type column struct {
	habit    habit
	end      byte   // what follows its cells: the delimiter, or a line end
	latest   class  // of its cell in the current row
	ends     uint64 // end, in every byte
	counts   [classes]int64
	usual    *shape
	shapes   *shapeSet // nil until there is one
	node     *evidence.Node
	decimals evidence.WordSet

	idLength int

	changes int64 // of the usual shape, in this chunk
	// Learning a shape costs as much as many cells, so it waits, and longer after each failure.
	wait, patience int
}

// habit says what to try first for a column's next cell.
type habit uint8

const (
	noShapes     habit = iota // none yet, or a column of words
	oneShape                  // the usual one
	manyShapes                // one picked by the cell's length and punctuation
	keptDecimals              // the very ones that it has had
	floats                    // these three have no shapes: see shapeless.go
	addresses
	ids
)

func (h habit) isShaped() bool { return oneShape <= h && h <= keptDecimals }

const firstWait, maxPatience = 64, 1024

func (c *column) pace(learned bool) {
	if learned {
		c.patience /= 2
	} else {
		c.patience = min(2*c.patience+1, maxPatience)
		c.wait = c.patience
	}
}

func (c *column) endWith(end byte) { c.end, c.ends = end, uint64(end)*everyByte }

// endIn sets the high bit of the first byte in a word that is the column's end. Later bits may be set by mistake.
func (c *column) endIn(word uint64) uint64 {
	word ^= c.ends
	return (word - everyByte) &^ word & highBits
}

func (c *column) count(class class) {
	c.latest = class
	c.counts[class%classes]++
}

// expect takes a shape that was not the first tried, and makes it so for cells like this one.
func (c *column) expect(known *shape, w *window, delimiters uint64) {
	const tolerated = 8
	if known.class != knownValue && c.habit == noShapes && c.node.Forms.Has(evidence.Word) {
		return
	}
	if c.habit >= floats {
		c.doubtShapeless(known.class)
		return
	}
	if c.habit == keptDecimals && !c.node.Clues.Has(evidence.Quantity) {
		return
	}
	if c.habit != manyShapes {
		c.habit, c.usual = oneShape, known
		c.changes++
		if c.changes > tolerated+c.counts[known.class]/cellsPerChange(known) {
			c.habit = manyShapes
		}
		return
	}
	c.shapes.prefer(known, w, delimiters)
}

// cellsPerChange is how seldom the usual shape must change to remain the best guess. Long shapes cost more to pick.
func cellsPerChange(known *shape) int64 {
	if known.length > 16 {
		return 4
	}
	return 32
}

// learn adds the shape of a cell that has been recorded, and reports whether it could.
func (s *scanner) learn(c *column, cell *novelCell) bool {
	raw, quotes := s.reader.data[cell.start:cell.end+1], 0
	if cell.quoted {
		quotes = 1
	}
	if len(raw) > longestShape || len(raw) != len(cell.text)+2*quotes+1 {
		return false
	}
	pattern, ok := evidence.ExactShape(cell.text, evidence.Null), true
	if !s.isNull(cell.field) {
		pattern, ok = c.node.ShapeOf(cell.text)
		ok = ok && !slices.ContainsFunc(s.nullIf, func(token string) bool { return covers(pattern, token) })
	}
	if !ok {
		return false
	}
	if c.shapes == nil {
		c.shapes = &shapeSet{}
	}
	if pattern.Lead >= 0 {
		pattern.Lead += quotes
	}
	return c.shapes.add(newShape(pattern, raw), (*window)(s.reader.data[cell.start:]), pattern.Lead)
}

// covers reports whether a shape may hold a text, also once it is joined with others.
func covers(pattern evidence.Shape, text string) bool {
	if len(text) != len(pattern.Low) {
		return false
	}
	for i, low := range pattern.Low {
		if text[i] != low && (!isDigit(text[i]) || !isDigit(low)) {
			return false
		}
	}
	return true
}
