package diff

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/finding"
)

// checkExposure looks at the table as the plan leaves it, for ways in which sensitive values could be read in the open.
func (p *planner) checkExposure() {
	p.recordMasks()
	p.measureCovers()
	p.checkNewcomers()
	p.checkCopies()
	p.warnOfParts()
	if len(p.Spec.Protect) > 0 {
		p.checkNestedFields()
		p.checkEvolution()
		p.warnOfIdlePatterns()
	}
	p.warnOfReleased()
}

func (p *planner) recordMasks() {
	for _, column := range p.table.Columns {
		if len(p.protectionsOf(column.Name)) > 0 {
			p.Record.Guarded = append(p.Record.Guarded, column.Name)
		}
		if column.Tags != "" && p.isMaskedByTag(column) {
			p.Record.MaskedByTag = append(p.Record.MaskedByTag, column.Name)
		}
		if p.isMasked(column) {
			p.Objects.Masked = append(p.Objects.Masked, column.Name)
		}
	}
	slices.Sort(p.Objects.Masked)
	p.Objects.MaskedByTag = len(p.Record.MaskedByTag) > 0
}

func (p *planner) isMasked(column catalog.Column) bool {
	return column.MaskingPolicy != "" || slices.Contains(p.Record.MaskedByTag, column.Name)
}

// cover is how well a column is protected.
type cover int

const (
	open   cover = iota
	tagged       // the tags may mask it in ways that the role cannot see
	masked
)

// measureCovers notes the columns that are not open.
func (p *planner) measureCovers() {
	p.covers = map[string]cover{}
	for _, column := range p.table.Columns {
		if p.isMasked(column) || slices.Contains(p.Guards.MaskedByOthers, column.Name) {
			p.covers[column.Name] = masked
		} else if column.Tags != "" {
			p.covers[column.Name] = tagged
		}
	}
}

// checkNewcomers blocks a new column that may be a protected one under another name, and warns of one that looks personal.
func (p *planner) checkNewcomers() {
	for _, came := range p.want.Newcomers {
		own := p.covers[came.Column]
		_, accepted := p.Spec.Overrides[came.Column]
		i := slices.IndexFunc(came.InPlaceOf, func(went string) bool { return p.covers[went] > own })
		switch {
		case i >= 0 && !accepted:
			p.blockSubstitute(came.Column, came.InPlaceOf[i])
		case came.LooksLike != "" && own == open:
			p.warn(finding.Unprotected, fmt.Sprintf("%s seems to hold %s. Set exclude, or mask it:\n%s",
				catalog.Quote(came.Column), came.LooksLike, protectSnippet(came.Column, catalog.Column{})))
		}
	}
}

func (p *planner) blockSubstitute(came, went string) {
	fed, _ := p.want.Contract.Column(came)
	guarded, _ := p.table.Column(went)
	p.block(KindAddColumn, came,
		fmt.Sprintf("The files that bring the new column %s lack the field of the protected column %s. If that field was renamed, its values would be loaded in the open.",
			catalog.Quote(came), catalog.Quote(went)),
		"If it is the same field:\n\n"+indent+finding.HCLOverride(went, finding.HCLList("aliases", fed.SourceName()))+
			"\n\nTo protect the new column too:\n\n"+protectSnippet(came, guarded)+
			"\n\nIf it is not sensitive, accept it with an override:\n\n"+indent+finding.HCLOverride(came, "source = "+finding.HCLString(fed.SourceName())))
}

// checkCopies finds the columns that also hold a protected column's values. Of a mask that others set it only warns.
func (p *planner) checkCopies() {
	reported := map[string]bool{}
	for _, column := range p.table.Columns {
		if column.MaskingPolicy == "" && column.Tags == "" {
			continue
		}
		for _, holder := range p.copiesOf(column.Name) {
			if reported[holder] || p.covers[holder] >= p.covers[column.Name] {
				continue
			}
			reported[holder] = true
			problem := fmt.Sprintf("Column %s also holds the values of the protected column %s, in the open.", catalog.Quote(holder), catalog.Quote(column.Name))
			if slices.Contains(p.Record.Guarded, column.Name) {
				p.block(KindProtectColumn, holder, problem, p.holderAdvice(holder))
			} else {
				p.warn(finding.Unprotected, problem+" "+p.holderAdvice(holder))
			}
		}
	}
}

// warnOfParts names the open columns that overrides pick out of a protected object. A block
// would rule out a harmless part, such as the country of an address.
func (p *planner) warnOfParts() {
	for _, part := range p.want.Contract.Columns {
		if len(part.Source) < 2 {
			continue
		}
		for _, holder := range p.holdersOf(part.Source) {
			if whole, _ := p.want.Contract.Column(holder); whole.Role == contract.FromField && p.covers[holder] > p.covers[part.Name] {
				p.warn(finding.Unprotected, fmt.Sprintf("Column %s holds a part of the protected column %s, in the open. %s",
					catalog.Quote(part.Name), catalog.Quote(holder), p.holderAdvice(part.Name)))
			}
		}
	}
}

func (p *planner) copiesOf(name string) []string {
	var holders []string
	if p.hasColumn(name + oldSuffix) {
		holders = append(holders, name+oldSuffix)
	}
	fed, _ := p.want.Contract.Column(name)
	for _, source := range fed.Sources() {
		holders = append(holders, p.holdersOf(source)...)
	}
	for _, column := range p.want.Contract.Columns {
		if fed.InPath && column.Role == contract.FileName {
			holders = append(holders, column.Name)
		}
	}
	return holders
}

// holdersOf names the columns that keep a field, alone or within an object or the whole record.
func (p *planner) holdersOf(field contract.Path) []string {
	var holders []string
	for _, column := range p.want.Contract.Columns {
		holdsRecord := column.Role == contract.FromRecord || column.Role == contract.FromValue
		if holdsRecord || slices.ContainsFunc(column.Sources(), field.HasPrefix) {
			holders = append(holders, column.Name)
		}
	}
	return holders
}

func (p *planner) holderAdvice(holder string) string {
	column, _ := p.table.Column(holder)
	return fmt.Sprintf("Do without that column, or protect it too, with a policy for %s:\n\n%s", column.Type.Family, protectSnippet(holder, catalog.Column{}))
}

// checkNestedFields blocks a field that protect matches inside an open column, where a view would show it.
func (p *planner) checkNestedFields() {
	reported := map[string]bool{}
	for _, change := range p.Changes {
		reported[change.Column] = reported[change.Column] || change.Safety == Blocked
	}
	for _, nested := range p.want.Contract.Paths {
		entries := p.matching(namesOfField(nested.Path))
		if len(entries) == 0 {
			continue
		}
		needed := tagged
		if slices.ContainsFunc(entries, func(entry Protection) bool { return entry.Policy != nil }) {
			needed = masked
		}
		for _, holder := range p.holdersOf(nested.Path) {
			if !reported[holder] && p.covers[holder] < needed {
				reported[holder] = true
				p.block(KindProtectColumn, holder,
					fmt.Sprintf("protect matches the field %s, which column %s holds in the open.", nested.Path, catalog.Quote(holder)), p.holderAdvice(holder))
			}
		}
	}
}

func (p *planner) checkEvolution() {
	if p.table.SchemaEvolution {
		p.block(KindProtectColumn, "", "With schema evolution, Snowflake adds and fills columns that protect has had no chance to mask.",
			"Let the provider add the columns:\n\n"+indent+"schema_evolution = false")
	}
}

// warnOfIdlePatterns catches a misspelt name. A pattern with a wildcard may be meant for columns to come.
func (p *planner) warnOfIdlePatterns() {
	var names []string
	for _, column := range p.table.Columns {
		names = append(names, p.namesOf(column.Name)...)
	}
	for _, nested := range p.want.Contract.Paths {
		names = append(names, namesOfField(nested.Path)...)
	}
	for _, entry := range p.Spec.Protect {
		for _, pattern := range entry.Columns {
			if !strings.ContainsAny(pattern, "*?") && !slices.ContainsFunc(names, p.patterns[pattern].matches) {
				p.warn(finding.BadSetting, fmt.Sprintf("protect names %q, which matches no column.", pattern))
			}
		}
	}
}

// warnOfReleased says that a column which protect has let go of keeps its mask and tags.
func (p *planner) warnOfReleased() {
	for _, name := range p.prior.Guarded {
		if p.hasColumn(name) && !slices.Contains(p.Record.Guarded, name) {
			p.warn(finding.LeftAlone, fmt.Sprintf("protect no longer matches column %s. Its masking policy and tags stay until you unset them with ALTER TABLE.", catalog.Quote(name)))
		}
	}
}

// MaterializedViewBlock refuses to mask the columns of a table that has a materialized view.
func MaterializedViewBlock(view catalog.ObjectName) Change {
	return blocked(KindProtectColumn, "", fmt.Sprintf("No column can be masked while the materialized view %s reads the table.", view),
		"Drop that view, or make it a plain one, in an apply of its own.")
}
