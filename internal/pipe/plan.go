package pipe

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// Request is all that a pipe's plan depends on.
type Request struct {
	Ref       contract.Ref
	Folder    string
	AllowLoss bool
	// Want lacks its Copy, which the plan decides.
	Want Pipe
	// Prior is the pipe as it was refreshed, and nil if there is none.
	Prior  *Pipe
	Record Record
}

// Plan is what apply will do.
type Plan struct {
	Want  Pipe
	Table catalog.ObjectName
	// Owned names the pipe that state has, if any.
	Owned      *catalog.ObjectName
	Record     Record
	Statements []string
	// Kept means that the pipe stays, with its COPY as it is written.
	Kept bool
	// Unfilled names the columns that came after the pipe, whose values it puts only into RAW.
	Unfilled []string
	// Repair says how to restore the values of columns that Snowflake typed, and this apply makes text.
	Repair string
}

// Plan decides a pipe's COPY, and whether the pipe that exists will do.
func (p Pipes) Plan(ctx context.Context, request Request) (Plan, error) {
	repair, err := p.checkLiveColumns(ctx, request)
	if err != nil {
		return Plan{}, err
	}
	statement, err := CopyFor(request.Ref, request.Folder, request.AllowLoss)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Want: request.Want, Table: request.Ref.Table, Record: Record{StageURL: request.Ref.StageURL, Recipe: recipeOf(request.Ref, statement)}}
	plan.Want.Copy, plan.Repair = statement.SQL, repair
	prior := request.Prior
	if prior == nil {
		plan.Statements = append([]string{plan.Want.Create()}, alterations(Pipe{Pipe: plan.Want.Pipe}, plan.Want)...)
		return plan, nil
	}

	plan.Owned = &prior.Name
	tableIsNewer, err := p.tableIsNewer(ctx, request)
	if err != nil {
		return Plan{}, err
	}
	plan.Want.Renew = plan.Want.Renew || tableIsNewer || request.stops()
	recipe, unfilled := request.keptRecipe(statement)
	asWritten := plan.Want
	asWritten.Copy = prior.Copy
	if recipe != nil && !prior.Recreates(asWritten) {
		plan.Want, plan.Record.Recipe, plan.Kept, plan.Unfilled = asWritten, recipe, true, unfilled
		plan.Statements = Statements(*prior, asWritten)
		return plan, nil
	}
	plan.Statements, err = p.recreation(ctx, request, plan.Want)
	return plan, err
}

func (p Pipes) checkLiveColumns(ctx context.Context, request Request) (repair string, err error) {
	if request.AllowLoss || !request.Ref.Dialect.Header || !request.Ref.SchemaEvolution {
		return "", nil
	}
	table, err := p.Client.Cached().Table(ctx, request.Ref.Table)
	if table == nil {
		return "", unlessMissing(err)
	}
	return lossInLiveColumns(request.Ref, request.Folder, table.Columns)
}

// tableIsNewer reports whether the table was created after the pipe, or is yet to be.
func (p Pipes) tableIsNewer(ctx context.Context, request Request) (bool, error) {
	live, err := p.Client.Cached().Pipe(ctx, request.Prior.Name)
	if live == nil {
		return false, unlessMissing(err)
	}
	table, err := p.Client.Cached().TableWithoutColumns(ctx, request.Ref.Table)
	return table == nil || table.CreatedOn.After(live.CreatedOn), unlessMissing(err)
}

func unlessMissing(err error) error {
	if errors.Is(err, snowflake.ErrNotFound) {
		return nil
	}
	return err
}

// stops reports whether the pipe has stopped, or will when the same apply moves its stage.
func (r Request) stops() bool {
	before, after := strings.TrimSuffix(r.Record.StageURL, "/"), strings.TrimSuffix(r.Ref.StageURL, "/")
	return r.Record.Broken != "" || before != "" && before != after
}

// keptRecipe returns the recipe of the pipe's COPY if that can stay, and otherwise nil.
func (r Request) keptRecipe(wanted Copy) (recipe *Recipe, unfilled []string) {
	written := r.Prior.Copy
	switch recipe = r.Record.Recipe; {
	case SameCopy(written, wanted.SQL):
		return recipeOf(r.Ref, wanted), nil
	case outline(written) != outline(wanted.SQL):
		return nil, nil
	case sqlgen.LoadsByName(r.Ref): // the outline is all of it
		return recipeOf(r.Ref, Copy{SQL: written, Lands: wanted.Lands}), nil
	case recipe == nil:
		recipe = inferRecipe(r.Ref, written, wanted)
	case recipe.Copy != digest(written): // someone else has changed the pipe
		return nil, nil
	}
	unfilled, serves := recipe.serves(r.Ref)
	if !serves || !recipe.Lands && !r.AllowLoss {
		return nil, nil
	}
	return recipe, unfilled
}

// lastLoad stands in a plan for the time that only apply can know.
const lastLoad = "<when the old pipe last loaded a file>"

func (p Pipes) recreation(ctx context.Context, request Request, want Pipe) ([]string, error) {
	prior := request.Prior
	grants, err := p.Client.PipeGrants(ctx, prior.Name)
	if unlessMissing(err) != nil {
		return nil, err
	}
	var statements []string
	if !prior.Paused && !request.stops() {
		statements = append(statements, sqlgen.PausePipe(prior.Name, true))
	}
	statements = append(statements, replacement(prior.Name, want.Pipe)...)
	if want.Paused {
		statements = append(statements, sqlgen.PausePipe(want.Name, true))
	}
	return append(statements, handover{Grants: grants}.statements(want.Name, lastLoad)...), nil
}

// Statements returns what turns current into want, where that takes no new pipe.
func Statements(current, want Pipe) []string {
	var statements []string
	if pending, _ := readHandover(current.Comment); pending != nil {
		statements = pending.statements(want.Name, sqlgen.ISOTime(pending.Since))
	}
	return append(statements, alterations(current, want)...)
}

func alterations(current, want Pipe) (statements []string) {
	if current.Paused != want.Paused {
		statements = append(statements, sqlgen.PausePipe(want.Name, want.Paused))
	}
	if current.Comment != want.Comment {
		statements = append(statements, sqlgen.CommentPipe(want.Name, want.Comment))
	}
	return statements
}

// RefreshRepeatsRows reports whether the plan recreates a pipe that its user may be feeding with ALTER PIPE ... REFRESH.
func (p Plan) RefreshRepeatsRows() bool { return p.Owned != nil && !p.Kept && !p.Want.AutoIngest }

// UnfilledWarning explains the plan's Unfilled.
func (p Plan) UnfilledWarning() string {
	return fmt.Sprintf("The pipe is older than %s, and a new field does not recreate it. It leaves NULL there, and RAW has the values. "+
		"To fill such columns from now on, give the pipe a new revision.", listColumns(p.Unfilled))
}
