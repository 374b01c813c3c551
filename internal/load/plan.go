package load

import (
	"context"
	"errors"
	"slices"
	"time"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/sqlgen"
)

// Preview is what a plan shows.
type Preview struct {
	// Pending means that an apply has something to do.
	Pending bool
	// Work is nil unless a refresh has fixed the files, as it cannot for a new load or new patterns.
	Work     *Work
	Warnings finding.List
}

// Work is what an apply will do.
type Work struct {
	// Names has the first few of the files that are loaded, left out or noted as moved.
	Names        []string
	Files, Bytes int64
	// Statements has the first few of those that change the table's rows.
	Statements []string
}

// maxShownStatements keeps a plan readable when files come in many layouts.
const maxShownStatements = 10

// Plan checks the files that the memory lacks. It needs no warehouse.
func (l *Loader) Plan(ctx context.Context, req Request, memory Memory) (Preview, error) {
	req, err := req.complete()
	if err != nil {
		return Preview{}, err
	}
	j := l.newJob(req, memory)
	snapshot := memory.snapshotFor(req)
	if snapshot == nil {
		return j.planOpen(ctx, memory)
	}
	preview, err := j.planSnapshot(ctx, memory, snapshot)
	if err == nil && preview.Pending {
		return preview, nil
	}
	// During an apply that has just replaced the table, every file is pending, and none has changed.
	_, current, failure := l.checkMemory(ctx, memory)
	if current || failure != nil {
		return preview, errors.Join(err, failure)
	}
	if err != nil {
		return l.newJob(req, memory).planOpen(ctx, memory)
	}
	preview.Pending = true
	return preview, nil
}

// planSnapshot asks Snowflake nothing, so that it gives the same answer during apply.
func (j *job) planSnapshot(ctx context.Context, memory Memory, snapshot []sighted) (Preview, error) {
	entries := memory.entries(j.terms)
	files, found := j.refreshedFiles()
	var err error
	if !found {
		if files, err = j.findFiles(ctx, snapshot, entries, nil); err != nil {
			return Preview{}, err
		}
	}
	c := newComparison(entries, j.terms)
	if j.arrivals, err = c.compare(ctx, files); err != nil {
		return Preview{}, err
	}
	if err := checkKinds(j.arrivals, snapshot); err != nil {
		return Preview{}, err
	}
	if err := j.chooseAndCheck(ctx, c); err != nil {
		return Preview{}, err
	}
	work := j.work()
	return Preview{Pending: work.Files > 0, Work: work, Warnings: j.warnings}, nil
}

// planOpen checks the files that match now, and leaves apply to load those that match then.
func (j *job) planOpen(ctx context.Context, memory Memory) (Preview, error) {
	displaced := memory.Table != j.Ref.Table || memory.Stamp != "" && memory.Ledger != j.Ref.Ledger
	_, current, err := j.checkMemory(ctx, memory)
	if err != nil {
		return Preview{}, err
	}
	var entries []*entry
	if current || displaced { // apply tells a renamed table from another
		entries = memory.entries(j.terms)
	}
	repatterned := !slices.Equal(j.Proven, j.Files)
	for _, e := range entries {
		e.unwatched = e.unwatched || repatterned
	}
	if awaits, err := j.awaitsStage(ctx); awaits || err != nil {
		return Preview{Pending: true}, err
	}
	files, found := j.refreshedFiles()
	if !found {
		if files, err = j.findFiles(ctx, nil, entries, nil); err != nil {
			return Preview{}, err
		}
	}
	c := newComparison(entries, j.terms)
	if j.arrivals, err = c.compare(ctx, files); err != nil {
		return Preview{}, err
	}
	if err := j.chooseAndCheck(ctx, c); err != nil {
		return Preview{}, err
	}
	pending := displaced || !current || j.work().Files > 0
	if pending {
		err = j.checkLedgerName(ctx)
	} else {
		pending, err = j.mayHaveChangedBack(ctx, memory)
	}
	return Preview{Pending: pending, Warnings: j.warnings}, err
}

// mayHaveChangedBack reports whether a file was written again, and the ledger has a commit that the
// memory missed. The file may then look loaded, while the table holds another version of it.
func (j *job) mayHaveChangedBack(ctx context.Context, memory Memory) (bool, error) {
	if j.Mode == Append && j.OnChange == RefuseChange {
		return false, nil // no other version was taken, so the commit is another load's
	}
	if memory.LedgerRows == 0 || !j.newest().After(memory.Newest) {
		return false, nil
	}
	ledger, err := j.lookUp(ctx, memory.Ledger)
	return ledger != nil && ledger.Rows > memory.LedgerRows, err
}

func (j *job) newest() (latest time.Time) {
	for _, a := range j.arrivals {
		if a.Written().After(latest) {
			latest = a.Written().UTC()
		}
	}
	return latest
}

// refreshedFiles returns what this run's refresh found in the inbox, once.
func (j *job) refreshedFiles() ([]*file, bool) {
	stored, found := j.refreshed.LoadAndDelete(j.inbox().id())
	files, _ := stored.([]*file)
	return files, found && slices.Equal(j.Proven, j.Files)
}

func (j *job) chooseAndCheck(ctx context.Context, c *comparison) error {
	if err := j.choose(ctx, c); err != nil {
		return err
	}
	return j.check(ctx)
}

// awaitsStage reports whether files are named through a stage while the same plan creates,
// renames or moves the table's, so that only apply can list them.
func (j *job) awaitsStage(ctx context.Context) (bool, error) {
	if j.Ref.Stage == nil || !slices.ContainsFunc(j.Files, source.InStage) {
		return false, nil
	}
	stage, err := j.Client.Cached().Stage(ctx, *j.Ref.Stage)
	if errors.Is(err, snowflake.ErrNotFound) || errors.Is(err, snowflake.ErrSettingsUnknown) {
		return true, nil
	}
	return stage == nil || joinURL(stage.URL, "") != joinURL(j.Ref.StageURL, ""), err
}

// checkLedgerName fails if a table that is no ledger has the name. A ledger may still bear its table's old name.
func (j *job) checkLedgerName(ctx context.Context) error {
	occupant, err := j.lookUp(ctx, j.Ref.Ledger)
	if occupant == nil || occupant.IsLedger() {
		return err
	}
	return j.checkIsLedger(occupant)
}

// work leaves out files without rows, and those that are only rejected again.
func (j *job) work() *Work {
	work := &Work{Names: []string{}, Statements: j.statements()}
	add := func(f *file) {
		work.Files++
		work.Bytes += f.Size
		if len(work.Names) < sqlgen.MaxShownFiles {
			work.Names = append(work.Names, f.Name)
		}
	}
	for _, d := range j.deliveries {
		if d.outcome == sqlgen.Loaded || d.outcome == sqlgen.Rejected && d.refusal == nil {
			add(d.file)
		}
	}
	for _, a := range j.moves {
		add(a.file)
	}
	return work
}

func (j *job) statements() []string {
	statements := []string{}
	if len(j.batches) == 0 {
		return statements
	}
	if j.Mode == Replace {
		statements = append(statements, sqlgen.Truncate(j.Ref.Table))
	}
	if names := j.plannedExchanges(); len(names) > 0 {
		statements = append(statements, j.deleteFiles(names).Shown())
	}
	for _, b := range j.batches[:min(len(j.batches), maxShownStatements)] {
		statements = append(statements, j.copyOf(b).Shown())
	}
	if j.Mode == Merge {
		statements = append(statements, j.merge().SQL())
	}
	return statements
}
