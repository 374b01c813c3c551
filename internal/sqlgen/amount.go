package sqlgen

import (
	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/spelling"
)

// withPlainMarks returns text without the point of kr., with a sign for CR or DR, and with
// one decimal mark, together with the conversion that is left to do.
func (c conversion) withPlainMarks(value string) (conversion, string) {
	cleaned := c.cleanText(value)
	text := cleaned
	if c.Amounts && (c.AnyUnit || spelling.IsAbbreviation(c.Unit)) {
		text = regexpReplace(text, spelling.AbbreviationPattern(), `\1`)
	}
	if negative, positive := spelling.NegativeSide(c.Given); negative != "" {
		const endOfAmount = "([^A-Za-z])" // not the I of IDR
		text = regexpReplace(regexpReplace(text, endOfAmount+negative.Pattern()+"$", `\1-`), endOfAmount+positive.Pattern()+"$", `\1`)
	}
	if c.MixedMarks {
		text, c.DecimalMark = c.withDecimalPoint(text), "."
	}
	if text == cleaned {
		return c, value
	}
	c.from, c.Trim, c.Tabs, c.NullTokens, c.DoubleDash = FromText, false, false, false, false
	return c, text
}

func (c conversion) withDecimalPoint(text string) string {
	ungrouped := apply("REPLACE", matching(text, spelling.CommaMarkedPattern), "'.'", "''")
	pointed := apply("NVL", apply("REPLACE", ungrouped, "','", "'.'"), text)
	if c.strict {
		return apply("NVL", spoil(matching(text, spelling.TwoReadingsPattern)), pointed)
	}
	return pointed
}

// amount converts money and percentages: it moves the sign to the front, and drops all but the digits and the mark.
func (c conversion) amount(value string) string {
	text, mark := c.cleanText(value), "."
	if c.DecimalMark != "" {
		mark = c.DecimalMark
	}
	signed := regexpReplace(text, "^(.*)["+spelling.Minuses+"(]", `-0\1`) // the 0 is all the digits that $- has
	number := regexpReplace(signed, "[^-0-9"+mark+"]", "")
	if mark != "." {
		number = apply("REPLACE", number, catalog.Literal(mark), "'.'")
	}
	if c.guardsFloat() {
		number = guard(number, textRoundsInFloat(number))
	}
	if c.strict {
		number = apply("NVL2", c.matchingAmount(text), number, spoil(text))
	}
	return c.cast(number)
}

// matchingAmount is NULL unless the text is in the column's unit, and the type would not round it.
func (c conversion) matchingAmount(text string) string {
	scale := c.to.Scale
	if c.to.Family == catalog.Float {
		scale = catalog.MaxPrecision
	}
	frame := regexpReplace(text, spelling.NumeralShape(c.DecimalMark, c.Grouped, scale), "0")
	shape := spelling.FrameShape(c.Unit)
	if c.AnyUnit {
		frame = regexpReplace(frame, spelling.CurrencyPattern(), spelling.AnyCurrency)
		shape = spelling.AnyFrameShape()
	}
	return matching(regexpReplace(frame, "["+spelling.Gaps+"]", ""), shape)
}
