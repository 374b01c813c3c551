package load

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/resolve"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// incomingBindings record where each incoming row came from, which settles ties between rows of one key.
var incomingBindings = []resolve.Binding{
	{Column: contract.Column{Name: sqlgen.IncomingFile, Role: contract.FileName}, Present: true},
	{Column: contract.Column{Name: sqlgen.IncomingRow, Role: contract.RowNumber}, Present: true},
}

func (j *job) merge() sqlgen.Merge {
	merge := sqlgen.Merge{Table: j.Ref.Table, Key: j.Key, OrderBy: j.OrderBy, DeleteWhen: j.DeleteWhen}
	for _, column := range j.Ref.Columns {
		merge.Columns = append(merge.Columns, column.Name)
	}
	return merge
}

// fillIncoming copies a merge's files into a temporary table. Creating that would commit a transaction, so it comes first.
func (j *job) fillIncoming(ctx context.Context, session *snowflake.Session) error {
	if j.Mode != Merge || len(j.batches) == 0 {
		return nil
	}
	table, err := j.Client.Fresh().Table(ctx, j.Ref.Table)
	if err != nil {
		return err
	}
	merge := j.merge()
	columns := make([]catalog.Column, len(merge.Columns))
	for i, name := range merge.Columns {
		found := false
		if table != nil {
			columns[i], found = table.Column(name)
		}
		if !found {
			return fmt.Errorf("column %s of %s %w; plan again", catalog.Quote(name), j.Ref.Table, snowflake.ErrNotFound)
		}
		columns[i].Nullable = columns[i].Nullable && !slices.Contains(j.Key, name)
	}
	if err := j.checkIncomingIsReadable(ctx, session, columns); err != nil {
		return err
	}
	if err := session.Exec(ctx, merge.CreateIncoming(columns)); err != nil {
		return err
	}
	return j.copyBatches(ctx, session)
}

// tombstones returns nil unless order_by lets a row that comes after a deletion be the older one.
func (j *job) tombstones() *sqlgen.Tombstones {
	if j.Mode != Merge || j.OrderBy == "" || j.DeleteWhen == "" {
		return nil
	}
	types := map[string]catalog.Type{}
	for _, column := range j.Ref.Columns {
		types[column.Name] = column.Type
	}
	merge := j.merge()
	// In the table's order, so that it does not matter how key lists them.
	key := slices.DeleteFunc(merge.Columns, func(name string) bool { return !slices.Contains(j.Key, name) })
	return &sqlgen.Tombstones{
		TombstoneColumns: sqlgen.TombstoneColumns{Key: key, OrderBy: j.OrderBy},
		Ledger:           j.Ref.Ledger, Incoming: merge.Incoming(), Types: types, DeleteWhen: j.DeleteWhen,
	}
}

// followRenames keeps the tombstones in force if the merge's columns have only been renamed.
func (j *job) followRenames(ctx context.Context, session *snowflake.Session) error {
	now, before := j.tombstones(), j.tombstonesBefore
	if now == nil || before == nil || len(now.Key) != len(before.Key) {
		return nil
	}
	oldNames, newNames := append([]string{before.OrderBy}, before.Key...), append([]string{now.OrderBy}, now.Key...)
	sameOrRenamed := func(oldName, newName string) bool {
		_, remains := j.Ref.Column(oldName)
		return oldName == newName || !remains
	}
	if slices.Equal(oldNames, newNames) || !slices.EqualFunc(oldNames, newNames, sameOrRenamed) {
		return nil
	}
	return session.Exec(ctx, now.Inherit(*before))
}

func (j *job) runMerge(ctx context.Context, session *snowflake.Session, l *ledger) (snowflake.Changes, error) {
	if tombstones := j.tombstones(); tombstones != nil {
		for _, statement := range []string{tombstones.Apply(l.startID), tombstones.Record(l.lastID())} {
			if err := session.Exec(ctx, statement); err != nil {
				return snowflake.Changes{}, err
			}
		}
	}
	return session.Change(ctx, j.merge().SQL())
}

// mergeIncoming looks for repeated keys afterwards, which also finds those that a masked key let in.
func (j *job) mergeIncoming(ctx context.Context, session *snowflake.Session, l *ledger) (err error) {
	if err := j.followRenames(ctx, session); err != nil {
		return err
	}
	merge := j.merge()
	if len(j.batches) > 0 {
		j.report(ctx, "merging into %s", j.Ref.Table)
		if j.changes, err = j.runMerge(ctx, session, l); err != nil {
			return fmt.Errorf("merging into %s: %w", j.Ref.Table, err)
		}
	}
	repeated, err := session.Number(ctx, merge.CountRepeatedKeys())
	if err != nil {
		return err
	}
	if repeated > 0 {
		return fmt.Errorf("%s has %s in more than one row, so it cannot be merged by %s. Remove the repeated rows, or name more columns in key",
			j.Ref.Table, finding.Plural(repeated, "key"), strings.Join(j.Key, ", "))
	}
	if j.DeleteWhen == "" || j.changes.Inserted+j.changes.Updated > 0 || !l.filled {
		return nil
	}
	// A table that is rightly empty must not pass for a truncated one.
	rows, err := session.Number(ctx, sqlgen.CountRows(j.Ref.Table))
	if rows == 0 && err == nil {
		l.add(sqlgen.LedgerRow{Outcome: sqlgen.Emptied})
	}
	return err
}
