package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/spelling"
)

// fixedChoices are the types of the columns that no value decides.
var fixedChoices = map[contract.Role]choice{
	contract.FromRecord: {Type: catalog.TypeOf(catalog.Variant), Reason: "the whole record"},
	contract.FileName:   {Type: catalog.TypeOf(catalog.Varchar), Reason: "the file that the row came from"},
	contract.RowNumber:  {Type: catalog.TypeOf(catalog.Number), Reason: "the row's number in its file"},
	contract.LoadTime:   {Type: catalog.TypeOf(catalog.TimestampLTZ), Reason: "when the row was loaded"},
}

func (r *resolver) fitter(d *draft) fitter {
	return fitter{
		column: d.Name, seen: d.seen, known: d.Reading, beside: r.orders,
		conventions: r.Contract.Conventions, sizing: r.Settings.Sizing, allText: r.Settings.AllText, inPlace: r.InPlace,
	}
}

func (r *resolver) typeColumns() error {
	errs := []error{r.checkOverridesAreUsed()}
	for _, d := range r.columns {
		d.seen, d.override = r.fields.evidenceFor(d.Column), r.Settings.Overrides[d.Name]
		d.InPath = d.InPath || slices.ContainsFunc(d.Sources(), func(source contract.Path) bool { return source.Find(r.fields.path) != nil })
		fixed, isFixed := fixedChoices[d.Role]
		if asked := d.override.Type; isFixed && asked != nil && asked.Family != fixed.Type.Family {
			errs = append(errs, badSetting(fmt.Sprintf("override %s: the column holds %s, which is %s", d.Name, fixed.Reason, fixed.Type)))
			continue
		}
		r.typeColumn(d)
		r.decideNulls(d)
	}
	return errors.Join(errs...)
}

// typeColumn starts from the type that the column has, or would be given, and grows it as far as it may.
func (r *resolver) typeColumn(d *draft) {
	earlier := d.Column
	if d.override.Format != "" {
		d.Reading.Given, _ = canonicalFormat(d.override.Format) // Settings.Check has passed it
	}
	live, isLive := r.live[d.Name]
	switch {
	case isLive && live.Virtual:
		r.refuseVirtual(d)
		d.Type = live.Type
		return
	case isLive:
		r.followLive(d, live.Type)
	case d.override.Type != nil:
		r.impose(d, *d.override.Type)
	case d.isNew:
		r.infer(d)
	}
	d.decideUnit()
	// A column without values can take any type.
	r.grow(d, !isLive && !mixesPercentages(d.seen) || slices.Contains(r.Retype, d.Name))
	if !d.isNew && earlier.Type.Family == d.Type.Family && earlier.Type.Scale == d.Type.Scale {
		r.keepSettled(d, earlier.Reading)
	}
	if d.isImposed {
		r.Reasons[d.Name] = "set by an override" + describeReading(d.Reading)
	}
}

func (r *resolver) infer(d *draft) {
	if side, _ := spelling.NegativeSide(d.Reading.Given); d.Reading.Given != "" && side == "" {
		r.impose(d, typeForFormat(d.Reading.Given, d.seen))
		return
	}
	chosen, isFixed := fixedChoices[d.Role]
	if !isFixed {
		chosen = r.fitter(d).choose()
	}
	d.Type, d.Reading, r.Reasons[d.Name] = chosen.Type, chosen.Reading, chosen.Reason
	if d.InPath {
		r.Reasons[d.Name] += ", from the path"
	}
	if doubt := chosen.Doubt; doubt != nil {
		doubt.Code, doubt.Problem = finding.KeptAsText, "kept as VARCHAR because "+doubt.Problem
		r.Warnings = append(r.Warnings, doubt.About(d.Name))
	}
	if d.Type.Family == catalog.Number && d.seen != nil && d.seen.Forms&evidence.Values == evidence.CompactDate {
		hint := misfitAt(finding.Guessed, d.seen.First(evidence.CompactDate), "read as NUMBER, though every value could be a date").
			advise("for a DATE, set "+finding.HCLOverride(d.Name, "format = "+finding.HCLString(spelling.Compact)), finding.Overrides)
		r.Warnings = append(r.Warnings, hint.About(d.Name))
	}
}

// typeForFormat returns the type that an override means when it gives only a format.
func typeForFormat(format string, seen *evidence.Node) catalog.Type {
	switch {
	case seen != nil && seen.Forms.Has(evidence.ZonedTimestamp):
		return catalog.TypeOf(catalog.TimestampTZ)
	case strings.HasPrefix(format, "HH"):
		return catalog.TypeOf(catalog.Time)
	case spelling.IsCount(format), strings.Contains(format, "HH"), seen != nil && seen.Forms.Has(evidence.Timestamp):
		return catalog.TypeOf(catalog.TimestampNTZ)
	}
	return catalog.TypeOf(catalog.Date)
}

// impose gives a column the type that the user chose, which the files may not change.
func (r *resolver) impose(d *draft, t catalog.Type) {
	d.take(t)
	d.isImposed, d.Reading.Lenient = true, true
	if d.seen == nil {
		return
	}
	d.Reading.AsJSON = t.Family == catalog.Varchar && (d.Reading.AsJSON || d.seen.Forms.Has(evidence.Nested))
	if t.Family.IsTemporal() && r.fitter(d).countFormat() == "" && d.seen.Forms.Has(evidence.Numbers) {
		d.Reading.Given = likelyCount(d.seen)
	}
}

// take gives a column a type that was not inferred. What was settled for another kind of value no longer holds.
func (d *draft) take(t catalog.Type) {
	keepsReading := d.Type.Family == t.Family || d.Type.Family.IsTemporal() && t.Family.IsTemporal() || isNumeric(d.Type) && isNumeric(t)
	if !keepsReading {
		given := d.Reading.Given
		d.Reading = contract.Reading{Lenient: true}
		if d.override.Format != "" {
			d.Reading.Given = given
		}
	}
	if !d.Type.Same(t) || d.Type.WidensTo(t) {
		d.Type = t
	}
}

func isNumeric(t catalog.Type) bool { return t.Family == catalog.Number || t.Family == catalog.Float }

// followLive starts from the live type, unless the override asks for another. A type that
// someone else gave the column after the override was applied is accepted if the files fit.
func (r *resolver) followLive(d *draft, live catalog.Type) {
	asked, applied := d.override.Type, r.Applied[d.Name].Type
	if asked == nil {
		d.take(live)
		return
	}
	isNewlyAsked := applied == nil || *applied != *asked
	if isNewlyAsked || live.Same(*asked) || live.WidensTo(*asked) || slices.Contains(r.Retype, d.Name) {
		r.impose(d, *asked)
	} else {
		d.take(live)
	}
}

// grow widens a column for its values, or if it may, gives it another type. Where neither
// helps it leaves the column as it is, for Fit to report.
func (r *resolver) grow(d *draft, mayRetype bool) {
	f := r.fitter(d)
	fit := f.extend(d.Type)
	switch {
	case fit.Misfit == nil && (fit.Widened == nil || !d.isImposed):
		d.Type, d.Reading = fit.Type, fit.Reading
	case mayRetype && !d.isImposed:
		d.Type, d.Reading = f.grown(d.Type)
	case isNumeric(d.Type):
		// Fit can then tell which of the files is in doubt.
		d.Reading.BothMarks = d.Reading.BothMarks || f.provesBothMarks()
	}
	if given := r.Contract.Conventions.DecimalSeparator; given != "" && d.Reading.BothMarks {
		d.Reading.DecimalMark = given
	}
}

// keepSettled forgets what the sample showed that is no decision, so that files of the same
// shape leave the contract as it is.
func (r *resolver) keepSettled(d *draft, earlier contract.Reading) {
	hasNullTokens := d.seen != nil && d.seen.Forms.Has(evidence.Empty|evidence.NullToken)
	now := d.Reading.Cleaning
	if !r.InPlace {
		d.Reading.Cleaning = earlier.Cleaning
	}
	// A pipe would change such values without an error.
	d.Reading.ZoneAdded, d.Reading.PackedUUIDs = now.ZoneAdded, now.PackedUUIDs
	if !slices.Equal(r.Prior.Read.NullIf, r.Contract.Read.NullIf) {
		d.Reading.NullTokens = d.Reading.NullTokens && hasNullTokens
		d.Reading.DoubleDash = d.Reading.DoubleDash && hasNullTokens
	}
	d.Reading.Decimals = settledDecimals(earlier.Decimals, d.Reading.Decimals, d.Type)
}

// settledDecimals does not record a point where no mark was needed before, since 2.0 after
// 2 is nothing new. So a comma that comes later cannot count on being the only mark.
func settledDecimals(earlier, now contract.Decimals, t catalog.Type) contract.Decimals {
	hasFractions := t.Scale > 0 || t.Family == catalog.Float
	switch {
	case earlier.DecimalMark != "" || now.BothMarks:
	case now.DecimalMark == ",":
		now.BothMarks = hasFractions
	case !now.AssumedMark || !hasFractions:
		return earlier
	}
	return now
}

func (r *resolver) decideNulls(d *draft) {
	live, isLive := r.live[d.Name]
	switch {
	case d.override.Nullable != nil:
		d.NotNull = !*d.override.Nullable
	case r.Applied[d.Name].Nullable != nil:
		d.NotNull = false // removing the setting restores the default
	case isLive:
		d.NotNull = !live.Nullable
	case r.Live != nil:
		d.NotNull = false // the table's rows have no value for a column that is added back
	}
	d.Defaulted = d.NotNull && live.Default != ""
}

func (r *resolver) refuseVirtual(d *draft) {
	if d.seen != nil {
		misfit := misfitAt(finding.UnknownField, d.seen.First(evidence.Values), "there is a field for it, but it is virtual, so nothing can be loaded into it").
			advise("leave the field out with "+finding.HCLList(finding.Exclude, d.SourceName()), finding.Exclude)
		misfit.Column = d.Name
		r.Misfits = append(r.Misfits, *misfit)
	}
}

// decideUnfed applies the overrides of the live columns that no field fills.
func (r *resolver) decideUnfed() {
	fed := make(map[string]bool, len(r.columns))
	for _, d := range r.columns {
		fed[d.Name] = true
	}
	for _, live := range r.Live {
		if fed[live.Name] || live.Virtual || slices.Contains(r.Drop, live.Name) {
			continue
		}
		d := &draft{Column: contract.Column{Name: live.Name, Type: live.Type}, override: r.Settings.Overrides[live.Name]}
		r.followLive(d, live.Type)
		r.decideNulls(d)
		if d.NotNull && !d.Defaulted && r.fields.hasRows {
			misfit := lacksField(d.Name)
			misfit.Column = d.Name
			r.Misfits = append(r.Misfits, *misfit)
		}
		r.Unfed = append(r.Unfed, d.Column)
	}
}
