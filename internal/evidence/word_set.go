package evidence

import "math/bits"

// WordSet holds words other than 0. It is for the inner loop of a scan, where Go's map would double the time.
type WordSet struct {
	slots []uint64 // a power of two in length; 0 is free, and at most a quarter are taken
	count int
	shift uint8 // leaves as many bits of a hash as pick a slot
}

// mix spreads the bits of a word over the highest of its product.
const mix = 0x9E3779B97F4A7C15

func (set *WordSet) home(word uint64) uint64 {
	return word * mix >> (set.shift & 63)
}

// slot returns the word's place, or the free one that it would take.
func (set *WordSet) slot(word uint64) *uint64 {
	home := set.home(word)
	for step := uint64(0); ; step++ {
		if slot := &set.slots[home^step]; *slot == word || *slot == 0 {
			return slot
		}
	}
}

// Has reports whether the set holds a word.
func (set *WordSet) Has(word uint64) bool { return set.count > 0 && *set.slot(word) != 0 }

// SurelyHas looks only where nearly all words are, and so without a branch that would be hard to predict. The set may not be empty.
func (set *WordSet) SurelyHas(word uint64) bool {
	at := set.home(word)
	return min(set.slots[at]^word, set.slots[at^1]^word) == 0
}

// Add reports whether the word is new.
func (set *WordSet) Add(word uint64) bool {
	if 4*set.count >= len(set.slots) {
		set.grow()
	}
	slot := set.slot(word)
	if *slot != 0 {
		return false
	}
	*slot = word
	set.count++
	return true
}

func (set *WordSet) grow() {
	const fewestSlots = 64
	old := set.slots
	set.slots = make([]uint64, max(2*len(old), fewestSlots))
	set.shift = uint8(bits.LeadingZeros64(uint64(len(set.slots) - 1)))
	for _, kept := range old {
		if kept != 0 {
			*set.slot(kept) = kept
		}
	}
}
