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

	// These count the habit's misses in this chunk: by a cell of its kind, and by one of another.
	changes, doubts int64
	// Learning a shape costs as much as many cells, so it waits, and longer after each failure.
	wait, patience int
}

// habit says what to try first for a column's next cell.
type habit uint8

const (
	noHabit      habit = iota
	keptDecimals       // the very ones that it has had
	// Each of these four takes more shapes than the one before, and costs more. See shaped.go.
	oneShape     // the usual one
	shortShapes  // those that end within 8 bytes
	mediumShapes // within 16 bytes
	anyShapes
	shortWords // see words.go
	anyWords
	floats // see shapeless.go
	addresses
	ids
)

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

func (c *column) count(class class) {
	c.latest = class
	c.counts[class%classes]++
}

// expectShape takes a shape that the column's habit has missed. If that happens often, it moves on to a wider habit.
func (c *column) expectShape(known *shape, w *window, delimiters uint64) {
	switch c.habit {
	case oneShape, shortShapes, mediumShapes:
		c.usual = known
		c.shapes.cache(known, w, delimiters)
		if c.changesOften(cellsPerChange(known)) {
			c.habit, c.changes = c.habit+1, 0
		}
	case anyShapes:
	case keptDecimals:
		if c.node.Clues.Has(evidence.Quantity) {
			c.habit, c.usual = oneShape, known
		}
	case noHabit, shortWords, anyWords, floats, addresses, ids:
		if c.habit == noHabit || known.class != knownBlank && c.givesUpHabit() {
			c.habit, c.usual = oneShape, known
		}
	}
}

// cellsPerChange is how seldom the habit must miss a shape to remain the best. Those that are not simple cost more to pick.
func cellsPerChange(known *shape) int64 {
	if known.simple {
		return 20
	}
	return 6
}

// changesOften counts a cell that only a wider habit would take, and reports whether that would now cost less.
func (c *column) changesOften(cellsPerChange int64) bool {
	const tolerated = 16
	c.changes++
	return c.changes > tolerated+c.cells()/cellsPerChange
}

// givesUpHabit counts a cell of another kind than the habit's, and reports whether most are.
func (c *column) givesUpHabit() bool {
	const tolerated = 16
	c.doubts++
	if c.habit != noHabit && c.doubts <= tolerated+(c.counts[knownValue]+c.counts[knownWord])/2 {
		return false
	}
	c.changes, c.doubts = 0, 0
	return true
}

// cells is how many it has counted in this chunk.
func (c *column) cells() int64 {
	return c.counts[knownValue] + c.counts[knownWord] + c.counts[knownBlank]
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
