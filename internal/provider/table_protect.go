package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/diff"
)

// Snowflake's limits on a column's tags.
const (
	maxTags        = 20
	maxTagValueLen = 256
)

func protectAttribute() schema.Attribute {
	const naming = "as `DATABASE.SCHEMA.NAME`, or `NAME` in the table's schema"
	columns := optionalStrings("Patterns such as `*EMAIL*`, matched against each column's name, its previous name and its fields, whatever their case, spaces and punctuation.", listvalidator.SizeAtLeast(1))
	columns.Required, columns.Optional = true, false
	return schema.ListNestedAttribute{
		MarkdownDescription: "Masking policies and tags for the columns that match. A new column gets them from the statement that creates it. Removing an entry removes neither.",
		Optional:            true,
		Validators:          []validator.List{listvalidator.NoNullValues()},
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"columns": columns,
			"masking_policy": optionalString("A masking policy that exists, "+naming+".",
				stringvalidator.AtLeastOneOf(path.MatchRelative().AtParent().AtName("tags"))),
			"tags": schema.MapAttribute{
				MarkdownDescription: "Values by tag, " + naming + ". With tags, a plan needs a warehouse.",
				Optional:            true,
				ElementType:         types.StringType,
				Validators: []validator.Map{
					mapvalidator.NoNullValues(), mapvalidator.SizeAtMost(maxTags),
					mapvalidator.ValueStringsAre(stringvalidator.UTF8LengthAtMost(maxTagValueLen)),
				},
			},
		}},
	}
}

type protectionModel struct {
	Columns       []string          `tfsdk:"columns"`
	MaskingPolicy *string           `tfsdk:"masking_policy"`
	Tags          map[string]string `tfsdk:"tags"`
}

func (m protectionModel) protection(table catalog.ObjectName, at path.Path, diags *diag.Diagnostics) diff.Protection {
	locate := func(text string) catalog.ObjectName {
		name, err := table.Locate(text)
		if err != nil {
			diags.AddAttributeError(at, "Invalid name in protect", err.Error())
		}
		return name
	}
	entry := diff.Protection{Columns: m.Columns, Tags: map[catalog.ObjectName]string{}}
	if m.MaskingPolicy != nil {
		entry.Policy = new(locate(*m.MaskingPolicy))
	}
	for tag, value := range m.Tags {
		entry.Tags[locate(tag)] = value
	}
	if entry.Policy == nil && len(entry.Tags) == 0 {
		diags.AddAttributeError(at, "An entry of protect protects nothing", fmt.Sprintf("Set masking_policy or tags for %q.", m.Columns))
	}
	return entry
}
