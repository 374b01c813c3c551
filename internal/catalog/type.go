package catalog

import (
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/startup"
)

// Family is a data type without its size. A live column may have a family that is not
// listed here, such as GEOGRAPHY; it is kept as Snowflake spells it.
type Family string

// The families that files can be loaded into.
const (
	Number       Family = "NUMBER"
	Float        Family = "FLOAT"
	Varchar      Family = "VARCHAR"
	Binary       Family = "BINARY"
	Boolean      Family = "BOOLEAN"
	Date         Family = "DATE"
	Time         Family = "TIME"
	TimestampNTZ Family = "TIMESTAMP_NTZ"
	TimestampLTZ Family = "TIMESTAMP_LTZ"
	TimestampTZ  Family = "TIMESTAMP_TZ"
	Variant      Family = "VARIANT"
	Object       Family = "OBJECT"
	Array        Family = "ARRAY"
)

// Snowflake's size limits and defaults.
const (
	MaxPrecision         = 38
	MaxScale             = 37
	MaxFractionDigits    = 9
	DefaultVarcharLength = 16 << 20
	MaxVarcharLength     = 128 << 20
	DefaultBinaryLength  = 8 << 20
	MaxBinaryLength      = 64 << 20
)

// Type is a column's data type, with synonyms and default sizes resolved, so that two
// spellings of one type are equal.
type Type struct {
	Family    Family
	Precision int // NUMBER
	Scale     int // NUMBER's decimals; the fraction digits of TIME and TIMESTAMP
	Length    int // VARCHAR and BINARY
}

// TypeOf returns the family's type at its default size.
func TypeOf(family Family) Type {
	t := Type{Family: family}
	switch {
	case family == Number:
		t.Precision = MaxPrecision
	case family == Varchar:
		t.Length = DefaultVarcharLength
	case family == Binary:
		t.Length = DefaultBinaryLength
	case family.HasClock():
		t.Scale = MaxFractionDigits
	}
	return t
}

// NumberOf returns NUMBER(precision,scale).
func NumberOf(precision, scale int) Type {
	return Type{Family: Number, Precision: precision, Scale: scale}
}

// IsTimestamp reports whether f is one of the three TIMESTAMP families.
func (f Family) IsTimestamp() bool {
	return f == TimestampNTZ || f == TimestampLTZ || f == TimestampTZ
}

// HasClock reports whether f holds a time of day.
func (f Family) HasClock() bool { return f == Time || f.IsTimestamp() }

// IsTemporal reports whether f is DATE, TIME or a TIMESTAMP.
func (f Family) IsTemporal() bool { return f == Date || f.HasClock() }

// IsNested reports whether f is VARIANT, OBJECT or ARRAY.
func (f Family) IsNested() bool { return f == Variant || f == Object || f == Array }

// String spells the type for plans and state. Text and binary of the default length or
// more print bare, because accounts differ in which length a bare VARCHAR gets.
func (t Type) String() string {
	if unsized := TypeOf(t.Family); unsized.Length > 0 && t.Length >= unsized.Length {
		return string(t.Family)
	}
	return t.SQL()
}

// SQL spells the type for a statement, leaving out a default size.
func (t Type) SQL() string {
	switch {
	case t.Family == Number:
		return fmt.Sprintf("NUMBER(%d,%d)", t.Precision, t.Scale)
	case t == TypeOf(t.Family):
		return string(t.Family)
	case t.Family.HasClock():
		return fmt.Sprintf("%s(%d)", t.Family, t.Scale)
	default:
		return fmt.Sprintf("%s(%d)", t.Family, t.Length)
	}
}

// MarshalText writes the type as SQL.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.SQL()), nil }

// UnmarshalText reads what MarshalText wrote.
func (t *Type) UnmarshalText(text []byte) error {
	*t = LiveType(string(text))
	return nil
}

// LiveType reads a type that Snowflake reported, without its collation. An unfamiliar
// type is kept whole as its own family, so that the column is left alone.
func LiveType(text string) Type {
	t, err := ParseType(text)
	if err != nil {
		return Type{Family: Family(text)}
	}
	return t
}

var (
	typeSyntax = startup.Regexp(`^([A-Z][A-Z0-9_ ]*?) ?(?:\( ?(\d{1,9}) ?(?:, ?(\d{1,9}) ?)?\))?$`)
	synonyms   = familiesBySynonym(map[Family]string{
		Number:       "DECIMAL,DEC,NUMERIC,INT,INTEGER,BIGINT,SMALLINT,TINYINT,BYTEINT",
		Float:        "FLOAT4,FLOAT8,DOUBLE,DOUBLE PRECISION,REAL",
		Varchar:      "STRING,TEXT,VARCHAR2,NVARCHAR,NVARCHAR2,CHAR VARYING,NCHAR VARYING,CHAR,CHARACTER,NCHAR",
		Binary:       "VARBINARY",
		Boolean:      "BOOL",
		TimestampNTZ: "TIMESTAMP,DATETIME,TIMESTAMPNTZ,TIMESTAMP WITHOUT TIME ZONE",
		TimestampLTZ: "TIMESTAMPLTZ,TIMESTAMP WITH LOCAL TIME ZONE",
		TimestampTZ:  "TIMESTAMPTZ,TIMESTAMP WITH TIME ZONE",
		Date:         "", Time: "", Variant: "", Object: "", Array: "",
	})
)

func familiesBySynonym(lists map[Family]string) map[string]Family {
	families := map[string]Family{}
	for family, list := range lists {
		families[string(family)] = family
		for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
			families[name] = family
		}
	}
	return families
}

// ParseType reads a type in any of Snowflake's spellings.
func ParseType(text string) (Type, error) {
	match := typeSyntax().FindStringSubmatch(strings.ToUpper(strings.Join(strings.Fields(text), " ")))
	if match == nil || synonyms[match[1]] == "" {
		return Type{}, fmt.Errorf("%q is not a type that files can be loaded into; use one such as VARCHAR, NUMBER(38,2), FLOAT, BOOLEAN, DATE, TIMESTAMP_TZ or VARIANT", text)
	}
	name, size, scale := match[1], match[2], match[3]
	if size == "" && (name == "CHAR" || name == "CHARACTER" || name == "NCHAR") {
		size = "1"
	}
	t := TypeOf(synonyms[name])
	if size != "" && !t.resize(size, scale) {
		return Type{}, fmt.Errorf("%q has a size that Snowflake does not allow", text)
	}
	return t, nil
}

func (t *Type) resize(sizeText, scaleText string) bool {
	size, _ := strconv.Atoi(sizeText)
	scale, _ := strconv.Atoi(scaleText) // absent means zero
	switch {
	case t.Family == Number:
		t.Precision, t.Scale = size, scale
		return size >= 1 && size <= MaxPrecision && scale <= min(size, MaxScale)
	case scaleText != "":
		return false
	case t.Family == Varchar:
		t.Length = size
		return size >= 1 && size <= MaxVarcharLength
	case t.Family == Binary:
		t.Length = size
		return size >= 1 && size <= MaxBinaryLength
	default:
		t.Scale = size
		return t.Family.HasClock() && size <= MaxFractionDigits
	}
}
