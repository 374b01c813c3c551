package diff

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/finding"
)

// Plan is how to get from the live objects to the wanted ones.
type Plan struct {
	// Changes are in the order in which they must run.
	Changes []Change
	// Found is what the changes start from, and Record what they leave.
	Found  Objects
	Record Record
	// Objects is what loads, views and pipes need to know of the result.
	Objects contract.Objects
	// Drift is what others changed since the last apply. Accepted describes, by subject,
	// all such changes that have been left in place.
	Drift    []Drift
	Accepted map[string]string
	Warnings finding.List
	// Replace means that only a new table can meet the configuration.
	Replace bool
	// AwaitsStage means that the stage managed elsewhere does not exist yet, so Objects is incomplete.
	AwaitsStage bool
}

// Blocked returns the changes that stop the plan.
func (p *Plan) Blocked() []Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(change Change) bool { return change.Safety != Blocked })
}

// New compares the live objects with the wanted ones.
func New(in Input, want Want) *Plan {
	plan := newPlanner(in, want).run()
	if in.Prior == nil {
		return plan
	}
	plan.Accepted = map[string]string{}
	maps.Copy(plan.Accepted, in.Prior.Accepted)
	for _, change := range plan.Changes {
		delete(plan.Accepted, change.Column)
	}
	if plan.Drift = Drifts(in.Prior.Objects, plan.Found); len(plan.Drift) > 0 {
		if want.Undisturbed != nil {
			want.Columns = want.Undisturbed
		}
		expected := newPlanner(in.Undisturbed(), want).run().Record.Objects
		takeDefaultCollations(expected.Table, in.Prior.Objects.Table, plan.Found.Table)
		plan.judgeDrift(expected)
	}
	return plan
}

// takeDefaultCollations gives the columns that an interrupted apply added what DEFAULT_DDL_COLLATION gave them.
func takeDefaultCollations(expected, applied, found *catalog.Table) {
	for _, live := range valueOf(found).Columns {
		if live.Collation == "" {
			continue
		}
		_, existed := applied.Column(live.Name)
		i := slices.IndexFunc(expected.Columns, func(c catalog.Column) bool { return c.Name == live.Name })
		if !existed && i >= 0 {
			expected.Columns[i].Collation = live.Collation
		}
	}
}

// judgeDrift compares the objects with what a plan for untouched ones would leave. That
// clears the work of an interrupted apply, and shows which outside changes outlive the plan.
func (p *Plan) judgeDrift(expected Objects) {
	underWay := retypeParts(p.Found.Table)
	for _, change := range p.Changes {
		if change.Kind == KindDropColumn {
			underWay = append(underWay, change.Column)
		}
	}
	p.Drift = slices.DeleteFunc(about(p.Drift, Drifts(expected, p.Found)), func(d Drift) bool { return slices.Contains(underWay, d.Subject) })
	for _, drift := range about(Drifts(expected, p.Record.Objects), p.Drift) {
		p.Accepted[drift.Subject] = drift.What
	}
	p.hintOutsideRename()
}

// hintOutsideRename points out that a column that went and one that came may be the same.
func (p *Plan) hintOutsideRename() {
	subjects := map[DriftKind][]string{}
	for _, drift := range p.Drift {
		subjects[drift.Kind] = append(subjects[drift.Kind], drift.Subject)
	}
	if went, came := subjects[ColumnDropped], subjects[ColumnAdded]; len(went) == 1 && len(came) == 1 {
		p.warn(finding.MaybeRenamed, fmt.Sprintf("If someone renamed column %s to %s, say so before you apply, or loads go on filling a column of the old name:\n\n%s",
			catalog.Quote(went[0]), catalog.Quote(came[0]), indent+finding.HCLOverride(came[0], "previous_name = "+finding.HCLString(went[0]))))
	}
}

func (p *Plan) warn(code finding.Code, text string) {
	p.Warnings = append(p.Warnings, finding.Finding{Code: code, Problem: text})
}

type planner struct {
	Input
	Plan
	want     Want
	prior    Prior // zero for a new table
	wanted   Names
	patterns map[string]namePattern // those of protect
	covers   map[string]cover       // by column, once the changes are planned
	// table is the table as the changes so far leave it.
	table *catalog.Table
	// wasNotNull names the retyped columns whose old selves these changes make nullable.
	wasNotNull []string
}

func newPlanner(in Input, want Want) *planner {
	p := &planner{Input: in, want: want, prior: valueOf(in.Prior), wanted: wantedNames(in.Spec, in.Prior)}
	p.patterns = compilePatterns(in.Spec.Protect)
	p.Record = Record{
		Imported: p.prior.Imported, Settings: in.Spec.Settings, Overrides: in.Spec.Overrides,
		Ledger: in.Spec.Ledger, Drop: in.Spec.Drop, Protected: in.Spec.Protected,
	}
	p.Found.Table = p.findTable()
	return p
}

func (p *planner) run() *Plan {
	p.planTable()
	p.checkExposure()
	for _, misfit := range p.want.Misfits {
		p.blockMisfit(misfit)
	}
	// The table's changes come last, so that a create which fails leaves no table behind.
	tableChanges := p.Changes
	p.Changes = nil
	p.checkNameLengths()
	p.planFormat()
	p.planStage()
	p.Changes = append(p.Changes, tableChanges...)
	p.planLedger()
	return &p.Plan
}

func (p *planner) checkNameLengths() {
	for _, name := range []*catalog.ObjectName{p.wanted.Stage, p.wanted.Format} {
		if name != nil && utf8.RuneCountInString(name.Name) > catalog.MaxNameLength {
			p.block(KindCreateTable, "", fmt.Sprintf("The name %s is longer than Snowflake allows.", name),
				"Set a shorter name in stage and in file_format.")
		}
	}
}

func (p *planner) safe(kind Kind, column string, op Op) {
	p.Changes = append(p.Changes, Change{Kind: kind, Safety: Safe, Column: column, Op: op})
}

func (p *planner) permitted(kind Kind, column string, op Op) {
	p.Changes = append(p.Changes, Change{Kind: kind, Safety: Permitted, Column: column, Op: op})
}

func (p *planner) block(kind Kind, column, problem, remedy string) {
	p.Changes = append(p.Changes, blocked(kind, column, problem, remedy))
}

func blocked(kind Kind, column, problem, remedy string) Change {
	why := finding.Finding{Code: finding.Refused, Column: column, Problem: problem}
	return Change{Kind: kind, Safety: Blocked, Column: column, Why: why.Advise(remedy)}
}
