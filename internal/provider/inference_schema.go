package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/resolve"
)

// inferenceAttributes are the arguments that inferred_schema and inferred_table share.
func inferenceAttributes(filesRequired bool) map[string]schema.Attribute {
	files := optionalStrings("Sample files: paths, folders and `**` globs; `s3://`, `gcs://` and `azure://` URLs; or `@DB.SCHEMA.STAGE/prefix`. "+
		"An entry must match a file when it is added; a table allows it to match none later.", listvalidator.SizeAtLeast(1))
	files.Required, files.Optional = filesRequired, !filesRequired
	return map[string]schema.Attribute{
		"files":  files,
		"format": optionalObject("How to read the files. What is not set is detected in the first files.", formatAttributes()),
		"naming": optionalChoice("How fields become [column names](../guides/type-rules.md#names). The default is `snake`.", contract.Namings),
		"sizing": optionalChoice("How much room numbers get. `safe`, the default, leaves room for later files; "+
			"`tight` fits the sample, as `INFER_SCHEMA` does.", resolve.Sizings),
		"layout": optionalChoice("By default each field gets a column. `variant` puts the whole record into one `VARIANT` column, `RAW`, and `both` puts that beside the others.", resolve.Layouts),
		"overrides": schema.MapNestedAttribute{
			MarkdownDescription: "Your own settings, by column name. The files must fit them.",
			Optional:            true,
			NestedObject:        schema.NestedAttributeObject{Attributes: overrideAttributes()},
			Validators:          []validator.Map{mapvalidator.NoNullValues(), mapvalidator.KeysAre(nameLength)},
		},
		"exclude": optionalStrings("Top-level fields to leave out, as patterns with `*` and `?`. They match the name in the file or its `snake` form, in any case. " +
			"Not allowed beside `RAW`, which would keep the fields."),
		"all_text": optionalBool("Make every scalar column `VARCHAR`."),
		"engine":   optionalChoice("Whether files in a stage are read [here or in the warehouse](../guides/remote-files.md#which-engine).", infer.Engines),
		"metadata_columns": optionalObject("Columns that record where each row came from.", map[string]schema.Attribute{
			"file_name":  optionalString("Name of a column for the file's path.", nameLength),
			"row_number": optionalString("Name of a column for the row's number within its file.", nameLength),
			"load_time":  optionalString("Name of a column for the time of the load.", nameLength),
		}),
		"partition_columns":    optionalBool("Whether `key=value` folders give typed columns. The default is `true`, except for a table that was made without them."),
		"path_pattern":         optionalString("A regular expression that every file's path must match. Each named group, such as `(?P<region>[a-z]+)`, gives a column."),
		"max_files":            optionalInt("Read only this many of the newest files: the last by path on disk, and by modification time elsewhere.", 1),
		"max_records_per_file": optionalInt("Read only this many records of each file.", 1),
	}
}

func formatAttributes() map[string]schema.Attribute {
	fileTypes := []evidence.FileType{evidence.CSV, evidence.JSON, evidence.Parquet, evidence.Avro, evidence.ORC, evidence.XLSX}
	return map[string]schema.Attribute{
		"type":                 optionalChoice("By default, found from a file's signature, extension or first characters.", fileTypes),
		"delimiter":            optionalString("CSV: the text between fields. Comma, semicolon, tab, pipe, spaces and a first line `sep=;` are detected."),
		"quote":                optionalString("CSV: the character around quoted fields, or `\"\"` if quotes are data."),
		"escape":               optionalString("CSV: the character that escapes a quote, the delimiter, a line end or itself. A backslash is detected in the first 200 rows."),
		"header":               optionalBool("CSV and Excel: whether a line names the columns."),
		"skip_lines":           optionalInt("CSV and Excel: the lines above the header or, without one, the data. Empty lines count.", 0),
		"skip_after_header":    optionalInt("CSV: the lines between the header and the data, such as a row of units.", 0),
		"skip_footer":          optionalInt("CSV: the lines below the data, up to the last text.", 0),
		"skip_matching":        optionalString("CSV and Excel: a regular expression for rows to leave out. It sees a row's trimmed cells, joined by commas."),
		"short_rows":           optionalChoice("CSV: `pad` gives nulls to a row that lacks its last fields, and drops extra empty ones. The default is an error.", evidence.ShortRowChoices),
		"keep_wrappers":        optionalBool("JSON: read MongoDB's wrappers, such as `$oid`, as objects instead of scalars."),
		"encoding":             optionalString("The encoding of every file without a byte-order mark, such as `windows-1252` or `shift_jis`. The default is UTF-8; it is never guessed."),
		"sheet":                optionalString("Excel: the sheet's name. The default is the only visible sheet with data."),
		"null_if":              optionalStrings("Texts that mean null in every column, matched exactly."),
		"date_format":          optionalString("The Snowflake format of ambiguous dates, such as `DD/MM/YYYY`."),
		"timestamp_format":     optionalString("The Snowflake format of ambiguous timestamps, such as `DD/MM/YYYY HH24:MI`."),
		"decimal_separator":    optionalChoice("The decimal mark of ambiguous numbers.", []string{".", ","}),
		"records_path":         optionalString("JSON: [where the records are](../guides/file-formats.md#json) inside each document."),
		"allow_duplicate_keys": optionalBool("JSON: keep the last value of a repeated key, which is otherwise an error."),
	}
}

func overrideAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"source": optionalString("The field that fills the column, as the files write it: `customer.address.city`, `items[0].sku`, " +
			"`\"a.b\".c` for a key with a dot, `$3` for an unnamed column, `Male#2` for a repeated header."),
		"aliases":       optionalStrings("The field's other names. A file may have any one of them."),
		"type":          optionalString("The column's Snowflake type, such as `NUMBER(12,2)`."),
		"format":        optionalString("The Snowflake format of the field's dates or times, such as `DD.MM.YYYY`; or `DR=-` for negative debits."),
		"nullable":      optionalBool("`false` makes the column `NOT NULL`, and `true` drops `NOT NULL` from a live column."),
		"comment":       optionalString("The column's comment."),
		"previous_name": optionalString("The live column to rename to this one, keeping its data. A field of either name fills it.", nameLength),
	}
}

var nameLength = stringvalidator.UTF8LengthBetween(1, catalog.MaxNameLength)

func optionalString(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: validators}
}

func optionalStrings(description string, validators ...validator.List) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description, ElementType: types.StringType, Optional: true,
		Validators: append(validators, listvalidator.NoNullValues()),
	}
}

func optionalBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true}
}

func optionalInt(description string, least int64) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: description, Optional: true, Validators: []validator.Int64{int64validator.AtLeast(least)}}
}

func optionalObject(description string, attributes map[string]schema.Attribute) schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{MarkdownDescription: description, Optional: true, Attributes: attributes}
}

// optionalChoice builds the validator and the description from one list, so that they agree.
func optionalChoice[T ~string](description string, choices []T) schema.StringAttribute {
	values := make([]string, len(choices))
	for i, choice := range choices {
		values[i] = string(choice)
	}
	return optionalString(fmt.Sprintf("%s One of `%s`.", description, strings.Join(values, "`, `")), stringvalidator.OneOfCaseInsensitive(values...))
}

func computedString(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Computed: true}
}

func computedBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Computed: true}
}

func computedStrings(description string) schema.ListAttribute {
	return schema.ListAttribute{MarkdownDescription: description, ElementType: types.StringType, Computed: true}
}

func computedStringMap(description string) schema.MapAttribute {
	return schema.MapAttribute{MarkdownDescription: description, ElementType: types.StringType, Computed: true}
}

// onErrorValidator takes Snowflake's spellings too, which no list of choices can hold.
type onErrorValidator struct{}

func (onErrorValidator) Description(context.Context) string {
	return "abort, continue, skip_file, skip_file_<rows> or skip_file_<percent>%"
}

func (v onErrorValidator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (onErrorValidator) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if _, err := contract.ParseOnError(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid on_error", err.Error())
	}
}
