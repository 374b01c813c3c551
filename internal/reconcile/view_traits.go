package reconcile

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/snowflake"
)

// withLiveTraits plans again for the table as it is now. A plan cannot look, since it must
// say the same before and after the apply has made the table.
func (p *ViewPlan) withLiveTraits(ctx context.Context, inspector *snowflake.Inspector) (*ViewPlan, error) {
	ref, traits := p.request.Ref, p.traits
	if !p.Redefines || ref.External {
		return p, nil
	}
	var err error
	if ref.HasColumnsBesideRaw() {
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
