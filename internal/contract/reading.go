package contract

import (
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/spelling"
)

// Reading is how text becomes a value of a column's type. The zero Reading is a plain cast.
type Reading struct {
	// Given is the format in the column's override.
	Given string `json:"given,omitempty"`
	// Formats lists the Snowflake date and time formats in use, with AUTO for ISO 8601,
	// or a count since 1970. Empty means ISO 8601 alone.
	Formats []string `json:"formats,omitempty"`
	Decimals
	// AsJSON lets objects and arrays into a VARCHAR column, as JSON text.
	AsJSON bool `json:"as_json,omitempty"`
	// Lenient takes values that would have made a new column text, such as yes for a BOOLEAN
	// or a JSON string for a NUMBER. It is set where the type was not inferred, but given.
	Lenient bool `json:"lenient,omitempty"`
	// HexUUIDs leaves Parquet's UUIDs hexadecimal, in a column whose earlier rows have them so.
	HexUUIDs bool `json:"hex_uuids,omitempty"`
	// Unit is the currency or percent sign that the numbers may have.
	Unit string `json:"unit,omitempty"`
	// AnyUnit takes numbers in every unit. It is set where an override gives the type.
	AnyUnit bool `json:"any_unit,omitempty"`
	// Percentages is spelling.Percent or spelling.Share, whichever came first. Not even AnyUnit takes the other.
	Percentages string `json:"percentages,omitempty"`
	Cleaning
}

// Equal reports whether two readings are the same.
func (r Reading) Equal(other Reading) bool {
	sameFormats := r.Given == other.Given && slices.Equal(r.Formats, other.Formats) && r.HexUUIDs == other.HexUUIDs
	sameUnits := r.Unit == other.Unit && r.AnyUnit == other.AnyUnit && r.Percentages == other.Percentages
	sameNumbers := sameUnits && r.Decimals == other.Decimals
	sameLeeway := r.AsJSON == other.AsJSON && r.Lenient == other.Lenient && r.Cleaning == other.Cleaning
	return sameFormats && sameNumbers && sameLeeway
}

// Comment is what a new column says of its values, unless its override has a comment.
func (r Reading) Comment() string {
	if r.Unit == "" {
		return ""
	}
	return "Unit: " + r.Unit
}

// Decimals is what the files have shown of a column's decimal mark.
type Decimals struct {
	// DecimalMark is "." or ",", once a number has needed one.
	DecimalMark string `json:"decimal_mark,omitempty"`
	// AssumedMark means that numbers such as 2.500 were read by DecimalMark before any file proved it.
	AssumedMark bool `json:"assumed_mark,omitempty"`
	// BothMarks means that some file proved the other mark.
	BothMarks bool `json:"both_marks,omitempty"`
}

// Cleaning is what values need before a cast. A load finds it out for each file. The
// contract keeps it for what sees no file: a view, a pipe and a retype.
type Cleaning struct {
	// Grouped numbers carry thousands separators.
	Grouped bool `json:"grouped,omitempty"`
	// Amounts carry a unit or an accountant's sign, as ($7.25) does.
	Amounts bool `json:"amounts,omitempty"`
	// MixedMarks means that one file has both decimal marks, and each number shows its own.
	MixedMarks bool `json:"mixed_marks,omitempty"`
	// Exponents means that some of a NUMBER's values, or a VARCHAR's JSON numbers, are written as 1.5e-3.
	Exponents bool `json:"exponents,omitempty"`
	// Typed dates and times come from a file's schema, not from text.
	Typed bool `json:"typed,omitempty"`
	// Dates means that some of a timestamp's typed values are dates.
	Dates bool `json:"dates,omitempty"`
	// ZoneAdded means that some typed timestamps have no offset, but arrive as instants in UTC.
	ZoneAdded bool `json:"zone_added,omitempty"`
	// PackedUUIDs arrive as 16 bytes.
	PackedUUIDs bool `json:"packed_uuids,omitempty"`
	// NullTokens makes "", NA, N/A, NULL and \N null, in any case.
	NullTokens bool `json:"null_tokens,omitempty"`
	// DoubleDash adds -- to those.
	DoubleDash bool `json:"double_dash,omitempty"`
	// Trim removes spaces around the value.
	Trim bool `json:"trim,omitempty"`
	// Tabs removes tabs too.
	Tabs bool `json:"tabs,omitempty"`
}

// Extend returns a reading, into the type, of both r's values and next's.
func (r Reading) Extend(next Reading, t catalog.Type) Reading {
	next.Formats = r.extendFormats(next.Formats, t)
	if t.Family == catalog.Number || t.Family == catalog.Float {
		next.Decimals = r.extendDecimals(next.Decimals)
		next.Grouped = next.Grouped || r.Grouped
		next.MixedMarks = next.MixedMarks || r.MixedMarks
		next.Amounts = next.Amounts || r.Amounts
		next.Exponents = next.Exponents || r.Exponents
	}
	if t.Family == catalog.Varchar {
		next.Exponents = next.Exponents || r.Exponents
		next.PackedUUIDs = next.PackedUUIDs || r.PackedUUIDs
	}
	if t.Family == catalog.TimestampNTZ {
		next.Dates = next.Dates || r.Dates
		next.ZoneAdded = next.ZoneAdded || r.ZoneAdded
	}
	if t.Family != catalog.Varchar && !t.Family.IsNested() {
		next.NullTokens = next.NullTokens || r.NullTokens
		next.DoubleDash = next.DoubleDash || r.DoubleDash
		next.Trim = next.Trim || r.Trim
		next.Tabs = next.Tabs || r.Tabs
		next.Typed = next.Typed || r.Typed
	}
	return next
}

func (r Reading) extendFormats(next []string, t catalog.Type) []string {
	switch {
	case !t.Family.IsTemporal() || len(r.Formats)+len(next) == 0:
		return nil
	case r.contradicts(next):
		return next // the user has corrected the column's format
	}
	formats := slices.Concat(orISO(r.Formats), next)
	settleOrder(formats)
	slices.Sort(formats)
	return slices.Compact(formats)
}

// settleOrder gives the formats whose order is open that of the others, if they have one.
func settleOrder(formats []string) {
	i := slices.IndexFunc(formats, func(format string) bool { return spelling.OrderOf(format) != 0 })
	if i < 0 {
		return
	}
	for j, format := range formats {
		formats[j] = spelling.WithOrder(format, spelling.OrderOf(formats[i]))
	}
}

func (r Reading) contradicts(formats []string) bool {
	return slices.ContainsFunc(r.Formats, func(format string) bool { return spelling.Contradicts(format, formats) })
}

// extendDecimals keeps the first mark, which is the one that a pipe goes by.
func (d Decimals) extendDecimals(next Decimals) Decimals {
	if d.DecimalMark == "" {
		return next
	}
	differs := next.DecimalMark != "" && next.DecimalMark != d.DecimalMark
	d.BothMarks = d.BothMarks || next.BothMarks || differs
	return d
}

func orISO(formats []string) []string {
	if len(formats) == 0 {
		return []string{spelling.ISO}
	}
	return formats
}

// join returns a's path with a type and reading that suit the values of both.
func join(a, b NestedPath) NestedPath {
	a.Type, a.Map = catalog.Join(a.Type, b.Type), a.Map || b.Map
	if a.Reading.contradicts(b.Reading.Formats) || a.Reading.Unit != b.Reading.Unit {
		a.Type = catalog.TypeOf(catalog.Varchar)
	}
	if a.Type.Family.IsTemporal() && len(a.Reading.Formats) > 0 {
		b.Reading.Formats = orISO(b.Reading.Formats)
	}
	a.Reading = a.Reading.Extend(b.Reading, a.Type)
	return a
}
