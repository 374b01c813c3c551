package reconcile

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/view"
)

// withLiveTraits plans again for the table as it is now. A plan cannot look, since it must
// say the same before and after the apply has made the table.
func (p *ViewPlan) withLiveTraits(ctx context.Context, inspector *snowflake.Inspector) (*ViewPlan, error) {
	ref, traits := p.request.Ref, p.traits
	if !p.Redefines || ref.External {
		return p, nil
	}
	var err error
	if p.readsPastColumns {
		if traits.Tagged, err = addTagged(ctx, inspector, ref.Table, traits.Tagged); err != nil {
			return nil, err
		}
	}
	if p.query.ConvertsStoredText() {
		if traits.Collated, err = collatedColumns(ctx, inspector, ref.Table); err != nil {
			return nil, err
		}
	}
	return planView(p.request, traits)
}

// changesUnderMasks reports whether a mask on any column beside RAW would change the query.
func (p *ViewPlan) changesUnderMasks(ref contract.Ref) bool {
	if !ref.HasColumnsBesideRaw() {
		return false
	}
	for _, column := range ref.Columns {
		if column.Role != contract.FromRecord {
			ref.Masked = append(ref.Masked, column.Name)
		}
	}
	masked, _, err := view.Build(ref, p.request.Spec, p.request.Sources)
	masked.Collated = p.query.Collated
	return err != nil || sqlgen.ViewQuery(masked, p.Want.Materialized) != p.Want.Text
}

// watchedTable is the table on which a refresh must look for tags, if any.
func (p *ViewPlan) watchedTable() catalog.ObjectName {
	if p.readsPastColumns {
		return p.request.Ref.Table
	}
	return catalog.ObjectName{}
}

// ChangesWatch reports whether a refresh must start or stop looking for tags. That takes an apply
// even where the query stays, as when the table gains a column for a field that the view reads from RAW.
func (p *ViewPlan) ChangesWatch() bool {
	return p.prior != nil && p.prior.Lines != nil && p.prior.BesideRaw != p.watchedTable()
}

func collatedColumns(ctx context.Context, inspector *snowflake.Inspector, name catalog.ObjectName) ([]string, error) {
	table, err := inspector.Table(ctx, name)
	if table == nil {
		return nil, err
	}
	var collated []string
	for _, column := range table.Columns {
		if column.Collation != "" {
			collated = append(collated, column.Name)
		}
	}
	return collated, nil
}

// addTagged adds the columns that a tag may mask. A tag on the column itself is enough, since
// Snowflake hides the policies of others. An inherited one is on every column, and counts only with a policy.
func addTagged(ctx context.Context, inspector *snowflake.Inspector, table catalog.ObjectName, known []string) ([]string, error) {
	tags, err := inspector.ColumnTags(ctx, table)
	if len(tags) == 0 {
		return known, unlessOutOfSight(err)
	}
	policies, err := inspector.Policies(ctx, table)
	tagged := slices.Clone(known)
	for _, tag := range tags {
		hasPolicy := slices.ContainsFunc(policies, func(use snowflake.PolicyUse) bool { return use.Column == tag.Column })
		if hasPolicy || !tag.Inherited {
			tagged = append(tagged, tag.Column)
		}
	}
	slices.Sort(tagged)
	return slices.Compact(tagged), unlessOutOfSight(err)
}

// unlessOutOfSight lets a role plan that has no warehouse, or whose table is gone or closed to it.
func unlessOutOfSight(err error) error {
	if errors.Is(err, snowflake.ErrNotFound) || errors.Is(err, snowflake.ErrDenied) {
		return nil
	}
	return unlessNoWarehouse(err)
}
