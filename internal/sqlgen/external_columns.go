package sqlgen

import (
	"net/url"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/spelling"
	"terraform-provider-inferred/internal/startup"
)

// VirtualColumns returns an external table's columns. positions has the number of each column's
// field in a CSV file, and escapes the percent-encodings that folders have, by key.
//
// Files may arrive that no plan has checked, so a value that a cast would change raises an error.
func VirtualColumns(c contract.Contract, positions []int, escapes map[string][]string) []catalog.VirtualColumn {
	columns := make([]catalog.VirtualColumn, len(c.Columns))
	for i, column := range c.Columns {
		virtual := catalog.VirtualColumn{Name: column.Name, Type: column.Type}
		if column.InPath {
			virtual.Expression, virtual.Partition = folderValue(column, escapes[column.Source[0].Key.Name], c.Read.NullIf)
		} else {
			virtual.Expression = recordValue(c, column, positions[i])
		}
		if cast := "::" + column.Type.SQL(); !strings.HasSuffix(virtual.Expression, cast) {
			virtual.Expression += cast // Snowflake wants the declared type exactly
		}
		columns[i] = virtual
	}
	return columns
}

func recordValue(c contract.Contract, column contract.Column, position int) string {
	isCSV := c.Dialect.Type == evidence.CSV
	switch {
	case column.IsMetadata():
		return metadataByRole[column.Role]
	case column.Role == contract.FromRecord && isCSV:
		pairs := make([]string, len(c.Header))
		for i, key := range c.Header {
			pairs[i] = catalog.Literal(memberName(key)) + ", " + csvField(i+1)
		}
		return apply("OBJECT_CONSTRUCT", pairs...)
	case isCSV && position == 0:
		return "NULL"
	case isCSV: // the file format has already applied NullIf
		return inQuery(column, FromText).render(csvField(position), nil)
	}
	read := func(source contract.Path) string {
		return inQuery(column, FromVariant).render(Access(catalog.ValueColumn, source), c.Read.NullIf)
	}
	value := read(column.Source)
	for _, alias := range column.Aliases {
		value = apply("NVL", value, read(alias))
	}
	return value
}

func csvField(position int) string {
	return catalog.ValueColumn + ":c" + strconv.Itoa(position) + "::VARCHAR"
}

func inQuery(column contract.Column, from Origin) conversion {
	return conversion{Reading: column.Reading, from: from, to: column.Type, strict: true, inView: true}
}

// numericDate matches the formats that TO_DATE reads without any cleaning.
var numericDate = startup.Regexp(`^(YYYY|MM|DD|[-./_])+$`)

// folderValue reads a key=value folder. It is a partition only if the few functions that Snowflake
// allows there read it rightly.
func folderValue(column contract.Column, escapes, nullIf []string) (expression string, isPartition bool) {
	key := column.Source[0].Key
	text := folderText(stagedFileName, key)
	for _, null := range []string{"", evidence.HiveNull} {
		text = apply("NULLIF", text, catalog.Literal(null))
	}
	if len(escapes) > 0 {
		text = unescape(text, escapes)
	}
	for _, null := range nullIf {
		text = apply("NULLIF", text, catalog.Literal(null))
	}
	if partition := partitionValue(text, column); partition != "" && len(escapes) == 0 {
		return partition, true
	}
	if key.IsCalendarPart() && column.Type.Family != catalog.Varchar {
		text = regexpReplace(text, `^0([0-9])$`, `\1`)
	}
	return inQuery(column, FromText).render(text, nil), false
}

// partitionValue returns "" where the text needs more than a cast.
func partitionValue(text string, column contract.Column) string {
	reading, family := column.Reading, column.Type.Family
	format := spelling.ISO
	if len(reading.Formats) > 0 {
		format = reading.Formats[0]
	}
	switch {
	case family == catalog.Varchar:
		encoded := apply("NULLIF", text, apply("SPLIT_PART", text, "'%'", "1"))
		return apply("IFNULL", spoil(encoded)+"::BOOLEAN::VARCHAR", text)
	case reading.Cleaning != contract.Cleaning{}, len(reading.Formats) > 1:
		return ""
	case family == catalog.Boolean:
		return text
	case family == catalog.Number && column.Type.Scale == 0 && reading.DecimalMark == "":
		decimals := apply("CONCAT", "'0'", apply("SPLIT_PART", text, "'.'", "2"))
		return apply("IFF", decimals+"::FLOAT > 0", refusal, text) // a cast would round
	case family == catalog.Date && format == spelling.ISO:
		return apply("TO_DATE", text, "'YYYY-MM-DD'")
	case family == catalog.Date && numericDate().MatchString(format):
		return apply("TO_DATE", text, catalog.Literal(format))
	}
	return ""
}

const escapedPercent = "%25"

// unescape undoes the percent-encodings that the plan has seen, and raises an error at any other.
func unescape(text string, escapes []string) string {
	for _, escape := range escapes {
		if plain := Unescaped(escape, []string{escape}); plain != escape && escape != escapedPercent {
			text = apply("REPLACE", text, catalog.Literal(escape), catalog.Literal(plain))
		}
	}
	unknown := matching(apply("REPLACE", text, catalog.Literal(escapedPercent), "'_'"), ".*%[0-9A-Fa-f]{2}.*")
	return apply("NVL", spoil(unknown)+"::BOOLEAN::VARCHAR", apply("REPLACE", text, catalog.Literal(escapedPercent), "'%'"))
}

// Unescaped is what an external table's SQL makes of a folder's text, given the escapes in it.
func Unescaped(text string, escapes []string) string {
	for _, escape := range escapes {
		if plain, err := url.PathUnescape(escape); err == nil && escape != escapedPercent {
			text = strings.ReplaceAll(text, escape, strings.ToValidUTF8(plain, "?"))
		}
	}
	return strings.ReplaceAll(text, escapedPercent, "%")
}

// FolderTextOf is what SQL cuts out of a file's name for a key.
func FolderTextOf(name string, key evidence.Key) string { return folderTextOf(name, key) }
