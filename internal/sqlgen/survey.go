package sqlgen

import (
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/spelling"
)

// Survey writes the queries that gather evidence about staged files inside a warehouse.
type Survey struct {
	Stage catalog.ObjectName
	// Root is what METADATA$FILENAME puts before a path: the folder of an external stage's URL.
	Root   string
	Paths  []string // from the stage's root
	Format catalog.ObjectName
	// NullIf lists the texts that are null in every column.
	NullIf []string
	// MaxRecords limits the records read from each file; 0 reads all.
	MaxRecords int64
	// Fields limits JSONShapes and JSONMaps to these fields of each record, if it has any.
	Fields []string
}

// The paths and kinds in the answer to CSVShapes and JSONShapes. The other kinds are those of TYPEOF.
const (
	// RecordPath is the path of a whole record. In JSON it starts every other path; in CSV
	// those are the columns' numbers.
	RecordPath = ElementStep
	// ElementStep ends the path of an array's elements and of a map's values.
	ElementStep = "[]"

	FullRow   = "FULL"
	BlankRow  = "BLANK"
	RaggedRow = "RAGGED"
)

// Heads selects FILE_NAME, ROW_NO and TXT for the first records of each file. Its LIMIT lets
// the scan stop once it has them all.
func (s Survey) Heads(records int) string {
	s.MaxRecords = int64(records)
	return fmt.Sprintf("%s LIMIT %d", s.records("$1 AS txt"), records*len(s.Paths))
}

// Counts selects FILE_NAME and N, the number of its records.
func (s Survey) Counts() string {
	return fmt.Sprintf("SELECT METADATA$FILENAME AS file_name, COUNT(*) AS n %s GROUP BY 1", s.from())
}

// DeclaredColumns selects the columns that Parquet or ORC files declare.
func (s Survey) DeclaredColumns() string {
	return fmt.Sprintf("SELECT COLUMN_NAME, TYPE, NULLABLE, FILENAMES, ORDER_ID FROM TABLE(INFER_SCHEMA(LOCATION => %s, FILE_FORMAT => %s, FILES => (%s))) ORDER BY ORDER_ID, COLUMN_NAME",
		catalog.Literal(catalog.StagePath{Stage: s.Stage}.String()), catalog.Literal(s.Format.String()), prefixedLiterals("", s.Paths))
}

// Ends is the part of CSV files in which a row that is no data shows.
type Ends struct {
	// First is how many records are taken from the start, and LastFrom where the end starts in each of the Survey's paths.
	First    int
	LastFrom []int64
	// Between lists further records for each path.
	Between [][]int64
	// Names lists what a repeated header has in each of its first columns.
	Names [][]string
}

// CSVEnds selects FILE_NAME, ROW_NO and FIELDS, an array, for the records that ends names.
func (s Survey) CSVEnds(width int, ends Ends) string {
	var starts strings.Builder
	for i, path := range s.Paths {
		starts.WriteString(when(catalog.Literal(s.Root+path), fmt.Sprint(ends.LastFrom[i])))
	}
	wanted := []string{fmt.Sprintf("METADATA$FILE_ROW_NUMBER <= %d OR METADATA$FILE_ROW_NUMBER >= CASE METADATA$FILENAME%s END", ends.First, &starts)}
	for i, rows := range ends.Between {
		if len(rows) > 0 {
			wanted = append(wanted, fmt.Sprintf("METADATA$FILENAME = %s AND METADATA$FILE_ROW_NUMBER IN (%s)", catalog.Literal(s.Root+s.Paths[i]), numberList(rows)))
		}
	}
	var isHeader []string
	for i, names := range ends.Names {
		isHeader = append(isHeader, fmt.Sprintf("TRIM($%d) IN (%s)", i+1, prefixedLiterals("", names)))
	}
	if len(isHeader) > 0 {
		wanted = append(wanted, strings.Join(isHeader, " AND "))
	}
	return s.records("ARRAY_CONSTRUCT("+positions(width)+") AS fields") + " AND (" + strings.Join(wanted, " OR ") + ")"
}

func numberList(numbers []int64) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = number(n)
	}
	return strings.Join(texts, ", ")
}

func positions(width int) string {
	columns := make([]string, width)
	for i := range columns {
		columns[i] = fmt.Sprintf("$%d", i+1)
	}
	return strings.Join(columns, ", ")
}

// CSVShapes counts the shapes in each column of files of the given width. The format must
// read an empty field as an empty string, so that only a missing field is NULL.
func (s Survey) CSVShapes(width, limit int) string {
	all := positions(width)
	row := fmt.Sprintf("CASE WHEN TRIM(ARRAY_TO_STRING(ARRAY_CONSTRUCT(%s, $%d), '')) = '' THEN '%s' WHEN $%d IS NULL OR $%[2]d IS NOT NULL THEN '%[5]s' ELSE '%[6]s' END",
		all, width+1, BlankRow, width, RaggedRow, FullRow)
	return s.shapes(fmt.Sprintf(`records AS (
  %s
), cells AS (
  SELECT file_name, row_no, IFF(f.index = 0, '%s', f.index::VARCHAR) AS field_path, NULL::VARCHAR AS field_key,
    IFF(f.index = 0, f.value::VARCHAR, 'VARCHAR') AS kind, IFF(f.index = 0, NULL, f.value::VARCHAR) AS txt
  FROM records, LATERAL FLATTEN(INPUT => fields) f
  WHERE f.index = 0 OR fields[0]::VARCHAR = '%s'
)`, s.records("ARRAY_CONSTRUCT("+row+", "+all+") AS fields"), RecordPath, FullRow), limit)
}

// JSONShapes counts the shapes at each path. The values of the objects at the paths in maps,
// outermost first, are counted together as an array's elements are.
func (s Survey) JSONShapes(maps []string, limit int) string {
	return s.shapes(fmt.Sprintf(`%s, cells AS (
  SELECT file_name, row_no, field_path, IFF(ENDSWITH(field_path, '%s'), NULL, field_key) AS field_key, TYPEOF(v) AS kind,
    CASE TYPEOF(v) WHEN 'OBJECT' THEN NULL WHEN 'ARRAY' THEN NULL WHEN 'DOUBLE' THEN %s ELSE v::VARCHAR END AS txt
  FROM nodes
)`, s.nodes(maps), ElementStep, floatShape("v")), limit)
}

// JSONMaps selects the FIELD_PATH of each further object with too many keys to be anything but a map.
func (s Survey) JSONMaps(maps []string) string {
	return fmt.Sprintf(`WITH %s
SELECT field_path FROM nodes, LATERAL FLATTEN(INPUT => v, MODE => 'OBJECT') k
GROUP BY 1 HAVING COUNT(DISTINCT k.key) > %d ORDER BY 1 LIMIT %[2]d`, s.nodes(maps), evidence.MaxColumns)
}

// keyStep matches the way that FLATTEN's PATH spells one key.
const keyStep = `(\.[^.\[]+|\['([^'\\]|\\.|'')*'\]|\["([^"\\]|\\.|"")*"\])`

// nodes yields every value at every depth. Wrapping each record in an array makes FLATTEN yield it too.
func (s Survey) nodes(maps []string) string {
	path := regexpReplace("f.path", `\[\d+\]`, ElementStep)
	for _, object := range maps {
		path = regexpReplace(path, `^(`+regexp.QuoteMeta(object)+`)`+keyStep, `\1`+ElementStep)
	}
	record := "$1"
	if len(s.Fields) > 0 {
		members := make([]string, len(s.Fields))
		for i, field := range s.Fields {
			members[i] = fmt.Sprintf("%s, GET($1, %[1]s)", catalog.Literal(field))
		}
		record = "OBJECT_CONSTRUCT(" + strings.Join(members, ", ") + ")"
	}
	return fmt.Sprintf(`records AS (
  %s
), nodes AS (
  SELECT file_name, row_no, %s AS field_path, f.key AS field_key, f.value AS v
  FROM records, LATERAL FLATTEN(INPUT => ARRAY_CONSTRUCT(doc), RECURSIVE => TRUE) f
)`, s.records(record+" AS doc"), path)
}

// shapes reduces cells to one row for each file, path and shape. Equal texts are counted
// first, since matching patterns costs far more than grouping.
func (s Survey) shapes(cells string, limit int) string {
	kind := "kind"
	if len(s.NullIf) > 0 {
		kind = fmt.Sprintf("IFF(kind = 'VARCHAR' AND txt IN (%s), 'NULL_VALUE', kind)", prefixedLiterals("", s.NullIf))
	}
	trimmed := apply("TRIM", "txt", catalog.Literal(spelling.Padding))
	padding := fmt.Sprintf("CASE WHEN TRIM(txt, ' ') <> %[1]s THEN %[2]s WHEN txt <> %[1]s THEN ' ' END", trimmed, catalog.Literal("\t"))
	return fmt.Sprintf(`WITH %s, texts AS (
  SELECT file_name, field_path, field_key, %s AS value_kind,
    IFF(LENGTH(%s) > %d, '%s', %s) AS t, %s AS padding,
    COUNT(*) AS n, MIN(row_no) AS first_row, MAX(LENGTH(txt)) AS longest, MAX_BY(row_no, LENGTH(txt)) AS longest_row
  FROM cells GROUP BY 1, 2, 3, 4, 5, 6
), numerals AS (
  SELECT *, %s AS numeral,
    %s AS clue
  FROM texts
), cores AS (
  SELECT *, %s AS core FROM numerals
), shapes AS (
  SELECT *,
    %s AS shape,
    %s AS survives_float
  FROM cores
)
SELECT file_name, field_path, field_key, value_kind, shape, padding, survives_float, clue,
  SUM(n) AS total, MIN(first_row) AS first_seen, MAX(longest) AS max_length, MAX_BY(longest_row, longest) AS max_length_seen
FROM shapes GROUP BY 1, 2, 3, 4, 5, 6, 7, 8 LIMIT %d`,
		cells, kind, trimmed, longestShape, wordShape, trimmed, padding,
		numeralOf("t"), clueOf("t"), numberCore("numeral"), shapeOf("t", "numeral", "core"), survivesFloat("numeral", "core"), limit)
}

func (s Survey) records(columns string) string {
	query := "SELECT METADATA$FILENAME AS file_name, METADATA$FILE_ROW_NUMBER AS row_no, " + columns + " " + s.from()
	if s.MaxRecords > 0 {
		query += fmt.Sprintf(" AND METADATA$FILE_ROW_NUMBER <= %d", s.MaxRecords)
	}
	return query
}

// from names the files twice, because a query has no FILES: PATTERN spares reading other
// files but can only match the end of a path, and WHERE is exact.
func (s Survey) from() string {
	folder := s.Paths[0]
	for _, path := range s.Paths {
		for folder != "" && (!strings.HasSuffix(folder, "/") || !strings.HasPrefix(path, folder)) {
			folder = folder[:len(folder)-1]
		}
	}
	patterns := make([]string, len(s.Paths))
	for i, path := range s.Paths {
		patterns[i] = regexp.QuoteMeta(path[len(folder):])
	}
	return fmt.Sprintf("FROM %s (FILE_FORMAT => %s, PATTERN => %s) WHERE METADATA$FILENAME IN (%s)",
		catalog.Literal(catalog.StagePath{Stage: s.Stage, Path: folder}.String()), catalog.Literal(s.Format.String()),
		catalog.Literal("(.*/)?("+strings.Join(patterns, "|")+")"), prefixedLiterals(s.Root, s.Paths))
}

func prefixedLiterals(prefix string, texts []string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = catalog.Literal(prefix + text)
	}
	return strings.Join(literals, ", ")
}
