package sqlgen

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/spelling"
)

// CopyFolder returns a COPY of whatever a folder of the table's stage holds, or says why no
// single statement can load files like the sample without guessing.
func CopyFolder(ref contract.Ref, folder string) (string, error) {
	from, err := folderOf(ref, folder)
	switch {
	case err != nil:
		return "", err
	case LoadsByName(ref) && ref.Dialect.Type == evidence.CSV:
		return copyByName(ref, from, "each CSV file has its own header")
	case LoadsByName(ref):
		return copyByName(ref, from, "schema_evolution is set")
	}
	return copyByField(ref, from, func(column contract.Column) string {
		value, origin := unseenValue(ref, column)
		switch {
		case column.InPath:
			return strictPathValue(ref, column)
		case column.Role != contract.FromRecord:
			return ConvertStrict(value, origin, column.Type, column.Reading, nullIfFor(ref))
		case origin == FromText:
			return wholeRow(LandingWidth(ref))
		}
		return value
	}), nil
}

// LoadsByName reports whether Snowflake is left to match unseen files' fields to the table's columns.
func LoadsByName(ref contract.Ref) bool {
	if ref.Dialect.Type == evidence.CSV {
		return ref.Dialect.Header
	}
	return ref.SchemaEvolution && !ref.HasRole(contract.FromRecord)
}

// folderOf returns the source of a COPY, as SQL.
func folderOf(ref contract.Ref, folder string) (string, error) {
	if ref.Stage == nil {
		return "", errors.New("the table has no stage to load from; set stage = {} on it for an internal stage, or stage = { url = ... }")
	}
	if err := ref.CheckClustering(); err != nil {
		return "", err
	}
	if reason := ref.Dialect.Rewrite; reason != "" {
		return "", fmt.Errorf("files like the sample must be rewritten before Snowflake can read them, because %s; load them with inferred_load, which does that", reason)
	}
	if ref.HasPathColumns() && ref.Read.PathPattern != "" {
		return "", errors.New("path_pattern cannot be written in SQL; name the folders key=value, " + useLoad)
	}
	source := strings.TrimSuffix(catalog.StagePath{Stage: *ref.Stage, Path: folder}.String(), "/")
	if strings.Trim(folder, "/") != "" {
		source += "/" // or it would take in orders_old/ beside orders/
	}
	return catalog.Literal(source), nil
}

// copyByField returns a statement that computes each column. One that no position of a CSV file
// feeds is left out, and so gets its default.
func copyByField(ref contract.Ref, from string, compute func(contract.Column) string) string {
	var names, values []string
	for _, column := range ref.Columns {
		isCSVField := ref.Dialect.Type == evidence.CSV && column.Role == contract.FromField
		switch {
		case column.InPath:
			values = append(values, compute(column))
		case column.Role == contract.FromKey, isCSVField && !column.Source[0].Key.Unnamed():
			continue
		case column.IsMetadata():
			values = append(values, metadataByRole[column.Role])
		default:
			values = append(values, compute(column))
		}
		names = append(names, catalog.Quote(column.Name))
	}
	return fmt.Sprintf("COPY INTO %s (%s)\nFROM (SELECT\n  %s\nFROM %s)\n%s",
		ref.Table, strings.Join(names, ", "), strings.Join(values, ",\n  "), from, inlineFormat(diff.FormatFor(ref.Dialect, ref.Read.NullIf)))
}

// unseenValue returns a column's value as the file has it, under any of the field's names.
func unseenValue(ref contract.Ref, column contract.Column) (string, Origin) {
	switch {
	case ref.Dialect.Type != evidence.CSV:
		value := Access(position(1), column.Source)
		for _, alias := range column.Aliases {
			value = apply("NVL", value, Access(position(1), alias))
		}
		return value, FromVariant
	case column.Role == contract.FromField:
		return position(column.Source[0].Key.Nth), FromText
	}
	return position(1), FromText
}

// nullIfFor returns the tokens that are left to a conversion. A CSV file format has already applied them.
func nullIfFor(ref contract.Ref) []string {
	if ref.Dialect.Type == evidence.CSV {
		return nil
	}
	return ref.Read.NullIf
}

// checkExcludedByName refuses a match by name that would load an excluded field.
func checkExcludedByName(ref contract.Ref) error {
	for _, pattern := range ref.Exclude {
		if ref.SchemaEvolution {
			return errors.New("schema_evolution would then add and fill columns for the fields in exclude; turn it off and set allow_loss, " + useLoad)
		}
		if i := slices.IndexFunc(ref.Unmapped, contract.Wildcard(pattern).MatchString); i >= 0 {
			return fmt.Errorf("column %s would then be filled despite exclude; name it in drop_columns, %s", catalog.Quote(ref.Unmapped[i]), useLoad)
		}
	}
	return nil
}

// copyByName returns a statement that names no field, so that it outlasts added columns.
func copyByName(ref contract.Ref, from, reason string) (string, error) {
	if err := checkExcludedByName(ref); err != nil {
		return "", fmt.Errorf("%s, so fields must be matched to columns by name, but %w", reason, err)
	}
	format, err := formatByName(ref)
	if err != nil {
		return "", fmt.Errorf("%s, so fields must be matched to columns by name, but %w", reason, err)
	}
	matching := "CASE_INSENSITIVE"
	if ref.Naming == contract.Preserve {
		matching = "CASE_SENSITIVE"
	}
	var metadata []string
	for _, column := range ref.Columns {
		if value := metadataByRole[column.Role]; value != "" {
			metadata = append(metadata, catalog.Quote(column.Name)+" = "+value)
		} else if err := checkByName(column, ref.Naming); err != nil {
			return "", fmt.Errorf("%s, so fields must be matched to columns by name, but %w", reason, err)
		}
	}
	sql := fmt.Sprintf("COPY INTO %s\nFROM %s\n%s\nMATCH_BY_COLUMN_NAME = %s", ref.Table, from, inlineFormat(format), matching)
	if len(metadata) > 0 {
		sql += "\nINCLUDE_METADATA = (" + strings.Join(metadata, ", ") + ")"
	}
	return sql, nil
}

// Ways out, for errors.
const (
	useLoad    = "or load the files with inferred_load"
	keepAsText = `override its type with "VARCHAR" (and name it in retype_columns if it exists)`
)

func nameToMatch(field string, naming contract.Naming) string {
	if naming == contract.Preserve {
		return field
	}
	return strings.ToUpper(field)
}

// checkByName says why matching by name would leave the column empty or misread it.
func checkByName(column contract.Column, naming contract.Naming) error {
	name, source, reading := column.Name, column.SourceName(), column.Reading
	switch {
	case column.Role != contract.FromField:
		return fmt.Errorf(`no field fills column %s; set layout = "columns", %s`, name, useLoad)
	case column.InPath:
		return fmt.Errorf("column %s comes from a folder's name; set partition_columns = false on a new table, %s", name, useLoad)
	case len(column.Source) != 1 || column.Source[0].Key.Nth != 0:
		return fmt.Errorf("column %s comes from %s, which is nested, repeated or unnamed; leave it out, %s", name, column.Source, useLoad)
	case name != source && (naming == contract.Preserve || !strings.EqualFold(name, source)):
		return fmt.Errorf(`column %s comes from the field %q; set naming = "upper" on a new table, `+
			`or rename an existing column with overrides = { %q = { previous_name = %q } }, %s`, name, source, nameToMatch(source, naming), name, useLoad)
	case len(column.Aliases) > 0:
		return fmt.Errorf("column %s also comes from the field's former name, %s; %s", name, column.Aliases[0], strings.TrimPrefix(useLoad, "or "))
	case reading.NullTokens:
		return fmt.Errorf(`column %s has missing values written as "", NA, N/A, NULL or \N; list them in the table's format = { null_if = [...] }, %s`, name, useLoad)
	case reading.PackedUUIDs || reading.ZoneAdded || reading.Dates:
		return fmt.Errorf("the UUIDs or timestamps of column %s need converting first; turn off schema_evolution, %s", name, useLoad)
	case reading.Trim, reading.Grouped, reading.Amounts, reading.DecimalMark == ",":
		return fmt.Errorf("the values of column %s need converting first; %s, %s", name, keepAsText, useLoad)
	}
	return nil
}

func formatByName(ref contract.Ref) (catalog.FileFormat, error) {
	format := diff.FormatFor(ref.Dialect, ref.Read.NullIf)
	if ref.Dialect.Type == evidence.CSV {
		if ref.Dialect.SkipLines > 0 || ref.Dialect.HeaderLines > 1 || ref.Dialect.Log == evidence.DirectiveLog {
			return format, errors.New("that needs the header to be the first line and no more; remove the lines above it, " + useLoad)
		}
		if ref.Dialect.PaddedHeader || slices.ContainsFunc(ref.Header, func(key evidence.Key) bool { return key.Nth > 0 }) {
			return format, errors.New("the header has a name that is empty, repeated or padded with spaces; correct the header, " + useLoad)
		}
		delete(format.Options, "SKIP_HEADER")
		format.Options["PARSE_HEADER"] = catalog.FormatOption{Text: "TRUE"}
		// Snowflake would compare each file with the table's width, and refuse one that lacks a column.
		format.Options["ERROR_ON_COLUMN_COUNT_MISMATCH"] = catalog.FormatOption{Text: "FALSE"}
	}
	return format, setTemporalFormats(format.Options, ref.Columns)
}

// setTemporalFormats spells dates and times in the file format, which takes one spelling
// for all the columns of a kind.
func setTemporalFormats(options catalog.FormatOptions, columns []contract.Column) error {
	chosen := map[string]string{}
	for _, column := range columns {
		if column.Role != contract.FromField || !column.Type.Family.IsTemporal() {
			continue
		}
		option := strings.Split(string(column.Type.Family), "_")[0] + "_FORMAT"
		formats := column.Reading.Formats
		if len(formats) == 0 {
			formats = []string{spelling.ISO}
		}
		pattern := formats[0]
		_, settable := options[option]
		earlier, taken := chosen[option]
		converted := len(formats) > 1 || spelling.NeedsConversion(pattern)
		if converted || taken && earlier != pattern || !settable && pattern != spelling.ISO {
			return fmt.Errorf("the dates or times of column %s need a format of their own; %s, %s", column.Name, keepAsText, useLoad)
		}
		if chosen[option] = pattern; settable {
			options[option] = catalog.FormatOption{Text: pattern}
		}
	}
	return nil
}
