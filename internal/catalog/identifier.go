// Package catalog models Snowflake's names, types and objects. It does no I/O, and it
// is the only place where a name or a text is quoted for SQL.
package catalog

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"terraform-provider-inferred/internal/startup"
)

// MaxNameLength is Snowflake's limit on an identifier, in characters.
const MaxNameLength = 255

// Quote returns name as an identifier that keeps its case and every character.
func Quote(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Backslash is an escape inside Snowflake's string literals.
var literalEscapes = strings.NewReplacer(
	`\`, `\\`, `'`, `''`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\x00`,
)

// Literal returns text as a string literal.
func Literal(text string) string {
	return "'" + literalEscapes.Replace(text) + "'"
}

// ByteLiteral is Literal for text that Snowflake matches byte by byte, such as a delimiter.
// Beyond ASCII, only hexadecimal says which bytes are meant.
func ByteLiteral(text string) string {
	if utf8.RuneCountInString(text) == len(text) {
		return Literal(text)
	}
	var escaped []byte
	for _, b := range []byte(text) {
		escaped = fmt.Appendf(escaped, `\x%02X`, b)
	}
	return "'" + string(escaped) + "'"
}

// ObjectName locates a table, view, stage, file format or pipe. Each part is spelled
// exactly as Snowflake stores it.
type ObjectName struct {
	Database string `json:"database"`
	Schema   string `json:"schema"`
	Name     string `json:"name"`
}

// String returns the fully qualified, quoted name.
func (o ObjectName) String() string {
	return o.QualifiedSchema() + "." + Quote(o.Name)
}

// QualifiedSchema returns the quoted name of the schema that holds the object.
func (o ObjectName) QualifiedSchema() string {
	return Quote(o.Database) + "." + Quote(o.Schema)
}

// Sibling names another object in the same schema.
func (o ObjectName) Sibling(name string) ObjectName {
	o.Name = name
	return o
}

// ParseObjectName reads DATABASE.SCHEMA.NAME as SQL does: a quoted part keeps its
// case, and an unquoted one is upper-cased.
func ParseObjectName(text string) (ObjectName, error) {
	parts, err := SplitName(text)
	if err == nil && len(parts) != 3 {
		err = errors.New("it needs three parts")
	}
	if err != nil {
		return ObjectName{}, fmt.Errorf(`%q is not a name of the form DATABASE.SCHEMA.NAME or "Database"."Schema"."Name": %w`, text, err)
	}
	return ObjectName{Database: parts[0], Schema: parts[1], Name: parts[2]}, nil
}

// Locate reads a name as ParseObjectName does, and takes a missing database or schema from o.
func (o ObjectName) Locate(text string) (ObjectName, error) {
	switch parts, _ := SplitName(text); len(parts) {
	case 1:
		return o.Sibling(parts[0]), nil
	case 2:
		return ObjectName{Database: o.Database, Schema: parts[0], Name: parts[1]}, nil
	default:
		return ParseObjectName(text)
	}
}

var namePart = startup.Regexp(`^(?:"((?:[^"]|"")+)"|([A-Za-z_][A-Za-z0-9_$]*))(\.|$)`)

// SplitName resolves each dot-separated part of a name written as in SQL.
func SplitName(text string) ([]string, error) {
	var parts []string
	for {
		match := namePart().FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("part %d is empty or needs double quotes", len(parts)+1)
		}
		quoted, bare, dot := match[1], match[2], match[3]
		parts = append(parts, strings.ReplaceAll(quoted, `""`, `"`)+strings.ToUpper(bare))
		if dot == "" {
			return parts, nil
		}
		text = text[len(match[0]):]
	}
}
