package sqlgen

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/spelling"
)

// SQL has no way to raise an error, so a guard puts refusal in the place of a value that a
// cast would change, and the cast then fails. The conditions use only what COPY allows, except
// those for FLOAT, which only views have.
const refusal = "'would change'"

// guard refuses the text where the condition holds. NULL stays NULL.
func guard(text, changes string) string { return apply("IFF", changes, refusal, text) }

// guardClean is cleanText under a guard, which looks for null tokens only once.
func (c conversion) guardClean(value string, changes func(text string) string) string {
	text := c.trimmed(value)
	guarded := guard(text, changes(text))
	if c.NullTokens {
		return apply("NVL2", c.cleanText(value), guarded, "NULL")
	}
	return guarded
}

func guardVariant(variant, changes string) string {
	return apply("IFF", changes, apply("TO_VARIANT", refusal), variant)
}

// spoil refuses every text but NULL.
func spoil(text string) string { return apply("NVL2", text, refusal, "NULL") }

func anyHolds(conditions ...string) string { return strings.Join(conditions, " OR ") }

func like(text, pattern string) string { return text + " LIKE " + catalog.Literal(pattern) }

func unlike(text, pattern string) string { return text + " NOT LIKE " + catalog.Literal(pattern) }

func trimEnd(text, characters string) string {
	return apply("RTRIM", text, catalog.Literal(characters))
}

// hasLongerFraction is true for text that ends in more than scale decimals, not counting zeros.
func hasLongerFraction(text string, scale int) string {
	return like(trimEnd(text, "0"), "%."+strings.Repeat("_", scale+1)+"%")
}

// changesVariant is true where the NUMBER is not what the VARIANT holds. It compares numbers,
// because the text of a FLOAT lacks digits, and so does a long NUMBER as a FLOAT.
func (c conversion) changesVariant(variant string) string {
	differs := apply("TO_VARIANT", c.cast(variant)) + " <> " + variant
	if !c.Lenient {
		return differs
	}
	text := c.asText(variant)
	isNoString := variant + " <> " + apply("TO_VARIANT", text)
	return differs + " AND (" + anyHolds(isNoString, c.changesNumber(text)) + ")"
}

// changesNumber is true for text that the NUMBER would round, or that only looks like a number.
func (c conversion) changesNumber(text string) string {
	hasExponent := text + " ILIKE '%e%'"
	changes := anyHolds(hasLongerFraction(text, c.to.Scale), isNoQuantity(text))
	if c.Exponents {
		changes = apply("IFF", hasExponent, c.tryNumber(text)+" <> "+apply("TRY_TO_DOUBLE", text), changes)
	} else {
		changes = "(" + anyHolds(changes, hasExponent) + ")"
	}
	// Nearly every number prints as it was written, which spares it the costlier tests.
	return "NOT " + printsAs(c.tryNumber(text), text) + " AND " + changes
}

// printsAs is true if a NUMBER's own text is the given one, but for the zeros that fill its scale.
func printsAs(number, text string) string { return apply("STARTSWITH", number+"::VARCHAR", text) }

// isNoQuantity is true for a code such as 007, a telephone number, and a lone dash, which a cast may take for zero.
func isNoQuantity(text string) string {
	wholePart := apply("SPLIT_PART", text, "'.'", "1")
	return anyHolds(
		like(apply("LTRIM", wholePart, "' +-'"), "0_%"),
		like(wholePart, "+"+strings.Repeat("_", spelling.TelephoneDigits)+"%"),
		apply("TRIM", text, "' +-.'")+" = ''",
	)
}

// changesFloat is true for a whole number that a FLOAT would round, and for text that only looks like a number.
func changesFloat(text string) string {
	mayBeCode := text + " < '1' AND " + unlike(text, "0.%")
	return anyHolds(mayBeCode+" AND ("+isNoQuantity(mantissa(text))+")", textRoundsInFloat(text))
}

// changesVariantFloat is changesFloat for a VARIANT.
func (c conversion) changesVariantFloat(variant string) string {
	if c.Lenient {
		return anyHolds(apply("IS_BOOLEAN", variant), changesFloat(c.asText(variant)))
	}
	isNoNumber := apply("TYPEOF", variant) + " IN ('BOOLEAN', 'VARCHAR')"
	whole := apply("AS_INTEGER", variant)
	isLong := fmt.Sprintf("ABS(%s) > 1%s", whole, strings.Repeat("0", safeDigits))
	return anyHolds(isNoNumber, isLong+" AND "+roundsInFloat(whole))
}

func (c conversion) tryNumber(text string) string {
	return fmt.Sprintf("TRY_TO_DECIMAL(%s, %d, %d)", text, c.to.Precision, c.to.Scale)
}

// changesISO is true for text that is not ISO 8601, or has more or fewer parts than the type.
// Trimming costs several times the cast, so the usual types get by without.
func (c conversion) changesISO(text string) string {
	const date = "____-__-__"
	isFinest := c.to.Scale == catalog.MaxFractionDigits
	cutsShort := hasLongerFraction(text, c.to.Scale)
	if isFinest {
		cutsShort = fmt.Sprintf("LENGTH(SPLIT_PART(%s, '.', 2)) > %d", text, c.to.Scale)
	}
	switch family := c.to.Family; {
	case family == catalog.Date:
		return unlike(text, date)
	case family == catalog.Time:
		return anyHolds(unlike(text, "%:%"), hasOffset(text), cutsShort)
	case family == catalog.TimestampNTZ:
		return anyHolds(unlike(text, date+"%"), hasOffset(text), cutsShort)
	case isFinest:
		// An offset that starts any later follows a tenth decimal.
		head := fmt.Sprintf("SUBSTR(%s, 1, %d)", text, len("2006-01-02T15:04:05.999999999Z"))
		return anyHolds(unlike(text, date+"%"), "NOT ("+hasOffset(head)+")")
	}
	withoutOffset := trimEnd(trimEnd(text, "0123456789:"), "Z+-")
	return anyHolds(unlike(text, date+"%"), "NOT ("+hasOffset(text)+")", hasLongerFraction(withoutOffset, c.to.Scale))
}

func hasOffset(timestamp string) string {
	return anyHolds(like(timestamp, "%Z"), like(timestamp, "%+%"), like(timestamp, "%:%-%"))
}
