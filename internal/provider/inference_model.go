package provider

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/resolve"
)

// inferenceModel holds the inference arguments once they are all known.
type inferenceModel struct {
	Files             []string                 `tfsdk:"files"`
	Format            *formatModel             `tfsdk:"format"`
	Naming            types.String             `tfsdk:"naming"`
	Sizing            types.String             `tfsdk:"sizing"`
	Layout            types.String             `tfsdk:"layout"`
	Overrides         map[string]overrideModel `tfsdk:"overrides"`
	Exclude           []string                 `tfsdk:"exclude"`
	AllText           types.Bool               `tfsdk:"all_text"`
	Engine            types.String             `tfsdk:"engine"`
	Metadata          *metadataModel           `tfsdk:"metadata_columns"`
	PartitionColumns  *bool                    `tfsdk:"partition_columns"`
	PathPattern       types.String             `tfsdk:"path_pattern"`
	MaxFiles          types.Int64              `tfsdk:"max_files"`
	MaxRecordsPerFile types.Int64              `tfsdk:"max_records_per_file"`
}

type formatModel struct {
	Type               types.String `tfsdk:"type"`
	Delimiter          types.String `tfsdk:"delimiter"`
	Quote              *string      `tfsdk:"quote"`
	Escape             types.String `tfsdk:"escape"`
	Header             *bool        `tfsdk:"header"`
	SkipLines          *int         `tfsdk:"skip_lines"`
	SkipAfterHeader    *int         `tfsdk:"skip_after_header"`
	SkipFooter         *int         `tfsdk:"skip_footer"`
	SkipMatching       types.String `tfsdk:"skip_matching"`
	ShortRows          types.String `tfsdk:"short_rows"`
	KeepWrappers       types.Bool   `tfsdk:"keep_wrappers"`
	Encoding           types.String `tfsdk:"encoding"`
	Sheet              types.String `tfsdk:"sheet"`
	NullIf             []string     `tfsdk:"null_if"`
	DateFormat         types.String `tfsdk:"date_format"`
	TimestampFormat    types.String `tfsdk:"timestamp_format"`
	DecimalSeparator   types.String `tfsdk:"decimal_separator"`
	RecordsPath        types.String `tfsdk:"records_path"`
	AllowDuplicateKeys types.Bool   `tfsdk:"allow_duplicate_keys"`
}

type overrideModel struct {
	Source       types.String `tfsdk:"source"`
	Aliases      []string     `tfsdk:"aliases"`
	Type         *string      `tfsdk:"type"`
	Format       types.String `tfsdk:"format"`
	Nullable     *bool        `tfsdk:"nullable"`
	Comment      *string      `tfsdk:"comment"`
	PreviousName types.String `tfsdk:"previous_name"`
}

type metadataModel struct {
	FileName  types.String `tfsdk:"file_name"`
	RowNumber types.String `tfsdk:"row_number"`
	LoadTime  types.String `tfsdk:"load_time"`
}

func (m inferenceModel) request(diags *diag.Diagnostics) infer.Request {
	var reading formatModel
	if m.Format != nil {
		reading = *m.Format
	}
	settings := resolve.Settings{
		Naming: choice[contract.Naming](m.Naming), Sizing: choice[resolve.Sizing](m.Sizing), Layout: choice[resolve.Layout](m.Layout),
		Overrides: m.overrides(diags), Exclude: m.Exclude, AllText: m.AllText.ValueBool(),
		Conventions: contract.Conventions{
			DateFormat:       reading.DateFormat.ValueString(),
			TimestampFormat:  reading.TimestampFormat.ValueString(),
			DecimalSeparator: reading.DecimalSeparator.ValueString(),
		},
	}
	if columns := m.Metadata; columns != nil {
		settings.Metadata = resolve.MetadataColumns{
			FileName: columns.FileName.ValueString(), RowNumber: columns.RowNumber.ValueString(), LoadTime: columns.LoadTime.ValueString(),
		}
	}
	return infer.Request{
		Files: m.Files, MaxFiles: int(m.MaxFiles.ValueInt64()), Engine: choice[infer.Engine](m.Engine), Settings: settings,
		Format: format.Options{
			Type: choice[evidence.FileType](reading.Type), Delimiter: reading.Delimiter.ValueString(), Quote: reading.Quote,
			Escape: reading.Escape.ValueString(), Header: reading.Header, SkipLines: reading.SkipLines,
			SkipAfterHeader: reading.SkipAfterHeader, SkipFooter: reading.SkipFooter, SkipMatching: reading.SkipMatching.ValueString(),
			ShortRows: choice[evidence.ShortRows](reading.ShortRows), KeepWrappers: reading.KeepWrappers.ValueBool(),
			Encoding: reading.Encoding.ValueString(), NullIf: reading.NullIf, RecordsPath: reading.RecordsPath.ValueString(),
			Sheet: reading.Sheet.ValueString(), AllowDuplicateKeys: reading.AllowDuplicateKeys.ValueBool(), MaxRecords: m.MaxRecordsPerFile.ValueInt64(),
			PartitionColumns: m.PartitionColumns, PathPattern: m.PathPattern.ValueString(),
		},
	}
}

func (m inferenceModel) overrides(diags *diag.Diagnostics) map[string]resolve.Override {
	overrides := make(map[string]resolve.Override, len(m.Overrides))
	for name, model := range m.Overrides {
		override := resolve.Override{
			Source: model.Source.ValueString(), Aliases: model.Aliases, Format: model.Format.ValueString(),
			Nullable: model.Nullable, Comment: model.Comment, PreviousName: model.PreviousName.ValueString(),
		}
		if model.Type != nil {
			override.Type = new(parseOverrideType(name, *model.Type, diags))
		}
		overrides[name] = override
	}
	return overrides
}

func parseOverrideType(key, text string, diags *diag.Diagnostics) catalog.Type {
	parsed, err := catalog.ParseType(text)
	if err != nil {
		diags.AddAttributeError(path.Root("overrides").AtMapKey(key).AtName("type"), "Invalid column type", err.Error())
	}
	return parsed
}

func choice[T ~string](value types.String) T { return T(strings.ToLower(value.ValueString())) }
