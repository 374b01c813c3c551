package evidence

import "terraform-provider-inferred/internal/finding"

// Merge adds the evidence of a later chunk of the same file, whose lines count on from
// lineOffset. It neither keeps nor changes other.
func (n *Node) Merge(other *Node, lineOffset int64) {
	n.merge(other, shift{lines: lineOffset})
}

// shift moves a position from a chunk into its file, or from a file into a sample.
type shift struct {
	file  string
	lines int64
}

func (s shift) apply(p finding.Position) finding.Position {
	if p.File == "" {
		p.File = s.file
	}
	p.Line += s.lines
	return p
}

func (n *Node) merge(other *Node, s shift) {
	if other.Forms.Has(Map) {
		n.Collapse()
	}
	n.mergeOwn(other, s)
	for i, field := range other.Fields {
		switch {
		case field.Forms == 0:
		case n.Forms.Has(Map):
			n.Elements().merge(field, s)
		default:
			n.fieldAt(i, field.Key).merge(field, s)
		}
	}
	if other.Element != nil && other.Element.Forms != 0 {
		n.Elements().merge(other.Element, s)
	}
}

// mergeOwn merges all but the fields and elements.
func (n *Node) mergeOwn(other *Node, s shift) {
	for _, seen := range other.sightings {
		if seen.forms&^n.Forms != 0 {
			n.MarkAt(seen.forms, s.apply(seen.at))
		}
	}
	n.Count += other.Count
	n.Blanks += other.Blanks
	n.Words += other.Words
	n.Glances.merge(other.Glances)
	n.Length.merge(other.Length, s)
	n.IntegerDigits.merge(other.IntegerDigits, s)
	n.Point.merge(other.Point, s)
	n.Comma.merge(other.Comma, s)
	n.Fraction.merge(other.Fraction, s)
	for _, spelling := range other.Spellings {
		spelling.At = s.apply(spelling.At)
		n.addSpelling(spelling)
	}
	for _, unit := range other.Units {
		n.AddUnit(unit.Symbol, s.apply(unit.At))
	}
	n.Clues |= other.Clues
	n.mergeDecimals(other)
}

func (m *Maximum) merge(other Maximum, s shift) {
	if other.N > m.N {
		*m = Maximum{N: other.N, At: s.apply(other.At)}
	}
}

func (d *Digits) merge(other Digits, s shift) {
	d.Whole.merge(other.Whole, s)
	d.Scale.merge(other.Scale, s)
	d.Written = max(d.Written, other.Written)
}

// Collapse treats an object's keys as data: its fields merge into Element.
func (n *Node) Collapse() {
	if n.Forms.Has(Map) {
		return
	}
	n.MarkAt(Map, n.First(Object))
	for _, field := range n.Fields {
		if field.Forms != 0 {
			n.Elements().merge(field, shift{})
		}
	}
	n.Fields, n.index = nil, nil
}

// ForgetCounts follows a Merge of the node. Merging the rest again changes nothing.
func (n *Node) ForgetCounts() {
	n.Count, n.Words, n.Blanks = 0, 0, 0
	if n.decimals != nil {
		n.decimals.unmerged = n.decimals.unmerged[:0]
	}
}

// Reset forgets what was seen but keeps the tree, so that the next chunk allocates nothing.
func (n *Node) Reset() {
	*n = Node{
		Key: n.Key, Fields: n.Fields, Element: n.Element, index: n.index,
		Spellings: n.Spellings[:0], Units: n.Units[:0], sightings: n.sightings[:0],
	}
	for _, field := range n.Fields {
		field.Reset()
	}
	if n.Element != nil {
		n.Element.Reset()
	}
}
