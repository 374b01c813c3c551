package load

import (
	"context"
	"fmt"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/sqlgen"
)

// followTable starts the ledger again if the table no longer has the rows that it records.
// The table must have been read after the ledger, or another load's rows could look lost.
func (j *job) followTable(ctx context.Context, l *ledger, table *catalog.Table) error {
	recreated := !table.CreatedOn.Equal(l.tableCreated)
	if table.Rows == 0 && (l.filled || recreated) {
		// SHOW may lag behind a load, and a policy may hide rows from a count, so both must agree.
		counted, err := j.Client.Number(ctx, sqlgen.CountRows(table.Name))
		if err != nil {
			return err
		}
		if table.Rows = counted; counted == 0 {
			return j.restart(ctx, l, table, "the table was found empty")
		}
	}
	switch {
	case !recreated:
		return nil
	case len(l.all) == 0 || j.Mode == Replace || j.OnUncertain == LoadUncertain:
		return j.restart(ctx, l, table, "the table was created anew")
	case j.OnUncertain == SkipUncertain:
		l.add(sqlgen.LedgerRow{Outcome: sqlgen.CarriedOver, TableCreated: table.CreatedOn})
		return nil
	default:
		return errRebuilt(table)
	}
}

func errRebuilt(table *catalog.Table) error {
	return fmt.Errorf("%s is not the table that the files were loaded into, but it has rows, as after CLONE, SWAP or CREATE TABLE AS. "+
		"The files may already be in it.\n\n%s", table.Name, uncertainAdvice)
}

// restart voids the ledger's entries. It also changes the ledger's comment, by which other
// loads see at plan time that their files are gone, even once the table has rows again.
func (j *job) restart(ctx context.Context, l *ledger, table *catalog.Table, why string) error {
	comment := diff.CommentObject{Kind: diff.TableObject, Name: l.table.Name, Comment: catalog.RestartedLedgerComment(table.Name, l.storedID)}
	if err := j.Client.Exec(ctx, sqlgen.Statement(comment)); err != nil {
		return fmt.Errorf("starting the ledger %s again, because %s: %w", l.table.Name, why, err)
	}
	l.add(startOf(table, why))
	return nil
}

// seed enters the files that state remembers and the ledger has never had: those that an
// earlier release loaded, or all of them if the ledger was dropped.
func (j *job) seed(ctx context.Context, l *ledger, table *catalog.Table, memory Memory, remembered []*entry, files []*file) error {
	if l.rowsAtStart == 0 {
		return nil // so the ledger has seen every row arrive
	}
	fileOf := map[*entry]*file{}
	var unseen []*arrival
	for _, a := range newComparison(remembered, j.terms).findSettled(files) {
		if len(a.earlier) == 0 {
			continue
		}
		fileOf[a.earlier[0]] = a.file
		if !l.seen[sighting{a.key, compared(a.Hash)}] {
			unseen = append(unseen, a)
		}
	}
	if err := j.identifyRemembered(ctx, unseen); err != nil {
		return err
	}
	var rows []sqlgen.LedgerRow
	for _, e := range remembered {
		found := &entry{LedgerRow: e.LedgerRow}
		found.Outcome, found.Note = sqlgen.Found, "Terraform's state had it as loaded"
		if f := fileOf[e]; f != nil {
			found.Path, found.Hash, found.Length, found.Version, found.FileName = f.path, f.Hash, f.Length, f.version, f.fileName()
			if f.inPlace != "" && f.Length == 0 { // only its checksum is known, which a move may change
				found.RowsLength = f.Size
			}
		}
		if e.delivered() && !l.seen[e.sighting()] && !l.seen[found.sighting()] {
			rows = append(rows, found.LedgerRow)
		}
	}
	if len(rows) > 0 && !memory.TableCreated.Equal(table.CreatedOn) {
		if j.Mode == Replace || j.OnUncertain == LoadUncertain {
			return nil
		}
		if j.OnUncertain == RefuseUncertain {
			return errRebuilt(table)
		}
	}
	for _, row := range rows {
		l.add(row)
	}
	return nil
}
