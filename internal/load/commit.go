package load

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// commit changes the rows and the ledger together, or neither.
func (j *job) commit(ctx context.Context, l *ledger) error {
	if len(j.deliveries)+len(j.moves)+len(l.unwritten) == 0 && j.Mode != Merge {
		return nil
	}
	err := j.Client.WithSession(ctx, func(session *snowflake.Session) error {
		if err := session.Exec(ctx, sqlgen.NoErrorLogging); err != nil {
			return err
		}
		if err := j.fillIncoming(ctx, session); err != nil {
			return err
		}
		return session.Transact(ctx, func() error {
			j.report(ctx, "waiting for the lock on %s", l.table.Name)
			if err := l.lock(ctx, session); err != nil {
				return err
			}
			if err := j.changeRows(ctx, session, l); err != nil {
				return err
			}
			return l.write(ctx, session)
		})
	})
	if err != nil {
		return fmt.Errorf("%w\n\nAn apply loads all of its files or none. Apply again once this is settled; no file will be loaded twice", err)
	}
	return nil
}

// changeRows runs the mode's statements, and adds what they did to the ledger.
func (j *job) changeRows(ctx context.Context, session *snowflake.Session, l *ledger) error {
	if j.Mode == Merge {
		j.record(l)
		return j.mergeIncoming(ctx, session, l)
	}
	if j.Mode == Replace && len(j.batches) > 0 {
		if err := session.Exec(ctx, sqlgen.Truncate(j.Ref.Table)); err != nil {
			return err
		}
		j.changes.Deleted = j.table.Rows
		l.add(sqlgen.LedgerRow{Outcome: sqlgen.Started, Note: "the rows were replaced", TableCreated: j.table.CreatedOn})
	}
	if err := j.deleteExchanged(ctx, session, l); err != nil {
		return err
	}
	if err := j.copyBatches(ctx, session); err != nil {
		return err
	}
	for _, d := range j.deliveries {
		if d.outcome == sqlgen.Loaded {
			j.changes.Inserted += d.rows
		}
	}
	j.record(l)
	return nil
}

// record adds the moves first, since each frees a path.
func (j *job) record(l *ledger) {
	for _, a := range j.moves {
		e := a.earlier[0]
		row := sqlgen.LedgerRow{Outcome: sqlgen.Moved, EarlierID: e.ID, Path: a.path, Hash: e.Hash, Length: e.Length, Version: a.version, Note: "from " + e.Path}
		if e.Length == 0 || !a.has(e.Hash) { // its checksum may not have survived the move, nor its bytes a saving
			row.Hash, row.Length = a.Hash, a.Length
		}
		l.add(row)
	}
	now := j.terms
	for _, d := range j.deliveries {
		l.add(d.ledgerRow(now))
	}
}

func (d *delivery) ledgerRow(now terms) sqlgen.LedgerRow {
	row := sqlgen.LedgerRow{
		Outcome: d.outcome, Path: d.path, Hash: d.Hash, Length: d.Length, Version: d.version, FileName: d.fileName(),
		RowsHash: d.recordedRows.Hash, RowsLength: d.recordedRows.Length,
		RowsLoaded: d.rows, RowsRejected: d.rejected, Mode: string(now.Mode), RecordsPath: now.RecordsPath,
	}
	if d.problem != nil {
		row.Note = d.problem.Error()
	}
	if d.outcome == sqlgen.Rejected || now.Mode == Replace {
		row.Rules = now.Rules
	}
	return row
}

var errUploadGone = errors.New("an upload was removed from the stage before it was copied")

func (j *job) copyBatches(ctx context.Context, session *snowflake.Session) error {
	for i, b := range j.batches {
		j.report(ctx, "copying %s into %s (statement %d of %d)", finding.Plural(len(b.files), "file"), j.Ref.Table, i+1, len(j.batches))
		if err := j.copyBatch(ctx, session, b); err != nil {
			return fmt.Errorf("copying %s into %s: %w", finding.Plural(len(b.files), "file"), j.Ref.Table, err)
		}
	}
	return nil
}

// copyBatch fails unless COPY accounts for every file, and every row that the check counted.
func (j *job) copyBatch(ctx context.Context, session *snowflake.Session, b *batch) error {
	statement := j.copyOf(b)
	awaited := map[string]parcel{}
	for i, p := range b.parcels() {
		if b.inPlace {
			awaited[p[0].inPlace] = p
		} else {
			awaited[statement.Uploads.StagedName(i)] = p
		}
	}
	results, err := session.Copy(ctx, statement)
	if failure, ok := errors.AsType[*snowflake.Error](err); ok {
		switch p := awaited[j.stagedPath(b, failure.File, awaited)]; {
		case len(p) == 1:
			failure.File = p[0].shownName()
		case len(p) > 1:
			return errParcelRefused
		}
	}
	if err != nil {
		return err
	}
	for _, copied := range results {
		staged := j.stagedPath(b, copied.File, awaited)
		if awaited[staged] == nil {
			return fmt.Errorf("COPY read %s, which is not one of the files", copied.File)
		}
		if err := j.settleParcel(awaited[staged], copied); err != nil {
			return err
		}
		delete(awaited, staged)
	}
	for _, p := range awaited {
		if b.inPlace {
			return p[0].finding(Miscounted, "COPY did not read it")
		}
		return errUploadGone
	}
	return nil
}

// stagedPath takes a name as Snowflake reports it: a URL, or a path with or without the stage's name.
func (j *job) stagedPath(b *batch, reported string, awaited map[string]parcel) string {
	if !b.inPlace {
		return path.Base(reported)
	}
	if under := pathUnder(j.Ref.StageURL, reported); under != "" {
		return under
	}
	if _, rest, _ := strings.Cut(reported, "/"); awaited[rest] != nil {
		return rest
	}
	return reported
}

// settle takes COPY's word on a file.
func (j *job) settle(d *delivery, copied snowflake.Copied) error {
	switch {
	case copied.Status == snowflake.LoadFailed:
		d.blame(copied)
		if j.Mode == Replace || slices.Contains(j.exchanges(), d) {
			return *d.problem // its old rows are deleted already
		}
		d.reject()
		j.warnings = append(j.warnings, because("the file is left out", *d.problem))
	case !copied.Committed():
		return d.finding(Miscounted, "COPY reports it as %s", copied.Status)
	case copied.Parsed != d.rows:
		return d.finding(Miscounted, "it held %s when it was checked, but Snowflake read %d", finding.Plural(d.rows, "row"), copied.Parsed)
	case copied.RowsLoaded < d.rows:
		if d.problem == nil {
			d.blame(copied)
			j.warnings = append(j.warnings, because("such rows are left out", *d.problem))
		}
		d.rows, d.rejected = copied.RowsLoaded, d.rejected+d.rows-copied.RowsLoaded
	}
	return nil
}

// blame says where Snowflake met a fault, unless the check has found one.
func (d *delivery) blame(copied snowflake.Copied) {
	if d.problem == nil {
		at := finding.Position{File: d.shownName(), Line: copied.ErrorLine}
		d.problem = new(finding.New(finding.Refused, at, "Snowflake refused a row").About(copied.ErrorColumn))
	}
}

// shownName names the file whose lines Snowflake counts.
func (d *delivery) shownName() string {
	if d.form.dialect.Rewrite != "" {
		return d.Name + " (as rewritten, one record a line)"
	}
	return d.Name
}
