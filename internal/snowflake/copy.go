package snowflake

import (
	"context"
	"fmt"
	"strings"
	"time"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/startup"
)

// CopyStatus is what became of one file.
type CopyStatus string

// The statuses, as COPY spells them.
const (
	Loaded          CopyStatus = "LOADED"
	PartiallyLoaded CopyStatus = "PARTIALLY_LOADED"
	LoadFailed      CopyStatus = "LOAD_FAILED"
)

// Copied is one file's outcome, from COPY or from the history. It leaves out Snowflake's
// error text, which quotes values.
type Copied struct {
	// File is a URL or begins with the stage's name in COPY's result. In the history it
	// follows Location.
	File               string
	Status             CopyStatus
	Parsed, RowsLoaded int64

	// From COPY.
	ErrorLine   int64
	ErrorColumn string

	// From the history.
	Location string
	At       time.Time
}

// Committed reports whether this attempt put the file's rows into the table.
func (c Copied) Committed() bool { return c.Status == Loaded || c.Status == PartiallyLoaded }

var errorColumn = startup.Regexp(`(?s)\["(.*)":\d+\]$`)

// Copy runs a COPY, and returns the outcome of each file that it found.
func (s *Session) Copy(ctx context.Context, statement sqlgen.Copy) ([]Copied, error) {
	rows, err := s.Query(ctx, statement.SQL())
	if err != nil {
		return nil, err
	}
	var results []Copied
	for _, row := range rows {
		if !row.Has("file") { // "Copy executed with 0 files processed."
			continue
		}
		result := Copied{
			File:       row.Text("file"),
			Status:     copyStatus(row),
			Parsed:     row.Int("rows_parsed"),
			RowsLoaded: row.Int("rows_loaded"),
			ErrorLine:  row.Int("first_error_line"),
		}
		if match := errorColumn().FindStringSubmatch(row.Text("first_error_column_name")); match != nil {
			result.ErrorColumn = match[1]
		}
		results = append(results, result)
	}
	return results, nil
}

// CopyHistory returns the loads into a table in the last sqlgen.HistoryHours, since it was
// last truncated. It needs a warehouse.
func (c *Client) CopyHistory(ctx context.Context, table catalog.ObjectName) ([]Copied, error) {
	rows, err := c.Query(ctx, sqlgen.CopyHistory(table))
	if err != nil {
		return nil, fmt.Errorf("reading the load history of %s: %w", table, err)
	}
	history := make([]Copied, len(rows))
	for i, row := range rows {
		history[i] = Copied{
			File:       strings.TrimPrefix(row.Text("file_name"), "/"),
			Location:   row.Text("stage_location"),
			Status:     copyStatus(row),
			Parsed:     row.Int("row_parsed"),
			RowsLoaded: row.Int("row_count"),
			At:         row.Time("last_load_time"),
		}
	}
	return history, nil
}

// copyStatus also reads the history's spelling, "Partially loaded".
func copyStatus(row Row) CopyStatus {
	return CopyStatus(strings.ReplaceAll(strings.ToUpper(row.Text("status")), " ", "_"))
}

// PipesBeside lists the pipes in the schema of a table.
func (c *Client) PipesBeside(ctx context.Context, table catalog.ObjectName) ([]*catalog.Pipe, error) {
	rows, err := c.Query(ctx, sqlgen.ShowAll(sqlgen.Pipes, table))
	if err != nil {
		return nil, fmt.Errorf("listing the pipes of %s: %w", table.QualifiedSchema(), err)
	}
	pipes := make([]*catalog.Pipe, len(rows))
	for i, row := range rows {
		pipes[i] = parsePipe(table.Sibling(row.Text("name")), row)
	}
	return pipes, nil
}
