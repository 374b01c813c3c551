// Package evidence records what was seen at each path of the sample files: forms, digits
// and lengths, never a value. Merging evidence in any order gives the same types.
package evidence

import (
	"slices"
	"strconv"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/spelling"
)

// Limits on what a sample may hold.
const (
	MaxColumns     = 2000
	MaxDepth       = 1000
	MaxRecordBytes = 128 << 20
	MaxPaths       = 100_000
)

// Key identifies a field within its object or header.
type Key struct {
	Name string `json:"name"`
	// Nth tells apart the CSV columns that a name cannot. It is 2 for the second column
	// of one name, and the position from 1 for a column without a name; otherwise 0.
	Nth int `json:"nth,omitempty"`
}

// Unnamed reports whether the key stands for a CSV column known only by position.
func (k Key) Unnamed() bool { return k.Name == "" && k.Nth > 0 }

// String is the name as written in the file, or $1, $2 for an unnamed column.
func (k Key) String() string {
	if k.Unnamed() {
		return "$" + strconv.Itoa(k.Nth)
	}
	return k.Name
}

// Maximum is the largest size seen, and where it was first reached.
type Maximum struct {
	N  int
	At finding.Position
}

// Raise records a size seen on a line.
func (m *Maximum) Raise(n int, line int64) {
	if n > m.N {
		*m = Maximum{N: n, At: finding.Position{Line: line}}
	}
}

// Digits sizes the numbers of a node under one choice of decimal mark.
type Digits struct {
	Whole   Maximum // before the mark
	Scale   Maximum // after it, without trailing zeros
	Written int     // after it, as written
}

// Spelling is one way of writing dates or times other than ISO 8601.
type Spelling struct {
	// Pattern is a Snowflake format such as DD-MON-YYYY, with ?? for each of a day and a
	// month whose order is open, or a count such as spelling.EpochSeconds.
	Pattern string
	At      finding.Position

	layout spelling.Layout // nil unless a text gave the pattern
}

type sighting struct {
	forms Forms
	at    finding.Position
}

// Node is the evidence for one path: a column, a nested field, or an array's elements.
// The zero Node has seen nothing. A Node is not safe for concurrent writes.
type Node struct {
	Forms  Forms
	Clues  Clues
	Count  int64 // values, nulls included
	Blanks int64 // values of the forms in Nulls
	Words  int64 // values of the forms in Texts

	Length        Maximum // characters of a scalar's text
	IntegerDigits Maximum // of the forms in Integers
	Point, Comma  Digits  // of the other numbers, under each decimal mark
	Fraction      Maximum // digits of a second, without trailing zeros
	Spellings     []Spelling
	Units         []Unit
	Glances       Glances

	Key     Key
	Fields  []*Node // in first-seen order
	Element *Node   // an array's elements, or a map's values

	sightings []sighting
	index     *fieldIndex   // nil for a few fields
	decimals  *keptDecimals // until the file is finished
}

// Mark records forms without counting a value.
func (n *Node) Mark(forms Forms, line int64) {
	if forms&^n.Forms != 0 {
		n.MarkAt(forms, finding.Position{Line: line})
	}
}

// Observe records one value that needs no measuring: a null, boolean, object or array.
func (n *Node) Observe(forms Forms, line int64) {
	n.Count++
	if forms.Has(Nulls) {
		n.Blanks++
	}
	n.Mark(forms, line)
}

// MarkAt records forms seen at a position.
//
//go:noinline
func (n *Node) MarkAt(forms Forms, at finding.Position) {
	if forms &^= n.Forms; forms != 0 {
		n.Forms |= forms
		n.sightings = append(n.sightings, sighting{forms, at})
	}
}

// First returns where any of the forms was first seen.
func (n *Node) First(forms Forms) finding.Position {
	at, _ := n.Sighting(forms)
	return at
}

// Sighting returns where any of the forms was first seen, and which.
func (n *Node) Sighting(forms Forms) (finding.Position, Forms) {
	for _, s := range n.sightings {
		if s.forms.Has(forms) {
			return s.at, s.forms & forms
		}
	}
	return finding.Position{}, 0
}

// Spell records a date or time pattern.
func (n *Node) Spell(pattern string, at finding.Position) {
	n.addSpelling(Spelling{Pattern: pattern, At: at})
}

func (n *Node) addSpelling(written Spelling) {
	if !slices.ContainsFunc(n.Spellings, func(s Spelling) bool { return s.Pattern == written.Pattern }) {
		n.Spellings = append(n.Spellings, written)
	}
}
