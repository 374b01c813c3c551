package json

import (
	"hash/maphash"
	"iter"
)

var keySeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// fieldTable finds a field that was not the one expected. It is cheaper to make than a map,
// and a small file spends most of its time making its paths.
type fieldTable struct {
	slots []*path // a power of two in length
	count int
}

func (t *fieldTable) lookup(name []byte) *path {
	if t.count == 0 {
		return nil
	}
	for at := maphash.Bytes(keySeeds[0], name); ; at++ {
		if field := t.slots[at&uint64(len(t.slots)-1)]; field == nil || field.name == string(name) {
			return field
		}
	}
}

func (t *fieldTable) add(field *path) {
	const slotsPerField = 4
	if t.count*slotsPerField >= len(t.slots) {
		larger := fieldTable{slots: make([]*path, max(4*len(t.slots), 16))}
		for known := range t.all() {
			larger.add(known)
		}
		*t = larger
	}
	at, mask := maphash.String(keySeeds[0], field.name), uint64(len(t.slots)-1)
	for t.slots[at&mask] != nil {
		at++
	}
	t.slots[at&mask] = field
	t.count++
}

// emptied keeps a small table's slots, which the same object in the next file will need.
func (t *fieldTable) emptied() fieldTable {
	const worthKeeping = 256
	if len(t.slots) > worthKeeping {
		return fieldTable{}
	}
	clear(t.slots)
	return fieldTable{slots: t.slots}
}

func (t *fieldTable) all() iter.Seq[*path] {
	return func(yield func(*path) bool) {
		for _, field := range t.slots {
			if field != nil && !yield(field) {
				return
			}
		}
	}
}

// keySet finds duplicates among a map's keys. It keeps 128-bit hashes rather than the keys,
// so that adding one does not allocate.
type keySet map[[2]uint64]struct{}

// add reports whether the key is new.
func (k keySet) add(key []byte) bool {
	before := len(k)
	k[[2]uint64{maphash.Bytes(keySeeds[0], key), maphash.Bytes(keySeeds[1], key)}] = struct{}{}
	return len(k) > before
}

func (k *keySet) clear() {
	// Emptying a table takes time in proportion to its greatest size.
	if *k == nil || len(*k) > 256 {
		*k = keySet{}
	}
	clear(*k)
}
