package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/reconcile"
	"terraform-provider-inferred/internal/resolve"
)

func (r *tableResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	defer r.changing.note(req, resp)
	diags := &resp.Diagnostics
	snapshot := loadSnapshot(ctx, req.Private, diags)
	switch {
	case diags.HasError():
		return
	case req.Plan.Raw.IsNull():
		checkUnprotected(snapshot, "destroy", diags)
		return
	case !req.Config.Raw.IsFullyKnown():
		resp.Plan.Raw = planUnknown(req).raw()
		if req.State.Raw.IsNull() {
			r.replacedTable(stateOf(req.Config.Raw).tableName(), snapshot, diags)
		}
		return
	}

	request := r.request(ctx, req.Config, req.State, snapshot, diags)
	if req.State.Raw.IsNull() {
		request.Replaces = r.replacedTable(request.Spec.Name, snapshot, diags)
	}
	plan := r.plan(ctx, request, diags)
	if plan == nil {
		adviseOnDestroy(snapshot, diags)
		return
	}
	warnOfSetAside(plan, diags)
	planned := stateOf(req.Plan.Raw)
	planned.setResults(plan, stateOf(req.State.Raw).text("ref"))
	planned.planFingerprint(request.Spec.Fingerprint(), stateOf(req.State.Raw))
	// Its loads, views and pipes must start over with a table that is replaced, though the ref may come out the same.
	if plan.Replace || request.Replaces != nil {
		planned.setUnknown("ref")
	}
	if req.State.Raw.IsNull() && request.Spec.Transient == nil {
		planned.setUnknown("transient") // the schema decides
	}
	if plan.Replace {
		planned.setBool("transient", *request.Spec.Transient)
		resp.RequiresReplace.Append(path.Root("transient"))
	}
	// New evidence that changes nothing is no change, and Terraform lets a plan keep the prior value.
	if !req.State.Raw.IsNull() && len(plan.Changes) == 0 && keepsState(planned, stateOf(req.State.Raw)) {
		resp.Plan.Raw = req.State.Raw
		return
	}
	resp.Plan.Raw = planned.raw()
	warnOfDrift(plan, diags)
	r.said.byTable(request.Spec.Name, plan.Warnings, diags)
}

func keepsState(planned, prior tableState) bool {
	const evidence = "from_schema"
	return planned.values[evidence].IsNull() == prior.values[evidence].IsNull() && planned.sameBut(prior, evidence, "statements")
}

// planUnknown leaves the results open until apply, which plans again.
func planUnknown(req resource.ModifyPlanRequest) tableState {
	planned, config := stateOf(req.Plan.Raw), stateOf(req.Config.Raw)
	for name := range tableResults() {
		planned.setUnknown(name)
	}
	for name := range tableSettings() {
		if config.values[name].IsNull() {
			planned.setUnknown(name)
		}
	}
	if name := config.tableName(); name.Database != "" && name.Schema != "" && name.Name != "" {
		planned.setText("fully_qualified_name", name.String())
	}
	return planned
}

// replacedTable returns the table that a planned create replaces, if any. Terraform does not
// say: -replace shows only in the private state, and a tainted table only in its refresh.
func (r *tableResource) replacedTable(name catalog.ObjectName, snapshot *reconcile.Snapshot, diags *diag.Diagnostics) *catalog.ObjectName {
	if snapshot == nil {
		snapshot = r.refreshed.find(name)
	}
	if snapshot == nil {
		return nil
	}
	checkUnprotected(snapshot, "replace", diags)
	return &snapshot.Record.Objects.Table.Name
}

func checkUnprotected(snapshot *reconcile.Snapshot, verb string, diags *diag.Diagnostics) {
	if snapshot == nil || !snapshot.Record.Protected {
		return
	}
	loss := "That would drop the table with its rows, and its stage with its files."
	if snapshot.Record.Objects.Table.IsExternal() {
		loss = "That would drop the external table with its grants, and break what reads it."
	}
	advice := "To stop managing the table and keep it, use a removed block with destroy = false. If only the resource's address changed, use a moved block. " +
		"If its key has left a for_each, as when a feed's files vanish, bring them back, or forget that one table with `terraform state rm`."
	if verb == "replace" {
		advice = "If the resource is tainted, keep the table with `terraform untaint`. If another resource manages this table, give one of them another name."
	}
	diags.AddError("deletion_protection refuses to "+verb+" "+snapshot.Record.Objects.Table.Name.String(),
		loss+" To allow it, first apply this change on its own:\n\n"+
			"  deletion_protection = false\n\n"+advice)
}

// adviseOnDestroy follows a failed plan of a table that may be destroyed. Before a destroy, Terraform
// asks for an ordinary plan, in a request that differs in nothing from any other.
func adviseOnDestroy(snapshot *reconcile.Snapshot, diags *diag.Diagnostics) {
	if snapshot != nil && !snapshot.Record.Protected {
		diags.AddWarning("If this run is a destroy, add -refresh=false",
			"Terraform plans every resource before it destroys any. With that flag it does not, and no file is read.")
	}
}

// request gathers all that a plan depends on.
func (r *tableResource) request(ctx context.Context, config tfsdk.Config, state tfsdk.State, snapshot *reconcile.Snapshot, diags *diag.Diagnostics) (request reconcile.Request) {
	var model tableModel
	if diags.Append(config.Get(ctx, &model)...); diags.HasError() {
		return request
	}
	request.Spec, request.Inference = model.spec(diags), model.request(diags)
	request.Inference.OnError, _ = contract.ParseOnError(model.OnError.ValueString()) // it has been validated
	if model.FromSchema != nil {
		sample, carried, err := resolve.DecodeSchema(*model.FromSchema)
		if err != nil {
			diags.AddAttributeError(path.Root("from_schema"), "Invalid from_schema", err.Error())
		}
		request.Sample, request.Inference.Settings = sample, request.Inference.Settings.Over(carried)
	}
	request.Spec.Overrides = request.Inference.Settings.Overrides
	switch {
	case state.Raw.IsNull():
	case snapshot == nil:
		diags.AddError("The table's state is incomplete", "Plan again without -refresh=false, so that the table is read.")
	default:
		addPrior(ctx, &request, state, *snapshot, diags)
	}
	return request
}

func addPrior(ctx context.Context, request *reconcile.Request, state tfsdk.State, snapshot reconcile.Snapshot, diags *diag.Diagnostics) {
	values := stateOf(state.Raw)
	ref, err := contract.DecodeRef(values.text("ref"))
	if err != nil {
		diags.AddError("Cannot read the table's state", err.Error())
	}
	request.Contract, request.Upgrading = ref.Contract, contract.IsVersion1(values.text("ref"))
	request.Live, request.Intake, request.Proven = snapshot.Live(), snapshot.Intake, values.textList("files")
	request.Prior = &diff.Prior{Record: snapshot.Record, Accepted: values.textMap("accepted_drift")}
	if !values.values["stage"].IsNull() {
		var stage stageModel
		diags.Append(state.GetAttribute(ctx, path.Root("stage"), &stage)...)
		request.Prior.Stage = diff.Access{Integration: stage.spec(diags).StorageIntegration, Credentials: diff.Fingerprint(values.text(fingerprintAttribute))}
	}
}

// plan returns nil after reporting why there is no plan that can run.
func (r *tableResource) plan(ctx context.Context, request reconcile.Request, diags *diag.Diagnostics) *reconcile.Plan {
	if diags.HasError() {
		return nil
	}
	plan, err := r.tables().Plan(ctx, request)
	return runnable(request.Spec.Name, plan, err, diags)
}

// runnable returns the plan, or nil after reporting why it failed or is blocked.
func runnable(name catalog.ObjectName, plan *reconcile.Plan, err error, diags *diag.Diagnostics) *reconcile.Plan {
	table := name.String()
	if err != nil {
		diags.AddError("Cannot plan "+table, explainTimeout(err))
		return nil
	}
	blocked := plan.Blocked()
	if len(blocked) == 0 {
		return plan
	}
	for _, change := range blocked {
		diags.AddError("Blocked change to "+table, change.Explanation())
	}
	warnOfDrift(plan, diags)
	return nil
}

// Warnings name their table in the summary, because Terraform shows only one of equal summaries.

func warnOfDrift(plan *reconcile.Plan, diags *diag.Diagnostics) {
	if len(plan.Drift) > 0 {
		diags.AddWarning(plan.Ref.Table.String()+" changed outside Terraform",
			reconcile.Describe(plan.Drift)+"\n\nApply restores what the configuration and the files need, and records the rest in accepted_drift.")
	}
}

// warnOfSetAside also speaks in a plan that is empty, for as long as the files are there.
func warnOfSetAside(plan *reconcile.Plan, diags *diag.Diagnostics) {
	if plan.Intake != nil && len(plan.Intake.SetAside) > 0 {
		diags.AddWarning("on_error sets files aside from "+plan.Ref.Table.String(), plan.Intake.SetAside.Error())
	}
}
