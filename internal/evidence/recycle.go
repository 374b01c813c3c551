package evidence

import "sync"

// A small file's evidence is larger than the file, so with thousands of them the time goes
// to allocating nodes unless those are reused.
var spareNodes = sync.Pool{New: func() any { return &Node{} }}

// NewNode returns a node that has seen nothing.
func NewNode(key Key) *Node {
	node := spareNodes.Get().(*Node)
	node.Key = key
	return node
}

// Recycle hands the node and all under it to later scans. Nothing may use them afterwards.
func (n *Node) Recycle() {
	if n == nil {
		return
	}
	for _, field := range n.Fields {
		field.Recycle()
	}
	n.Element.Recycle()
	clear(n.Fields)
	*n = Node{Fields: n.Fields[:0], sightings: n.sightings[:0]}
	spareNodes.Put(n)
}
