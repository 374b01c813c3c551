package evidence

import (
	"maps"
	"slices"
)

// Searching a few fields is faster than hashing, and most nodes have only a few.
const fieldsWorthAnIndex = 32

// fieldIndex holds the places of a node's fields.
type fieldIndex struct {
	// byName has the keys without an Nth, since a map of strings is much the faster.
	byName map[string]int
	byKey  map[Key]int
	// shared means that other nodes use it too, so it must be copied to be changed.
	shared bool
}

func (x *fieldIndex) set(key Key, place int) {
	if key.Nth == 0 {
		x.byName[key.Name] = place
	} else {
		x.byKey[key] = place
	}
}

func (x *fieldIndex) find(key Key) (place int, found bool) {
	if key.Nth == 0 {
		place, found = x.byName[key.Name]
	} else {
		place, found = x.byKey[key]
	}
	return place, found
}

// indexOf returns nil for a few keys.
func indexOf(keys []Key) *fieldIndex {
	if len(keys) <= fieldsWorthAnIndex {
		return nil
	}
	index := &fieldIndex{byName: make(map[string]int, len(keys)), byKey: map[Key]int{}}
	for place, key := range keys {
		index.set(key, place)
	}
	return index
}

// Outline makes the records of any number of files that have the same fields. It is safe for concurrent use.
type Outline struct {
	Keys  []Key
	index *fieldIndex
}

// NewOutline takes distinct keys.
func NewOutline(keys []Key) Outline {
	index := indexOf(keys)
	if index != nil {
		index.shared = true
	}
	return Outline{keys, index}
}

// NewRecords returns a node with the outline's fields, which have seen nothing.
func (o Outline) NewRecords() *Node {
	records := &Node{Fields: make([]*Node, len(o.Keys)), index: o.index}
	for i, key := range o.Keys {
		records.Fields[i] = NewNode(key)
	}
	return records
}

// Place returns where in Fields the one with that key is, or -1. A nil node has no fields.
func (n *Node) Place(key Key) int {
	if n == nil {
		return -1
	}
	if n.index != nil {
		if place, found := n.index.find(key); found {
			return place
		}
		return -1
	}
	for place, field := range n.Fields {
		if field.Key == key {
			return place
		}
	}
	return -1
}

// PlaceNear is Place for a field that is likely at a place, as it is in files of one feed.
func (n *Node) PlaceNear(likely int, key Key) int {
	if likely < len(n.Fields) && n.Fields[likely].Key == key {
		return likely
	}
	return n.Place(key)
}

// Lookup returns the field with that key, or nil.
func (n *Node) Lookup(key Key) *Node {
	if place := n.Place(key); place >= 0 {
		return n.Fields[place]
	}
	return nil
}

// lookupAt is Lookup for a field that is likely at a place.
func (n *Node) lookupAt(likely int, key Key) *Node {
	if place := n.PlaceNear(likely, key); place >= 0 {
		return n.Fields[place]
	}
	return nil
}

// fieldAt is Field for one that is likely at a place.
func (n *Node) fieldAt(likely int, key Key) *Node {
	if field := n.lookupAt(likely, key); field != nil {
		return field
	}
	return n.AddField(key)
}

// Field returns the field with that key, adding it if it is new.
func (n *Node) Field(key Key) *Node { return n.fieldAt(0, key) }

// AddField adds a field that the node lacks.
func (n *Node) AddField(key Key) *Node {
	field := NewNode(key)
	n.Fields = append(n.Fields, field)
	if n.index == nil {
		if len(n.Fields) > fieldsWorthAnIndex {
			n.reindex()
		}
		return field
	}
	if n.index.shared {
		n.index = &fieldIndex{byName: maps.Clone(n.index.byName), byKey: maps.Clone(n.index.byKey)}
	}
	n.index.set(key, len(n.Fields)-1)
	return field
}

func (n *Node) reindex() { n.index = indexOf(n.FieldKeys()) }

// FieldKeys lists the keys of the node's fields.
func (n *Node) FieldKeys() []Key {
	keys := make([]Key, len(n.Fields))
	for i, field := range n.Fields {
		keys[i] = field.Key
	}
	return keys
}

// HasKeys reports whether FieldKeys would return these.
func (n *Node) HasKeys(keys []Key) bool {
	return slices.EqualFunc(n.Fields, keys, func(field *Node, key Key) bool { return field.Key == key })
}

// RenameFields changes the fields' names, which must stay distinct.
func (n *Node) RenameFields(rename func(string) string) {
	for _, field := range n.Fields {
		field.Key.Name = rename(field.Key.Name)
	}
	n.reindex()
}

// Elements returns the node for an array's elements or a map's values, adding it if it is new.
func (n *Node) Elements() *Node {
	if n.Element == nil {
		n.Element = NewNode(Key{})
	}
	return n.Element
}
