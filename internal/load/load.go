// Package load puts the rows of files into a table, each row once.
//
// A table's ledger is a second table that records every delivery (ledger.go). It alone
// decides what has been loaded, and it changes in the same transaction as the rows. State
// keeps a small copy, the Memory, so that a plan needs no warehouse (memory.go).
//
// Plan (plan.go) and Apply (apply.go) take the same steps, one against the memory and the
// other against the ledger:
//
//  1. List the files and hash their content (file.go, content.go).
//  2. Compare them with the entries: is each known, moved, changed or new (compare.go, compare_rows.go)?
//  3. Choose which to deliver, by the load's settings (choose.go).
//  4. Check those against the table's contract, and group them into COPYs (check.go, batch.go).
//
// Apply then uploads them (parcel.go, upload.go) and commits (commit.go).
package load

import (
	"context"
	"fmt"
	"sync"
	"time"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/sqlgen"
)

// Loader plans and runs loads. It is safe for concurrent use.
type Loader struct {
	Client  *snowflake.Client
	Scanner *infer.Scanner
	// Now tells the time that the ledger records.
	Now func() time.Time
	// Progress, if set, is told of each long step.
	Progress func(ctx context.Context, message string)

	// These only save reading twice in one run.
	contents  sync.Map // the content of each costly file, by its path and version
	refreshed sync.Map // the files that Refresh found, for the Plan that follows, by inbox
}

func (l *Loader) report(ctx context.Context, format string, args ...any) {
	if l.Progress != nil {
		l.Progress(ctx, fmt.Sprintf(format, args...))
	}
}

// job is one plan, or one attempt at an apply.
type job struct {
	*Loader
	Request
	terms terms
	// archives lists zip archives by the memory, and gathers their directories for the next.
	archives *source.Archives
	// table is the live table, which only an apply reads.
	table *catalog.Table
	// tombstonesBefore are the columns of the last apply's tombstones, if it kept any.
	tombstonesBefore *sqlgen.TombstoneColumns
	// strayRows means that a new load has found rows that the ledger does not account for.
	strayRows bool

	// arrivals has every file that the job looks at.
	arrivals []*arrival
	// moves only change a path in the ledger.
	moves      []*arrival
	deliveries []*delivery
	batches    []*batch
	parts      layoutParts
	// filesApart forbids small files to share parcels.
	filesApart bool

	changes  snowflake.Changes
	warnings finding.List
}

func (l *Loader) newJob(req Request, memory Memory) *job {
	return &job{Loader: l, Request: req, terms: req.currentTerms(), archives: memory.archives()}
}
