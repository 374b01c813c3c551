package evidence

import (
	"bytes"
	"slices"
	"sync"

	"terraform-provider-inferred/internal/spelling"
)

// Section numbers and tariff codes tell 4.1 from 4.10. To find such twins, a node keeps a
// CSV column's decimals until something shows them to be quantities, or the file ends.

// mostDecimals is the most distinct ones that are kept. More are taken for quantities.
const mostDecimals = 1 << 14

// packedDecimal has a 1, and then four bits for each character of a decimal.
type packedDecimal = uint64

// keptDecimals are a column's decimals.
type keptDecimals struct {
	// unmerged lists those since the last ForgetCounts.
	unmerged []packedDecimal
	// distinct is nil while there are few, which are then listed each time they come.
	distinct *WordSet
}

// fewDecimals is more than most columns show before one is a quantity.
const fewDecimals = 64

var spareDecimals = sync.Pool{New: func() any { return &keptDecimals{} }}

func (k *keptDecimals) add(packed packedDecimal) {
	if k.distinct == nil && len(k.unmerged) == fewDecimals {
		k.distinct = &WordSet{}
		for _, listed := range k.unmerged {
			k.distinct.Add(listed)
		}
	}
	if k.distinct == nil || k.distinct.Add(packed) {
		k.unmerged = append(k.unmerged, packed)
	}
}

func (k *keptDecimals) listed() []packedDecimal {
	if k == nil {
		return nil
	}
	return k.unmerged
}

func (k *keptDecimals) has(packed packedDecimal) bool {
	if k.distinct == nil {
		return slices.Contains(k.unmerged, packed)
	}
	return k.distinct.Has(packed)
}

// quantityForms are those that no column of such codes has.
const quantityForms = Values&^(Integer|Bit|CompactDate|PointDecimal|PointOrGroup|CommaDecimal|CommaOrGroup) | Negative | Amount

// HasTwins reports whether the numbers are codes, some of which differ only in a last zero.
func (n *Node) HasTwins() bool { return n.Clues.Has(Twins) && !n.Clues.Has(Quantity) }

// HasDecimal reports whether text is one of many decimals that the node keeps, and so would add nothing but a count.
func (n *Node) HasDecimal(text []byte) bool {
	if n.decimals == nil || n.decimals.distinct == nil || len(text) > spelling.LongestCode {
		return false
	}
	packed, ok := pack(text)
	return ok && n.decimals.distinct.Has(packed)
}

func isMark(c byte) bool { return c == '.' || c == ',' }

func pack(text []byte) (packed packedDecimal, ok bool) {
	packed = 1
	for _, c := range text {
		if !isDigit(c) && !isMark(c) {
			return 0, false
		}
		packed = packed<<4 | packedDecimal(c&0x0F)
	}
	return packed, true
}

// keepDecimal takes any cell of a column that may still be codes.
func (n *Node) keepDecimal(text []byte) {
	if n.Forms.Has(quantityForms) {
		n.takeForQuantities()
		return
	}
	if !slices.ContainsFunc(text, isMark) {
		return
	}
	if isPadding(text[0]) || isPadding(text[len(text)-1]) {
		text = bytes.Trim(text, spelling.Padding)
	}
	packed, ok := pack(text)
	if !ok || !spelling.MayBeCode(text) {
		n.takeForQuantities()
		return
	}
	n.addDecimal(packed)
}

func (n *Node) addDecimal(packed packedDecimal) {
	if n.Clues.Has(Quantity) {
		return
	}
	if n.decimals == nil {
		n.decimals = spareDecimals.Get().(*keptDecimals)
	}
	n.decimals.add(packed)
	if n.decimals.distinct != nil && n.decimals.distinct.count > mostDecimals {
		n.takeForQuantities()
	}
}

func (n *Node) mergeDecimals(other *Node) {
	if n.Clues.Has(Quantity) {
		n.ForgetDecimals()
	}
	for _, packed := range other.decimals.listed() {
		n.addDecimal(packed)
	}
}

func (n *Node) takeForQuantities() {
	n.Clues |= Quantity
	n.ForgetDecimals()
}

// findTwins ends a file's search, and forgets its decimals.
func (n *Node) findTwins() {
	for _, packed := range n.decimals.listed() {
		for packed&0x0F == 0 {
			packed >>= 4
			if n.decimals.has(packed) {
				n.Clues |= Twins
			}
		}
	}
	n.ForgetDecimals()
}

// ForgetDecimals is for a node whose cells only stood for the real ones.
func (n *Node) ForgetDecimals() {
	if n.decimals != nil {
		*n.decimals = keptDecimals{unmerged: n.decimals.unmerged[:0]}
		spareDecimals.Put(n.decimals)
		n.decimals = nil
	}
}
