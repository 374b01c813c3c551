package csv

import (
	"encoding/binary"

	"terraform-provider-inferred/internal/evidence"
)

// class says which of a node's counts a cell adds to.
type class uint8

const (
	novel class = iota // may add more than a count, and must be recorded
	knownValue
	knownWord
	knownBlank
	classes
)

const (
	shapeWords   = 5
	longestShape = 8 * shapeWords
)

// shape is an evidence.Shape as it stands in the file, with its quotes and the byte that ends
// it, laid out for comparing eight bytes at a time.
type shape struct {
	length   uint8
	class    class
	quotes   uint8 // before the cell: 0 or 1
	simple   bool  // it fits two words, and needs no calendar
	calendar evidence.Calendar
	next     *shape // in the same slot
	words    [shapeWords]byteRanges
}

// byteRanges bounds those of eight bytes whose high bit is set in used.
type byteRanges struct{ low, high, used uint64 }

// outside is 0 if every byte is in range. Any other makes a difference wrap around.
func (r *byteRanges) outside(word uint64) uint64 { return ((word - r.low) | (r.high - word)) & r.used }

// window is text from the start of a field on: a quote, and an evidence.Window.
type window = [1 + len(evidence.Window{})]byte

func wordAt(w *window, i int) uint64 { return binary.LittleEndian.Uint64(w[8*i:]) }

func wordIn(text *evidence.Window, i int) uint64 { return binary.LittleEndian.Uint64(text[8*i:]) }

func (s *shape) startMatches(w *window) bool {
	return s.words[0].outside(binary.LittleEndian.Uint64(w[:]))|s.words[1].outside(binary.LittleEndian.Uint64(w[8:])) == 0
}

// The rest of a shape is compared in parts, each of which is inlined.
func (s *shape) outsideMiddle(w *window) uint64 { return s.words[2].outside(wordAt(w, 2)) }

func (s *shape) outsideEnd(w *window) uint64 {
	return s.words[3].outside(binary.LittleEndian.Uint64(w[24:])) | s.words[4].outside(binary.LittleEndian.Uint64(w[32:]))
}

func (s *shape) cellIn(w *window) *evidence.Window { return (*evidence.Window)(w[s.quotes&1:]) }

func (s *shape) set(at int, low, high byte) {
	r, shift := &s.words[at/8], at%8*8
	r.low = r.low&^(0xFF<<shift) | uint64(low)<<shift
	r.high = r.high&^(0xFF<<shift) | uint64(high)<<shift
	r.used |= 0x80 << shift
}

func (s *shape) rangeAt(at int) (low, high byte) {
	r, shift := &s.words[at/8], at%8*8
	return byte(r.low >> shift), byte(r.high >> shift)
}

// newShape lays out the shape of the cell in raw, which ends in a delimiter or line end.
func newShape(cell evidence.Shape, raw []byte) *shape {
	s := &shape{
		length: uint8(len(raw)), class: knownValue, quotes: uint8(len(raw)-1-len(cell.Low)) / 2,
		simple: len(raw) <= 16 && !cell.Forms.Has(evidence.Temporals), calendar: cell.Calendar,
	}
	if cell.Forms.Has(evidence.Texts) {
		s.class = knownWord
	} else if cell.Forms.Has(evidence.Nulls) {
		s.class = knownBlank
	}
	for i, c := range raw {
		s.set(i, c, c)
	}
	for i := range cell.Low {
		s.set(int(s.quotes)+i, cell.Low[i], cell.High[i])
	}
	return s
}

// shapeSet holds the shapes that a column has shown.
type shapeSet struct {
	// A cache of the simple shapes, for the habits shortShapes and mediumShapes.
	cached        [1 << cacheBits]cachedShape
	cachedClasses [1 << cacheBits]class

	slots [1 << slotBits]*shape
	count int
}

// cachedShape needs no length, because it ends in the first byte that can end a field.
type cachedShape [2]struct{ low, high uint64 }

// outside is byteRanges.outside for one of the shape's words, before the bytes that count are picked.
func (s *cachedShape) outside(i int, word uint64) uint64 {
	return (word - s[i].low) | (s[i].high - word)
}

// The tables are small because each core has a set for each of up to 2,000 columns.
const (
	cacheBits = 6
	slotBits  = 7
	maxShapes = 200 // enough for dates that name their weekday and month

	mix = 0x9E3779B97F4A7C15
)

// throughLowest is the mask of a word's bits up to and including the lowest that is set.
func throughLowest(word uint64) uint64 { return word ^ (word - 1) }

// outline keeps of the used bits of a word what tells digits from signs and marks, which is enough for the cache.
func outline(word, used uint64) uint64 {
	const digitBits = 0x10 * everyByte
	return used &^ (word & digitBits)
}

func cacheSlot(first, second uint64) uint64 { return (first + 3*second) * mix >> (64 - cacheBits) }

// cache keeps the shape of a field, unless it is not simple or holds a byte that could end it.
func (set *shapeSet) cache(known *shape, w *window, delimiters uint64) {
	if !known.simple || nextStop(w[:], 0, delimiters) != int(known.length)-1 {
		return
	}
	used := &firstBytes[known.length]
	slot := cacheSlot(outline(wordAt(w, 0), used[0]), outline(wordAt(w, 1), used[1]))
	for i := range set.cached[slot] {
		set.cached[slot][i].low, set.cached[slot][i].high = known.words[i].low, known.words[i].high
	}
	set.cachedClasses[slot] = known.class
}

// firstBytes masks as many bytes of three words as its index says.
var firstBytes = func() (masks [longestShape + 1][3]uint64) {
	for length := range masks {
		for i := range masks[length] {
			masks[length][i] = 1<<(8*max(length-8*i, 0)) - 1
		}
	}
	return masks
}()

// slot hashes the start of a field, ignoring which digits it has.
func (set *shapeSet) slot(w *window, length int) **shape {
	used := &firstBytes[length]
	hash := withoutDigits(wordAt(w, 0)&used[0]) + 3*withoutDigits(wordAt(w, 1)&used[1]) + 5*withoutDigits(wordAt(w, 2)&used[2])
	return &set.slots[hash*mix>>(64-slotBits)]
}

func withoutDigits(word uint64) uint64 { return word &^ (word >> 4 & everyByte * 0x0F) }

// find returns the shape of a field of that length, its ending included, or nil.
func (set *shapeSet) find(w *window, length int) *shape {
	for s := *set.slot(w, length); s != nil; s = s.next {
		if int(s.length) != length || !s.startMatches(w) {
			continue
		}
		if s.simple {
			return s
		}
		if s.outsideMiddle(w) != 0 || length > 24 && s.outsideEnd(w) != 0 {
			continue
		}
		if cell := s.cellIn(w); s.calendar.HasDay(cell) && s.calendar.HasHour(cell) {
			return s
		}
	}
	return nil
}

// add reports whether the set has gained from a shape. It replaces one that differs only in its
// ranges of digits, taking over the range at lead, so that 0.5 and 1.5 need no second look.
func (set *shapeSet) add(s *shape, w *window, lead int) bool {
	slot := set.slot(w, int(s.length))
	for place := slot; *place != nil; place = &(*place).next {
		if old := *place; old.class == s.class && sameLows(old, s, lead) {
			if lead >= 0 {
				oldLow, oldHigh := old.rangeAt(lead)
				low, high := s.rangeAt(lead)
				s.set(lead, min(low, oldLow), max(high, oldHigh))
			}
			s.next, *place = old.next, s
			return *s != *old
		}
	}
	if set.count == maxShapes {
		return false
	}
	set.count++
	s.next, *slot = *slot, s
	return true
}

func sameLows(a, b *shape, lead int) bool {
	for i := range int(a.length) {
		x, _ := a.rangeAt(i)
		y, _ := b.rangeAt(i)
		if x != y && (i != lead || !isDigit(x)) {
			return false
		}
	}
	return a.length == b.length
}
