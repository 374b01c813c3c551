package sqlgen

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
)

// MaxCopyFiles is the most files that one COPY may name.
const MaxCopyFiles = 1000

// MaxShownFiles is the most files that a plan names.
const MaxShownFiles = 20

// Copy loads files of one layout. It has FORCE, because the ledger decides what is loaded.
type Copy struct {
	Table, Stage catalog.ObjectName
	Layout       Layout
	// Either Paths names files from the stage's root, or all of the Uploads are loaded.
	Paths   []string
	Uploads *Uploads
	OnError string // as Snowflake spells it
}

// SQL returns the statement.
func (c Copy) SQL() string { return c.render(len(c.Paths)) }

// Shown is SQL with a long list of files cut short.
func (c Copy) Shown() string { return c.render(MaxShownFiles) }

// The columns share a line, so that a wide table does not lengthen every plan.
func (c Copy) render(maxFiles int) string {
	from, fileName := "@"+c.Stage.String(), stagedFileName
	options := "FILES = (" + literalList(c.Paths, maxFiles) + ") "
	if c.Uploads != nil {
		from, fileName, options = from+"/"+c.Uploads.Folder, c.Uploads.originalName(), ""
	}
	if c.Layout.Labelled {
		fileName = c.Layout.labelledFile()
	}
	onError := c.OnError
	if strings.HasSuffix(onError, "%") {
		onError = catalog.Literal(onError)
	}
	columns, values := c.Layout.selection(fileName)
	return fmt.Sprintf("COPY INTO %s (%s)\nFROM (SELECT %s FROM %s)\n%s%s ON_ERROR = %s FORCE = TRUE",
		c.Table, strings.Join(columns, ", "), strings.Join(values, ", "), catalog.Literal(from), options, c.Layout.fileFormat(), onError)
}

func literalList(texts []string, limit int) string {
	literals := make([]string, min(len(texts), limit))
	for i := range literals {
		literals[i] = catalog.Literal(texts[i])
	}
	list := strings.Join(literals, ", ")
	if len(texts) > limit {
		list += fmt.Sprintf(" /* and %d more */", len(texts)-limit)
	}
	return list
}

// Remove deletes the staged files in a folder, whose path ends in a slash.
func Remove(folder catalog.StagePath) string { return "REMOVE " + catalog.Literal(folder.String()) }

// HistoryHours is how far back CopyHistory looks: just under Snowflake's 14 days.
const HistoryHours = 14*24 - 1

// CopyHistory lists the files that COPY and pipes have put into a table in the last HistoryHours.
func CopyHistory(table catalog.ObjectName) string {
	return fmt.Sprintf("SELECT FILE_NAME, STAGE_LOCATION, STATUS, ROW_COUNT, ROW_PARSED, LAST_LOAD_TIME"+
		" FROM TABLE(%s.INFORMATION_SCHEMA.COPY_HISTORY(TABLE_NAME => %s, START_TIME => DATEADD(HOUR, -%d, CURRENT_TIMESTAMP())))",
		catalog.Quote(table.Database), catalog.Literal(table.String()), HistoryHours)
}
