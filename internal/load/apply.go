package load

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-inferred/internal/sqlgen"
)

// maxUploads is how often files are uploaded that a racing apply of the same load has removed.
const maxUploads = 5

// Apply brings the table and its ledger up to date in one transaction. If it fails, the
// memory stays valid: the ledger tells the next apply whether anything was committed.
func (l *Loader) Apply(ctx context.Context, req Request, memory Memory) (Result, error) {
	req, err := req.complete()
	if err != nil {
		return Result{}, err
	}
	uploaded, uploads := map[string]bool{}, 1
	filesApart := false
	for {
		j := l.newJob(req, memory)
		j.filesApart, j.tombstonesBefore = filesApart, memory.Tombstones
		ledger, err := j.attempt(ctx, memory, uploaded)
		switch {
		case errors.Is(err, errOvertaken): // each time, another load has finished
			l.report(ctx, "looking at the files for %s again, because %v", req.Ref.Table, err)
		case errors.Is(err, errUploadGone) && uploads < maxUploads:
			clear(uploaded)
			uploads++
		case errors.Is(err, errParcelRefused):
			l.report(ctx, "sending the files for %s one by one, because %v", req.Ref.Table, err)
			filesApart = true
		case err != nil:
			if len(uploaded) > 0 {
				_ = j.removeUploads(ctx) // failing this, the next apply does
			}
			return Result{Warnings: j.warnings}, err
		default:
			return j.finish(ctx, ledger, memory)
		}
	}
}

// attempt decides and uploads without the lock, since Snowflake ends a transaction that idles
// while others wait. Under the lock it checks that the ledger is still the one it decided by.
func (j *job) attempt(ctx context.Context, memory Memory, uploaded map[string]bool) (*ledger, error) {
	l, err := j.openLedger(ctx)
	if err != nil {
		return nil, err
	}
	if err := j.decide(ctx, l, memory); err != nil {
		// Rows that another load has just added may be all that raised a doubt.
		if lastID, failure := j.Client.Number(ctx, sqlgen.LastLedgerID(l.table.Name)); failure == nil && lastID > l.storedID {
			return nil, errOvertaken
		}
		return nil, err
	}
	if err := j.hashDeliveredRows(ctx); err != nil {
		return nil, err
	}
	if err := j.upload(ctx, uploaded); err != nil {
		return nil, err
	}
	return l, j.commit(ctx, l)
}

// decide finds what is to be loaded.
func (j *job) decide(ctx context.Context, l *ledger, memory Memory) error {
	var err error
	if j.table, err = j.findTable(ctx); err != nil {
		return err
	}
	remembered := memory.entries(j.terms)
	files, err := j.findFiles(ctx, memory.snapshotFor(j.Request), remembered, l.entries())
	if err != nil {
		return err
	}
	if err := j.followTable(ctx, l, j.table); err != nil {
		return err
	}
	if err := j.seed(ctx, l, j.table, memory, remembered, files); err != nil {
		return err
	}
	entries := l.entries()
	j.strayRows = len(j.Proven) == 0 && j.table.Rows != l.rows()
	c := newComparison(entries, j.terms)
	c.there = j.thereByLooking(j.inbox())
	if j.arrivals, err = c.compare(ctx, files); err != nil {
		return err
	}
	if err := j.choose(ctx, c); err != nil {
		return err
	}
	if err := j.weighDoubts(ctx, l, j.table); err != nil {
		return err
	}
	if err := j.check(ctx); err != nil {
		return err
	}
	if err := j.checkSoleLoad(ctx, entries, j.ownEntries(entries, remembered)); err != nil {
		return err
	}
	return j.checkExchanges(entries)
}

// finish follows the commit, which may have changed the ledger's stamp.
func (j *job) finish(ctx context.Context, l *ledger, memory Memory) (Result, error) {
	stamped, err := j.findLedger(ctx)
	if stamped != nil {
		l.table = stamped
	}
	if err == nil {
		err = j.removeUploads(ctx)
	}
	if err != nil {
		return Result{}, fmt.Errorf("the files are loaded, but tidying up failed: %w\n\nApply again to finish; no file will be loaded twice", err)
	}
	return j.result(l, memory), nil
}
