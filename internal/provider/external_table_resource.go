package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/reconcile"
	"terraform-provider-inferred/internal/snowflake"
)

// externalTableResource keeps the same snapshot as a table, and shares its import and destroy.
type externalTableResource struct{ table tableResource }

var (
	_ resource.ResourceWithConfigure   = (*externalTableResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*externalTableResource)(nil)
	_ resource.ResourceWithImportState = (*externalTableResource)(nil)
	_ resource.ResourceWithIdentity    = (*externalTableResource)(nil)
)

func (*externalTableResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_external_table"
	resp.ResourceBehavior.MutableIdentity = true // it is renamed in place
}

func (r *externalTableResource) Configure(ctx context.Context, req resource.ConfigureRequest, resp *resource.ConfigureResponse) {
	r.table.Configure(ctx, req, resp)
}

func (r *externalTableResource) IdentitySchema(ctx context.Context, req resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	r.table.IdentitySchema(ctx, req, resp)
}

func (r *externalTableResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.table.ImportState(ctx, req, resp)
}

func (r *externalTableResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.table.Delete(ctx, req, resp)
}

func (r *externalTableResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	defer r.table.changing.note(req, resp)
	diags := &resp.Diagnostics
	snapshot := loadSnapshot(ctx, req.Private, diags)
	if req.Plan.Raw.IsNull() {
		checkUnprotected(snapshot, "destroy", diags)
		return
	}
	planned, prior := stateOf(req.Plan.Raw), stateOf(req.State.Raw)
	if !req.Config.Raw.IsFullyKnown() {
		for name := range externalResults() {
			planned.setUnknown(name)
		}
		resp.Plan.Raw = planned.raw()
		return
	}
	request := r.request(ctx, req.Config, req.State, snapshot, diags)
	if req.State.Raw.IsNull() {
		request.Replaces = r.table.replacedTable(request.Spec.Name, snapshot, diags)
	}
	plan := r.plan(ctx, request, diags)
	if plan == nil {
		adviseOnDestroy(snapshot, diags)
		return
	}
	planned.setExternalResults(plan)
	planned.planFingerprint(request.Spec.Fingerprint(), prior)
	switch {
	case plan.AwaitsStage:
		planned.setUnknown("statements", "ref", "notification_channel")
	case plan.Record.Objects.Table.CreatedOn.IsZero():
		planned.setUnknown("notification_channel")
	}
	// A materialized view must start over with a table that is replaced, though the ref may come out the same.
	if plan.ReplacesExternal() || request.Replaces != nil {
		planned.setUnknown("ref")
	}
	if !req.State.Raw.IsNull() && len(plan.Changes) == 0 && planned.sameBut(prior, "statements") {
		resp.Plan.Raw = req.State.Raw
		return
	}
	resp.Plan.Raw = planned.raw()
	warnOfDrift(plan, diags)
	r.table.said.byTable(request.Spec.Name, plan.Warnings, diags)
}

func (r *externalTableResource) request(ctx context.Context, config tfsdk.Config, state tfsdk.State, snapshot *reconcile.Snapshot, diags *diag.Diagnostics) (request reconcile.ExternalRequest) {
	var model externalTableModel
	if diags.Append(config.Get(ctx, &model)...); diags.HasError() {
		return request
	}
	request = model.externalRequest(diags)
	switch {
	case state.Raw.IsNull():
	case snapshot == nil:
		diags.AddError("The table's state is incomplete", "Plan again without -refresh=false, so that the table is read.")
	default:
		var stage *externalStageModel
		diags.Append(state.GetAttribute(ctx, path.Root("stage"), &stage)...)
		addPrior(ctx, &request.Request, withNull(state, "stage"), *snapshot, diags)
		fingerprint := diff.Fingerprint(stateOf(state.Raw).text(fingerprintAttribute))
		request.Prior.Stage = diff.Access{Integration: stage.spec(diags).StorageIntegration, Credentials: fingerprint}
		request.Census = snapshot.Census
	}
	return request
}

func withNull(state tfsdk.State, names ...string) tfsdk.State {
	values := stateOf(state.Raw)
	for _, name := range names {
		values.values[name] = tftypes.NewValue(values.values[name].Type(), nil)
	}
	return tfsdk.State{Schema: state.Schema, Raw: values.raw()}
}

func (r *externalTableResource) plan(ctx context.Context, request reconcile.ExternalRequest, diags *diag.Diagnostics) *reconcile.Plan {
	if diags.HasError() {
		return nil
	}
	plan, err := r.table.tables().PlanExternal(ctx, request)
	return runnable(request.Spec.Name, plan, err, diags)
}

func (r *externalTableResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	ctx, cancel := withTableTimeout(ctx, tfsdk.State(req.Plan), timeouts.Value.Create, &resp.Diagnostics)
	defer cancel()
	r.apply(ctx, req.Config, req.Plan, tableOutcome{&resp.State, resp.Private, resp.Identity, &resp.Diagnostics})
}

func (r *externalTableResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	ctx, cancel := withTableTimeout(ctx, tfsdk.State(req.Plan), timeouts.Value.Update, &resp.Diagnostics)
	defer cancel()
	r.apply(ctx, req.Config, req.Plan, tableOutcome{&resp.State, resp.Private, resp.Identity, &resp.Diagnostics})
}

// apply plans once more, and runs the changes only if they are the ones that were shown.
func (r *externalTableResource) apply(ctx context.Context, config tfsdk.Config, shownPlan tfsdk.Plan, out tableOutcome) {
	request := r.request(ctx, config, *out.state, loadSnapshot(ctx, out.private, out.diags), out.diags)
	request.Applying = true
	plan := r.plan(ctx, request, out.diags)
	if plan == nil {
		return
	}
	shown, result := stateOf(shownPlan.Raw), stateOf(shownPlan.Raw)
	result.setExternalResults(plan)
	result.setFingerprint(request.Spec.Fingerprint())
	open := shown.unknown()
	isAsShown := result.sameBut(shown, open...)
	snapshot, applied := out.run(request.Spec.Name, isAsShown, func() (reconcile.Snapshot, error) { return reconcile.ApplyExternal(ctx, r.table.Client, plan) })
	if !applied {
		return
	}
	if slices.Contains(open, "notification_channel") {
		result.setExternalTable(snapshot.Record.Objects.Table)
	}
	out.save(context.WithoutCancel(ctx), result, snapshot)
}

func (r *externalTableResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.table.read(ctx, r, req, resp)
}

func (*externalTableResource) show(state tableState, live *catalog.Table) {
	state.setExternalTable(live)
}

func (r *externalTableResource) refresh(ctx context.Context, state tfsdk.State, _ tableState, earlier reconcile.Snapshot) (reconcile.Snapshot, error) {
	snapshot, err := reconcile.Refresh(ctx, r.table.Client, earlier.Record)
	if err != nil || earlier.Record.External == nil {
		return snapshot, err
	}
	snapshot.Intake = earlier.Intake
	var ignored diag.Diagnostics // the plan reports whatever is still wrong with the arguments
	request := r.request(ctx, tfsdk.Config(withNull(state, "columns")), state, &snapshot, &ignored)
	if !ignored.HasError() {
		snapshot.Intake, snapshot.Census = r.table.tables().SurveyExternal(ctx, request)
	}
	return snapshot, nil
}

func (r *externalTableResource) importTable(ctx context.Context, state tableState) (reconcile.Snapshot, error) {
	name := state.tableName()
	snapshot, err := reconcile.Import(ctx, r.table.Client, name)
	if err != nil {
		return snapshot, err
	}
	if !snapshot.Record.Objects.Table.IsExternal() {
		return snapshot, errors.New("it is not an external table; import it as an inferred_table")
	}
	state.setText("ref", contract.Ref{Objects: contract.Objects{Table: name, External: true}}.Encode())
	state.setText("fully_qualified_name", name.String())
	state.setBool("deletion_protection", true)
	return snapshot, nil
}

// setExternalTable shows an external table, or no columns for one that is missing.
func (s tableState) setExternalTable(table *catalog.Table) {
	if table == nil {
		table = &catalog.Table{}
	}
	columns := map[string]string{}
	for _, column := range table.Columns {
		if column.Name != catalog.ValueColumn {
			columns[column.Name] = column.Type.String()
		}
	}
	s.setMap("columns", columns)
	s.setText("notification_channel", table.Properties[snowflake.NotificationChannel])
}

func (s tableState) setExternalResults(plan *reconcile.Plan) {
	s.setExternalTable(plan.Record.Objects.Table)
	s.setList("statements", plan.Statements())
	s.setMap("accepted_drift", plan.Accepted)
	s.setText("fully_qualified_name", plan.Ref.Table.String())
	s.setText("ref", plan.Ref.Encode())
}

// decodeLoadableRef refuses the ref of an external table.
func decodeLoadableRef(table types.String, diags *diag.Diagnostics) contract.Ref {
	ref := decodeTableRef(table, diags)
	if ref.External {
		diags.AddAttributeError(path.Root("table"), "Nothing can be loaded into an external table",
			fmt.Sprintf("%s reads its files where they lie. To copy them into Snowflake, use an inferred_table.", ref.Table))
	}
	return ref
}
