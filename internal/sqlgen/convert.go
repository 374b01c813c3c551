// Package sqlgen is the only author of SQL. It renders changes, loads and views as text,
// does no I/O, and leaves all quoting to catalog.
package sqlgen

import (
	"fmt"
	"strings"
	"unicode"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/spelling"
)

// Origin is the SQL type of the value that a conversion starts from.
type Origin int

// A CSV field is text; everything else is a VARIANT.
const (
	FromText Origin = iota
	FromVariant
)

// Access returns the expression for a path within a VARIANT. The path has no ToEach step.
func Access(root string, path contract.Path) string {
	var text strings.Builder
	text.WriteString(root)
	separator := ":" // a path starts with a colon, and goes on with dots
	for _, step := range path {
		if step.Kind == contract.ToIndex {
			fmt.Fprintf(&text, "[%d]", step.Index)
			continue
		}
		member, isBare := catalog.Member(separator, memberName(step.Key))
		text.WriteString(member)
		if isBare {
			separator = "."
		}
	}
	return text.String()
}

// Convert returns the expression that turns values which are known to fit into the type.
// It uses only functions that COPY allows.
func Convert(value string, from Origin, t catalog.Type, r contract.Reading, nullIf []string) string {
	return conversion{from: from, to: t, Reading: r}.render(value, nullIf)
}

// ConvertStrict is Convert for values that nobody has checked: where Snowflake would round,
// cut or guess, it raises an error.
func ConvertStrict(value string, from Origin, t catalog.Type, r contract.Reading, nullIf []string) string {
	return conversion{from: from, to: t, Reading: r, strict: true}.render(value, nullIf)
}

type conversion struct {
	contract.Reading
	from   Origin
	to     catalog.Type
	strict bool
	// inView means that the SQL runs under its reader's session settings.
	inView bool
}

func (c conversion) render(value string, nullIf []string) string {
	for _, token := range nullIf {
		literal := catalog.Literal(token)
		if c.from == FromVariant {
			literal = apply("TO_VARIANT", literal) // so that only strings match
		}
		value = apply("NULLIF", value, literal)
	}
	if c.MixedMarks || c.Amounts {
		c, value = c.withPlainMarks(value)
	}
	switch family := c.to.Family; {
	case family == catalog.Varchar:
		return c.text(value)
	case family == catalog.Variant && c.from == FromText:
		return apply("TO_VARIANT", value)
	case family == catalog.Variant:
		return value
	case family == catalog.Array && c.strict && c.from == FromVariant:
		return onlyArray(value)
	case c.Amounts:
		return c.amount(value)
	case family == catalog.Number || family == catalog.Float:
		return c.number(value)
	case family.IsTemporal():
		return c.time(value)
	case family == catalog.Boolean && (c.strict || c.isPadded() || c.NullTokens): // as text, any number but 0 and 1 is an error
		return c.cast(c.cleanText(value))
	}
	return c.cast(value)
}

func apply(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

// uncollated is for stored text: regular expressions and trimming refuse a collation, and comparisons follow it.
func uncollated(text string) string { return apply("COLLATE", text, "''") }

func (c conversion) cast(value string) string { return value + "::" + c.to.SQL() }

func (c conversion) asText(value string) string {
	if c.from == FromVariant {
		return value + "::VARCHAR"
	}
	return value
}

func (c conversion) text(value string) string {
	text := c.asText(value)
	if c.from == FromVariant && c.Exponents {
		text = apply("NVL", tidyExponent(c.floatDigits(longFloat(value))), text)
	}
	if c.from == FromVariant && c.PackedUUIDs {
		text = apply("NVL", dashedUUID(value), text)
	}
	return text
}

// floatDigits is the SQL for a FLOAT's text. A value that fits was written with at most safeDigits.
func (c conversion) floatDigits(float string) string {
	if c.strict || c.to.Family == catalog.Float {
		return exactScientific(float)
	}
	return scientific(float, safeDigits)
}

// dashedUUID is the SQL for the usual text of 16 bytes in a VARIANT, and NULL for any other value.
// COPY allows neither IS_BINARY nor LOWER.
func dashedUUID(variant string) string {
	noString := apply("NULLIF", variant, apply("TO_VARIANT", variant+"::VARCHAR"))
	hex := matching(noString+"::VARCHAR", "[0-9A-Fa-f]{32}")
	for _, letter := range "abcdef" {
		hex = fmt.Sprintf("REPLACE(%s, '%c', '%c')", hex, unicode.ToUpper(letter), letter)
	}
	return regexpReplace(hex, `^(.{8})(.{4})(.{4})(.{4})`, `\1-\2-\3-\4-`)
}

// onlyArray fails on any other value, which a cast would wrap in an array.
func onlyArray(value string) string {
	isOther := fmt.Sprintf("NOT IS_ARRAY(%[1]s) AND NOT IS_NULL_VALUE(%[1]s)", value)
	failure := apply("IFF", isOther, refusal, "NULL") + "::BOOLEAN::VARIANT" // a cast to ARRAY would take the refusal
	return apply("NVL", failure, value) + "::ARRAY"
}

func (c conversion) isPadded() bool { return c.Trim || c.Tabs }

func (c conversion) trimmed(value string) string {
	switch {
	case c.Tabs:
		return apply("TRIM", c.asText(value), catalog.Literal(spelling.Padding))
	case c.Trim:
		return apply("TRIM", c.asText(value))
	}
	return c.asText(value)
}

// cleanText returns the value as text, without padding, and NULL for a null token.
func (c conversion) cleanText(value string) string {
	text := c.trimmed(value)
	if c.DoubleDash {
		text = apply("NULLIF", text, catalog.Literal(spelling.DoubleDash))
	}
	if c.NullTokens {
		text = fmt.Sprintf("NULLIF(REGEXP_REPLACE(%s, %s, '', 1, 0, 'i'), '')", text, catalog.Literal("^"+spelling.WordPattern(spelling.NullTokens)+"$"))
	}
	return text
}

// matching returns the text if the whole of it has the shape, and otherwise NULL.
func matching(text, shape string) string {
	return apply("REGEXP_SUBSTR", text, catalog.Literal("^("+shape+")$"))
}

// insist spoils text that does not have the shape.
func insist(text, shape string) string { return apply("NVL", matching(text, shape), spoil(text)) }

// guardsFloat is false outside views, because COPY lacks the guard's functions.
func (c conversion) guardsFloat() bool { return c.strict && c.inView && c.to.Family == catalog.Float }

func (c conversion) number(value string) string {
	guarded := c.strict && c.to.Family == catalog.Number
	needsRewriting := c.Grouped || c.Exponents || c.DecimalMark == ","
	if c.from == FromVariant && !needsRewriting && !c.isPadded() {
		return c.variantNumber(value)
	}
	text := c.withoutSeparators(c.cleanText(value))
	switch {
	case c.guardsFloat() && !needsRewriting:
		text = c.guardClean(value, changesFloat)
	case c.guardsFloat():
		text = guard(text, changesFloat(text))
	case !guarded:
	case !needsRewriting:
		text = c.guardClean(value, c.changesNumber)
	case c.Exponents:
		text = guard(text, c.changesNumber(text))
	default:
		text = insist(text, spelling.NumberShape(c.to.Scale)) // it repeats the cleaning less often
	}
	if c.from == FromVariant && (c.Exponents || c.to.Family == catalog.Float) {
		text = apply("NVL", c.floatAsNumber(longFloat(value)), text)
	}
	return c.cast(text)
}

// variantNumber casts a VARIANT that needs no cleaning. Its text only says whether it is null.
func (c conversion) variantNumber(variant string) string {
	unlessNull := func(value string) string {
		if c.NullTokens {
			return apply("NVL2", c.cleanText(variant), value, "NULL")
		}
		return value
	}
	switch value := unlessNull(variant); {
	case c.guardsFloat():
		return c.cast(unlessNull(guardVariant(variant, c.changesVariantFloat(variant))))
	case c.strict && c.to.Family == catalog.Number:
		return c.cast(guardVariant(value, c.changesVariant(value))) // this guard casts, so it must not see a token
	default:
		return c.cast(value)
	}
}

// floatAsNumber returns text, because a FLOAT that is cast to a NUMBER may gain stray digits.
func (c conversion) floatAsNumber(float string) string {
	if !c.strict || c.to.Family == catalog.Float {
		return c.floatDigits(float)
	}
	text := scientific(float, safeDigits)
	return apply("IFF", readsBack(c.tryNumber(text)+"::VARCHAR", float), text, spoil(text))
}

func (c conversion) withoutSeparators(text string) string {
	// With a decimal comma, a cast would misread 1.234 rather than fail on it.
	if c.Grouped || c.strict && c.DecimalMark == "," {
		grouped, separator := spelling.GroupedShape(c.DecimalMark)
		stripped := regexpReplace(text, separator, "")
		if c.strict {
			stripped = apply("NVL2", matching(text, grouped), stripped, text)
		}
		text = stripped
	}
	if c.DecimalMark == "," {
		return apply("REPLACE", text, "','", "'.'")
	}
	return text
}
