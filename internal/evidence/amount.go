package evidence

import (
	"slices"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/spelling"
)

// Unit is a currency or the percent sign, from spelling's list, and where it was first seen.
type Unit struct {
	Symbol string
	At     finding.Position
}

// AddUnit records a unit.
func (n *Node) AddUnit(symbol string, at finding.Position) {
	if !slices.ContainsFunc(n.Units, func(u Unit) bool { return u.Symbol == symbol }) {
		n.Units = append(n.Units, Unit{symbol, at})
	}
}

// amount classifies money, a percentage or a number with an accountant's sign, and returns 0 for any other text.
func (n *Node) amount(text []byte, line int64) Forms {
	var amount spelling.Amount
	if !amount.Read(text) {
		return 0
	}
	forms := n.plainNumber(amount.Numeral, line)
	if forms == 0 {
		forms = n.separatedNumber(amount.Numeral, line)
	}
	switch {
	case !forms.Has(Numbers):
		return 0
	case forms.Has(Bit | CompactDate):
		forms = Integer
	case forms.Has(DottedQuad) && amount.Unit != "":
		forms = forms&^DottedQuad | CommaGrouped
	}
	if amount.Unit != "" {
		n.AddUnit(amount.Unit, finding.Position{Line: line})
	}
	if amount.LooseSign {
		n.Clues |= LooseSign
	}
	if amount.Side != "" {
		n.Clues |= Sided
	}
	return forms | Amount | when(amount.Negative, Negative)
}

// markForMoney corrects a file's unproved decimal mark by a column's currency. Money seldom
// has three decimals, so $1,500 is thousands, and €1.500 may well be.
func (n *Node) markForMoney(fileMark Forms) Forms {
	if len(n.Units) != 1 || n.Units[0].Symbol == spelling.Percent || fileMark.Has(FileUsesPoint|FileUsesComma) {
		return fileMark
	}
	switch {
	case n.Forms.Has(PointOrGroup):
		return OpenMark
	case spelling.GroupsByComma(n.Units[0].Symbol):
		return LikelyPoint
	}
	return fileMark
}
