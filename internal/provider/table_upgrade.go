package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/reconcile"
)

// UpgradeState puts a fingerprint in the place of the stage's credentials, which version 0 kept.
func (r *tableResource) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	var current resource.SchemaResponse
	r.Schema(ctx, resource.SchemaRequest{}, &current)
	upgrade := func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
		var stage *stageModel
		resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("stage"), &stage)...)
		state := stateOf(req.State.Raw)
		if stage != nil {
			state.setFingerprint(stage.spec(&resp.Diagnostics).Credentials.Fingerprint())
		}
		resp.State.Raw = state.raw() // the framework then clears what is write-only
	}
	return map[int64]resource.StateUpgrader{0: {PriorSchema: &current.Schema, StateUpgrader: upgrade}}
}

// survey looks at the table's files. The first look after an upgrade completes the ref with what
// the first version did not note about them, which needs no apply.
func (r *tableResource) survey(ctx context.Context, state tableState, request reconcile.Request) *reconcile.Intake {
	intake := r.tables().Survey(ctx, request)
	isFirstLook := request.Upgrading && request.Intake == nil
	if !isFirstLook || !intake.Proposes() {
		return intake
	}
	found := intake.Proposal.Decision.Contract
	completed := contract.WithUnrecorded(state.text("ref"), found)
	if completed == state.text("ref") {
		return intake
	}
	state.setText("ref", completed)
	request.Contract = found
	return r.tables().Survey(ctx, request)
}
