package sqlgen

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"terraform-provider-inferred/internal/catalog"
)

// Outcome says what a row of a ledger records.
type Outcome string

// What became of a file.
const (
	Loaded Outcome = "loaded"
	// Found is a file whose rows were in the table before the ledger knew of them.
	Found    Outcome = "found"
	Rejected Outcome = "rejected"
	NoRows   Outcome = "no rows"
	// Moved gives the delivery EarlierID a new path, and Removed says that its rows were deleted.
	Moved   Outcome = "moved"
	Removed Outcome = "removed"
)

// What became of the table.
const (
	// Started voids every earlier row.
	Started Outcome = "started"
	// CarriedOver says that a new table holds the rows of the one before it.
	CarriedOver Outcome = "carried over"
	// Emptied says that a merge deleted the table's last row.
	Emptied Outcome = "emptied"
	// KeyDeleted is one of a merge's Tombstones, which only Snowflake reads.
	KeyDeleted Outcome = "key deleted"
)

// LedgerRow is one row of a ledger. What does not apply to its outcome is NULL.
type LedgerRow struct {
	ID      int64
	At      time.Time
	Outcome Outcome

	Path string
	// Hash and Length are of the decompressed content. Length is 0 if that was not read.
	Hash                     string
	Length                   int64
	RowsLoaded, RowsRejected int64
	Note                     string
	Mode                     string
	// FileName is what the rows have in the file_name of metadata_columns.
	FileName  string
	EarlierID int64
	// Version lets a file that is costly to read be recognised unread.
	Version     string
	RecordsPath string
	// Rules is a digest of what a file was checked against, if it was rejected or replaced the table's rows.
	Rules string
	// RowsHash and RowsLength are of the rows alone, where a file's bytes would not show that it has only grown.
	// Where only a checksum is known, RowsLength is the file's size.
	RowsHash   string
	RowsLength int64

	TableCreated time.Time
	TableRows    int64
}

// ledgerColumns are in the order of LedgerRow's fields.
var ledgerColumns = []struct{ name, dataType string }{
	{"ID", "NUMBER NOT NULL"}, {"RECORDED_AT", "TIMESTAMP_LTZ NOT NULL"}, {"OUTCOME", "VARCHAR NOT NULL"},
	{"PATH", "VARCHAR"}, {"CONTENT_HASH", "VARCHAR"}, {"CONTENT_LENGTH", "NUMBER"},
	{"ROWS_LOADED", "NUMBER"}, {"ROWS_REJECTED", "NUMBER"}, {"NOTE", "VARCHAR"}, {"LOAD_MODE", "VARCHAR"},
	{"FILE_NAME", "VARCHAR"}, {"EARLIER_ID", "NUMBER"}, {"FILE_VERSION", "VARCHAR"}, {"RECORDS_PATH", "VARCHAR"}, {"RULES", "VARCHAR"},
	{"ROWS_HASH", "VARCHAR"}, {"ROWS_LENGTH", "NUMBER"}, {"TABLE_CREATED", "TIMESTAMP_LTZ(9)"}, {"TABLE_ROWS", "NUMBER"},
}

func (r LedgerRow) values() string {
	return "(" + strings.Join([]string{
		number(r.ID), timeOrNull(r.At), textOrNull(string(r.Outcome)),
		textOrNull(r.Path), textOrNull(r.Hash), numberOrNull(r.Length),
		number(r.RowsLoaded), number(r.RowsRejected), textOrNull(r.Note), textOrNull(r.Mode),
		textOrNull(r.FileName), numberOrNull(r.EarlierID), textOrNull(r.Version), textOrNull(r.RecordsPath), textOrNull(r.Rules),
		textOrNull(r.RowsHash), numberOrNull(r.RowsLength), timeOrNull(r.TableCreated), numberOrNull(r.TableRows),
	}, ",") + ")"
}

func number(n int64) string { return strconv.FormatInt(n, 10) }

func numberOrNull(n int64) string {
	if n == 0 {
		return "NULL"
	}
	return number(n)
}

func textOrNull(text string) string {
	if text == "" {
		return "NULL"
	}
	return catalog.Literal(text)
}

func timeOrNull(t time.Time) string {
	if t.IsZero() {
		return "NULL"
	}
	return catalog.Literal(t.UTC().Format("2006-01-02 15:04:05.999999999 -07:00"))
}

func ledgerColumnList() string {
	names := make([]string, len(ledgerColumns))
	for i, column := range ledgerColumns {
		names[i] = column.name
	}
	return strings.Join(names, ", ")
}

// CreateLedger leaves alone a ledger that another load has just created.
func CreateLedger(name catalog.ObjectName, comment string) string {
	var definitions strings.Builder
	for _, column := range ledgerColumns {
		definitions.WriteString(column.name + " " + column.dataType + ", ")
	}
	return fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%sDELETED_ORDER VARIANT, LOCKED_AT TIMESTAMP_LTZ)%s", name, definitions.String(), commentProperty(comment))
}

// ReadLedger selects the rows that are not void. Racing loads may each have written the
// first; the one that saw the table earliest comes last.
func ReadLedger(name catalog.ObjectName) string {
	return fmt.Sprintf("SELECT %s FROM %s WHERE ID >= (SELECT MAX(ID) FROM %[2]s WHERE OUTCOME = %s) AND OUTCOME <> %s ORDER BY ID, TABLE_ROWS DESC NULLS LAST",
		ledgerColumnList(), name, catalog.Literal(string(Started)), catalog.Literal(string(KeyDeleted)))
}

// LockLedger makes other loads wait until the transaction ends. An INSERT takes no lock,
// and an UPDATE is only known to take one if it changes a row.
func LockLedger(name catalog.ObjectName, id int64) string {
	return fmt.Sprintf("UPDATE %s SET LOCKED_AT = CURRENT_TIMESTAMP() WHERE ID = %d", name, id)
}

// LastLedgerID selects the greatest ID.
func LastLedgerID(name catalog.ObjectName) string {
	return fmt.Sprintf("SELECT MAX(ID) AS %s FROM %s", Answer, name)
}

// Snowflake advises statements of at most 1 MB.
const maxInsertBytes = 900 << 10

// AppendToLedger inserts rows, with as few statements as will hold them.
func AppendToLedger(name catalog.ObjectName, rows []LedgerRow) (statements []string) {
	var values strings.Builder
	for i, row := range rows {
		if values.Len() > 0 {
			values.WriteString(",\n")
		}
		values.WriteString(row.values())
		if values.Len() >= maxInsertBytes || i == len(rows)-1 {
			statements = append(statements, fmt.Sprintf("INSERT INTO %s (%s) VALUES\n%s", name, ledgerColumnList(), values.String()))
			values.Reset()
		}
	}
	return statements
}
