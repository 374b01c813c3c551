package sqlgen

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/startup"
)

// FormatPrefix stands between CREATE and FILE FORMAT.
type FormatPrefix string

// The prefixes; the empty one creates a permanent format, and fails if the name is taken.
const (
	TemporaryFormat FormatPrefix = "TEMPORARY "
	replacedFormat  FormatPrefix = "OR REPLACE "
)

// CreateFileFormat returns the statement that creates a format.
func CreateFileFormat(prefix FormatPrefix, format catalog.FileFormat) string {
	return "CREATE " + string(prefix) + "FILE FORMAT " + createdName(format.Name) + " " +
		FormatProperties(format) + commentProperty(format.Comment)
}

// FormatProperties spells a format's type and options, as in FILE_FORMAT = ( ... ).
func FormatProperties(format catalog.FileFormat) string {
	options := maps.Clone(format.Options)
	// Outside CSV an empty list is the default, and Snowflake's grammar has no way to write one.
	if format.Type != "CSV" && len(options["NULL_IF"].List) == 0 {
		delete(options, "NULL_IF")
	}
	return "TYPE = " + format.Type + " " + formatOptions(options)
}

func formatOptions(options catalog.FormatOptions) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		settings = append(settings, name+" = "+formatOptionValue(name, options[name]))
	}
	return strings.Join(settings, " ")
}

var optionKeyword = startup.Regexp(`^[A-Z0-9_]+$`)

func formatOptionValue(name string, option catalog.FormatOption) string {
	switch name {
	case "NULL_IF":
		literals := make([]string, len(option.List))
		for i, text := range option.List {
			literals[i] = catalog.Literal(text)
		}
		return "(" + strings.Join(literals, ", ") + ")"
	case "FIELD_DELIMITER", "RECORD_DELIMITER", "FIELD_OPTIONALLY_ENCLOSED_BY", "ESCAPE", "ENCODING":
		if option.Text != "NONE" {
			return catalog.ByteLiteral(option.Text)
		}
	}
	if optionKeyword().MatchString(option.Text) {
		return option.Text
	}
	return catalog.Literal(option.Text)
}
