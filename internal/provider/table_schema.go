package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/objectvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-inferred/internal/startup"
)

func (*tableResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := inferenceAttributes(false)
	maps.Copy(attributes, tableArguments())
	maps.Copy(attributes, tableSettings())
	maps.Copy(attributes, tableResults())
	attributes["timeouts"] = tableTimeouts(ctx)
	resp.Schema = schema.Schema{
		Version: 1,
		MarkdownDescription: "A table inferred from data files, with its file format and its stage. " +
			"New fields add columns and longer values widen them; no change in the files drops, narrows or replaces anything.",
		Attributes: attributes,
	}
}

func tableArguments() map[string]schema.Attribute {
	name := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Required: true, Validators: []validator.String{nameLength}}
	}
	var readsFiles []path.Expression
	for _, argument := range []string{"files", "format", "engine", "max_files", "max_records_per_file", "partition_columns", "path_pattern"} {
		readsFiles = append(readsFiles, path.MatchRoot(argument))
	}
	return map[string]schema.Attribute{
		"database": name("The database's exact name, which is usually upper case."),
		"schema":   name("The schema's exact name, which is usually upper case."),
		"name":     name("The table's exact name."),
		"from_schema": optionalString("Use instead of `files`, to plan without the data: the `schema_json` of an `inferred_schema`, "+
			"or the output of `infer --schema-json`. Settings made here override its own.", stringvalidator.ConflictsWith(readsFiles...)),
		"stage": optionalObject("The table's stage. The default is an internal stage named `<NAME>_STAGE`; an imported table gets none unless this is set.", stageAttributes()),
		"file_format": optionalObject("The table's file format. The default is one named `<NAME>_FORMAT`; an imported table gets none unless this is set.", map[string]schema.Attribute{
			"enabled": optionalBool("`false` for no file format."),
			"name":    optionalString("Its exact name, in the table's schema.", nameLength),
		}),
		"on_error": optionalString("What happens to a file that cannot be read or does not fit. `abort`, the default, fails the plan. "+
			"With any other value that `inferred_load` takes, it is reported and the table grows from the other files.", onErrorValidator{}),
		"ledger":         optionalString("The exact name of the table in which loads record their files, in the table's schema. The default is `<NAME>_LOADS`.", nameLength),
		"allow_loss":     optionalBool("Give a `copy_statement` even if it may round values, drop new fields or fail on a file. A pipe has an `allow_loss` of its own."),
		"drop_columns":   optionalStrings("Columns to [drop](../guides/schema-changes.md#drop-a-column), with their data.", listvalidator.UniqueValues()),
		"retype_columns": optionalStrings("Columns that may be [converted](../guides/schema-changes.md#retype-a-column) to the type that the files or an override need.", listvalidator.UniqueValues()),
		"protect":        protectAttribute(),
		"deletion_protection": schema.BoolAttribute{
			MarkdownDescription: "Refuse any plan that destroys or replaces the table. The default is `true`.",
			Optional:            true, Computed: true, Default: booldefault.StaticBool(true),
		},
	}
}

// tableSettings are also computed, so that state shows the live value of one that is not set.
func tableSettings() map[string]schema.Attribute {
	const asFound = " Unless it is set, it stays as found."
	transient := optionalBool("Make the table transient, with no fail-safe period. Changing it replaces the table. Unless it is set, the schema decides.")
	comment := optionalString("The table's comment." + asFound)
	clusterBy := optionalStrings("The exact names of the columns in the clustering key." + asFound)
	evolution := optionalBool("Let loads by column name add columns (`ENABLE_SCHEMA_EVOLUTION`)." + asFound)
	transient.Computed, comment.Computed, clusterBy.Computed, evolution.Computed = true, true, true, true
	return map[string]schema.Attribute{"transient": transient, "comment": comment, "cluster_by": clusterBy, "schema_evolution": evolution}
}

func stageAttributes() map[string]schema.Attribute {
	sibling := func(name string) path.Expression { return path.MatchRelative().AtParent().AtName(name) }
	secret := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Optional: true, Sensitive: true, WriteOnly: true}
	}
	credentials := optionalObject("Keys for an external stage that has no storage integration. State keeps only their fingerprint, and `statements` never shows them.", map[string]schema.Attribute{
		"aws_key_id":      secret("The access key's id."),
		"aws_secret_key":  secret("The secret access key."),
		"aws_token":       secret("The token of temporary keys."),
		"aws_role":        secret("The ARN of a role to assume."),
		"azure_sas_token": secret("A shared access signature."),
	})
	credentials.WriteOnly = true
	credentials.Validators = []validator.Object{objectvalidator.AlsoRequires(sibling("url")), objectvalidator.ConflictsWith(sibling("storage_integration"))}
	return map[string]schema.Attribute{
		"enabled": optionalBool("`false` for no stage."),
		"name":    optionalString("Its exact name, in the table's schema.", nameLength),
		"existing": optionalString("A stage that is managed elsewhere, as `DATABASE.SCHEMA.NAME`. It is used, and never changed or dropped.",
			stringvalidator.ConflictsWith(sibling("name"), sibling("url"))),
		"url": optionalString("The folder of an external stage, such as `s3://bucket/orders/`.",
			stringvalidator.RegexMatches(stageURL(), "must begin with s3://, s3gov://, s3china://, s3compat://, gcs:// or azure://, and hold no query string")),
		"storage_integration": optionalString("The exact name of the storage integration that gives access to `url`.", stringvalidator.AlsoRequires(sibling("url"))),
		"endpoint":            optionalString("The host of S3-compatible storage, for an `s3compat://` URL.", stringvalidator.AlsoRequires(sibling("url"))),
		"credentials":         credentials,
	}
}

const fingerprintAttribute = "credentials_fingerprint"

var stageURL = startup.Regexp(`^(s3|s3gov|s3china|s3compat|gcs|azure)://[^?]+$`)

func tableResults() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"columns":    computedStringMap("Each live column's type, by name."),
		"statements": computedStrings("In a plan, the SQL that apply will run, in order. Afterwards, the SQL that last ran."),
		"accepted_drift": computedStringMap("Changes made outside Terraform that were left in place, by column name, " +
			"or under `(table)`, `(stage)` or `(file format)`."),
		fingerprintAttribute:   computedString("A hash of the stage's `credentials`, by which a plan notices new ones."),
		"fully_qualified_name": computedString("The table's quoted name, for use in SQL."),
		"copy_statement": computedString("A `COPY INTO` statement that loads the stage, for a task or another tool. " +
			"It is null if there is no stage, or if the table does not [keep everything](../guides/pipes.md) and `allow_loss` is not set."),
		"ref": computedString("Opaque text for the `table` argument of a load, view or pipe."),
	}
}

func tableTimeouts(ctx context.Context) schema.Attribute {
	describe := func(what string) string {
		return "The limit for " + what + "."
	}
	attribute := timeouts.Attributes(ctx, timeouts.Opts{
		Create: true, CreateDescription: describe("a create"),
		Read: true, ReadDescription: describe("a refresh"),
		Update: true, UpdateDescription: describe("an update, with any retype"),
		Delete: true, DeleteDescription: describe("a destroy"),
	})
	if nested, ok := attribute.(schema.SingleNestedAttribute); ok {
		nested.MarkdownDescription = "Time limits, such as `30m`. The default is an hour."
		return nested
	}
	return attribute
}
