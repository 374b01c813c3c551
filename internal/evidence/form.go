package evidence

import (
	"math/bits"

	"terraform-provider-inferred/internal/spelling"
)

// Forms is a set of the ways in which values were written. A form says how a value
// looks, not what type it gets: the type follows from the whole set.
type Forms uint64

// Each value has one form from the first four groups, and may add marks from the last.
const (
	Null      Forms = 1 << iota // JSON null, a bare empty field, or a null_if token
	Empty                       // a quoted empty string, or only spaces
	NullToken                   // NA, N/A, NULL or \N in any case, or --

	Integer       // 42
	Bit           // 0 or 1: an integer that a BOOLEAN also takes
	CompactDate   // 20240131: an integer that an override may read as a date
	PlusInteger   // +5
	PointDecimal  // 1.5
	CommaDecimal  // 1,5
	PointOrGroup  // 1.234: a decimal, or thousands where the comma is the decimal mark
	CommaOrGroup  // 1,234: the reverse
	PointGrouped  // 1,234.5 or 1,234,567: the point is the decimal mark
	CommaGrouped  // 1.234,5 or 1.234.567: the comma is the decimal mark
	DottedQuad    // 10.100.200.250: grouped thousands, or a network address
	SpacedInteger // 1 234 567 or 1'234
	Exponent      // 1.5e3 or 1e-5
	BareExponent  // 1E5
	CodeExponent  // 12E45: no program prints a number so
	NonFinite     // NaN or infinity

	Date           // any date; Node.Spellings lists those that are not ISO 8601
	Time           // a time of day
	Timestamp      // without an offset
	ZonedTimestamp // with an offset or Z

	Boolean
	Word          // any other text
	Flag          // t, f, y, n, yes, no, on or off: text that a BOOLEAN also takes
	Code          // 00417, +14155550100, or more than 38 digits
	Measure       // 3 kg, or money that is no Amount
	LongFraction  // a time with more than nine fraction digits
	Object        // its fields are in Node.Fields, unless it is marked Map
	Array         // its elements are in Node.Element
	Binary        // declared by the file's schema
	DeclaredFloat // declared by the file's schema
	DeclaredFixed // a decimal declared by the file's schema
	DeclaredText  // declared by the file's schema, so of unknown length
	DeclaredAny   // a union or variant declared by the file's schema

	Absent        // some record lacks the field
	Negative      // a number below zero
	Padded        // spaces around a value that is not text
	Quoted        // a JSON string holding a number or boolean, or a sheet's text cell holding digits
	Spaced        // thousands grouped by spaces or apostrophes
	LostInFloat   // a number that a FLOAT would change
	LongFloat     // a JSON number that Snowflake parses as a FLOAT, with more than the 15 digits that always come back
	ISO           // a date or time in ISO 8601
	DayFirst      // a date that only reads day first
	MonthFirst    // a date that only reads month first
	FileUsesPoint // a number with two readings, in a file whose decimal mark is the point
	FileUsesComma // the same, where it is the comma
	OpenMark      // the same, where nothing in the file decides
	TwoMarks      // both decimal marks in one column of one file
	CommaIsNoMark // in a comma-delimited file, a decimal comma or a number that one beside it would settle
	Map           // an object whose keys are data; its values are in Node.Element

	AssumedPoint // a number with two readings, in a file that gives no reason to doubt the point
	LikelyPoint  // the same, in JSON or a comma-delimited file, where a decimal comma is rare
	DataKeys     // an object with some keys that are data, which are not among its fields
	Respelled    // a JSON number that Snowflake would print otherwise, such as 1.10 or 1e3
	Lacking      // a top-level field that some file does not have at all
	PackedUUID   // a Parquet UUID, which Snowflake hands over as 16 bytes
	ZoneAdded    // a Parquet timestamp without an offset, which Snowflake hands over as an instant in UTC
	Amount       // a number with a unit from Node.Units or an accountant's sign: $5, 12%, (7.25) or 12.50-
	formsEnd
)

// Groups of forms.
const (
	Nulls     = Null | Empty | NullToken
	Integers  = Integer | Bit | CompactDate | PlusInteger | SpacedInteger
	Exponents = Exponent | BareExponent | CodeExponent
	// PointOnly and CommaOnly are numbers that read with just one decimal mark.
	PointOnly = PointDecimal | PointGrouped | Exponents | DeclaredFixed | DeclaredFloat
	CommaOnly = CommaDecimal | CommaGrouped | DottedQuad
	Numbers   = Integers | PointOnly | CommaOnly | PointOrGroup | CommaOrGroup | NonFinite
	Temporals = Date | Time | Timestamp | ZonedTimestamp
	Texts     = Word | Flag | Code | Measure | LongFraction | DeclaredText
	Nested    = Object | Array | DeclaredAny
	// Values is every form of a value that is not null.
	Values = Numbers | Temporals | Boolean | Texts | Nested | Binary
)

// Has reports whether f holds any of the given forms.
func (f Forms) Has(forms Forms) bool { return f&forms != 0 }

func when(ok bool, forms Forms) Forms {
	if ok {
		return forms
	}
	return 0
}

// Orders returns the date orders that the marks DayFirst and MonthFirst prove.
func (f Forms) Orders() spelling.Order { return spelling.Order(f/DayFirst) & spelling.BothOrders }

// OrderMarks is the reverse of Orders.
func OrderMarks(orders spelling.Order) Forms { return Forms(orders) * DayFirst }

// formNames spell the forms in schema_json, in the order of their bits.
var formNames = [...]string{
	"null", "empty", "null_token",
	"integer", "bit", "compact_date", "plus_integer", "point_decimal", "comma_decimal", "point_or_group",
	"comma_or_group", "point_grouped", "comma_grouped", "dotted_quad", "spaced_integer", "exponent",
	"bare_exponent", "code_exponent", "non_finite",
	"date", "time", "timestamp", "zoned_timestamp",
	"boolean", "word", "flag", "code", "measure", "long_fraction", "object", "array", "binary",
	"declared_float", "declared_fixed", "declared_text", "declared_any",
	"absent", "negative", "padded", "quoted", "spaced", "lost_in_float", "long_float", "iso", "day_first",
	"month_first", "file_uses_point", "file_uses_comma", "open_mark", "two_marks", "comma_is_no_mark", "map",
	"assumed_point", "likely_point", "data_keys", "respelled", "lacking", "packed_uuid", "zone_added",
	"amount",
}

// Names spells each form in the set.
func (f Forms) Names() []string {
	var names []string
	for ; f != 0; f &= f - 1 {
		names = append(names, formNames[bits.TrailingZeros64(uint64(f))])
	}
	return names
}

// FormNamed is the reverse of Names.
func FormNamed(name string) (Forms, bool) {
	for form := Forms(1); form < formsEnd; form <<= 1 {
		if formNames[bits.TrailingZeros64(uint64(form))] == name {
			return form, true
		}
	}
	return 0, false
}
