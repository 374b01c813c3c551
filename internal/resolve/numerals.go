package resolve

import (
	"cmp"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
)

// extendNumerals notes how the numbers in texts are written, as $2.50 is, since a view reads no files.
func (r *resolver) extendNumerals() {
	r.Contract.Numerals = slices.Clone(r.Contract.Numerals)
	columns := map[string]bool{}
	for _, d := range r.columns {
		columns[d.Source.String()] = true
		if d.IsText() {
			r.extendNumeral(d.Sources(), d.seen, d.isNew)
		}
	}
	for i, nested := range r.Contract.Paths {
		if nested.Type.Family == catalog.Varchar && !columns[nested.Path.String()] {
			r.extendNumeral([]contract.Path{nested.Path}, r.fields.find(nested.Path), i >= len(r.Prior.Paths))
		}
	}
}

// extendNumeral leaves the reading as it is where the values contradict it, and the view then refuses them.
func (r *resolver) extendNumeral(paths []contract.Path, seen *evidence.Node, isNew bool) {
	if seen == nil || !seen.Forms.Has(evidence.Numbers) {
		return
	}
	var known contract.Reading
	i := slices.IndexFunc(r.Contract.Numerals, isAt(paths))
	if i >= 0 {
		known = r.Contract.Numerals[i].Reading
	}
	roomy := catalog.NumberOf(catalog.MaxPrecision, 18)
	f := r.fitter(&draft{seen: seen})
	f.known = known
	f.known.Lenient, f.known.AnyUnit = true, true
	fit := f.extend(roomy)
	reading := fit.Reading
	if fit.Misfit != nil || reading.BothMarks {
		return
	}
	// Earlier rows have been read with a point.
	changesMark := !isNew && reading.DecimalMark == comma && known.DecimalMark != comma
	if changesMark || reading.Cleaning == (contract.Cleaning{}) && reading.DecimalMark != comma {
		return
	}
	reading.Unit = cmp.Or(known.Unit, onlyUnit(seen))
	reading.AnyUnit = known.AnyUnit || slices.ContainsFunc(seen.Units, func(unit evidence.Unit) bool { return unit.Symbol != reading.Unit })
	numerals := contract.NestedPath{Path: paths[0], Type: roomy, Reading: reading}
	if i < 0 {
		r.Contract.Numerals = append(r.Contract.Numerals, numerals)
	} else {
		r.Contract.Numerals[i] = numerals
	}
}
