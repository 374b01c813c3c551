package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

// Conversion is how one file's records become rows.
type Conversion struct {
	// Bindings has one entry for each column of the contract.
	Bindings []Binding
	// Header lists a CSV file's columns as the contract spells them, which is as RAW keeps them.
	Header []evidence.Key
	// NumbersAsText lists the places in a JSON record whose numbers go into a VARCHAR, and would
	// not arrive there as written. They must be made strings before Snowflake parses them.
	NumbersAsText [][]string
}

// Binding ties a column to one file.
type Binding struct {
	// Column has the Source and Reading that this file needs.
	contract.Column
	// Position is a CSV field's number, from 1.
	Position int
	// Present is false if the file has nothing for the column, and HasValues if it has only nulls.
	Present, HasValues bool
	// FromPath is the value that the file's path gives to every row, if it does.
	FromPath *evidence.PathField
	// TakesDefault means that the column must be left to its default.
	TakesDefault bool
}

// Misfit is something that a load would drop, round, change or refuse.
type Misfit struct {
	finding.Finding
	// Caught means that a strict conversion makes Snowflake reject the rows at fault, so
	// that a load may go on without them.
	Caught bool
	// WholeFile means that the rows' text does not show the fault, so no choice of rows mends it.
	WholeFile bool
	// Needs is a type that holds both the column's values and the files', where another type
	// would help. Only Resolve works it out.
	Needs catalog.Type
}

func misfitAt(code finding.Code, at finding.Position, problem string) *Misfit {
	return &Misfit{Finding: finding.New(code, at, problem)}
}

func (m *Misfit) advise(advice string, settings ...finding.Setting) *Misfit {
	m.Finding = m.Advise(advice, settings...)
	return m
}

func (m *Misfit) caught() *Misfit {
	m.Caught = true
	return m
}

// Findings returns the misfits as findings.
func Findings(misfits []Misfit) finding.List {
	list := make(finding.List, len(misfits))
	for i, misfit := range misfits {
		list[i] = misfit.Finding
	}
	return list
}

// Fit is the one verdict on whether a file belongs in a table. It returns the conversion that
// loads the file, which is good as it stands only if there are no misfits. Resolve gives its
// verdict on a sample in the same way.
func Fit(c contract.Contract, file *evidence.File) (Conversion, []Misfit) {
	f := fields{
		records: file.Records, keys: file.Keys, path: file.PathEvidence(), pathFields: file.PathFields,
		fileType: file.Dialect.Type, hasRows: file.Rows > 0, isOneFile: true, nullsUncounted: file.NullsUncounted,
	}
	f.haveColumns = f.areColumnsOf(c)
	if f.fileType == evidence.CSV && !f.haveColumns {
		f.records = evidence.NewNames(c.Fields()).Respell(file.Records)
	}
	conversion, misfits := f.fit(c)
	misfits = append(misfits, f.unsigned(c)...)
	for i := range misfits {
		misfits[i].At.File = file.Name
	}
	return conversion, misfits
}

// unsigned names the columns that have a number which Snowflake cannot read from the file.
func (f fields) unsigned(c contract.Contract) (misfits []Misfit) {
	if refuseUnsigned(f.records) == nil {
		return nil
	}
	for _, column := range c.Columns {
		if misfit := refuseUnsigned(f.evidenceFor(column)); misfit != nil {
			misfit.Column = column.Name
			misfits = append(misfits, *misfit)
		}
	}
	return misfits
}

func (f fields) fit(c contract.Contract) (conversion Conversion, misfits []Misfit) {
	if f.hasRows {
		misfits = f.unplaced(c)
	}
	if f.fileType == evidence.CSV {
		conversion.Header = f.records.FieldKeys()
	}
	conversion.Bindings = make([]Binding, len(c.Columns))
	for i := range c.Columns {
		binding := &conversion.Bindings[i]
		binding.Column = c.Columns[i]
		seen, twoSources := f.bind(binding)
		for _, misfit := range []*Misfit{twoSources, binding.read(seen, c.Conventions), f.missingValue(binding, seen)} {
			if misfit != nil {
				misfit.Column = binding.Name
				misfits = append(misfits, *misfit)
			}
		}
		if keys, needed := numbersAsText(binding, seen); needed {
			conversion.NumbersAsText = append(conversion.NumbersAsText, keys)
		}
	}
	return conversion, misfits
}

// bind ties a binding's column to the field that feeds it, and returns that field's evidence.
func (f fields) bind(b *Binding) (seen *evidence.Node, twoSources *Misfit) {
	place := f.soleField(&b.Column)
	if place >= 0 {
		seen = f.records.Fields[place]
	} else {
		seen, twoSources = f.evidenceFor(b.Column), f.twoSources(b.Column)
		place = f.chooseSource(b)
	}
	if f.fileType == evidence.CSV {
		b.Position = place + 1
	}
	b.Present = seen != nil || b.Role != contract.FromField && b.Role != contract.FromKey
	b.HasValues = seen != nil && seen.Forms.Has(evidence.Values)
	b.TakesDefault = b.Defaulted && !b.Present
	return seen, twoSources
}

// soleField returns the place of the top-level field that alone can feed a column, as one does most. Otherwise it returns -1.
func (f fields) soleField(column *contract.Column) int {
	key, isTopLevel := topLevelKey(column)
	if !isTopLevel || len(column.Aliases) > 0 || f.records.Forms.Has(evidence.Map) {
		return -1
	}
	if column.Source.Find(f.path) != nil {
		return -1
	}
	return f.records.Place(key)
}

func topLevelKey(column *contract.Column) (_ evidence.Key, isTopLevel bool) {
	if column.Role != contract.FromField || len(column.Source) != 1 {
		return evidence.Key{}, false
	}
	return column.Source[0].Key, column.Source[0].Kind == contract.ToField
}

// chooseSource gives the binding the first of its sources that is present, and returns its place in the records, or -1.
func (f fields) chooseSource(b *Binding) (place int) {
	sources := f.present(b.Column)
	if len(sources) == 0 {
		return -1
	}
	b.Source = sources[0]
	if i := slices.IndexFunc(f.pathFields, func(field evidence.PathField) bool { return b.Source.Equal(contract.FieldPath(field.Key)) }); i >= 0 {
		b.FromPath = &f.pathFields[i]
	}
	return f.records.Place(b.Source[0].Key)
}

// read gives the binding the reading that these values alone need.
func (b *Binding) read(seen *evidence.Node, conventions contract.Conventions) *Misfit {
	f := fitter{column: b.Name, seen: seen, known: b.Reading, conventions: conventions}
	fit := f.fit(b.Type)
	misfit := cmp.Or(fit.Misfit, fit.Widened)
	if fit.Misfit != nil && fit.Misfit.Caught {
		// The rows that do fit must be read as this file writes them.
		rest := *seen
		rest.Forms &^= f.rejectedBy(b.Type)
		f.seen = &rest
		fit = f.fit(b.Type)
		misfit.Caught = fit.Misfit == nil || fit.Misfit.Caught
	}
	b.Reading = fit.Reading
	b.Reading.Lenient, b.Reading.AssumedMark = false, false // no SQL depends on these, so files may share a COPY
	return misfit
}

func (f fields) twoSources(column contract.Column) *Misfit {
	sources := f.present(column)
	for i, later := range sources {
		for _, earlier := range sources[:i] {
			if f.together(earlier, later) {
				return misfitAt(finding.TwoSources, finding.Position{}, fmt.Sprintf("a file has both %s and its other name %s", earlier, later)).
					advise(fmt.Sprintf("set %s on the table, once the files with only that field are loaded", finding.HCLList(finding.Exclude, later.String())), finding.Exclude)
			}
		}
	}
	return nil
}

// missingValue finds a row that would put NULL into a NOT NULL column.
func (f fields) missingValue(b *Binding, seen *evidence.Node) *Misfit {
	fromFile := b.Role == contract.FromField || b.Role == contract.FromValue
	if !b.NotNull || !f.hasRows || !fromFile || b.TakesDefault {
		return nil
	}
	if seen == nil {
		return lacksField(b.Name).caught()
	}
	nulls := evidence.Null | evidence.Absent
	if !b.Defaulted {
		nulls |= evidence.Lacking
	}
	if b.Type.Family != catalog.Varchar && !b.Type.Family.IsNested() {
		nulls |= evidence.Nulls
	}
	if f.nullsUncounted && seen.Forms.Has(evidence.Values) { // a real null is left for the NOT NULL to refuse
		nulls &^= evidence.Null | evidence.Absent
	}
	if !seen.Forms.Has(nulls) {
		return nil
	}
	return misfitAt(finding.MissingValue, seen.First(nulls), "a value is missing, but the column is NOT NULL").allowNulls(b.Name).caught()
}

func lacksField(column string) *Misfit {
	return misfitAt(finding.MissingValue, finding.Position{}, "there is no field for it, but it is NOT NULL and has no default").allowNulls(column)
}

func (m *Misfit) allowNulls(column string) *Misfit {
	return m.advise("correct the files, or allow nulls with "+finding.HCLOverride(column, "nullable = true"), finding.Overrides)
}

func numbersAsText(b *Binding, seen *evidence.Node) (keys []string, needed bool) {
	if b.Type.Family != catalog.Varchar || seen == nil || !seen.Forms.Has(evidence.Respelled) {
		return nil, false
	}
	for _, step := range b.Source {
		if step.Kind == contract.ToField {
			keys = append(keys, step.Key.Name)
		}
	}
	return keys, true
}
