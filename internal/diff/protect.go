package diff

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/startup"
)

// Protection is one entry of protect.
type Protection struct {
	// Columns are patterns.
	Columns []string
	Policy  *catalog.ObjectName
	Tags    map[catalog.ObjectName]string
}

// Guards is what Snowflake says of the policies and tags in protect. It lacks those that the role cannot see.
type Guards struct {
	Policies map[catalog.ObjectName]catalog.MaskingPolicy
	Tags     map[catalog.ObjectName]catalog.Tag
	// Assumed means that Snowflake could not be asked yet.
	Assumed bool
	// MaskedByOthers names the columns that someone else's tags mask, as far as that was asked.
	MaskedByOthers []string
}

// maxTagsAtOnce is Snowflake's limit on the tags that one statement sets.
const maxTagsAtOnce = 100

// protectNew returns a column as the statement that creates it must define it.
func (p *planner) protectNew(column catalog.Column) catalog.Column {
	column.MaskingPolicy, column.Tags = "", ""
	column = p.protected(column)
	was, _ := p.appliedColumn(column.Name)
	if was.MaskingPolicy != "" && column.MaskingPolicy == "" {
		p.warn(finding.Unprotected, fmt.Sprintf("Column %s is made anew without its masking policy. To keep it:\n\n%s",
			catalog.Quote(column.Name), protectSnippet(column.Name, was)))
	}
	return column
}

// protectNewTable protects the columns of a table to be created. Tags past the limit are left to protectLive.
func (p *planner) protectNewTable() {
	tags := 0
	for i, column := range p.table.Columns {
		column = p.protectNew(column)
		tags += len(column.Tags.Values())
		if tags > maxTagsAtOnce {
			column.Tags = ""
		}
		p.table.Columns[i] = column
	}
}

// protectLive gives the table's columns the policies and tags that they lack. It takes none away.
func (p *planner) protectLive() {
	var unmasked []catalog.Column
	var others []Change
	for i, live := range p.table.Columns {
		if live.Virtual || p.drops(live.Name) {
			continue
		}
		want := p.protected(live)
		p.table.Columns[i] = want
		change := Change{Kind: KindProtectColumn, Safety: Safe, Column: live.Name}
		switch {
		case want.MaskingPolicy == live.MaskingPolicy:
		case live.MaskingPolicy == "":
			unmasked = append(unmasked, want)
		default:
			change.Op = SetMasks{Table: p.table.Name, Columns: []catalog.Column{want}, Force: true}
			others = append(others, change)
		}
		if !live.Tags.Includes(want.Tags) {
			change.Op = SetTags{p.table.Name, want}
			others = append(others, change)
		}
	}
	if len(unmasked) > 0 {
		p.safe(KindProtectColumn, "", SetMasks{Table: p.table.Name, Columns: unmasked})
	}
	p.Changes = append(p.Changes, others...)
}

// protected returns the column with what protect asks for. Where two entries set one tag, the first wins.
func (p *planner) protected(column catalog.Column) catalog.Column {
	var policies []catalog.ObjectName
	tags := map[catalog.ObjectName]string{}
	for _, entry := range slices.Backward(p.protectionsOf(column.Name)) {
		if entry.Policy != nil && !slices.Contains(policies, *entry.Policy) {
			policies = append(policies, *entry.Policy)
		}
		maps.Copy(tags, entry.Tags)
	}
	column.MaskingPolicy = p.choosePolicy(column, policies)
	if wanted := catalog.TagsOf(tags); wanted != column.Tags {
		column.Tags = wanted
		p.checkTags(column)
	}
	return column
}

// choosePolicy returns the one policy that suits the column's type, or blocks the plan.
func (p *planner) choosePolicy(column catalog.Column, policies []catalog.ObjectName) string {
	var suiting, unsuited, hidden []string
	for _, name := range policies {
		policy, visible := p.Guards.Policies[name]
		switch {
		case catalog.SamePolicy(column.MaskingPolicy, name.String()):
			suiting = append(suiting, column.MaskingPolicy)
		case !visible:
			hidden = append(hidden, name.String())
		case policy.Conditional:
			unsuited = append(unsuited, fmt.Sprintf("%s needs other columns as arguments", name))
		case policy.Masks != column.Type.Family:
			unsuited = append(unsuited, fmt.Sprintf("%s masks %s", name, policy.Masks))
		default:
			suiting = append(suiting, name.String())
		}
	}
	quoted := catalog.Quote(column.Name)
	switch {
	case len(suiting) == 1:
		return suiting[0]
	case len(suiting) > 1:
		p.blockOnce(column.Name, fmt.Sprintf("protect gives column %s more than one masking policy: %s.", quoted, strings.Join(suiting, " and ")),
			"Narrow the patterns, so that one policy for its type matches it.")
	case len(hidden) > 0 && p.Guards.Assumed:
		return hidden[0]
	case len(hidden) > 0:
		p.blockMissing("MASKING POLICY", hidden[0])
	case len(unsuited) > 0:
		p.blockOnce(column.Name, fmt.Sprintf("Column %s is %s, but the policy %s.", quoted, column.Type, strings.Join(unsuited, ", and ")), suitTypeAdvice(column))
	}
	return column.MaskingPolicy
}

func suitTypeAdvice(column catalog.Column) string {
	return fmt.Sprintf("Add an entry to protect with a policy for %s, narrow the pattern, or set the type in the override of a new column.", column.Type.Family)
}

// checkTags blocks tags that Snowflake would refuse, and those that mask other types and would leave this column open.
func (p *planner) checkTags(column catalog.Column) {
	values := column.Tags.Values()
	for _, name := range slices.SortedFunc(maps.Keys(values), byName) {
		tag, visible := p.Guards.Tags[name]
		switch {
		case p.Guards.Assumed:
		case !visible:
			p.blockMissing("TAG", name.String())
		case len(tag.Allowed) > 0 && !slices.Contains(tag.Allowed, values[name]):
			p.blockOnce("", fmt.Sprintf("The tag %s does not allow the value %q.", name, values[name]), fmt.Sprintf("Use one of %q.", tag.Allowed))
		case len(tag.Masks) > 0 && column.MaskingPolicy == "" && !p.isMaskedByTag(column):
			p.blockOnce(column.Name, fmt.Sprintf("Column %s is %s, for which the tag %s holds no masking policy, so it would stay readable.",
				catalog.Quote(column.Name), column.Type, name), suitTypeAdvice(column))
		}
	}
}

func byName(a, b catalog.ObjectName) int { return strings.Compare(a.String(), b.String()) }

func (p *planner) blockMissing(kind, name string) {
	p.blockOnce("", fmt.Sprintf("The %s %s does not exist, or the provider's role may not apply it.", strings.ToLower(kind), name),
		fmt.Sprintf("Create it first, or take its name from the resource that makes it. To let the role use it:\n\n%sGRANT APPLY ON %s %s TO ROLE ...;", indent, kind, name))
}

// blockOnce keeps a fault of one entry from being reported for each of its columns.
func (p *planner) blockOnce(column, problem, remedy string) {
	if !slices.ContainsFunc(p.Changes, func(c Change) bool { return c.Why.Problem == problem }) {
		p.block(KindProtectColumn, column, problem, remedy)
	}
}

// isMaskedByTag goes by the last apply where the role sees no policy on the tags.
func (p *planner) isMaskedByTag(column catalog.Column) bool {
	var masks []catalog.Family
	for name := range column.Tags.Values() {
		masks = append(masks, p.Guards.Tags[name].Masks...)
	}
	if len(masks) == 0 && column.Tags != "" {
		was, _ := p.appliedColumn(column.Name)
		return was.Tags == column.Tags && slices.Contains(p.prior.MaskedByTag, column.Name)
	}
	return slices.Contains(masks, column.Type.Family)
}

// protectionsOf returns the entries of protect that match a column by any of its names.
func (p *planner) protectionsOf(column string) []Protection {
	if len(p.Spec.Protect) == 0 {
		return nil
	}
	return p.matching(p.namesOf(column))
}

func (p *planner) matching(names []string) []Protection {
	return slices.DeleteFunc(slices.Clone(p.Spec.Protect), func(entry Protection) bool {
		return !slices.ContainsFunc(entry.Columns, func(pattern string) bool {
			return slices.ContainsFunc(names, p.patterns[pattern].matches)
		})
	})
}

// namePattern matches a name as it is written, or with other spaces and punctuation.
type namePattern struct{ written, respelt *regexp.Regexp }

func (n namePattern) matches(name string) bool {
	return n.written.MatchString(name) || n.respelt.MatchString(contract.Snake.Name(contract.FieldPath(evidence.Key{Name: name}), 0))
}

func compilePatterns(protect []Protection) map[string]namePattern {
	compiled := map[string]namePattern{}
	for _, entry := range protect {
		for _, pattern := range entry.Columns {
			compiled[pattern] = namePattern{contract.Wildcard(pattern), contract.WildcardOfWords(pattern)}
		}
	}
	return compiled
}

var retypeLeftover = startup.Regexp(`^(.+?)(_\d+)?(` + oldSuffix + `|` + newSuffix + `)$`)

// namesOf lists a column's names before and after a rename, and those of its fields. What a retype
// leaves goes by the names of the retyped column.
func (p *planner) namesOf(column string) []string {
	names := []string{column}
	if parts := retypeLeftover().FindStringSubmatch(column); parts != nil {
		names = append(names, parts[1], parts[1]+parts[2])
	}
	for name, override := range p.Spec.Overrides {
		switch {
		case override.PreviousName == "":
		case slices.Contains(names, name):
			names = append(names, override.PreviousName)
		case override.PreviousName == column && p.renames(column, name):
			names = append(names, name)
		}
	}
	for _, name := range slices.Clone(names) {
		fed, _ := p.want.Contract.Column(name)
		for _, source := range fed.Sources() {
			names = append(names, namesOfField(source)...)
		}
	}
	return names
}

// namesOfField spells a field as the files do, and as a column of a table or a view.
func namesOfField(path contract.Path) []string {
	if len(path) == 0 {
		return nil
	}
	return append(path.Spellings(), contract.Column{Source: path}.SourceName(), contract.Snake.Name(path, 0))
}

// protectSnippet spells an entry that protects a column like another.
func protectSnippet(column string, like catalog.Column) string {
	setting := `masking_policy = "..."`
	if policy, err := catalog.ParseObjectName(like.MaskingPolicy); err == nil {
		setting = "masking_policy = " + finding.HCLString(shortName(policy))
	}
	return fmt.Sprintf("%sprotect = [{ columns = [%s], %s }]", indent, finding.HCLString(column), setting)
}
