package reconcile

import (
	"context"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/resolve"
)

// decision is what the settings, the files and the live columns come to. It holds no
// evidence, so state may keep it from a refresh until the apply.
type decision struct {
	Contract contract.Contract `json:"contract"`
	// Columns and Undisturbed are as in diff.Want.
	Columns     []catalog.Column   `json:"columns"`
	Undisturbed []catalog.Column   `json:"undisturbed,omitempty"`
	Newcomers   []resolve.Newcomer `json:"newcomers,omitempty"`
	Warnings    finding.List       `json:"warnings,omitempty"`

	misfits []resolve.Misfit
}

// decide returns the decision for a plan, and the record of the files that goes with it.
// It takes what the refresh decided where that still holds, so that a saved plan applies
// what it showed, whatever has become of the files.
func (t Tables) decide(ctx context.Context, req Request) (decision, *Intake, error) {
	if req.Inference.Files == nil {
		d, err := req.decideFrom(req.Sample, true)
		return d, nil, err
	}
	intake := req.Intake
	switch {
	case !intake.isFor(req) || intake.Undecided:
		read, err := t.readFiles(ctx, req, intake.snapshotFor(req))
		return read.decision, read.after, err
	case intake.Proposal != nil:
		return intake.Proposal.Decision, intake.Proposal.After, nil
	}
	d, err := req.decideFrom(evidence.NewSample(req.Inference.Format, nil), false)
	return d, intake, err
}

// Texts returns the types that all_text holds back, or nil if the files cannot be read.
func (t Tables) Texts(ctx context.Context, req Request) []contract.NestedPath {
	req.Intake = nil              // so that every file is read
	d, _, _ := t.decide(ctx, req) // the plan reports any fault
	return d.Contract.Texts
}

// resolveInput returns what package resolve needs to know of the table, given where the plan starts from.
func (req Request) resolveInput(ground diff.Ground) resolve.Input {
	in := resolve.Input{Settings: req.Inference.Settings, Prior: req.Contract, Live: ground.Columns, Drop: ground.Drop, Retype: ground.Retype}
	if req.Prior != nil {
		in.Applied = req.Prior.Overrides
	}
	return in
}

func (req Request) ground() diff.Ground {
	fed := make([]string, len(req.Contract.Columns))
	for i, column := range req.Contract.Columns {
		fed[i] = column.Name
	}
	return req.Ground(fed)
}

// decideFrom decides from evidence that is at hand, which is nil if there is none.
func (req Request) decideFrom(sample *evidence.Sample, complete bool) (decision, error) {
	ground := req.ground()
	in := req.resolveInput(ground)
	in.Sample, in.Complete = sample, complete
	result, err := resolve.Resolve(in)
	if err != nil {
		return decision{}, err
	}
	return req.decisionOf(result, ground, sample), nil
}

func (req Request) decisionOf(result resolve.Result, ground diff.Ground, sample *evidence.Sample) decision {
	if req.Upgrading && !req.Intake.hasBegun() && addsOnlyNumerals(req.Contract, result.Contract) {
		result.Contract.Numerals = nil // an upgrade plans no change; the next file brings them
	}
	d := decision{
		Contract: result.Contract, Warnings: result.Warnings, Newcomers: result.Newcomers, misfits: result.Misfits,
		Columns: req.WantedColumns(ground, slices.Concat(result.Contract.Columns, result.Unfed)),
	}
	if req.Prior != nil && len(diff.Drifts(diff.Objects{Table: req.Prior.Objects.Table}, req.Live)) > 0 {
		req.Input = req.Undisturbed()
		undisturbed, _ := req.decideFrom(sample, false) // it only sorts out drift, which can do without
		d.Undisturbed = undisturbed.Columns
	}
	return d
}

func addsOnlyNumerals(before, after contract.Contract) bool {
	after.Numerals = nil
	return contract.Ref{Contract: before}.Equal(contract.Ref{Contract: after})
}
