package json

import (
	"bytes"
	"encoding/binary"

	"terraform-provider-inferred/internal/evidence"
)

// path is a scanner's view of one evidence node, with what makes the next record quick to read.
type path struct {
	node *evidence.Node

	// As a field:
	lead   lead
	name   string
	next   *path  // the field that last followed this one
	seenIn uint64 // the parent's count of objects when this field was last seen

	// As an object:
	first   *path
	objects uint64
	fields  fieldTable
	isMap   bool
	keys    keySet // of the current object, if it is a map

	element, parent    *path
	isField, isIgnored bool
}

// lead is the text between a brace or comma and a field's value, as it was last written.
type lead struct {
	// words holds its first bytes, and masks is set where it has any.
	words, masks [2]uint64
	rest         []byte
	length       int
	lines        int64
}

const leadWords = 2 * wordSize

// startsAt compares the first bytes of the lead, and endsAt the others. Apart, each is inlined.
func (l *lead) startsAt(data []byte, i int) bool {
	if i > len(data)-leadWords {
		return false
	}
	text := (*[leadWords]byte)(data[i : i+leadWords])
	return (binary.LittleEndian.Uint64(text[:])^l.words[0])&l.masks[0]|(binary.LittleEndian.Uint64(text[wordSize:])^l.words[1])&l.masks[1] == 0
}

func (l *lead) endsAt(data []byte, i int) bool {
	return len(l.rest) == 0 || bytes.HasPrefix(data[i+leadWords:], l.rest)
}

func (l *lead) set(text []byte, lines int64) {
	var first [leadWords]byte
	n := copy(first[:], text)
	l.rest, l.length, l.lines = append(l.rest[:0], text[n:]...), len(text), lines
	for i := range l.words {
		l.words[i] = binary.LittleEndian.Uint64(first[i*wordSize:])
		l.masks[i] = 1<<(8*max(n-i*wordSize, 0)) - 1
	}
}

// tree is a scanner's paths.
type tree struct {
	root, ignored *path
	slabs         []*slab
	taken         int // of the slabs' paths
	paths         int
}

// Paths are allocated together, and reused from one small file to the next.
type slab [16]path

// clear starts again with a new root. The paths keep their room and their names, which the next file is likely to repeat.
func (t *tree) clear() {
	*t = tree{slabs: t.slabs}
	t.root = t.newPath(nil, evidence.NewNode(evidence.Key{}))
}

// reset forgets the evidence. It keeps the paths for the next chunk, unless they are many and
// mostly did not recur in this one.
func (t *tree) reset() {
	if t.paths > evidence.MaxPaths/10 && 2*countSeen(t.root.node) < t.paths {
		t.slabs = nil
		t.clear()
	}
	t.root.node.Reset()
}

func countSeen(n *evidence.Node) int {
	if n == nil || n.Forms == 0 {
		return 0
	}
	seen := 1 + countSeen(n.Element)
	for _, field := range n.Fields {
		seen += countSeen(field)
	}
	return seen
}

func (t *tree) newPath(parent *path, node *evidence.Node) *path {
	p := t.takePath(parent)
	p.attach(node)
	return p
}

func (p *path) attach(node *evidence.Node) { p.node, p.isMap = node, node.Forms.Has(evidence.Map) }

func (t *tree) takePath(parent *path) *path {
	t.paths++
	const perSlab = len(slab{})
	if t.taken == len(t.slabs)*perSlab {
		t.slabs = append(t.slabs, &slab{})
	}
	p := &t.slabs[t.taken/perSlab][t.taken%perSlab]
	t.taken++
	*p = path{parent: parent, name: p.name, lead: lead{rest: p.lead.rest[:0]}, fields: p.fields.emptied()}
	return p
}

func (t *tree) addField(p *path, name []byte) *path {
	field := t.takePath(p)
	if field.name != string(name) {
		field.name = string(name)
	}
	key := evidence.Key{Name: field.name}
	if len(p.node.Fields) > p.fields.count { // a map's entries have merged into the node
		field.attach(p.node.Field(key))
	} else {
		field.attach(p.node.AddField(key))
	}
	field.isField = true
	p.fields.add(field)
	return field
}

func (t *tree) elements(p *path) *path {
	if p.element != nil {
		return p.element
	}
	return t.addElement(p)
}

func (t *tree) addElement(p *path) *path {
	if t.paths > mostPaths && !p.isIgnored {
		p.node.Elements().Mark(opaque, 0)
		return t.ignoredUnder(p)
	}
	p.element = t.newPath(p, p.node.Elements())
	if p.isIgnored {
		p.element.isIgnored, p.element.isMap = true, true
	}
	return p.element
}

// ignoredUnder returns the path for values that are checked but leave no evidence.
func (t *tree) ignoredUnder(parent *path) *path {
	if t.ignored == nil {
		t.ignored = &path{node: &evidence.Node{}, isIgnored: true, isMap: true}
	}
	t.ignored.parent = parent
	return t.ignored
}
