package evidence

// WordSet holds words other than 0. It is for the inner loop of a scan, where Go's map would double the time.
type WordSet struct {
	slots []uint64 // a power of two in length; 0 is free, and at most a quarter are taken
	count int
}

func (set *WordSet) home(word uint64) uint64 {
	const mix = 0x9E3779B97F4A7C15
	return word * mix >> 40 & uint64(len(set.slots)-1)
}

// slot returns the word's place, or the free one that it would take.
func (set *WordSet) slot(word uint64) *uint64 {
	at := set.home(word)
	for set.slots[at] != word && set.slots[at] != 0 {
		at = (at + 1) & uint64(len(set.slots)-1)
	}
	return &set.slots[at]
}

// Has reports whether the set holds a word.
func (set *WordSet) Has(word uint64) bool { return set.count > 0 && *set.slot(word) != 0 }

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
	for _, kept := range old {
		if kept != 0 {
			*set.slot(kept) = kept
		}
	}
}
