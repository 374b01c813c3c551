package snowflake

import (
	"context"
	"fmt"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/sqlgen"
)

// ReadLedger returns the rows of a ledger that are not void, oldest first. It needs a warehouse.
func (c *Client) ReadLedger(ctx context.Context, name catalog.ObjectName) ([]sqlgen.LedgerRow, error) {
	rows, err := c.Query(ctx, sqlgen.ReadLedger(name))
	if err != nil {
		return nil, fmt.Errorf("reading the ledger %s: %w", name, err)
	}
	ledger := make([]sqlgen.LedgerRow, len(rows))
	for i, row := range rows {
		ledger[i] = sqlgen.LedgerRow{
			ID:           row.Int("id"),
			At:           row.Time("recorded_at"),
			Outcome:      sqlgen.Outcome(row.Text("outcome")),
			Path:         row.Text("path"),
			Hash:         row.Text("content_hash"),
			Length:       row.Int("content_length"),
			RowsLoaded:   row.Int("rows_loaded"),
			RowsRejected: row.Int("rows_rejected"),
			Note:         row.Text("note"),
			Mode:         row.Text("load_mode"),
			FileName:     row.Text("file_name"),
			EarlierID:    row.Int("earlier_id"),
			Version:      row.Text("file_version"),
			RecordsPath:  row.Text("records_path"),
			Rules:        row.Text("rules"),
			RowsHash:     row.Text("rows_hash"),
			RowsLength:   row.Int("rows_length"),
			TableCreated: row.Time("table_created"),
			TableRows:    row.Int("table_rows"),
		}
	}
	return ledger, nil
}
