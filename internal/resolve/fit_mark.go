package resolve

import (
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

// The decimal marks.
const point, comma = ".", ","

// What a file's values, in the column or beside it, prove of its mark, and what they leave open.
const (
	provesPoint = evidence.PointOnly | evidence.FileUsesPoint
	provesComma = evidence.CommaOnly | evidence.FileUsesComma
	unproved    = evidence.AssumedPoint | evidence.LikelyPoint | evidence.OpenMark
	twoReadings = evidence.PointOrGroup | evidence.CommaOrGroup
)

func marks(usesPoint, usesComma bool) contract.Decimals {
	switch {
	case usesPoint:
		return contract.Decimals{DecimalMark: point, BothMarks: usesComma}
	case usesComma:
		return contract.Decimals{DecimalMark: comma}
	}
	return contract.Decimals{}
}

// decimals returns the marks by which the values are read. Different files may use different ones.
func (f fitter) decimals() (contract.Decimals, *Misfit) {
	if misfit := f.refuseMarks(); misfit != nil {
		return contract.Decimals{}, misfit
	}
	if given := f.conventions.DecimalSeparator; given != "" {
		open := f.has(unproved | evidence.FileUsesPoint | evidence.FileUsesComma)
		return marks(f.has(evidence.PointOnly) || open && given == point, f.has(evidence.CommaOnly) || open && given == comma), nil
	}
	if f.commasOnlyGroup() {
		return marks(true, false), nil
	}
	if !f.has(unproved) {
		return marks(f.has(provesPoint), f.has(provesComma)), nil
	}
	// A file that proves no mark follows the others.
	switch byPoint, byComma := f.provedMarks(); {
	case byPoint && byComma:
		return contract.Decimals{}, f.unclearMark(unproved, "a separator before three digits could mark decimals or thousands, and the files have used both decimal marks")
	case byComma && f.has(evidence.LikelyPoint):
		return contract.Decimals{}, f.unclearMark(evidence.LikelyPoint, suggestsOtherMark)
	case byPoint || byComma:
		return marks(byPoint, byComma), nil
	case f.has(evidence.OpenMark):
		return contract.Decimals{}, f.unclearMark(evidence.OpenMark, "a separator before three digits could mark decimals or thousands")
	}
	return contract.Decimals{DecimalMark: point, AssumedMark: true}, nil
}

const suggestsOtherMark = "a number has two readings, and its file suggests another decimal mark than the column has had"

// refuseMarks finds the marks that contradict each other, the setting or the rows loaded so far.
func (f fitter) refuseMarks() *Misfit {
	given, known := f.conventions.DecimalSeparator, f.known.Decimals
	onlyBeside := func(beside, own evidence.Forms) bool { return f.has(beside) && !f.has(own) && !known.BothMarks }
	switch {
	case f.has(evidence.TwoMarks) && !f.mixesMarks():
		return misfitAt(finding.UnclearDecimalMark, f.seen.First(evidence.TwoMarks), "some numbers have a decimal point and others a decimal comma")
	case given == point && f.has(evidence.CommaOnly):
		return f.unclearMark(evidence.CommaOnly, "a number has a decimal comma, against decimal_separator")
	case given != "":
	case f.commasOnlyGroup() && f.has(evidence.CommaOnly):
		return f.unclearMark(evidence.CommaOnly, "a number seems to have a decimal comma, in a comma-delimited file")
	case f.commasOnlyGroup():
	case known.AssumedMark && f.has(provesComma):
		return f.unclearMark(provesComma, "the decimal mark is a comma here, but earlier files had numbers with two readings, which were loaded with a decimal point and may be wrong")
	case known.DecimalMark == comma && onlyBeside(evidence.FileUsesPoint, evidence.PointOnly),
		known.DecimalMark == point && onlyBeside(evidence.FileUsesComma, evidence.CommaOnly):
		return f.unclearMark(twoReadings, suggestsOtherMark)
	}
	return nil
}

// mixesMarks reports whether a file has both marks in the column, and no number that leaves its own in doubt.
func (f fitter) mixesMarks() bool {
	const doubtful = twoReadings | evidence.DottedQuad | evidence.Exponents
	return f.has(evidence.TwoMarks) && !f.has(doubtful) && !f.inPlace
}

// commasOnlyGroup keeps the reading of a column that has had a decimal point, and whose type was given
// or is from the first version: in its comma-delimited files, commas only group thousands.
func (f fitter) commasOnlyGroup() bool {
	onlyPoint := f.known.DecimalMark == point && !f.known.BothMarks
	return f.has(evidence.CommaIsNoMark) && f.known.Lenient && onlyPoint
}

// provedMarks returns the marks that these files or earlier ones have proved.
func (f fitter) provedMarks() (byPoint, byComma bool) {
	known := f.known.Decimals
	byPoint = f.has(provesPoint) || known.BothMarks || known.DecimalMark == point && !known.AssumedMark
	byComma = f.has(provesComma) || known.BothMarks || known.DecimalMark == comma
	return byPoint, byComma
}

func (f fitter) provesBothMarks() bool {
	if f.seen == nil || f.refuseMarks() != nil {
		return false
	}
	byPoint, byComma := f.provedMarks()
	return byPoint && byComma
}

func (f fitter) unclearMark(forms evidence.Forms, problem string) *Misfit {
	return misfitAt(finding.UnclearDecimalMark, f.seen.First(forms), problem).advise(`set format = { decimal_separator = "," } or "."`, finding.DecimalSeparator)
}
