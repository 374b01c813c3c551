package sqlgen

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
)

// Tombstones keep a row that arrives late from bringing back a key that a newer row deleted.
// Each is a row of the ledger with a hash of the key, and the order_by of the deletion.
type Tombstones struct {
	TombstoneColumns
	Ledger, Incoming catalog.ObjectName
	// Types has the type of each of the columns.
	Types      map[string]catalog.Type
	DeleteWhen string
}

// TombstoneColumns are the columns whose values a tombstone has.
type TombstoneColumns struct {
	Key     []string `json:"key"`
	OrderBy string   `json:"order_by"`
}

func (t Tombstones) keyHash(alias string) string {
	parts := make([]string, len(t.Key))
	for i, name := range t.Key {
		parts[i] = keyText(alias+catalog.Quote(name), t.Types[name].Family)
	}
	return "MD5(TO_JSON(ARRAY_CONSTRUCT(" + strings.Join(parts, ", ") + ")))"
}

// keyText spells values alike if MERGE takes them as equal, and so that they outlast a
// retype: a number has the spelling of its text, and a midnight that of its date.
func keyText(column string, family catalog.Family) string {
	switch family {
	case catalog.TimestampTZ, catalog.TimestampLTZ:
		return keyText("CONVERT_TIMEZONE('UTC', "+column+")::TIMESTAMP_NTZ", catalog.TimestampNTZ)
	case catalog.TimestampNTZ:
		return "REPLACE(TO_VARCHAR(" + column + ", 'YYYY-MM-DD HH24:MI:SS.FF9'), ' 00:00:00.000000000', '')"
	case catalog.Time:
		return "TO_VARCHAR(" + column + ", 'HH24:MI:SS.FF9')"
	default:
		return "TRIM(TO_JSON(TO_VARIANT(" + column + `)), '"')`
	}
}

// deletedOrder reads a tombstone's order_by as the type that the column now has.
func (t Tombstones) deletedOrder() string {
	stored, orderType := "D.DELETED_ORDER", t.Types[t.OrderBy]
	if orderType.Family.IsTimestamp() { // which takes a date in a VARIANT only as text
		stored = fmt.Sprintf("IFF(TYPEOF(%s) = 'DATE', TO_VARIANT(%[1]s::VARCHAR), %[1]s)", stored)
	}
	return stored + "::" + orderType.SQL()
}

// note tells apart the tombstones of merges by other columns.
func (c TombstoneColumns) note() string {
	return catalog.Literal(fmt.Sprintf("key %s, by %s", eachColumn(c.Key, "%s", ", "), catalog.Quote(c.OrderBy)))
}

// Inherit takes over the tombstones that were made when the columns had other names.
func (t Tombstones) Inherit(before TombstoneColumns) string {
	return fmt.Sprintf("UPDATE %s SET NOTE = %s WHERE OUTCOME = %s AND NOTE = %s", t.Ledger, t.note(), catalog.Literal(string(KeyDeleted)), before.note())
}

// Apply deletes the incoming rows that are older than a deletion of their key, since the ledger's row startID.
func (t Tombstones) Apply(startID int64) string {
	deletions := fmt.Sprintf("SELECT CONTENT_HASH, DELETED_ORDER FROM %s WHERE ID >= %d AND OUTCOME = %s AND NOTE = %s",
		t.Ledger, startID, catalog.Literal(string(KeyDeleted)), t.note())
	order := "INCOMING." + catalog.Quote(t.OrderBy)
	return fmt.Sprintf("DELETE FROM %s AS INCOMING USING (%s) AS D WHERE D.CONTENT_HASH = %s AND (%s IS NULL OR %[4]s < %s)",
		t.Incoming, deletions, t.keyHash("INCOMING."), order, t.deletedOrder())
}

// Record adds the incoming deletions to the ledger, under the ID of another of its rows.
func (t Tombstones) Record(id int64) string {
	order := catalog.Quote(t.OrderBy)
	return fmt.Sprintf("INSERT INTO %s (ID, RECORDED_AT, OUTCOME, NOTE, CONTENT_HASH, DELETED_ORDER) "+
		"SELECT %d, CURRENT_TIMESTAMP(), %s, %s, %s, TO_VARIANT(%s) FROM %s WHERE %[6]s IS NOT NULL AND %[8]s",
		t.Ledger, id, catalog.Literal(string(KeyDeleted)), t.note(), t.keyHash(""), order, t.Incoming, parenthesised(t.DeleteWhen))
}
