package provider

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/pipe"
	"terraform-provider-inferred/internal/sqlgen"
)

type pipeResource struct{ configured }

func newPipeResource() resource.Resource { return &pipeResource{} }

type pipeModel struct {
	Name             types.String `tfsdk:"name"`
	Table            types.String `tfsdk:"table"`
	Folder           types.String `tfsdk:"folder"`
	AutoIngest       types.Bool   `tfsdk:"auto_ingest"`
	SNSTopic         types.String `tfsdk:"aws_sns_topic_arn"`
	Integration      types.String `tfsdk:"integration"`
	ErrorIntegration types.String `tfsdk:"error_integration"`
	Comment          types.String `tfsdk:"comment"`
	Paused           types.Bool   `tfsdk:"paused"`
	AllowLoss        types.Bool   `tfsdk:"allow_loss"`
	Revision         types.String `tfsdk:"revision"`

	FullyQualifiedName  types.String `tfsdk:"fully_qualified_name"`
	CopyStatement       types.String `tfsdk:"copy_statement"`
	NotificationChannel types.String `tfsdk:"notification_channel"`
	Statements          types.List   `tfsdk:"statements"`
}

func (*pipeResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_pipe"
}

func (r *pipeResource) pipes() pipe.Pipes { return pipe.Pipes{Client: r.Client} }

func (*pipeResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config pipeModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	announced := config.SNSTopic.ValueString() != "" || config.Integration.ValueString() != ""
	if announced && !config.AutoIngest.IsUnknown() && !config.AutoIngest.ValueBool() {
		resp.Diagnostics.AddAttributeError(path.Root("auto_ingest"), "Notifications need auto_ingest",
			"Set auto_ingest = true, or remove aws_sns_topic_arn and integration.")
	}
}

func (r *pipeResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	diags := &resp.Diagnostics
	var plan pipeModel
	var prior *pipeModel
	diags.Append(req.Plan.Get(ctx, &plan)...)
	diags.Append(req.State.Get(ctx, &prior)...)
	plan.FullyQualifiedName, plan.CopyStatement = types.StringUnknown(), types.StringUnknown()
	plan.NotificationChannel, plan.Statements = types.StringUnknown(), types.ListUnknown(types.StringType)
	if req.Config.Raw.IsFullyKnown() && !diags.HasError() {
		planned := r.plan(ctx, req.Config, prior, req.Private, diags)
		plan.setResults(planned, prior)
		if len(planned.Unfilled) > 0 {
			diags.AddWarning(planned.Want.Name.String()+" does not fill every column", planned.UnfilledWarning())
		}
		if planned.RefreshRepeatsRows() {
			diags.AddWarning("A recreated pipe forgets which files it has loaded",
				"For the next 7 days, an ALTER PIPE ... REFRESH of your own would load them again. Limit it with MODIFIED_AFTER or PREFIX.")
		}
		if planned.Repair != "" {
			diags.AddWarning("Restore values in "+planned.Table.String()+" after the apply", planned.Repair)
		}
	}
	diags.Append(resp.Plan.Set(ctx, plan)...)
}

func (r *pipeResource) plan(ctx context.Context, config tfsdk.Config, prior *pipeModel, private privateState, diags *diag.Diagnostics) pipe.Plan {
	var m pipeModel
	diags.Append(config.Get(ctx, &m)...)
	ref := decodeLoadableRef(m.Table, diags)
	if diags.HasError() {
		return pipe.Plan{}
	}
	m.FullyQualifiedName = types.StringValue(ref.Table.Sibling(m.Name.ValueString()).String())
	request := pipe.Request{Ref: ref, Folder: m.Folder.ValueString(), AllowLoss: m.AllowLoss.ValueBool(), Want: m.pipe(diags)}
	if prior != nil {
		request.Prior, request.Record = new(prior.pipe(diags)), readPipeRecord(ctx, private, diags)
		request.Want.Renew = !m.Revision.IsNull() && !m.Revision.Equal(prior.Revision)
	}
	plan, err := r.pipes().Plan(ctx, request)
	if loss, isLoss := errors.AsType[*pipe.Loss](err); isLoss {
		diags.AddAttributeError(path.Root("table"), "A pipe would lose data in "+ref.Table.String(), explainLoss(loss))
	} else if err != nil {
		diags.AddAttributeError(path.Root("table"), "A pipe cannot load this table", ref.Table.String()+": "+err.Error()+".")
	}
	return plan
}

func explainLoss(loss *pipe.Loss) string {
	text := "A pipe loads files that no plan has seen, and " + loss.Error()
	if loss.NoStatement {
		return text
	}
	return text + "\n\nOr accept Snowflake's conversions. On the pipe, set:\n\n  allow_loss = true"
}

func readPipeRecord(ctx context.Context, private privateState, diags *diag.Diagnostics) pipe.Record {
	if record := pipeRecord.read(ctx, private, diags); record != nil {
		return *record
	}
	return pipe.Record{}
}

func (m *pipeModel) setResults(plan pipe.Plan, prior *pipeModel) {
	m.FullyQualifiedName, m.CopyStatement = types.StringValue(plan.Want.Name.String()), types.StringValue(plan.Want.Copy)
	if plan.Kept {
		m.NotificationChannel, m.Statements = prior.NotificationChannel, prior.Statements
	}
	if len(plan.Statements) > 0 {
		elements := make([]attr.Value, len(plan.Statements))
		for i, statement := range plan.Statements {
			elements[i] = types.StringValue(statement)
		}
		m.Statements = types.ListValueMust(types.StringType, elements)
	}
}

func (r *pipeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, req.Config, req.Plan, &resp.State, resp.Private, &resp.Diagnostics)
}

func (r *pipeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.apply(ctx, req.Config, req.Plan, &resp.State, resp.Private, &resp.Diagnostics)
}

// apply leaves the prior state when it fails, from which the next plan finds what remains.
func (r *pipeResource) apply(ctx context.Context, config tfsdk.Config, shown tfsdk.Plan, state *tfsdk.State, private privateState, diags *diag.Diagnostics) {
	var result pipeModel
	var prior *pipeModel
	diags.Append(shown.Get(ctx, &result)...)
	diags.Append(state.Get(ctx, &prior)...)
	plan := r.plan(ctx, config, prior, private, diags)
	if diags.HasError() {
		return
	}
	made, warnings, err := r.pipes().Apply(ctx, plan)
	if reportPipe(warnings, err, diags); err != nil {
		return
	}
	if result.NotificationChannel.IsUnknown() {
		result.NotificationChannel = refreshedText(types.StringNull(), made.Channel, strings.EqualFold)
	}
	pipeRecord.write(ctx, private, plan.Record, diags)
	diags.Append(state.Set(ctx, result)...)
}

func (r *pipeResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	var state pipeModel
	diags.Append(req.State.Get(ctx, &state)...)
	known := state.pipe(diags)
	if diags.HasError() {
		return
	}
	live, err := r.pipes().Read(ctx, r.Client.Cached(), known.Name)
	switch {
	case err != nil:
		diags.AddError("Cannot read the pipe", err.Error())
		return
	case live == nil:
		resp.State.RemoveResource(ctx)
		return
	case live.Recreates(known), len(pipe.Statements(*live, known)) > 0, r.changing.includesTableOf(live.Copy):
		state.Statements = noStatements
	}
	record, err := r.pipes().Observe(ctx, readPipeRecord(ctx, req.Private, diags), *live)
	if err != nil {
		diags.AddError("Cannot read the pipe's stage", err.Error())
		return
	}
	pipeRecord.write(ctx, resp.Private, record, diags)
	if record.Broken != "" {
		diags.AddWarning(known.Name.String()+" loads no files", "It is "+record.Broken+". Apply recreates it, and picks up the files that it has missed.")
	}
	same := func(a, b string) bool { return a == b }
	state.Name = types.StringValue(live.Name.Name)
	state.AutoIngest, state.Paused = types.BoolValue(live.AutoIngest), types.BoolValue(live.Paused)
	state.CopyStatement = refreshedText(state.CopyStatement, live.Copy, pipe.SameCopy)
	state.SNSTopic = refreshedText(state.SNSTopic, live.SNSTopic, same)
	state.Integration = refreshedText(state.Integration, live.Integration, strings.EqualFold)
	state.ErrorIntegration = refreshedText(state.ErrorIntegration, live.ErrorIntegration, strings.EqualFold)
	state.Comment = refreshedText(state.Comment, live.Comment, same)
	state.NotificationChannel = refreshedText(state.NotificationChannel, live.Channel, same)
	diags.Append(resp.State.Set(ctx, state)...)
}

func (r *pipeResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state pipeModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if known := state.pipe(&resp.Diagnostics); !resp.Diagnostics.HasError() {
		warnings, err := r.pipes().Drop(ctx, known)
		reportPipe(warnings, err, &resp.Diagnostics)
	}
}

func (*pipeResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	name, err := catalog.ParseObjectName(req.ID)
	if err != nil {
		resp.Diagnostics.AddError("Invalid import id", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("fully_qualified_name"), name.String())...)
}

func (m pipeModel) pipe(diags *diag.Diagnostics) pipe.Pipe {
	name, err := catalog.ParseObjectName(m.FullyQualifiedName.ValueString())
	if err != nil {
		diags.AddError("Invalid pipe name", err.Error())
	}
	return pipe.Pipe{Paused: m.Paused.ValueBool(), Pipe: sqlgen.Pipe{
		Name:             name,
		Copy:             m.CopyStatement.ValueString(),
		AutoIngest:       m.AutoIngest.ValueBool(),
		SNSTopic:         m.SNSTopic.ValueString(),
		Integration:      m.Integration.ValueString(),
		ErrorIntegration: m.ErrorIntegration.ValueString(),
		Comment:          m.Comment.ValueString(),
	}}
}

// refreshedText keeps the state's spelling of a live text that means the same. No text is null.
func refreshedText(known types.String, live string, same func(a, b string) bool) types.String {
	switch {
	case same(known.ValueString(), live):
		return known
	case live == "":
		return types.StringNull()
	default:
		return types.StringValue(live)
	}
}

func reportPipe(warnings []string, err error, diags *diag.Diagnostics) {
	for _, warning := range warnings {
		diags.AddWarning("Check the pipe", warning)
	}
	if err != nil {
		diags.AddError("Cannot change the pipe", err.Error())
	}
}
