package xlsx

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/spelling"
	"terraform-provider-inferred/internal/startup"
)

// meaning is what a number format says that a number stands for.
type meaning uint8

const (
	quantity meaning = iota
	code
	date
	timestamp
	timeOfDay
	duration
)

func (m meaning) isTemporal() bool { return m != quantity && m != code }

// numberFormat is as much of a format as changes a value or its type.
type numberFormat struct {
	meaning meaning
	// decimals is how many a quantity is shown with.
	decimals int
	// unit is the currency that a quantity is shown in, or spelling.Share for a percentage.
	unit string
	// mask has a 0 for each digit of a code, as in 000-00-0000.
	mask string
}

// builtInFormats are those that a workbook uses without declaring them. Dates differ by
// locale, so each has a format of the same meaning here. The others show whole numbers.
var builtInFormats = func() map[string]string {
	formats := map[string]string{}
	for format, ids := range map[string]string{
		"0.00":       "2 4 7 8 39 40 43 44",
		"0%":         "9",
		"0.00%":      "10",
		"y-m-d":      "14 15 16 17 27 28 29 30 31 34 35 36 50 51 52 53 54 55 56 57 58 71 72 73 74 81",
		"y-m-d h:mm": "22 77",
		"h:mm":       "18 19 20 21 32 33 45 47 75 76 78 80",
		"[h]:mm":     "46 79",
	} {
		for id := range strings.FieldsSeq(ids) {
			formats[id] = format
		}
	}
	return formats
}()

var (
	// literal matches quoted or escaped text, and padding.
	literal = startup.Regexp(`"[^"]*"|[\\_*].`)
	// decoration matches colours, conditions, locales, and words whose letters are no part of a date.
	decoration     = startup.Regexp(`\[[^\]]*\]|general|am/pm|a/p`)
	elapsed        = startup.Regexp(`\[(h+|m+|s+)\]`)
	secondFraction = startup.Regexp(`s[.,]0+`)
	decimalPlaces  = startup.Regexp(`\.[0#?]+`)
	codeMask       = startup.Regexp(`^[A-Za-z-]*\(?0[0 ()./-]*0$`)
	// aroundUnit matches all of a section but its unit, and keeps in its group the currency of [$€-407].
	aroundUnit = startup.Regexp(`\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|[-+"\\0#?.,()` + spelling.Gaps + `]`)
)

// parseFormat goes by the format's first section, which is the one for positive numbers.
func parseFormat(written string) numberFormat {
	const longest = 255 // Excel's limit
	written = written[:min(len(written), longest)]
	section, _, _ := strings.Cut(strings.ToLower(literal().ReplaceAllString(written, "")), ";")
	if elapsed().MatchString(section) {
		return numberFormat{meaning: duration}
	}
	symbols := secondFraction().ReplaceAllString(decoration().ReplaceAllString(section, ""), "s")
	if strings.ContainsAny(symbols, "0#?") {
		return parseDigits(written, symbols)
	}
	hasDay, hasTime := strings.ContainsAny(symbols, "yd"), strings.ContainsAny(symbols, "hs")
	switch {
	case hasDay && hasTime:
		return numberFormat{meaning: timestamp}
	case hasTime:
		return numberFormat{meaning: timeOfDay}
	case hasDay, strings.Contains(symbols, "m"):
		return numberFormat{meaning: date}
	}
	return numberFormat{}
}

func parseDigits(written, symbols string) numberFormat {
	section, _, _ := strings.Cut(written, ";")
	mask := strings.NewReplacer(`"`, "", `\`, "").Replace(section)
	onlyDigitsAreZeros := strings.Count(mask, "0") == strings.Count(symbols, "0")
	if codeMask().MatchString(mask) && onlyDigitsAreZeros && !strings.ContainsAny(symbols, "./e") {
		return numberFormat{meaning: code, mask: mask}
	}
	decimals := max(len(decimalPlaces().FindString(symbols))-len("."), 0)
	if strings.Contains(symbols, "%") {
		return numberFormat{decimals: decimals + 2, unit: spelling.Share}
	}
	unit := aroundUnit().ReplaceAllString(section, "$1")
	if !slices.Contains(spelling.Units(), unit) {
		unit = ""
	}
	return numberFormat{decimals: decimals, unit: unit}
}

// styles gives the number format of each style that cells refer to by number.
type styles struct {
	formatIDs []string
	declared  map[string]string
	parsed    []*numberFormat // by style, as they are needed
}

func (b *workbook) readStyles(part string) error {
	s := &b.styles
	s.declared = map[string]string{}
	var list string // other lists have the same elements, for named styles and conditional formats
	err := b.eachElement(part, func(e *elements) {
		switch {
		case !e.isEnd && e.depth == 2:
			list = string(e.name)
		case list == "numFmts" && e.starts("numFmt"):
			s.declared[e.attribute("numFmtId")] = e.attribute("formatCode")
		case list == "cellXfs" && e.starts("xf"):
			s.formatIDs = append(s.formatIDs, e.attribute("numFmtId"))
		}
	})
	s.parsed = make([]*numberFormat, len(s.formatIDs))
	return err
}

var general = &numberFormat{}

// format returns nil for a style that the workbook lacks. Only the first need not be declared.
func (s *styles) format(style int) *numberFormat {
	switch {
	case style == 0 && len(s.formatIDs) == 0:
		return general
	case style < 0 || style >= len(s.formatIDs):
		return nil
	case s.parsed[style] == nil:
		id := s.formatIDs[style]
		s.parsed[style] = new(parseFormat(cmp.Or(s.declared[id], builtInFormats[id])))
	}
	return s.parsed[style]
}
