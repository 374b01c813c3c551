package resolve

import (
	"cmp"
	"fmt"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

func (f fitter) fitNumber(fit *typeFit) *Misfit {
	refused := evidence.Values &^ evidence.Numbers
	if fit.Type.Family == catalog.Number {
		refused |= evidence.NonFinite | binaryFloats
	}
	if misfit := cmp.Or(f.refuse(refused, fit.Type), f.refuseExponents()); misfit != nil {
		return misfit
	}
	numbers, misfit := f.readNumbers()
	if misfit != nil {
		return misfit
	}
	fit.Reading.Decimals, fit.Reading.Grouped = numbers.decimals, numbers.grouped
	if f.mixesMarks() {
		fit.Reading.MixedMarks, fit.Reading.Grouped = true, true // the other mark may group thousands
	}
	fit.Reading.Amounts = f.has(evidence.Amount)

	t := fit.Type
	fit.Reading.Exponents = t.Family == catalog.Number && f.has(evidence.Exponents)
	switch precision := numbers.Whole.N + t.Scale; {
	case t.Family == catalog.Float && f.has(evidence.LostInFloat):
		return misfitAt(finding.WouldRound, f.seen.First(evidence.LostInFloat), "a number has more digits than FLOAT keeps")
	case t.Family == catalog.Float:
	case numbers.Scale.N > t.Scale:
		return misfitAt(finding.WouldRound, numbers.Scale.At, fmt.Sprintf("a number with %s would be rounded by %s", finding.Plural(numbers.Scale.N, "decimal"), t)).caught()
	case precision > t.Precision:
		tooLarge := misfitAt(finding.TooLarge, numbers.Whole.At, fmt.Sprintf("a number with %s before the decimal mark does not fit %s", finding.Plural(numbers.Whole.N, "digit"), t)).caught()
		if precision > catalog.MaxPrecision {
			return tooLarge
		}
		fit.Widened, fit.Type.Precision = tooLarge, catalog.MaxPrecision
		if f.sizing == Tight {
			fit.Type.Precision = precision
		}
	}
	return nil
}

// numbers describes a node's numbers once the decimal mark is settled.
type numbers struct {
	evidence.Digits
	decimals   contract.Decimals
	grouped    bool
	fractional bool // some value has a decimal mark or an exponent
}

func (f fitter) readNumbers() (numbers, *Misfit) {
	decimals, misfit := f.decimals()
	if misfit != nil {
		return numbers{}, misfit
	}
	n := numbers{Digits: evidence.Digits{Whole: f.seen.IntegerDigits}, decimals: decimals, grouped: f.has(evidence.Spaced)}
	if decimals.DecimalMark == comma || decimals.BothMarks {
		n.add(f.seen.Comma, f.has(evidence.CommaGrouped|evidence.DottedQuad|evidence.PointOrGroup))
	}
	if decimals.DecimalMark == point || decimals.BothMarks {
		n.add(f.seen.Point, f.has(evidence.PointGrouped|evidence.CommaOrGroup))
		n.fractional = n.fractional || f.has(evidence.PointDecimal)
	}
	return n, nil
}

func (n *numbers) add(digits evidence.Digits, grouped bool) {
	if digits.Whole.N > n.Whole.N {
		n.Whole = digits.Whole
	}
	if digits.Scale.N > n.Scale.N {
		n.Scale = digits.Scale
	}
	n.Written = max(n.Written, digits.Written)
	n.grouped, n.fractional = n.grouped || grouped, n.Written > 0
}

// numberType returns the NUMBER that holds the numbers exactly, if there is one.
func (n numbers) numberType(sizing Sizing, declared bool) (catalog.Type, bool) {
	room := catalog.MaxPrecision - max(n.Whole.N, 1)
	if n.Scale.N > room {
		return catalog.Type{}, false
	}
	switch {
	case declared || !n.fractional && sizing != Tight:
		return catalog.NumberOf(catalog.MaxPrecision, n.Scale.N), true
	case sizing == Tight:
		scale := min(n.Written, room)
		return catalog.NumberOf(max(n.Whole.N, 1)+scale, scale), true
	}
	// A scale can never be altered, so leave room for later files.
	for _, scale := range [...]int{9, 18} {
		if n.Scale.N <= scale && scale <= room {
			return catalog.NumberOf(catalog.MaxPrecision, scale), true
		}
	}
	return catalog.NumberOf(catalog.MaxPrecision, n.Scale.N), true
}

// refuseUnsigned finds a number that its type would hold, but that Snowflake cannot read from the file.
func refuseUnsigned(seen *evidence.Node) *Misfit {
	if seen == nil {
		return nil
	}
	if seen.Clues.Has(evidence.Unsigned) {
		return misfitAt(finding.TooLarge, finding.Position{}, "an unsigned 64-bit number is above 2^63-1, which overflows when Snowflake reads Parquet").
			advise("export the field as decimal(20,0), or leave it out with exclude", finding.Exclude)
	}
	misfit := refuseUnsigned(seen.Element)
	for _, field := range seen.Fields {
		misfit = cmp.Or(misfit, refuseUnsigned(field))
	}
	return misfit
}
