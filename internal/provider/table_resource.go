package provider

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/reconcile"
)

type tableResource struct {
	configured
	refreshed *refreshed[*reconcile.Snapshot]
}

func (r *tableResource) tables() reconcile.Tables {
	return reconcile.Tables{Client: r.Client, Scanner: r.Scanner}
}

var (
	_ resource.ResourceWithModifyPlan   = (*tableResource)(nil)
	_ resource.ResourceWithImportState  = (*tableResource)(nil)
	_ resource.ResourceWithUpgradeState = (*tableResource)(nil)
	_ resource.ResourceWithIdentity     = (*tableResource)(nil)
)

func (*tableResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_table"
	resp.ResourceBehavior.MutableIdentity = true // a table is renamed in place
}

// Create saves no state when it fails, since that would taint the resource and plan a drop.
func (r *tableResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	ctx, cancel := withTableTimeout(ctx, tfsdk.State(req.Plan), timeouts.Value.Create, &resp.Diagnostics)
	defer cancel()
	r.apply(ctx, req.Config, req.Plan, tableOutcome{&resp.State, resp.Private, resp.Identity, &resp.Diagnostics})
}

// Update keeps the prior state when it fails, from which the next plan finds what remains.
func (r *tableResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	ctx, cancel := withTableTimeout(ctx, tfsdk.State(req.Plan), timeouts.Value.Update, &resp.Diagnostics)
	defer cancel()
	r.apply(ctx, req.Config, req.Plan, tableOutcome{&resp.State, resp.Private, resp.Identity, &resp.Diagnostics})
}

// tableOutcome is what the responses to create, read and update have in common. It starts as the prior state.
type tableOutcome struct {
	state    *tfsdk.State
	private  privateState
	identity *tfsdk.ResourceIdentity
	diags    *diag.Diagnostics
}

// run applies a plan, unless it differs from the one that was shown.
func (o tableOutcome) run(table catalog.ObjectName, isAsShown bool, apply func() (reconcile.Snapshot, error)) (_ reconcile.Snapshot, applied bool) {
	summary := "Cannot apply the changes to " + table.String()
	if !isAsShown {
		o.diags.AddError(summary, "The files or the objects have changed since the plan was made, so nothing was applied. Plan again.")
		return reconcile.Snapshot{}, false
	}
	snapshot, err := apply()
	if err != nil {
		o.diags.AddError(summary, explainTimeout(err))
	}
	return snapshot, err == nil
}

func (o tableOutcome) save(ctx context.Context, state tableState, snapshot reconcile.Snapshot) {
	o.state.Raw = state.raw()
	tableSnapshot.write(ctx, o.private, snapshot, o.diags)
	if o.identity != nil {
		o.diags.Append(o.identity.Set(ctx, tableIdentity(state.tableName()))...)
	}
}

// apply plans once more, and runs the changes only if they are the ones that were shown.
func (r *tableResource) apply(ctx context.Context, config tfsdk.Config, shown tfsdk.Plan, out tableOutcome) {
	request := r.request(ctx, config, *out.state, loadSnapshot(ctx, out.private, out.diags), out.diags)
	request.Applying = true
	plan := r.plan(ctx, request, out.diags)
	if plan == nil {
		return
	}
	result := stateOf(shown.Raw)
	result.setResults(plan, result.text("ref"))
	result.setFingerprint(request.Spec.Fingerprint())
	open := stateOf(shown.Raw).unknown()
	isAsShown := plan.Replace || result.sameBut(stateOf(shown.Raw), open...)
	snapshot, applied := out.run(request.Spec.Name, isAsShown, func() (reconcile.Snapshot, error) { return reconcile.Apply(ctx, r.Client, plan) })
	if !applied {
		return
	}
	if slices.Contains(open, "transient") {
		result.setBool("transient", snapshot.Record.Objects.Table.Transient)
	}
	out.save(context.WithoutCancel(ctx), result, snapshot)
}

func (r *tableResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.read(ctx, r, req, resp)
}

// tableKind is what differs between reading a table and reading an external one.
type tableKind interface {
	importTable(ctx context.Context, state tableState) (reconcile.Snapshot, error)
	// refresh may complete state, whose values before the refresh are in prior.
	refresh(ctx context.Context, prior tfsdk.State, state tableState, earlier reconcile.Snapshot) (reconcile.Snapshot, error)
	show(state tableState, live *catalog.Table)
}

// read never removes the resource: a table that is missing may only be hidden from the role.
func (r *tableResource) read(ctx context.Context, kind tableKind, req resource.ReadRequest, resp *resource.ReadResponse) {
	out := tableOutcome{&resp.State, resp.Private, resp.Identity, &resp.Diagnostics}
	ctx, cancel := withTableTimeout(ctx, req.State, timeouts.Value.Read, out.diags)
	defer cancel()
	state, earlier := stateOf(req.State.Raw), loadSnapshot(ctx, req.Private, out.diags)
	if out.diags.HasError() {
		return
	}
	var snapshot reconcile.Snapshot
	var err error
	if earlier == nil {
		snapshot, err = kind.importTable(ctx, state)
	} else {
		snapshot, err = kind.refresh(ctx, req.State, state, *earlier)
	}
	if err != nil {
		out.diags.AddError("Cannot read "+state.tableName().String(), explainTimeout(err))
		return
	}
	kind.show(state, snapshot.Live().Table)
	if snapshot.Drifted != nil || snapshot.Intake.Proposes() || snapshot.AwaitsRefresh() {
		state.setList("statements", nil) // see noStatements
	}
	r.refreshed.add(snapshot.Record.Objects.Table.Name, &snapshot)
	out.save(ctx, state, snapshot)
}

func (r *tableResource) refresh(ctx context.Context, prior tfsdk.State, state tableState, earlier reconcile.Snapshot) (reconcile.Snapshot, error) {
	snapshot, err := reconcile.Refresh(ctx, r.Client, earlier.Record)
	if err != nil {
		return snapshot, err
	}
	snapshot.Intake = earlier.Intake
	var ignored diag.Diagnostics // the plan reports whatever is still wrong with the arguments
	request := r.request(ctx, asConfig(prior), prior, &snapshot, &ignored)
	if !ignored.HasError() {
		r.addTexts(ctx, state, &request)
		snapshot.Intake = r.survey(ctx, state, request)
	}
	return snapshot, nil
}

func (*tableResource) show(state tableState, live *catalog.Table) {
	state.setTable(live)
	if ref, err := contract.DecodeRef(state.text("ref")); err == nil {
		state.setCopyStatement(ref) // so that a version which writes it differently plans no change
	}
}

// addTexts completes the ref of an all_text table that the first version made, which needs no apply.
func (r *tableResource) addTexts(ctx context.Context, state tableState, request *reconcile.Request) {
	if !request.Upgrading || !request.Inference.Settings.AllText || request.Contract.Texts != nil {
		return
	}
	if texts := r.tables().Texts(ctx, *request); len(texts) > 0 {
		request.Contract.Texts = texts
		state.setText("ref", contract.WithTexts(state.text("ref"), texts))
	}
}

func (r *tableResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	diags := &resp.Diagnostics
	ctx, cancel := withTableTimeout(ctx, req.State, timeouts.Value.Delete, diags)
	defer cancel()
	name, snapshot := stateOf(req.State.Raw).tableName(), loadSnapshot(ctx, req.Private, diags)
	if snapshot == nil {
		diags.AddError("Cannot destroy "+name.String(), "Its state does not say which objects the resource created. Run `terraform apply -refresh-only` first.")
	}
	if checkUnprotected(snapshot, "destroy", diags); diags.HasError() {
		return
	}
	warnings, err := reconcile.Destroy(ctx, r.Client, snapshot.Record)
	if err != nil {
		diags.AddError("Cannot destroy "+name.String(), explainTimeout(err))
	}
	warnAbout(name, warnings.Texts(), diags)
}

const defaultTableTimeout = time.Hour

type timeoutOf func(timeouts.Value, context.Context, time.Duration) (time.Duration, diag.Diagnostics)

func withTableTimeout(ctx context.Context, values tfsdk.State, operation timeoutOf, diags *diag.Diagnostics) (context.Context, context.CancelFunc) {
	var configured timeouts.Value
	diags.Append(values.GetAttribute(ctx, path.Root("timeouts"), &configured)...)
	limit, problems := operation(configured, ctx, defaultTableTimeout)
	diags.Append(problems...)
	return context.WithTimeout(ctx, limit)
}

func explainTimeout(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return err.Error() + "\n\nThe time ran out. To allow more, set the resource's timeouts, as in:\n\n  timeouts = { create = \"2h\", update = \"4h\" }"
	}
	return err.Error()
}
