package resolve

import (
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

// unplaced reports what the files hold and no column would keep.
func (f fields) unplaced(c contract.Contract) []Misfit {
	whole := finding.Position{}
	switch {
	case c.Dialect.Type == "":
		return []Misfit{*misfitAt(finding.UnknownField, whole, "the table has no sample, so no field is mapped to a column").
			advise("set the table's files or from_schema")}
	case c.Dialect.Type != f.fileType:
		return []Misfit{*misfitAt(finding.OtherFileType, whole, fmt.Sprintf("the file is %s, but the table was inferred from %s", f.fileType, c.Dialect.Type))}
	}
	var misfits []Misfit
	if f.keys != nil && !c.HasRole(contract.FromKey) {
		misfits = append(misfits, *misfitAt(finding.UnknownField, whole, "the file is an object keyed by id, and the table has no column for the keys").
			advise("set the table's files to include it"))
	}
	if len(f.path.Fields) > 0 && c.HasPathColumns() {
		for _, field := range f.unheldInPath(heldFields(c.Columns, c.Dropped), newExclusions(c.Exclude)) {
			misfits = append(misfits, *misfitAt(finding.UnknownField, whole, fmt.Sprintf("%q in the path has no column", field.Key)).
				advise("set the table's files to include this one, or exclude to leave it out", finding.Exclude))
		}
	}
	if c.HasRole(contract.FromRecord) || c.HasRole(contract.FromValue) {
		return misfits
	}
	if scalars := evidence.Values &^ evidence.Object; f.records.Forms.Has(scalars) {
		misfits = append(misfits, *misfitAt(finding.UnknownField, f.records.First(scalars), "a record is not an object, so it has none of the table's columns").
			advise("correct the file, or set records_path", finding.RecordsPath))
	}
	return append(misfits, f.withoutColumn(c)...)
}

// areColumnsOf reports whether each field is the source of a column. It spares the usual file every search for other names.
func (f fields) areColumnsOf(c contract.Contract) bool {
	isSource, next := make([]bool, len(f.records.Fields)), 0
	for i := range c.Columns {
		key, isTopLevel := topLevelKey(&c.Columns[i])
		if !isTopLevel {
			continue
		}
		if place := f.records.PlaceNear(next, key); place >= 0 {
			isSource[place], next = true, place+1
		}
	}
	hasUnnamed := f.records.Forms.Has(evidence.DataKeys | evidence.Map)
	return len(isSource) > 0 && !slices.Contains(isSource, false) && !hasUnnamed
}

// withoutColumn names the fields that have no column, unless they may be data: the keys of
// a map, or the cells of a first row.
func (f fields) withoutColumn(c contract.Contract) []Misfit {
	if f.haveColumns || f.areColumnsOf(c) {
		return nil
	}
	named, data := f.unheld(heldFields(c.Columns, c.Dropped), newExclusions(c.Exclude))
	if at, found := f.firstDataKey(data); found {
		return []Misfit{*misfitAt(finding.KeyIsData, at, "a record has a key that is data, such as an address, an id or a date, and so cannot name a column").
			advise(`set layout = "both" to keep such keys in RAW, or exclude to leave them out; if each entry is a record, set records_path = "*"`,
				finding.Layout, finding.Exclude, finding.RecordsPath)}
	}
	const anything = evidence.Values | evidence.Nulls
	if len(named) > 0 && len(named) == len(f.records.Fields) {
		return []Misfit{*misfitAt(finding.UnknownField, named[0].First(anything), "none of the file's fields has a column, so it may belong to another table").
			advise("set the table's files to include it only if its fields are new")}
	}
	if len(named) == 0 && f.fillsNoColumn(c) {
		return []Misfit{*misfitAt(finding.UnknownField, finding.Position{}, "all of the file's fields are excluded or dropped, so it has nothing to load").
			advise("leave the file out of files", finding.Files)}
	}
	var misfits []Misfit
	for _, field := range named {
		misfits = append(misfits, *misfitAt(finding.UnknownField, field.First(anything), fmt.Sprintf("field %q has no column", field.Key)).
			advise("set the table's files to include this one, or exclude to leave the field out", finding.Exclude))
	}
	return misfits
}

// fillsNoColumn reports whether a CSV file leaves COPY no field to select.
func (f fields) fillsNoColumn(c contract.Contract) bool {
	if !f.isOneFile || f.fileType != evidence.CSV {
		return false
	}
	return !slices.ContainsFunc(c.Columns, func(column contract.Column) bool { return len(f.present(column)) > 0 })
}

func (f fields) firstDataKey(data []*evidence.Node) (finding.Position, bool) {
	const unnamed = evidence.DataKeys | evidence.Map
	if len(data) > 0 {
		return data[0].First(evidence.Values | evidence.Nulls), true
	}
	return f.records.First(unnamed), f.records.Forms.Has(unnamed)
}
