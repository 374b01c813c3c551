package evidence

import (
	"math/big"
	"slices"
	"strings"
)

// Names are the top-level fields that a table knows. A CSV header that differs from one
// only in letter case, spaces or punctuation is that field, unless the file has both.
type Names struct {
	known   map[Key]bool
	byLoose map[Key][]Key // nil until a header needs it
	all     []Key
}

// NewNames returns the names of these fields.
func NewNames(keys []Key) *Names {
	n := &Names{known: make(map[Key]bool, len(keys))}
	for _, key := range keys {
		n.add(key)
	}
	return n
}

func (n *Names) add(key Key) {
	if !n.known[key] {
		n.known[key], n.all, n.byLoose = true, append(n.all, key), nil
	}
}

// Respell returns a CSV file's records with each field under its known name. It changes neither them nor n.
func (n *Names) Respell(records *Node) *Node {
	if records.HasKeys(n.all) || !slices.ContainsFunc(records.Fields, func(field *Node) bool { return !n.known[field.Key] }) {
		return records
	}
	taken := make(map[Key]bool, len(records.Fields))
	for _, field := range records.Fields {
		taken[field.Key] = true
	}
	respelled := *records
	respelled.Fields = slices.Clone(records.Fields)
	for i, field := range records.Fields {
		if known, found := n.standsFor(field.Key, taken); found {
			renamed := *field
			renamed.Key, taken[known] = known, true
			respelled.Fields[i] = &renamed
		}
	}
	respelled.reindex()
	return &respelled
}

// standsFor returns the one known name, among those that are not taken, that an unknown key may be.
func (n *Names) standsFor(key Key, taken map[Key]bool) (Key, bool) {
	if n.known[key] {
		return Key{}, false
	}
	candidates := slices.DeleteFunc(slices.Clone(n.alike(key)), func(known Key) bool { return taken[known] })
	for _, known := range candidates {
		if len(candidates) == 1 || strings.EqualFold(known.Name, key.Name) {
			return known, true
		}
	}
	return Key{}, false
}

func (n *Names) alike(key Key) []Key {
	loose := func(key Key) Key { return Key{Name: Loose(key.Name), Nth: key.Nth} }
	if n.byLoose == nil {
		n.byLoose = make(map[Key][]Key, len(n.all))
		for _, known := range n.all {
			n.byLoose[loose(known)] = append(n.byLoose[loose(known)], known)
		}
	}
	return n.byLoose[loose(key)]
}

// Presence holds, for each top-level field, the set of a sample's files that have it.
type Presence map[Key]*big.Int

func (p Presence) note(key Key, file int) (isNew bool) {
	files := p[key]
	if isNew = files == nil; isNew {
		files = new(big.Int)
		p[key] = files
	}
	files.SetBit(files, file, 1)
	return isNew
}

// Together reports whether some file is known to have both fields.
func (p Presence) Together(a, b Key) bool {
	withA, withB := p[a], p[b]
	if withA == nil || withB == nil {
		return false
	}
	for i := range min(len(withA.Bits()), len(withB.Bits())) {
		if withA.Bits()[i]&withB.Bits()[i] != 0 {
			return true
		}
	}
	return false
}

// Cover reports whether every file is known to have one of the fields.
func (p Presence) Cover(keys []Key) bool {
	var all, covered big.Int
	for key, files := range p {
		all.Or(&all, files)
		if slices.Contains(keys, key) {
			covered.Or(&covered, files)
		}
	}
	return p != nil && all.Cmp(&covered) == 0
}
