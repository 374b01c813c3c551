// Package resolve makes a contract from the user's settings, the evidence and the live table,
// and judges files against one (Fit). It does no I/O.
//
// Resolve only ever grows a contract, and only as far as is safe or permitted. What the
// result still cannot hold is left for Fit to report.
package resolve

import (
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

// Input is all that a contract depends on.
type Input struct {
	Settings Settings
	// Sample is nil if the configuration names no files, and has no files if none is new.
	Sample *evidence.Sample
	// Complete means that the sample is all the files there are, and not only the new ones.
	Complete bool
	// InPlace means that no load cleans each file, so the contract's readings must serve for all.
	InPlace bool

	// Prior is the contract so far, and Applied the overrides that it was made with.
	Prior   contract.Contract
	Applied map[string]Override
	// Live lists the table's columns, under the names that they have once pending renames
	// are done. It is nil if the table is yet to be created.
	Live []catalog.Column

	// Drop names columns to give up; their fields are left out from then on.
	Drop []string
	// Retype names the columns that may be converted to another type.
	Retype []string
}

// Result is a contract, and what follows from it.
type Result struct {
	Contract contract.Contract
	// Unfed lists the live columns that no field fills, as their overrides want them.
	Unfed []contract.Column
	// Newcomers lists the columns to be added that may need protecting.
	Newcomers []Newcomer
	// Reasons explains the type of each new column, without values.
	Reasons map[string]string
	// Misfits is Fit's verdict on the sample. The contract is of use only if there are none.
	Misfits  []Misfit
	Warnings finding.List
}

// draft is a column that is being decided.
type draft struct {
	contract.Column
	// seen is the column's evidence, or nil if the sample lacks its field.
	seen     *evidence.Node
	override Override
	// isNew means that the prior contract lacks the column, isClaimed that an override
	// named it, and isImposed that an override gave its type.
	isNew, isClaimed, isImposed bool
}

type resolver struct {
	Input
	Result
	fields   fields
	excluded exclusions
	orders   dateOrders
	namer    *contract.Namer
	live     map[string]catalog.Column
	columns  []*draft
	// claims holds the columns that overrides add, until they take their place.
	claims []*draft
}

// Resolve extends the prior contract, if any, with a sample. It fails only for settings that cannot hold.
func Resolve(in Input) (Result, error) {
	if err := in.Settings.Check(); err != nil {
		return Result{}, err
	}
	r := newResolver(in)
	if in.Sample != nil || in.Prior.Exists() {
		if err := r.decideColumns(); err != nil {
			return Result{}, err
		}
	}
	r.Contract.Columns = columnsOf(r.columns)
	r.extendPaths()
	r.extendTexts()
	r.extendNumerals()
	r.judge()
	r.decideUnfed()
	r.hintRename()
	r.findNewcomers()
	return r.Result, nil
}

func newResolver(in Input) *resolver {
	r := &resolver{
		Input: in, Result: Result{Contract: in.Prior, Reasons: map[string]string{}},
		fields: fields{records: &evidence.Node{}, path: &evidence.Node{}}, namer: contract.NewNamer(), live: make(map[string]catalog.Column, len(in.Live)),
	}
	r.Contract.Paths, r.Contract.Dropped = slices.Clone(in.Prior.Paths), slices.Clone(in.Prior.Dropped)
	for _, column := range in.Live {
		r.live[column.Name] = column
	}
	if in.Sample != nil {
		r.fields, r.Warnings = fieldsOf(in.Sample), slices.Clone(in.Sample.Warnings)
		r.adoptSettings()
		r.decideFolders()
	}
	r.orders = ordersOf(in.Prior, r.fields.records)
	r.excluded = newExclusions(r.Contract.Exclude)
	return r
}

func (r *resolver) decideColumns() error {
	r.keepPrior()
	for _, step := range []func() error{r.claimOverrides, r.addColumns, r.checkExclusions, r.typeColumns, r.checkCount} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func columnsOf(drafts []*draft) []contract.Column {
	var columns []contract.Column
	for _, d := range drafts {
		columns = append(columns, d.Column)
	}
	return columns
}

func (r *resolver) column(name string) *draft { return named(r.columns, name) }

func named(drafts []*draft, name string) *draft {
	if i := slices.IndexFunc(drafts, func(d *draft) bool { return d.Name == name }); i >= 0 {
		return drafts[i]
	}
	return nil
}

func (r *resolver) hasRole(role contract.Role) bool {
	return slices.ContainsFunc(r.columns, func(d *draft) bool { return d.Role == role })
}

func (r *resolver) warn(code finding.Code, problem string) {
	r.Warnings = append(r.Warnings, finding.Finding{Code: code, Problem: problem})
}

// keepPrior starts from the prior columns, but for those that the settings give up.
func (r *resolver) keepPrior() {
	for _, column := range r.Prior.Columns {
		column.Aliases = slices.DeleteFunc(slices.Clone(column.Aliases), r.excluded.cover)
		switch {
		case slices.Contains(r.Drop, column.Name):
			r.drop(column)
		case column.Role == contract.FromField && r.excluded.cover(column.Source):
		case column.IsMetadata() && r.Sample != nil && !r.isWantedMetadata(column):
		default:
			r.columns = append(r.columns, &draft{Column: column})
		}
	}
	r.renamePrior()
	for _, d := range r.columns {
		r.namer.Take(d.Name)
	}
}

func (r *resolver) drop(column contract.Column) {
	r.Contract.Dropped = append(r.Contract.Dropped, column.Sources()...)
}

func (r *resolver) isWantedMetadata(column contract.Column) bool {
	return slices.ContainsFunc(r.Settings.Metadata.columns(), func(wanted contract.Column) bool {
		renamed := r.Settings.Overrides[wanted.Name].PreviousName == column.Name
		return wanted.Role == column.Role && (wanted.Name == column.Name || renamed)
	})
}

func (r *resolver) checkCount() error {
	hasData := slices.ContainsFunc(r.columns, func(d *draft) bool { return !d.IsMetadata() })
	named, data := r.fields.unheld(nil, nil)
	switch {
	case len(r.columns) > evidence.MaxColumns:
		return badSetting(fmt.Sprintf("there would be %d columns, and the limit is %d", len(r.columns), evidence.MaxColumns)).
			Advise(`use exclude, or layout = "variant"`, finding.Exclude, finding.Layout)
	case r.Sample == nil || hasData:
		return nil
	case len(named)+len(data)+len(r.Prior.Columns) > 0 && len(r.Contract.Exclude)+len(r.Contract.Dropped) > 0:
		return badSetting("exclude and drop_columns leave no column")
	}
	var at finding.Position
	if len(r.Sample.Files) > 0 {
		at.File = r.Sample.Files[0].Name
	}
	return finding.New(finding.Incomplete, at, "there are no records with fields, so no columns can be inferred").Advise("give a file that holds data")
}

func badSetting(problem string) finding.Finding {
	return finding.Finding{Code: finding.BadSetting, Problem: problem}
}

// judge has Fit find what the contract still cannot hold, and adds the type that would.
func (r *resolver) judge() {
	if r.fields.fileType == "" {
		return
	}
	_, misfits := r.fields.fit(r.Contract)
	for _, misfit := range misfits {
		isAboutType := misfit.Code != finding.MissingValue && misfit.Code != finding.TwoSources
		d := r.column(misfit.Column)
		if d != nil && isAboutType && r.fitter(d).refusePercentages(d.Type) == nil {
			misfit.Needs, _ = r.fitter(d).grown(d.Type)
		}
		r.Misfits = append(r.Misfits, misfit)
	}
}
