package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/view"
)

// maxViewText is Snowflake's limit on a view's definition, in bytes.
const maxViewText = 1 << 20

// ViewRequest is all that a view's plan depends on.
type ViewRequest struct {
	// View has no Text. Without a database or schema it takes the table's.
	View catalog.View
	Spec view.Spec
	Ref  contract.Ref
	// Prior is nil for a new view. Sources is its earlier ViewPlan.Sources.
	Prior   *view.Record
	Sources map[string]string
	// AsApplied means that the first version applied the view, from the same arguments and ref.
	AsApplied bool
	// NewTable means that the table was created after the view, which a materialized view does not survive.
	NewTable bool
}

// ViewPlan is the way to a wanted view.
type ViewPlan struct {
	Want    catalog.View
	Columns []view.Column
	Sources map[string]string
	// Statements is empty if the view can stay as it is.
	Statements []string
	// Redefines means that the statements do more than rename.
	Redefines bool
	Warnings  []string

	request     ViewRequest
	query       view.Query
	traits      view.Traits
	prior       *view.Record
	fingerprint string
	// readsPastColumns means that the query reads RAW in place of a column, and so past that column's mask.
	readsPastColumns bool
}

// PlanView decides from the last refresh alone, so that it decides the same again at apply.
func PlanView(req ViewRequest) (*ViewPlan, error) {
	if req.Prior == nil {
		return planView(req, view.Traits{})
	}
	return planView(req, req.Prior.Traits)
}

func planView(req ViewRequest, traits view.Traits) (*ViewPlan, error) {
	if req.View.Materialized && req.Spec.Qualify != "" {
		return nil, errors.New("a materialized view allows no window functions, so it cannot have qualify; remove one of the two")
	}
	ref := req.Ref
	ref.Masked = slices.Concat(ref.Masked, traits.Tagged)
	query, sources, err := view.Build(ref, req.Spec, req.Sources)
	if err != nil {
		return nil, err
	}
	query.Collated = traits.Collated
	if err := checkMaterializable(req, query); err != nil {
		return nil, err
	}
	p := &ViewPlan{Want: req.View, Columns: query.Columns, Sources: sources, request: req, query: query, traits: traits, prior: req.Prior}
	p.Want.Text = sqlgen.ViewQuery(query, req.View.Materialized)
	p.readsPastColumns = p.changesUnderMasks(ref)
	p.fingerprint = view.Fingerprint(p.Want, p.Columns, req.Ref)
	p.Want.Name.Database = cmp.Or(p.Want.Name.Database, req.Ref.Table.Database)
	p.Want.Name.Schema = cmp.Or(p.Want.Name.Schema, req.Ref.Table.Schema)
	switch {
	case p.Want.Name == req.Ref.Table:
		return nil, errors.New("a view cannot have the name of its table; choose another")
	case len(p.Want.Text) > maxViewText:
		return nil, errors.New("the view's SQL would pass Snowflake's limit of 1 MB; name the columns that you need in include")
	case req.Prior == nil:
		p.Statements, p.Redefines = []string{sqlgen.CreateView(p.Want)}, true
	default:
		if req.AsApplied && maps.Equal(req.Sources, sources) {
			p.prior = new(*req.Prior)
			p.prior.Applied = p.fingerprint // its SQL is spelled otherwise, and means the same
		}
		p.Redefines = !p.prior.Satisfies(p.Want, p.fingerprint) || req.NewTable && p.Want.Materialized
		if !p.Redefines && len(traits.Tagged) > 0 {
			p.Sources = req.Sources // the last apply may have found a tag after its plan had named them
		}
		p.change(req.Prior.Seen)
	}
	return p, nil
}

// change renames last, so that an apply which is cut off finds the view under the name in state.
func (p *ViewPlan) change(live catalog.View) {
	inPlace := p.Want
	inPlace.Name = live.Name
	if drift := p.prior.Drift(); len(drift) > 0 {
		p.Warnings = append(p.Warnings, "The view changed outside Terraform: "+strings.Join(drift, "; ")+". Apply restores it.")
	}
	switch {
	case live.Materialized != p.Want.Materialized:
		p.Statements = []string{sqlgen.DropView(live), sqlgen.CreateView(inPlace)}
		p.Warnings = append(p.Warnings, "Snowflake cannot turn one kind of view into the other, so the view is dropped first. Its grants are lost.")
	case p.Redefines:
		p.Statements = []string{sqlgen.ReplaceView(inPlace)}
	}
	if live.Name != p.Want.Name {
		p.Statements = append(p.Statements, sqlgen.RenameView(inPlace, p.Want.Name))
	}
}

// Shown returns the statements for a plan, without the columns that stay as they are.
func (p *ViewPlan) Shown() []string {
	shown := slices.Clone(p.Statements)
	if p.prior == nil || len(p.prior.Drift()) > 0 {
		return shown
	}
	for i, statement := range shown {
		shown[i] = sqlgen.Abridged(statement, p.prior.HasLine)
	}
	return shown
}

// TakesName reports whether the view is to get a name that it does not have yet.
func (p *ViewPlan) TakesName() bool { return p.prior == nil || p.prior.Seen.Name != p.Want.Name }

// CheckName refuses a new name that another view or a table has. It allows a new view's twin,
// which an apply that was killed leaves behind.
func (p *ViewPlan) CheckName(ctx context.Context, inspector *snowflake.Inspector) (twin bool, err error) {
	name := p.Want.Name
	occupant, err := inspector.View(ctx, name)
	switch {
	case errors.Is(err, snowflake.ErrNotFound), errors.Is(err, snowflake.ErrSettingsUnknown):
		return false, nil // the same apply may bring the schema or the settings
	case err != nil:
		return false, err
	case occupant != nil && p.prior == nil && view.Is(view.Digested(*occupant), p.Want):
		return true, nil
	case occupant != nil:
		return false, fmt.Errorf("the view %s already exists, and this resource does not manage it. Choose another name, or adopt the view, "+
			"which lets the next apply replace its query:\n\n  import {\n    to = inferred_view.<name>\n    id = %q\n  }", name, name)
	}
	table, err := inspector.TableWithoutColumns(ctx, name)
	if table != nil {
		return false, fmt.Errorf("%s is a table, and a view cannot share its name; choose another", name)
	}
	return false, err
}
