package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/view"
)

// ApplyView runs a plan. If it redefines the view, it returns the columns as Snowflake typed them.
func ApplyView(ctx context.Context, client *snowflake.Client, shown *ViewPlan) (view.Record, []catalog.Column, error) {
	p, err := shown.withLiveTraits(ctx, client.Fresh())
	if err != nil {
		return view.Record{}, nil, err
	}
	record := view.Record{Applied: p.fingerprint, Lines: view.LinesOf(p.Want.Text), Traits: p.traits, BesideRaw: p.watchedTable()}
	record.Left, err = p.run(ctx, client)
	record.Seen = record.Left
	if err != nil || !shown.Redefines {
		return record, nil, err
	}
	columns, err := client.Fresh().ViewColumns(ctx, p.Want.Name)
	return record, columns, err
}

// run returns the digested view that the statements leave.
func (p *ViewPlan) run(ctx context.Context, client *snowflake.Client) (catalog.View, error) {
	if len(p.Statements) == 0 {
		return p.prior.Seen, nil
	}
	statements, err := p.confirm(ctx, client.Fresh())
	if err != nil {
		return catalog.View{}, err
	}
	for _, statement := range statements {
		if err := client.Exec(ctx, statement); err != nil {
			return catalog.View{}, err
		}
	}
	live, err := client.Fresh().View(ctx, p.Want.Name)
	if live == nil {
		return catalog.View{}, cmp.Or(err, errors.New("the view was dropped as soon as it was made; apply again"))
	}
	return view.Digested(*live), nil
}

// confirm returns the statements to run, unless they would touch a view that the plan did not see.
func (p *ViewPlan) confirm(ctx context.Context, inspector *snowflake.Inspector) ([]string, error) {
	if p.TakesName() {
		twin, err := p.CheckName(ctx, inspector)
		if twin {
			return []string{sqlgen.ReplaceView(p.Want)}, nil
		}
		if err != nil || p.prior == nil {
			return p.Statements, err
		}
	}
	live, err := inspector.View(ctx, p.prior.Seen.Name)
	if err == nil && (live == nil || len(view.Differences(p.prior.Seen, view.Digested(*live))) > 0) {
		err = errors.New("the view has changed since the plan was made, so nothing was applied; plan again")
	}
	return p.Statements, err
}

// RefreshView returns the record with what is live now, or nil if the view is gone. An
// import, which has no record yet, takes the view as it is. An invalid view has no columns.
func RefreshView(ctx context.Context, client *snowflake.Client, name catalog.ObjectName, prior *view.Record) (*view.Record, []catalog.Column, error) {
	live, err := client.Cached().View(ctx, name)
	if live == nil {
		return nil, nil, err
	}
	record := view.Record{Left: view.Digested(*live), Seen: view.Digested(*live)}
	if prior != nil {
		record.Applied, record.Lines, record.Left = prior.Applied, prior.Lines, prior.Left
		record.Traits, record.BesideRaw = prior.Traits, prior.BesideRaw
		// Terraform takes any change to the record for drift, even a text that this role cannot see.
		if live.Text == "" && len(view.Differences(prior.Seen, record.Seen)) == 0 {
			record.Seen = prior.Seen
		}
	}
	if record.BesideRaw != (catalog.ObjectName{}) {
		record.Traits.Tagged, err = addTagged(ctx, client.Cached(), record.BesideRaw, record.Traits.Tagged)
		if err != nil {
			return nil, nil, err
		}
	}
	columns, err := client.Cached().ViewColumns(ctx, name)
	if record.Invalid = isInvalidView(err); record.Invalid {
		return &record, nil, nil
	}
	if err == nil && live.Materialized {
		record.Invalid, err = isAbandoned(ctx, client, name)
	}
	return &record, columns, err
}

// isInvalidView tells a query that does not compile from a lack of privileges or a failure on the way.
func isInvalidView(err error) bool {
	const compilationErrors = 3000 // their codes lie below those of access control
	failure, ok := errors.AsType[*snowflake.Error](err)
	return ok && failure.Code < compilationErrors && (failure.State == "02000" || strings.HasPrefix(failure.State, "42"))
}

// isAbandoned reports whether Snowflake stopped maintaining a materialized view because its table changed.
func isAbandoned(ctx context.Context, client *snowflake.Client, name catalog.ObjectName) (bool, error) {
	rows, err := client.Query(ctx, sqlgen.ShowMaterializedView(name))
	for _, row := range rows {
		if row.Text("name") == name.Name {
			return row.Bool("invalid"), nil
		}
	}
	return false, err
}

// DropView drops the view that the last refresh saw, and warns of one that has taken its place.
func DropView(ctx context.Context, client *snowflake.Client, record view.Record) (warnings []string, err error) {
	live, err := client.Fresh().View(ctx, record.Seen.Name)
	switch {
	case live == nil:
		return nil, err
	case !live.CreatedOn.Equal(record.Seen.CreatedOn):
		return []string{fmt.Sprintf("%s was replaced after the plan was made, so it is left as it is.", live.Name)}, nil
	}
	return nil, client.Exec(ctx, sqlgen.DropView(*live))
}
