package sqlgen

import (
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/spelling"
)

// spareFields is how many columns a CSV file without a header may gain before its pipe has to change.
const spareFields = 50

// LandingWidth is the number of a CSV row's fields that CopyLanding puts into RAW.
func LandingWidth(ref contract.Ref) int { return Width(ref) + spareFields }

// Width is the number of fields that the table's CSV files are known to have, if they have no header.
func Width(ref contract.Ref) int {
	width := 0
	for _, key := range slices.Concat(ref.Header, ref.Fields()) {
		if key.Unnamed() {
			width = max(width, key.Nth)
		}
	}
	return width
}

// CopyLanding returns a COPY that puts each record whole into RAW. A column beside RAW gets
// a value only if it holds it exactly, and otherwise NULL, since an error would cost the whole file.
func CopyLanding(ref contract.Ref, folder string) (string, error) {
	from, err := folderOf(ref, folder)
	if err != nil {
		return "", err
	}
	return copyByField(ref, from, func(column contract.Column) string {
		switch {
		case column.InPath:
			return landedPathValue(ref, column)
		case column.Role != contract.FromRecord:
			return landedField(ref, column).orNull()
		case ref.Dialect.Type == evidence.CSV:
			return wholeRow(LandingWidth(ref))
		}
		record, _ := unseenValue(ref, column)
		return record
	}), nil
}

func landedField(ref contract.Ref, column contract.Column) landing {
	value, origin := unseenValue(ref, column)
	return landing{Column: column, value: value, from: origin, nullIf: nullIfFor(ref)}
}

// wholeRow makes an object of a row's first fields. It fails for a wider row, which it would cut.
func wholeRow(width int) string {
	pairs := make([]string, 0, 2*width+2)
	for n := 1; n <= width; n++ {
		pairs = append(pairs, catalog.Literal(memberName(evidence.Key{Nth: n})), position(n))
	}
	tooWide := apply("NVL2", position(width+1), "'the row has too many fields'", "NULL") + "::NUMBER"
	return apply("OBJECT_CONSTRUCT", append(pairs, "''", tooWide)...)
}

// CanLand reports whether COPY can convert the column's values with no risk of an error.
// It has no TRY_ function that takes a format.
func CanLand(column contract.Column) bool {
	t, reading := column.Type, column.Reading
	switch {
	case reading.Amounts, t.Family == catalog.Number && reading.Exponents:
		return false
	case t.Family == catalog.Number || t.Family == catalog.Float:
		return !reading.Grouped && reading.DecimalMark != ","
	case t.Family == catalog.Binary:
		return t.Length >= catalog.DefaultBinaryLength
	case t.Family.IsTemporal() && reading.Typed:
		return t == catalog.TypeOf(t.Family)
	case t.Family.IsTemporal():
		return len(besidesISO(reading)) == 0 || countsMoments(column)
	}
	return true
}

// besidesISO lists the formats other than ISO 8601.
func besidesISO(reading contract.Reading) []string {
	return slices.DeleteFunc(slices.Clone(reading.Formats), func(format string) bool { return format == spelling.ISO })
}

func countsMoments(column contract.Column) bool {
	formats, t := besidesISO(column.Reading), column.Type
	isCount := len(formats) == 1 && spelling.IsCount(formats[0])
	return isCount && t.Family.IsTimestamp() && t == catalog.TypeOf(t.Family)
}

// landing converts one column's values beside RAW.
type landing struct {
	contract.Column
	value  string
	from   Origin
	nullIf []string
}

// floatShaped admits the numbers that are no codes, and lie well within a FLOAT's range.
const floatShaped = `-?((0|[1-9][0-9]{0,14})([.]0*[0-9]{1,17})?([eE][-+]?[012]?[0-9]{1,2})?|NaN|nan|[iI]nf(inity)?)`

func (l landing) orNull() string {
	text := l.text()
	switch family := l.Type.Family; family {
	case catalog.Varchar:
		return l.varchar()
	case catalog.Number:
		// The number's own text begins with what was written, unless that was rounded or is a code such as 007.
		number := apply("TRY_TO_DECIMAL", text, strconv.Itoa(l.Type.Precision), strconv.Itoa(l.Type.Scale))
		return onlyIf(l.printsWhole()+printsAs(number, text), number)
	case catalog.Float:
		return l.convertIf(matching(text, floatShaped) + " IS NOT NULL AND " + fitsFloat(text))
	case catalog.Boolean:
		if l.Reading.Lenient {
			return apply("TRY_TO_BOOLEAN", text)
		}
		return onlyIf(fmt.Sprintf("%[1]s ILIKE 'true' OR %[1]s ILIKE 'false'", text), apply("TRY_TO_BOOLEAN", text))
	case catalog.Binary:
		return apply("TRY_TO_BINARY", text, "'HEX'")
	case catalog.Object, catalog.Array:
		return l.convertIf(apply("IS_"+string(family), l.variant()))
	case catalog.Variant:
		return Convert(l.value, l.from, l.Type, l.Reading, l.nullIf)
	default:
		return l.time()
	}
}

func onlyIf(condition, value string) string { return apply("IFF", condition, value, "NULL") }

// convertIf hides the other values from the conversion, so that the order of evaluation does not matter.
func (l landing) convertIf(condition string) string {
	return Convert(onlyIf(condition, l.value), l.from, l.Type, l.Reading, l.nullIf)
}

func (l landing) variant() string {
	return Convert(l.value, l.from, catalog.TypeOf(catalog.Variant), contract.Reading{}, nil)
}

func (l landing) text() string {
	text := Convert(l.value, l.from, catalog.TypeOf(catalog.Varchar), contract.Reading{}, l.nullIf)
	return conversion{Reading: l.Reading, from: FromText}.trimmed(text)
}

// decimalOrString is false for a FLOAT in a VARIANT, whose text may lack digits.
func (l landing) decimalOrString() string {
	return fmt.Sprintf("IS_DECIMAL(%[1]s) OR %[1]s = TO_VARIANT(%[1]s::VARCHAR)", l.value)
}

// printsWhole begins a condition on a number's text.
func (l landing) printsWhole() string {
	switch {
	case l.from == FromText:
		return ""
	case l.Reading.Lenient:
		return "(" + l.decimalOrString() + ") AND "
	}
	return apply("IS_DECIMAL", l.value) + " AND "
}

func (l landing) varchar() string {
	text := Convert(l.value, l.from, l.Type, l.Reading, l.nullIf)
	if l.from == FromVariant && !l.Reading.Exponents && !l.Reading.PackedUUIDs {
		text = onlyIf(fmt.Sprintf("%s OR TRY_TO_DOUBLE(%s::VARCHAR) IS NULL", l.decimalOrString(), l.value), text)
	}
	if l.Type.Length < catalog.DefaultVarcharLength {
		text = onlyIf(fmt.Sprintf("LENGTH(%s) <= %d", text, l.Type.Length), text)
	}
	return text
}

func (l landing) time() string {
	switch {
	case l.Reading.Typed:
		return l.convertIf(l.isTypedTime())
	case l.Type.Family == catalog.Date:
		return l.isoDate()
	}
	iso := fmt.Sprintf("TRY_CAST(%s AS %s)", matching(l.text(), l.isoShape()), l.Type.SQL())
	if !countsMoments(l.Column) {
		return iso
	}
	l.Reading.Formats = besidesISO(l.Reading)
	return apply("NVL", iso, l.convertIf(l.isCount()))
}

func (l landing) isoDate() string {
	return apply("TRY_TO_DATE", onlyIf(l.text()+" LIKE '____-__-__'", l.text()))
}

func (l landing) isoShape() string {
	date, clock, offset := spelling.ISOShapes(l.Type.Scale)
	switch l.Type.Family {
	case catalog.Time:
		return clock
	case catalog.TimestampNTZ:
		return date + "([T ]" + clock + ")?"
	default:
		return date + "[T ]" + clock + offset
	}
}

// isCount admits a count since 1970 that has no more digits than its unit needs.
func (l landing) isCount() string {
	const digitsOfSeconds = 10
	scale, _ := spelling.EpochScale(l.Reading.Formats[0])
	shape := fmt.Sprintf("-?[0-9]{1,%d}", digitsOfSeconds+scale)
	if scale == 0 {
		shape += "([.][0-9]{1,9})?"
	}
	return matching(l.text(), shape) + " IS NOT NULL"
}

// isTypedTime admits what a file's schema declares as the column's kind of time.
func (l landing) isTypedTime() string {
	var condition string
	switch l.Type.Family {
	case catalog.Date:
		condition = l.isoDate() + " IS NOT NULL" // COPY lacks IS_DATE
	case catalog.Time:
		condition = apply("IS_TIME", l.value)
	case catalog.TimestampNTZ:
		condition = apply("IS_TIMESTAMP_NTZ", l.value)
	default:
		condition = apply("IS_TIMESTAMP_LTZ", l.value) + " OR " + apply("IS_TIMESTAMP_TZ", l.value)
	}
	if l.Reading.ZoneAdded {
		condition += " OR " + apply("IS_TIMESTAMP_LTZ", l.value)
	}
	if l.Reading.Dates {
		condition += " OR " + l.isoDate() + " IS NOT NULL"
	}
	if slices.ContainsFunc(l.Reading.Formats, spelling.IsCount) {
		condition += " OR " + apply("IS_INTEGER", l.value)
	}
	return condition
}
