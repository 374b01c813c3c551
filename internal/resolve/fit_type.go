package resolve

import (
	"cmp"
	"fmt"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/spelling"
)

// typeFit says whether values can be loaded into a type without changing, and how.
type typeFit struct {
	// Type is the type asked about, widened in place if the values need it.
	Type    catalog.Type
	Reading contract.Reading
	// Widened says what made the type wider, and is nil if nothing did.
	Widened *Misfit
	// Misfit is nil if the values fit Type.
	Misfit *Misfit
}

// fitter holds what decides how one node's values are read.
type fitter struct {
	column      string
	seen        *evidence.Node
	known       contract.Reading // what earlier files settled
	beside      dateOrders       // what the table's other dates show
	conventions contract.Conventions
	sizing      Sizing
	allText     bool
	// inPlace means that one reading must serve for all files.
	inPlace bool
}

// extend is fit, with a reading for both the earlier values and these.
func (f fitter) extend(t catalog.Type) typeFit {
	fit := f.fit(t)
	if fit.Misfit != nil {
		return fit
	}
	isISO := len(fit.Reading.Formats) == 0 && f.seen != nil && f.has(evidence.Temporals)
	if isISO && len(f.known.Formats) > 0 {
		fit.Reading.Formats = []string{spelling.ISO}
	}
	fit.Reading = f.known.Extend(fit.Reading, t)
	return fit
}

// fit returns the reading that these values alone need.
func (f fitter) fit(t catalog.Type) typeFit {
	fit := typeFit{Type: t, Reading: contract.Reading{Given: f.known.Given, AsJSON: f.known.AsJSON, Lenient: f.known.Lenient, HexUUIDs: f.known.HexUUIDs}}
	if isNumeric(t) {
		fit.Reading.Unit, fit.Reading.AnyUnit = f.known.Unit, f.known.AnyUnit
		fit.Reading.Percentages = f.known.Percentages
	}
	if f.seen == nil {
		return fit
	}
	if t.Family != catalog.Varchar && !t.Family.IsNested() {
		fit.Reading.NullTokens = f.has(evidence.Empty | evidence.NullToken)
		fit.Reading.DoubleDash = f.seen.Clues.Has(evidence.DoubleDash)
		fit.Reading.Trim = f.has(evidence.Padded)
		fit.Reading.Tabs = f.seen.Clues.Has(evidence.Tabbed)
	}
	fit.Misfit = f.check(&fit)
	if fit.Misfit == nil {
		fit.Misfit = cmp.Or(f.refuseCodes(&fit), f.refusePercentages(t), f.refuseUnits(t), f.refuseSides(t))
	}
	return fit
}

func (f fitter) check(fit *typeFit) *Misfit {
	const tokens = evidence.Empty | evidence.NullToken
	switch family := fit.Type.Family; {
	case family == catalog.Variant:
		return nil
	case family == catalog.Varchar:
		return f.fitText(fit)
	case family == catalog.Object:
		return f.refuse(evidence.Values&^evidence.Object|tokens, fit.Type)
	case family == catalog.Array:
		return f.refuse(evidence.Values&^evidence.Array|tokens, fit.Type)
	case !f.has(evidence.Values):
		return nil
	case family == catalog.Number || family == catalog.Float:
		return f.fitNumber(fit)
	case family.IsTemporal() && f.has(evidence.Amount) && f.countFormat() != "":
		return f.refuse(evidence.Amount, fit.Type)
	case family.IsTemporal():
		return f.fitTime(fit)
	case family == catalog.Boolean:
		return f.only(evidence.Boolean|evidence.Flag|evidence.Bit, fit.Type)
	case family == catalog.Binary && f.seen.Length.N > fit.Type.Length:
		return misfitAt(finding.TooLarge, f.seen.Length.At, fmt.Sprintf("%d bytes do not fit %s", f.seen.Length.N, fit.Type.SQL()))
	case family == catalog.Binary:
		return f.only(evidence.Binary, fit.Type)
	}
	return f.only(0, fit.Type)
}

// binaryFloats reach Snowflake as a FLOAT, and lose digits on the way to text or a NUMBER.
const binaryFloats = evidence.DeclaredFloat | evidence.LongFloat

func (f fitter) fitText(fit *typeFit) *Misfit {
	if !f.known.AsJSON {
		if misfit := f.refuse(evidence.Nested|evidence.Binary, fit.Type); misfit != nil {
			return misfit
		}
	}
	if misfit := f.refuse(binaryFloats, fit.Type); misfit != nil {
		return misfit
	}
	fit.Reading.Exponents = f.has(evidence.Exponent) && f.has(evidence.Respelled)
	fit.Reading.PackedUUIDs = f.has(evidence.PackedUUID) && !f.known.HexUUIDs
	longest := f.seen.Length
	var problem string
	if longest.N > fit.Type.Length {
		problem = fmt.Sprintf("a text of %d characters does not fit %s", longest.N, fit.Type.SQL())
	} else if f.has(evidence.DeclaredText|evidence.Nested) || f.declared() {
		longest = evidence.Maximum{N: catalog.DefaultVarcharLength, At: f.seen.First(evidence.Values)}
		problem = "values of any length may not fit " + fit.Type.SQL()
	}
	if longest.N > fit.Type.Length {
		fit.Widened = misfitAt(finding.TooLarge, longest.At, problem).caught()
		if fit.Type.Length = catalog.DefaultVarcharLength; longest.N > fit.Type.Length {
			fit.Type.Length = catalog.MaxVarcharLength
		}
	}
	return nil
}

// hasShortenedIDs looks for the likes of 1.23457E+15 in delimited text.
func (f fitter) hasShortenedIDs() bool {
	const fewestDigits = 12 // from which Excel writes a number so
	return f.has(evidence.Exponent) && !f.has(evidence.Respelled) && f.seen.Point.Whole.N >= fewestDigits
}

// refuseCodes refuses values that a cast would take, but that would have made the column
// text had they been in its first files.
func (f fitter) refuseCodes(fit *typeFit) *Misfit {
	const signs = evidence.PlusInteger | evidence.DottedQuad
	t := fit.Type
	isWhole := t.Family == catalog.Number && t.Scale == 0
	areCodes := isWhole && f.looksLikeCodes(f.seen.Forms&evidence.Values|evidence.Integer) != ""
	refuse := func(forms evidence.Forms, what string) *Misfit {
		return misfitAt(finding.LooksLikeCode, f.seen.First(forms), fmt.Sprintf("%s would have made the column text, and is not converted to %s unasked", what, t))
	}
	askToConfirm := func(forms evidence.Forms, what string) *Misfit {
		return refuse(forms, what).advise(f.confirmType(t), finding.Overrides)
	}
	switch {
	case areCodes && f.has(evidence.CodeExponent):
		misfit := refuse(evidence.CodeExponent, "a code (digits around an E)")
		misfit.Caught = !f.has(evidence.BareExponent)
		return misfit
	case isWhole && f.hasDoubtfulSigns() && !f.known.AnyUnit:
		return askToConfirm(evidence.Amount, "a code (digits in parentheses or beside a dash)")
	case f.known.Lenient || t.Family == catalog.Varchar || t.Family.IsNested():
	case isWhole && f.hasShortenedIDs():
		return misfitAt(finding.LooksLikeCode, f.seen.First(evidence.Exponent), "a long number has an exponent, as when a spreadsheet has cut off an id's last digits").
			advise("export it with all its digits, or if it is exact, "+f.confirmType(t), finding.Overrides)
	case f.has(evidence.Quoted) && f.known.Unit == "":
		return askToConfirm(evidence.Quoted, "a number or boolean written as a JSON string or a text cell")
	case t.Family == catalog.Boolean && f.has(evidence.Flag|evidence.Bit):
		return askToConfirm(evidence.Flag|evidence.Bit, "a flag such as Y or 1")
	case areCodes && f.has(evidence.PlusInteger), areCodes && f.known.DecimalMark != ",":
		return askToConfirm(signs, "a code (digits after a plus sign, or a network address)")
	case isWhole && f.has(evidence.PlusInteger):
		fit.Reading.Lenient = true // other values show that a plus is a sign here
	}
	return nil
}

func (f fitter) has(forms evidence.Forms) bool { return f.seen.Forms.Has(forms) }

// declared reports whether a file's schema, not text, described the values.
func (f fitter) declared() bool { return f.seen.Length.N == 0 && f.has(evidence.Values) }

// only refuses every value that is not of the allowed forms.
func (f fitter) only(allowed evidence.Forms, t catalog.Type) *Misfit {
	return f.refuse(evidence.Values&^allowed, t)
}

func (f fitter) refuse(forms evidence.Forms, t catalog.Type) *Misfit {
	if !f.has(forms) {
		return nil
	}
	at, found := f.seen.Sighting(forms)
	misfit := misfitAt(finding.WrongKind, at, fmt.Sprintf("%s does not fit %s", describe(found), t))
	misfit.Caught = f.seen.Forms&forms&^f.rejectedBy(t) == 0
	switch {
	case !found.Has(evidence.Word | evidence.Flag), f.hasGarbledValues():
	case f.hasOnlyDashes():
		misfit = misfit.advise(f.dashAdvice(), finding.NullIf)
	case f.hasStrayWords():
		misfit = misfit.advise(`set format = { null_if = [...] } if it stands for a missing value`, finding.NullIf)
	}
	return misfit
}

// rejectedBy returns the forms on which a strict conversion to the type is sure to fail.
func (f fitter) rejectedBy(t catalog.Type) evidence.Forms {
	const unlike = evidence.Word | evidence.Flag | evidence.Measure | evidence.LongFraction | evidence.Object | evidence.Array
	const notDigits = evidence.Code | evidence.NonFinite | evidence.Boolean | evidence.Temporals
	switch family := t.Family; {
	case f.declared():
		return 0
	case family == catalog.Number && t.Scale == 0 && !f.has(evidence.Exponent|evidence.BareExponent):
		return unlike | notDigits | evidence.CodeExponent
	case family == catalog.Number:
		return unlike | notDigits
	case family == catalog.Float:
		return unlike | evidence.Temporals
	case family == catalog.Boolean:
		return evidence.Values &^ (evidence.Boolean | evidence.Flag | evidence.Bit)
	case !family.IsTemporal() || f.countFormat() != "":
		return 0
	case len(f.seen.Spellings) > 0: // a misfit's own format would be among those tried
		return evidence.Values &^ evidence.Temporals
	}
	return evidence.Values &^ timesFor(t.Family)
}

// hasStrayWords reports whether a column of numbers, dates or booleans holds a few words.
func (f fitter) hasStrayWords() bool {
	words, values := f.seen.Words, f.seen.Count-f.seen.Blanks
	return words > 0 && 2*words <= values && words <= max(2, values/4)
}

// hasGarbledValues reports whether some text holds data, which null_if would erase.
func (f fitter) hasGarbledValues() bool {
	return f.seen.Clues.Has(evidence.Garbled) || f.has(evidence.Measure)
}

func (f fitter) dashAdvice() string {
	dashes := `"-"`
	if f.seen.Clues.Has(evidence.LongDash) {
		dashes = `"-", "---", "–", "—"`
	}
	return "set format = { null_if = [" + dashes + "] }, with any spaces that the file has around a dash, if it stands for a missing value"
}

// hasOnlyDashes reports whether every word is a dash.
func (f fitter) hasOnlyDashes() bool {
	return f.seen.Clues.Has(evidence.Dash) && !f.seen.Clues.Has(evidence.NoDash) && f.seen.Forms&evidence.Texts == evidence.Word
}

var descriptions = []struct {
	forms evidence.Forms
	text  string
}{
	{evidence.Object, "an object"},
	{evidence.Array, "an array"},
	{evidence.DeclaredAny, "a value of several possible types"},
	{evidence.Binary, "binary data"},
	{evidence.Code, "a code (digits with a leading zero or plus sign, or more than 38 of them)"},
	{evidence.Measure, "a number with a unit of measurement, or with misplaced signs or digits"},
	{evidence.Amount, "a number with a unit or an accountant's sign"},
	{evidence.LongFraction, "a time with more than nine fraction digits"},
	{evidence.Boolean, "a boolean"},
	{evidence.ZonedTimestamp, "a timestamp with an offset"},
	{evidence.Timestamp, "a timestamp without an offset"},
	{evidence.Date, "a date"},
	{evidence.Time, "a time of day"},
	{evidence.NonFinite, "NaN or infinity"},
	{binaryFloats, "a floating-point number"},
	{evidence.Integers, "a whole number"},
	{evidence.Numbers, "a number"},
}

// describe names the kind of a value with these forms.
func describe(forms evidence.Forms) string {
	for _, description := range descriptions {
		if forms.Has(description.forms) {
			return description.text
		}
	}
	return "text"
}
