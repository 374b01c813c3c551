package provider

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/reconcile"
	"terraform-provider-inferred/internal/view"
)

type viewResource struct {
	configured
	refreshed *refreshed[bool]
}

var (
	_ resource.ResourceWithModifyPlan  = (*viewResource)(nil)
	_ resource.ResourceWithImportState = (*viewResource)(nil)
)

func (*viewResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_view"
}

func (r *viewResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	diags := &resp.Diagnostics
	if !req.Config.Raw.IsFullyKnown() {
		var model viewModel
		diags.Append(req.Plan.Get(ctx, &model)...)
		model.FullyQualifiedName, model.Statements = types.StringUnknown(), types.ListUnknown(types.StringType)
		model.Columns, model.Sources = types.MapUnknown(types.StringType), types.MapUnknown(types.StringType)
		diags.Append(resp.Plan.Set(ctx, model)...)
		return
	}
	model, plan := r.plan(ctx, req.Config, req.State, req.Private, diags)
	if plan == nil {
		return
	}
	// A view that this run refreshed is in state: its resource is being replaced.
	if plan.TakesName() && !r.refreshed.find(plan.Want.Name) {
		if _, err := plan.CheckName(ctx, r.Client.Cached()); err != nil {
			diags.AddAttributeError(path.Root("name"), "Cannot plan "+plan.Want.Name.String(), err.Error())
		}
	}
	warnAbout(plan.Want.Name, plan.Warnings, diags)
	model.setResults(ctx, plan, nil, diags)
	diags.Append(resp.Plan.Set(ctx, model)...)
	needsApply := len(plan.Statements) > 0 || plan.ChangesWatch()
	if needsApply && resp.Plan.Raw.Equal(req.State.Raw) {
		// No attribute shows the change, and Terraform applies only what differs.
		diags.Append(resp.Plan.SetAttribute(ctx, path.Root("sources"), types.MapUnknown(types.StringType))...)
	}
}

// plan returns the configuration with the prior results, and a plan, which is nil after an error.
func (r *viewResource) plan(ctx context.Context, config tfsdk.Config, state tfsdk.State, private privateState, diags *diag.Diagnostics) (viewModel, *reconcile.ViewPlan) {
	var model viewModel
	var prior *viewModel
	diags.Append(config.Get(ctx, &model)...)
	diags.Append(state.Get(ctx, &prior)...)
	request := model.request(ctx, diags)
	refIsVersion1 := contract.IsVersion1(model.Table.ValueString()) // a table that changes writes its ref anew
	model.Table = types.StringNull()                                // write-only
	if prior != nil {
		model.Columns, model.Statements = prior.Columns, prior.Statements
		request.Prior = requireViewRecord(ctx, private, diags)
		diags.Append(prior.Sources.ElementsAs(ctx, &request.Sources, false)...)
	}
	if diags.HasError() {
		return model, nil
	}
	if request.Prior != nil && request.View.Materialized {
		request.NewTable = r.isNewer(ctx, request.Ref.Table, request.Prior.Seen.CreatedOn, diags)
	}
	if refIsVersion1 && request.Prior != nil && request.Prior.IsVersion1() {
		query := r.liveQuery(ctx, request.Prior.Seen.Name)
		readsTheTable := query == "" || strings.Contains(query, request.Ref.Table.String())
		request.AsApplied = readsTheTable && model.definesAlike(*prior) && !r.isPipedBesideRaw(ctx, request.Ref)
	}
	plan, err := reconcile.PlanView(request)
	if err != nil {
		diags.AddError("Cannot plan the view "+catalog.Quote(request.View.Name.Name), err.Error())
	}
	return model, plan
}

// isPipedBesideRaw reports whether a pipe may leave NULL in the table's columns. The first version's views do not look in RAW then.
func (r *viewResource) isPipedBesideRaw(ctx context.Context, ref contract.Ref) bool {
	if !ref.HasColumnsBesideRaw() {
		return false
	}
	pipes, err := r.Client.PipesBeside(ctx, ref.Table)
	fills := func(pipe *catalog.Pipe) bool { return strings.Contains(pipe.Definition, ref.Table.String()) }
	return err != nil || slices.ContainsFunc(pipes, fills)
}

// liveQuery is empty if the view is gone or its text is hidden. A refresh reports any failure.
func (r *viewResource) liveQuery(ctx context.Context, name catalog.ObjectName) string {
	if live, _ := r.Client.Cached().View(ctx, name); live != nil {
		return live.Text
	}
	return ""
}

func (r *viewResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, req.Config, &resp.State, resp.Private, &resp.Diagnostics)
}

func (r *viewResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.apply(ctx, req.Config, &resp.State, resp.Private, &resp.Diagnostics)
}

// apply leaves the prior state when it fails, from which the next plan finds what remains.
func (r *viewResource) apply(ctx context.Context, config tfsdk.Config, state *tfsdk.State, private privateState, diags *diag.Diagnostics) {
	model, plan := r.plan(ctx, config, *state, private, diags)
	if plan == nil {
		return
	}
	record, columns, err := reconcile.ApplyView(ctx, r.Client, plan)
	if err != nil {
		diags.AddError("Cannot apply the changes to "+plan.Want.Name.String(), err.Error())
		return
	}
	model.setResults(ctx, plan, columns, diags)
	diags.Append(state.Set(ctx, model)...)
	viewRecord.write(ctx, private, record, diags)
}

// Read may take a hidden view for a dropped one. That is harmless, since a create replaces nothing.
func (r *viewResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	var model viewModel
	diags.Append(req.State.Get(ctx, &model)...)
	prior := viewRecord.read(ctx, req.Private, diags)
	name, err := catalog.ParseObjectName(model.FullyQualifiedName.ValueString())
	if err != nil {
		diags.AddError("Invalid view name", err.Error())
	}
	if diags.HasError() {
		return
	}
	record, columns, err := reconcile.RefreshView(ctx, r.Client, name, prior)
	switch {
	case err != nil:
		diags.AddError("Cannot read "+name.String(), err.Error())
		return
	case record == nil:
		resp.State.RemoveResource(ctx)
		return
	case prior == nil:
		model.Name, model.Columns = types.StringValue(name.Name), stringMap(ctx, typesByName(columns), diags)
		model.FullyQualifiedName = types.StringValue(name.String())
	case len(record.Drift()) > 0 || r.changing.includesTableOf(r.liveQuery(ctx, name)):
		model.Statements = noStatements
	}
	r.refreshed.add(name, true)
	diags.Append(resp.State.Set(ctx, model)...)
	viewRecord.write(ctx, resp.Private, *record, diags)
}

func (r *viewResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	record := requireViewRecord(ctx, req.Private, &resp.Diagnostics)
	if record == nil {
		return
	}
	warnings, err := reconcile.DropView(ctx, r.Client, *record)
	if err != nil {
		resp.Diagnostics.AddError("Cannot destroy "+record.Seen.Name.String(), err.Error())
	}
	warnAbout(record.Seen.Name, warnings, &resp.Diagnostics)
}

// ImportState only names the view. The refresh that follows reads it.
func (*viewResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("fully_qualified_name"), req, resp)
}

func requireViewRecord(ctx context.Context, private privateState, diags *diag.Diagnostics) *view.Record {
	record := viewRecord.read(ctx, private, diags)
	if record == nil {
		diags.AddError("The view's state is incomplete", "Run `terraform apply -refresh-only` first, so that the view is read.")
	}
	return record
}
