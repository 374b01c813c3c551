package resolve

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/spelling"
)

// choice is the type inferred for one node.
type choice struct {
	Type    catalog.Type
	Reading contract.Reading
	Reason  string
	// Doubt says why values that look typed stay text, for a warning.
	Doubt *Misfit
}

// choose picks the type that loads every value unchanged.
func (f fitter) choose() choice {
	if f.seen == nil || !f.has(evidence.Values) {
		return f.text("no evidence: only nulls or empty values")
	}
	values := f.seen.Forms & evidence.Values
	switch {
	case values.Has(evidence.Nested | evidence.Binary):
		return f.chooseNested(values)
	case f.allText && !f.has(binaryFloats):
		return f.text("all_text is set")
	case values.Has(evidence.Texts):
		return f.chooseText(values)
	case values&^evidence.Temporals == 0:
		return f.chooseTime(values)
	case f.has(evidence.Quoted) && len(f.seen.Units) == 0 && (values&^evidence.Numbers == 0 || values == evidence.Boolean):
		return f.text("numbers or booleans written as JSON strings or text cells, which may be codes")
	case values == evidence.Boolean:
		return f.try(catalog.TypeOf(catalog.Boolean), "true or false")
	case values&^evidence.Numbers == 0:
		return f.chooseNumber(values)
	}
	return f.text("values of several kinds")
}

func (f fitter) text(reason string) choice {
	fit := f.fit(catalog.TypeOf(catalog.Varchar))
	if fit.Misfit != nil {
		return choice{Type: catalog.TypeOf(catalog.Variant), Reason: "values of several kinds, some of which text would change"}
	}
	return choice{Type: fit.Type, Reading: contract.Reading{Cleaning: fit.Reading.Cleaning}, Reason: reason}
}

func (f fitter) doubt(misfit *Misfit) choice {
	c := f.text("kept as text: " + misfit.Problem)
	if c.Type.Family == catalog.Varchar {
		c.Doubt = misfit
	}
	return c
}

// try gives the type if the values fit it, and otherwise text with the cause.
func (f fitter) try(t catalog.Type, reason string) choice {
	fit := f.fit(t)
	if fit.Misfit != nil {
		return f.doubt(fit.Misfit)
	}
	return choice{Type: fit.Type, Reading: fit.Reading, Reason: reason + describeReading(fit.Reading)}
}

func describeReading(r contract.Reading) string {
	var text string
	if len(r.Formats) > 0 {
		text += ", read as " + strings.Join(r.Formats, " or ")
	}
	if r.Unit != "" {
		text += ", in " + r.Unit
	}
	if r.MixedMarks {
		text += ", with either decimal mark"
	} else if r.DecimalMark == "," {
		text += ", with a decimal comma"
	}
	if r.Grouped && !r.MixedMarks {
		text += ", with thousands separators"
	}
	if r.NullTokens {
		text += "; empty text and null tokens load as NULL"
	}
	return text
}

func (f fitter) chooseNested(values evidence.Forms) choice {
	alone := !f.has(evidence.Empty | evidence.NullToken)
	switch {
	case values == evidence.Binary:
		return f.try(catalog.TypeOf(catalog.Binary), "declared as bytes")
	case values == evidence.Object && alone && f.has(evidence.Map):
		return f.try(catalog.TypeOf(catalog.Object), "objects whose keys are data")
	case values == evidence.Object && alone:
		return f.try(catalog.TypeOf(catalog.Object), "objects")
	case values == evidence.Array && alone:
		return f.try(catalog.TypeOf(catalog.Array), "arrays")
	}
	return f.try(catalog.TypeOf(catalog.Variant), "values of several kinds, not all of them scalar")
}

func (f fitter) chooseText(values evidence.Forms) choice {
	const (
		typed = evidence.Numbers | evidence.Temporals | evidence.Boolean
		words = evidence.Word | evidence.Flag
	)
	switch texts := values & evidence.Texts; {
	case texts.Has(evidence.DeclaredText):
		return f.text("declared as text")
	case texts == evidence.Code:
		return f.text("codes: digits with a leading zero or plus sign, or more than 38 of them")
	case texts == evidence.Measure, texts == evidence.LongFraction:
		return f.doubt(misfitAt(finding.KeptAsText, f.seen.First(texts), "it holds "+describe(texts)).
			advise("use a view's expressions to convert it"))
	case texts.Has(evidence.Code), !values.Has(typed), f.has(evidence.Quoted):
	case f.hasOnlyDashes():
		return f.doubt(misfitAt(finding.KeptAsText, f.seen.First(words), "dashes stand among numbers, dates or booleans").advise(f.dashAdvice(), finding.NullIf))
	case !texts.Has(words) || !f.hasStrayWords():
	case f.hasGarbledValues():
		return f.doubt(misfitAt(finding.KeptAsText, f.seen.First(words), "a few values have digits, but are no valid number, date or time").
			advise("correct them, or use a view's expressions to convert the column"))
	default:
		return f.doubt(misfitAt(finding.KeptAsText, f.seen.First(words), "a few words stand among numbers, dates or booleans").
			advise("set format = { null_if = [...] } if they stand for missing values, or remove a totals or units row", finding.NullIf))
	}
	return f.text("text")
}

func (f fitter) chooseTime(values evidence.Forms) choice {
	switch {
	case values == evidence.Date:
		return f.try(catalog.TypeOf(catalog.Date), "dates")
	case values == evidence.Time:
		return f.try(catalog.TypeOf(catalog.Time), "times of day")
	case values == evidence.ZonedTimestamp:
		return f.try(catalog.TypeOf(catalog.TimestampTZ), "timestamps with an offset")
	case values.Has(evidence.Time):
		return f.text("times of day among dates")
	case values.Has(evidence.ZonedTimestamp):
		return f.doubt(misfitAt(finding.KeptAsText, f.seen.Later(evidence.ZonedTimestamp, evidence.Date|evidence.Timestamp), "only some values have an offset").
			advise("use a view's expressions to give the others a time zone"))
	}
	return f.try(catalog.TypeOf(catalog.TimestampNTZ), "timestamps without an offset")
}

func (f fitter) chooseNumber(values evidence.Forms) choice {
	if reason := f.looksLikeCodes(values); reason != "" {
		return f.text(reason)
	}
	numbers, misfit := f.readNumbers()
	if misfit != nil {
		return f.doubt(misfit)
	}
	if f.seen.HasTwins() {
		return f.doubt(misfitAt(finding.KeptAsText, f.seen.First(values), "two values differ only in a last zero, as codes and section numbers do").
			advise("if they are the same number, "+f.confirmType(catalog.NumberOf(catalog.MaxPrecision, 9)), finding.Overrides))
	}
	if f.mayBeLetteredCodes() {
		return f.doubt(misfitAt(finding.KeptAsText, f.seen.First(values), "small numbers follow letters that may be a currency, or part of a code").
			advise("if they are money, "+f.confirmType(catalog.NumberOf(catalog.MaxPrecision, 9)), finding.Overrides))
	}
	f.known.Unit, f.known.AnyUnit = onlyUnit(f.seen), mixesPercentages(f.seen)
	const floatsOnly = evidence.NonFinite | evidence.DeclaredFloat
	switch {
	case values == evidence.DeclaredFloat:
		return f.try(catalog.TypeOf(catalog.Float), "declared as floating-point numbers")
	case values.Has(floatsOnly), values.Has(evidence.Exponents) && !f.has(evidence.LostInFloat):
		return f.try(catalog.TypeOf(catalog.Float), "numbers with exponents, NaN or infinity, all of which FLOAT keeps")
	}
	t, exact := numbers.numberType(f.sizing, f.declared())
	switch {
	case !exact:
		return f.doubt(misfitAt(finding.KeptAsText, numbers.Scale.At, "the numbers need more than 38 digits between them"))
	case values.Has(evidence.DeclaredFixed):
		return f.try(t, "declared as decimals")
	case numbers.fractional:
		return f.try(t, fmt.Sprintf("numbers with up to %s", finding.Plural(numbers.Written, "decimal")))
	}
	return f.try(t, "whole numbers")
}

// mayBeLetteredCodes is true of a column such as R10.13 or PHP 7.4, with nothing that only money would have.
func (f fitter) mayBeLetteredCodes() bool {
	const mostDigits = 2
	onlyMoney := evidence.Negative | evidence.CommaOnly | evidence.CommaOrGroup | evidence.CommaGrouped
	isSmall := f.seen.Point.Whole.N <= mostDigits && f.seen.Comma.Whole.N <= mostDigits
	return spelling.StartsCodes(onlyUnit(f.seen)) && isSmall && !f.has(onlyMoney)
}

const plainIntegers = evidence.Integer | evidence.Bit | evidence.CompactDate

// looksLikeCodes returns why values that all read as numbers are more likely something else.
func (f fitter) looksLikeCodes(values evidence.Forms) string {
	switch {
	case len(f.seen.Units) > 0:
		return ""
	case values == evidence.NonFinite:
		return "only NaN or infinity"
	case values == evidence.BareExponent,
		values.Has(evidence.CodeExponent) && values&^(plainIntegers|evidence.BareExponent) == evidence.CodeExponent:
		return "codes: digits around an E"
	case values&^plainIntegers == evidence.PlusInteger && !f.has(evidence.Negative):
		return "codes: digits after a plus sign"
	case values&^plainIntegers == evidence.DottedQuad:
		return "network addresses"
	}
	return ""
}

// grown returns the type and reading for both a column's earlier values and these.
func (f fitter) grown(t catalog.Type) (catalog.Type, contract.Reading) {
	fit := f.extend(t)
	if fit.Misfit == nil {
		return fit.Type, fit.Reading
	}
	var candidates []catalog.Type
	if fit.Misfit.Code == finding.LooksLikeCode {
		candidates = append(candidates, catalog.TypeOf(catalog.Varchar))
	} else if numbers, misfit := f.readNumbers(); misfit == nil && t.Family == catalog.Number {
		if wider, exact := numbers.numberType(f.sizing, f.declared()); exact {
			candidates = append(candidates, wider)
		}
		candidates = append(candidates, catalog.TypeOf(catalog.Float))
	}
	for _, candidate := range append(candidates, f.choose().Type) {
		if fit = f.extend(catalog.Join(t, candidate)); fit.Misfit == nil {
			return fit.Type, fit.Reading
		}
	}
	return f.text("").Type, contract.Reading{}
}
