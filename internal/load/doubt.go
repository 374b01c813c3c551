package load

import (
	"context"
	"slices"
	"strings"
	"time"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/startup"
)

// doubt says why a file's rows may be in the table although the ledger lacks it, or returns "".
type doubt func(*delivery) string

// weighDoubts leaves to OnUncertain the files that may have reached the table by another way.
func (j *job) weighDoubts(ctx context.Context, l *ledger, table *catalog.Table) error {
	if j.Mode != Append || j.OnUncertain == LoadUncertain || len(j.deliveries) == 0 {
		return nil
	}
	doubts, err := j.pipeDoubts(ctx, table, table.Rows != l.rows())
	if err != nil {
		return err
	}
	if table.Rows > l.rows() {
		earlier, err := j.earlierLoadDoubt(ctx, l)
		if err != nil {
			return err
		}
		doubts = append(doubts, earlier, j.newPatternDoubt)
	}
	var uncertain finding.List
	for _, d := range j.deliveries {
		i := slices.IndexFunc(doubts, func(doubt doubt) bool { return doubt(d) != "" })
		switch {
		case i < 0:
		case j.OnUncertain == SkipUncertain:
			d.outcome = sqlgen.Found
		default:
			uncertain = append(uncertain, d.finding(Uncertain, "it may already be in the table, because %s", doubts[i](d)))
		}
	}
	return stop(uncertain, uncertainAdvice)
}

// newPatternDoubt is about files in the stage that anyone could have copied before the load came.
func (j *job) newPatternDoubt(d *delivery) string {
	if d.inPlace == "" || slices.Contains(j.Proven, d.pattern) {
		return ""
	}
	return "it is in the table's stage, and the table has rows that no load accounts for"
}

var (
	// The first release kept its uploads, under names that begin with their hashes.
	keptByFirstRelease = startup.Regexp(`^` + uploadFolder + `([0-9a-f]{32})_`)
	hashInUpload       = startup.Regexp(`([0-9a-f]{32})_`)
)

// earlierLoadDoubt is about what was loaded before the ledger was created, and is in no state.
func (j *job) earlierLoadDoubt(ctx context.Context, l *ledger) (doubt, error) {
	traces := map[string]bool{} // the hashes of uploads, and the paths of files that were copied in place
	if j.Ref.Stage != nil && j.Ref.StageURL == "" {
		staged, err := j.Client.List(ctx, catalog.StagePath{Stage: *j.Ref.Stage, Path: uploadFolder})
		if err != nil {
			return nil, err
		}
		for _, file := range staged {
			if match := keptByFirstRelease().FindStringSubmatch(file.Path); match != nil {
				traces[compared(match[1])] = true
			}
		}
	}
	history, err := j.Client.CopyHistory(ctx, j.Ref.Table)
	if err != nil {
		return nil, err
	}
	for _, copied := range history {
		if !copied.Committed() || copied.At.After(l.table.CreatedOn) {
			continue
		}
		if match := hashInUpload().FindStringSubmatch(copied.File); match != nil {
			traces[compared(match[1])] = true
		}
		traces[copied.File], traces[pathUnder(j.Ref.StageURL, joinURL(copied.Location, copied.File))] = true, true
	}
	delete(traces, "")
	if err := j.hashAsStored(ctx, len(traces) > 0); err != nil {
		return nil, err
	}
	// Joined files leave no trace of their own, so any of a new ledger's first files may have been among them.
	anyFile := traces[compared(joinedDigest)] && len(l.all) == 0
	return func(d *delivery) string {
		traced := anyFile || traces[compared(d.Hash)] || traces[compared(d.storedHash)] || traces[d.inPlace]
		if !traced || d.isNewVersion() {
			return ""
		}
		return "the stage or Snowflake's load history shows that it may have been sent before the ledger was created"
	}, nil
}

// hashAsStored hashes compressed deliveries as the first release did.
func (j *job) hashAsStored(ctx context.Context, needed bool) error {
	return inParallel(ctx, j.deliveries, func(ctx context.Context, d *delivery) (err error) {
		if needed && d.storedHash == "" && d.Length != d.Size {
			d.storedHash, err = hashStored(ctx, d.File)
		}
		return err
	})
}

// refreshReach is how far back ALTER PIPE ... REFRESH looks for files.
const refreshReach = 7 * 24 * time.Hour

// pipeDoubts are about the folders that the table's pipes cover. A pipe's history is no help:
// it goes whenever the pipe is created again, and so does the time of its first creation.
// So if the table has rows that the ledger lacks, a pipe counts as being as old as the table.
func (j *job) pipeDoubts(ctx context.Context, table *catalog.Table, otherRows bool) ([]doubt, error) {
	onDisk := func(d *delivery) bool { _, local := d.LocalPath(); return local }
	if !slices.ContainsFunc(j.deliveries, func(d *delivery) bool { return !onDisk(d) }) {
		return nil, nil
	}
	pipes, err := j.Client.PipesBeside(ctx, table.Name)
	if err != nil {
		return nil, err
	}
	var doubts []doubt
	for _, pipe := range pipes {
		from, fills := sourceOf(pipe, table.Name)
		if !fills {
			continue
		}
		stage, err := j.Client.Fresh().Stage(ctx, from.Stage)
		if err != nil {
			return nil, err
		}
		folder := "" // that of a stage which the role cannot see may be any
		if stage != nil {
			folder = withoutScheme(pathThrough(stage, from.Path))
		}
		since := pipe.CreatedOn.Truncate(time.Second) // as listings give times
		if otherRows && table.CreatedOn.Add(-refreshReach).Before(since) {
			since = table.CreatedOn.Add(-refreshReach)
		}
		doubts = append(doubts, func(d *delivery) string {
			if onDisk(d) || d.Modified.Before(since) || !strings.HasPrefix(withoutScheme(d.path), folder) {
				return ""
			}
			return "pipe " + pipe.Name.String() + " loads its folder"
		})
	}
	return doubts, nil
}

const sqlName = `((?:"[^"]*"|[\w$.])+)`

var (
	pipeTarget = startup.Regexp(`(?i)\bCOPY\s+INTO\s+` + sqlName)
	pipeSource = startup.Regexp(`(?i)\bFROM\s+(?:'@` + sqlName + `/?([^'\\]*)|@` + sqlName + `/?([^\s)]*))`)
)

// sourceOf returns the folder that a pipe loads from, and whether it loads into the table.
func sourceOf(pipe *catalog.Pipe, table catalog.ObjectName) (from catalog.StagePath, fills bool) {
	target := pipeTarget().FindStringSubmatch(pipe.Definition)
	source := pipeSource().FindStringSubmatch(pipe.Definition)
	if target == nil || source == nil {
		return from, false
	}
	from = catalog.StagePath{Stage: qualify(source[1]+source[3], pipe.Name), Path: source[2] + source[4]}
	return from, qualify(target[1], pipe.Name) == table
}

// qualify completes a name from that of another object.
func qualify(name string, beside catalog.ObjectName) catalog.ObjectName {
	given, _ := catalog.SplitName(name) // one that does not parse names nothing
	defaults := []string{beside.Database, beside.Schema, ""}
	parts := slices.Concat(defaults[:max(0, len(defaults)-len(given))], given)
	return catalog.ObjectName{Database: parts[0], Schema: parts[1], Name: parts[2]}
}

// checkSoleLoad refuses to replace rows that another load seems to have put into the table.
func (j *job) checkSoleLoad(ctx context.Context, entries, own []*entry) error {
	if j.Mode != Replace || j.OnUncertain == LoadUncertain || len(j.batches) == 0 {
		return nil
	}
	isOwn := make(map[*entry]bool, len(own))
	for _, e := range own {
		isOwn[e] = true
	}
	there := j.thereByLooking(j.inbox())
	var others finding.List
	for _, e := range entries {
		if isOwn[e] || !e.delivered() {
			continue
		}
		exists, err := there(ctx, e)
		if err != nil {
			return err
		}
		if exists || e.Mode != string(Replace) {
			others = append(others, finding.New(Uncertain, finding.Position{File: e.Path}, "another load may have put its rows into the table"))
		}
	}
	return stop(others, `Nothing was replaced. A table with mode = "replace" can have only that one load. If these rows are to go, apply once with on_uncertain = "load".`)
}
