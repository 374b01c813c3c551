package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/spelling"
)

func (c conversion) time(value string) string {
	formats := c.usableFormats()
	if c.Typed {
		return c.typedTime(value, formats)
	}
	if slices.ContainsFunc(formats, hasForeignMonth) {
		value, formats = inEnglish(c.asText(value), formats)
		c.from = FromText
	}
	if len(formats) == 1 {
		return c.inOneFormat(value, formats[0])
	}
	text := c.cleanText(value)
	// Each format reads the values of its own shape, and a value of none raises an error.
	shapes := make([]string, len(formats))
	for i, format := range formats {
		shapes[i] = c.shape(format)
	}
	result := c.cast(apply("NVL2", matching(text, strings.Join(shapes, "|")), "NULL", spoil(text)))
	for i, format := range slices.Backward(formats) {
		result = apply("NVL", c.parse(matching(text, shapes[i]), format), result)
	}
	return result
}

func hasForeignMonth(format string) bool { return strings.Contains(format, spelling.ForeignMonth) }

// inEnglish translates the months in a text, and returns the formats that then read it.
func inEnglish(text string, formats []string) (translated string, english []string) {
	for _, month := range spelling.Translations() {
		if len(month.Foreign) > 0 {
			names := catalog.Literal("([-/ ])" + spelling.WordPattern(month.Foreign))
			text = fmt.Sprintf("REGEXP_REPLACE(%s, %s, %s, 1, 0, 'i')", text, names, catalog.Literal(`\1`+month.English))
		}
	}
	for _, format := range formats {
		english = append(english, strings.Replace(format, spelling.ForeignMonth, "MON", 1))
	}
	slices.Sort(english)
	return text, slices.Compact(english)
}

func (c conversion) inOneFormat(value, format string) string {
	text := c.cleanText(value)
	switch {
	case spelling.IsCount(format):
		return c.fromCount(value, format)
	case !c.strict:
	case format == spelling.ISO:
		text = c.guardClean(value, c.changesISO)
	default:
		text = insist(text, c.shape(format))
	}
	return c.parse(text, format)
}

// usableFormats leaves out counts of different units, since no value tells which it is.
func (c conversion) usableFormats() []string {
	formats := slices.DeleteFunc(slices.Clone(c.Formats), spelling.IsCount)
	if len(c.Formats)-len(formats) == 1 {
		return c.Formats
	}
	if len(formats) == 0 {
		return []string{spelling.ISO}
	}
	return formats
}

// typedTime converts a date or time from a file's schema. Snowflake may hand Avro's over
// either typed or as the count that the file holds.
func (c conversion) typedTime(value string, formats []string) string {
	if len(c.Formats) == 0 {
		return c.castTyped(value)
	}
	count := fmt.Sprintf("IFF(IS_INTEGER(%[1]s), %[1]s, NULL)::VARCHAR", value)
	fromCount := c.cast(spoil(count))
	if i := slices.IndexFunc(formats, spelling.IsCount); i >= 0 {
		fromCount = c.parse(count, formats[i])
	}
	return apply("NVL", fromCount, c.castTyped(fmt.Sprintf("IFF(IS_INTEGER(%[1]s), NULL, %[1]s)", value)))
}

// castTyped casts a date or time in a VARIANT.
func (c conversion) castTyped(value string) string {
	result := c.cast(value)
	if c.Dates {
		// A DATE in a VARIANT does not cast to a timestamp, and COPY lacks IS_DATE.
		hasClock := value + "::VARCHAR LIKE '%:%'"
		date := apply("IFF", hasClock, "NULL", value) + "::DATE"
		result = apply("NVL", c.cast(date), c.cast(apply("IFF", hasClock, value, "NULL")))
	}
	if c.ZoneAdded {
		// A cast would give the clock in the session's zone.
		instant := apply("IFF", apply("IS_TIMESTAMP_LTZ", value), value, "NULL") + "::TIMESTAMP_LTZ"
		result = apply("NVL", c.cast(apply("CONVERT_TIMEZONE", "'UTC'", instant)), result)
	}
	return result
}

func (c conversion) parse(text, format string) string {
	function := "TO_" + string(c.to.Family)
	if spelling.IsCount(format) {
		return conversion{from: FromText, to: c.to}.fromCount(text, format)
	}
	// Without a format, only a view would follow a session's input formats: COPY ignores them.
	if format == spelling.ISO && !c.inView {
		return apply(function, text)
	}
	zone := spelling.ZoneOf(format)
	if strings.Contains(format, "MON") || strings.Contains(format, "DY") {
		zone.Name = zone.Name[:min(len(zone.Name), 3)]
		text = regexpReplace(text, `([A-Za-z]{3})[A-Za-z]+`, `\1`) // both read three letters
	}
	if strings.Contains(format, spelling.ShortOffset) {
		text = regexpReplace(text, `([TC])[+]([0-9]([^0-9]|$))`, `\1+0\2`) // after GMT or UTC
		text = regexpReplace(text, `([TC])-([0-9]([^0-9]|$))`, `\1-0\2`)
		format = strings.Replace(format, spelling.ShortOffset, "TZH", 1)
	}
	if zone.Name != "" {
		text = fmt.Sprintf("REGEXP_REPLACE(%s, %s, %s, 1, 0, 'i')", text, catalog.Literal(zone.Name), catalog.Literal(zone.Offset))
		format = strings.Replace(format, zone.Element, "TZH:TZM", 1)
	}
	return apply(function, text, catalog.Literal(spelling.WithOrder(format, spelling.DayFirst))) // an open order reads alike both ways
}

// fromCount reads a number of seconds, or parts of them, since 1970.
func (c conversion) fromCount(value, format string) string {
	function := "TO_" + string(c.to.Family)
	scale, _ := spelling.EpochScale(format)
	count := c
	count.to = catalog.TypeOf(catalog.Number)
	if format == spelling.EpochSeconds {
		count.to.Scale = catalog.MaxFractionDigits
	}
	if c.strict {
		count.to.Precision = spelling.EpochDigits + scale + count.to.Scale // a count of a smaller unit is out of range
	}
	arguments := []string{count.number(value)}
	if format != spelling.EpochSeconds {
		arguments = append(arguments, strconv.Itoa(scale))
	}
	if c.to.Family.IsTimestamp() {
		return apply(function, arguments...)
	}
	return apply(function, apply("TO_TIMESTAMP_NTZ", arguments...))
}

// shape returns the regular expression for the values that a format reads without loss.
func (c conversion) shape(format string) string {
	date, clock, offset := spelling.ISOShapes(c.to.Scale)
	switch {
	case format != spelling.ISO:
		return spelling.Shape(format, c.to.Scale)
	case c.to.Family == catalog.Date:
		return date
	case c.to.Family == catalog.Time:
		return clock
	case c.to.Family == catalog.TimestampNTZ:
		return date + "([T ]" + clock + ")?"
	}
	return date + "[T ]" + clock + offset
}
