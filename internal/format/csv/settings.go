package csv

import (
	"strings"
	"unicode/utf8"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// givenSyntax checks the user's settings. Its delimiter is empty if none is set.
func givenSyntax(in format.Input, opts format.Options) (syntax, error) {
	given := syntax{delimiter: opts.Delimiter, quote: '"'}
	if given.delimiter == `\t` { // as a shell passes it
		given.delimiter = "\t"
	}
	quoteOK := true
	if opts.Quote != nil {
		given.quote, quoteOK = settingByte(*opts.Quote)
	}
	escape, escapeOK := settingByte(opts.Escape)
	if escape != given.quote { // which would only say that quotes are doubled
		given.escape = escape
	}
	given.escapesBare = given.escape != 0
	_, patternErr := compileMatching(opts)
	switch {
	case patternErr != nil:
		return given, in.BadSetting(finding.SkipMatching, "is no regular expression: "+patternErr.Error())
	case !quoteOK:
		return given, in.BadSetting(finding.Quote, "must be one ASCII punctuation mark, or empty")
	case !escapeOK:
		return given, in.BadSetting(finding.Escape, "must be one ASCII punctuation mark, or empty")
	case strings.ContainsAny(given.delimiter, "\r\n"+byteText(given.quote)+byteText(given.escape)):
		return given, in.BadSetting(finding.Delimiter, "cannot hold a line end, the quote or the escape character")
	case opts.SkipLines != nil && *opts.SkipLines < 0:
		return given, in.BadSetting(finding.SkipLines, "cannot be negative")
	}
	return given, nil
}

func settingByte(setting string) (c byte, ok bool) {
	if len(setting) != 1 {
		return 0, setting == ""
	}
	return setting[0], setting[0] > ' ' && setting[0] < utf8.RuneSelf && !isAlphanumeric(setting[0])
}
