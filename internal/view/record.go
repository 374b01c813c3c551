package view

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
)

// Record is what a resource remembers of its view. Queries are kept as digests.
type Record struct {
	// Applied is the Fingerprint of the last apply, and is empty after an import.
	Applied string `json:"applied,omitempty"`
	// Lines has a checksum of each line of that apply's query. The first version kept none.
	Lines []uint32 `json:"lines,omitempty"`
	// Left is the view as that apply left it, and Seen as the last refresh found it.
	Left catalog.View `json:"left"`
	Seen catalog.View `json:"seen"`
	// Invalid means that the view no longer compiles, or that Snowflake stopped maintaining it.
	Invalid bool   `json:"invalid,omitempty"`
	Traits  Traits `json:"traits,omitzero"`
	// BesideRaw names the view's table if the view reads RAW in place of a column.
	// Only then does a refresh look for new tags, since that wakes a warehouse.
	BesideRaw catalog.ObjectName `json:"beside_raw,omitzero"`
}

// Traits is what the view's SQL depends on, and a ref cannot say: Snowflake or other people
// give it to the table's columns, perhaps only once the apply has made them.
type Traits struct {
	Collated []string `json:"collated,omitempty"`
	// Tagged names the columns that a tag may mask. None leaves the list, since roles differ in what they see.
	Tagged []string `json:"tagged,omitempty"`
}

// Fingerprint changes whenever a view must be created anew, even under the same query: when
// a column gets another type, and for a materialized view when any of its table's does or goes.
func Fingerprint(want catalog.View, columns []Column, table contract.Ref) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%q %q %t %t", want.Text, want.Comment, want.Secure, want.Materialized)
	for _, column := range columns {
		fmt.Fprintf(&text, " %s", column.Type)
	}
	if want.Materialized {
		for _, column := range table.Columns {
			fmt.Fprintf(&text, " %q %s", column.Name, column.Type.SQL())
		}
		for _, name := range table.Unmapped {
			fmt.Fprintf(&text, " %q", name)
		}
	}
	return digest(text.String())
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// LinesOf returns a query's Record.Lines.
func LinesOf(query string) []uint32 {
	var lines []uint32
	for line := range strings.Lines(query) {
		lines = append(lines, checksum(line))
	}
	return lines
}

// checksum ignores the comma that a last column gains when another follows it.
func checksum(line string) uint32 { return crc32.ChecksumIEEE([]byte(strings.TrimRight(line, ",\n"))) }

// HasLine reports whether the applied query has the line.
func (r Record) HasLine(line string) bool { return slices.Contains(r.Lines, checksum(line)) }

// IsVersion1 reports whether the first version applied the view. Its fingerprint is of SQL that is no longer written.
func (r Record) IsVersion1() bool { return r.Applied != "" && r.Lines == nil }

// Digested returns the view with a digest of its query for Text, which may be the query or the whole statement.
func Digested(v catalog.View) catalog.View {
	const start = "SELECT\n"
	if v.Text != "" {
		v.Text = digest(strings.TrimSpace(v.Text[max(strings.Index(v.Text, start), 0):]))
	}
	return v
}

// Differences says how one digested view differs from an earlier one.
func Differences(before, after catalog.View) []string {
	var differences []string
	add := func(differs bool, what string) {
		if differs {
			differences = append(differences, what)
		}
	}
	// Only its owner sees the text of a secure view.
	if before.Text == "" || after.Text == "" {
		add(!before.CreatedOn.Equal(after.CreatedOn), "it was replaced")
	} else {
		add(before.Text != after.Text, "its query changed")
	}
	add(before.Comment != after.Comment, "its comment changed")
	add(before.Secure != after.Secure, fmt.Sprintf("secure is now %t", after.Secure))
	add(before.Materialized != after.Materialized, fmt.Sprintf("materialized is now %t", after.Materialized))
	return differences
}

// Is reports whether a digested live view has just the wanted definition.
func Is(live, want catalog.View) bool {
	return live.Text != "" && len(Differences(live, Digested(want))) == 0
}

// Drift says what happened to the view outside Terraform.
func (r Record) Drift() []string {
	drift := Differences(r.Left, r.Seen)
	if r.Invalid {
		drift = append(drift, "a change to its table made it invalid")
	}
	return drift
}

// Satisfies reports whether the view can stay as it is.
func (r Record) Satisfies(want catalog.View, fingerprint string) bool {
	if r.Applied == "" {
		return !r.Invalid && Is(r.Seen, want)
	}
	return len(r.Drift()) == 0 && r.Applied == fingerprint
}
