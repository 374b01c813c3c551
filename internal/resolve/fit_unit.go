package resolve

import (
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/spelling"
)

// onlyUnit returns the unit of a node's numbers, if they have just one.
func onlyUnit(seen *evidence.Node) string {
	if seen == nil || len(seen.Units) != 1 {
		return ""
	}
	return seen.Units[0].Symbol
}

// decideUnit gives a number the unit of its first files, and lets an override's type take any.
func (d *draft) decideUnit() {
	if !isNumeric(d.Type) {
		return
	}
	hasAmounts := d.seen != nil && (d.seen.Forms.Has(evidence.Amount) || len(d.seen.Units) > 0)
	needsLeeway := hasAmounts || d.Reading.Unit == spelling.Percent && hasBareFractions(d.seen)
	d.Reading.AnyUnit = d.override.Type != nil && (d.isNew || needsLeeway || d.Reading.AnyUnit)
	if d.isNew {
		d.Reading.Unit = onlyUnit(d.seen)
	}
	found := percentages(d.seen)
	if len(found) == 0 || d.Reading.Percentages != "" {
		return
	}
	if d.isNew || d.Reading.AnyUnit {
		d.Reading.Percentages = found[0].Symbol
	}
	if d.isNew && len(found) > 1 {
		d.Reading.Unit = found[0].Symbol // so that only the other files are misfits
	}
}

// percentages returns the units in which a node has percentages.
func percentages(seen *evidence.Node) []evidence.Unit {
	if seen == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(seen.Units), func(unit evidence.Unit) bool {
		return unit.Symbol != spelling.Percent && unit.Symbol != spelling.Share
	})
}

// mixesPercentages reports whether 12.5% comes as both 12.5 and 0.125. Text would not mend that, so it stops the plan.
func mixesPercentages(seen *evidence.Node) bool { return len(percentages(seen)) > 1 }

// refusePercentages keeps 12.5 and 0.125 from both standing for 12.5%.
func (f fitter) refusePercentages(t catalog.Type) *Misfit {
	if !isNumeric(t) || f.known.Percentages == "" {
		return nil
	}
	for _, unit := range percentages(f.seen) {
		if unit.Symbol != f.known.Percentages {
			return f.wrongUnit(unit, "a workbook's percent cell loads 50% as 0.5 and the text 50% loads as 50, and the column would hold both").
				advise("save the percentages in the same way in every file, or give the workbooks a table of their own", finding.Files)
		}
	}
	return nil
}

// refuseUnits refuses a unit other than the column's, since the number alone would not show it.
func (f fitter) refuseUnits(t catalog.Type) *Misfit {
	if !isNumeric(t) || f.known.AnyUnit {
		return nil
	}
	if f.known.Unit == spelling.Percent && hasBareFractions(f.seen) {
		return misfitAt(finding.WrongKind, f.seen.First(fractions), "the column is in %, but these numbers lack the sign, so 0.5 may stand for 50%").
			advise("write them with the sign, or if they are percentages all the same, "+f.confirmType(t), finding.Overrides)
	}
	for _, unit := range f.seen.Units {
		problem := fmt.Sprintf("a number is in %s, but the column is in %s", unit.Symbol, f.known.Unit)
		switch {
		case unit.Symbol == f.known.Unit:
			continue
		case f.known.Unit != "":
		case f.onlyShowsItsUnit():
			continue
		case len(f.seen.Units) > 1:
			unit = f.seen.Units[1]
			problem = fmt.Sprintf("some numbers are in %s and others in %s", f.seen.Units[0].Symbol, unit.Symbol)
		default:
			problem = fmt.Sprintf("a number is in %s, but the column has had no unit", unit.Symbol)
		}
		return f.wrongUnit(unit, problem).
			advise("if the units do not matter, load the numbers without them: "+f.confirmType(t), finding.Overrides).caught()
	}
	return nil
}

const fractions = evidence.PointDecimal | evidence.CommaDecimal | evidence.PointOrGroup | evidence.CommaOrGroup

func hasBareFractions(seen *evidence.Node) bool {
	return seen != nil && len(seen.Units) == 0 && seen.Forms.Has(fractions)
}

// refuseSides leaves it to the user whether CR or DR is negative.
func (f fitter) refuseSides(t catalog.Type) *Misfit {
	side, _ := spelling.NegativeSide(f.known.Given)
	if !isNumeric(t) || !f.seen.Clues.Has(evidence.Sided) || side != "" {
		return nil
	}
	advice := fmt.Sprintf("set %s if debits are negative, as in a bank account, or %q if credits are",
		finding.HCLOverride(f.column, "format = "+finding.HCLString(spelling.Debit.Format())), spelling.Credit.Format())
	return misfitAt(finding.WrongKind, f.seen.First(evidence.Amount), "a number has CR or DR in place of a sign").advise(advice, finding.Overrides)
}

func (f fitter) wrongUnit(unit evidence.Unit, problem string) *Misfit {
	misfit := misfitAt(finding.WrongKind, unit.At, problem)
	misfit.WholeFile = f.seen.Clues.Has(evidence.UnitInFormat)
	return misfit
}

// onlyShowsItsUnit reports whether plain numbers have a format with a unit, which leaves them what they were.
func (f fitter) onlyShowsItsUnit() bool {
	unit := onlyUnit(f.seen)
	return unit != "" && unit != spelling.Share && !f.has(evidence.Amount)
}

// refuseExponents keeps amounts and scientific notation apart, since no one conversion reads both.
func (f fitter) refuseExponents() *Misfit {
	const scientific = evidence.Exponents | evidence.NonFinite
	hasAmounts := f.has(evidence.Amount) || f.known.Amounts
	if hasAmounts && (f.has(scientific) || f.known.Exponents && f.has(evidence.Amount)) {
		return misfitAt(finding.WrongKind, f.seen.First(scientific|evidence.Amount), "some numbers have a unit or an accountant's sign, and others an exponent, NaN or infinity")
	}
	return nil
}

// hasDoubtfulSigns reports whether the values are such as (12) or 12-, with nothing to show that they are amounts.
func (f fitter) hasDoubtfulSigns() bool {
	isAmount := f.known.Amounts || len(f.seen.Units) > 0 || f.has(evidence.Numbers&^plainIntegers)
	return f.seen.Clues.Has(evidence.LooseSign) && !isAmount
}

func (f fitter) confirmType(t catalog.Type) string {
	return "set " + finding.HCLOverride(f.column, "type = "+finding.HCLString(t.SQL()))
}
