package load_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
	"github.com/xuri/excelize/v2"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/load"
)

// saver spells a file of ids. Each edition has other bytes.
type saver func(t *testing.T, edition int, ids ...int) string

func saveWorkbook(t *testing.T, edition int, ids ...int) string {
	book := excelize.NewFile()
	must(t, book.SetDocProps(&excelize.DocProperties{Revision: strconv.Itoa(edition)}))
	must(t, book.SetCellStr("Sheet1", "A1", "id"))
	must(t, book.SetSheetCol("Sheet1", "A2", &ids))
	stored, err := book.WriteToBuffer()
	must(t, err)
	return stored.String()
}

func recordsOf(ids []int) string {
	records := make([]string, len(ids))
	for i, id := range ids {
		records[i] = fmt.Sprintf(`{"id": %d, "tags": %s}`, id, []string{`null`, `[]`, `["a", null]`}[id%3])
	}
	return "[" + strings.Join(records, ",") + "]"
}

func saveParquet(t *testing.T, edition int, ids ...int) string {
	fields := []arrow.Field{{Name: "tags", Type: arrow.ListOf(arrow.BinaryTypes.String), Nullable: true}, {Name: "id", Type: arrow.PrimitiveTypes.Int64}}
	return parquetOf(t, fields, recordsOf(ids), max(1, len(ids)/edition))
}

func parquetOf(t *testing.T, fields []arrow.Field, records string, rowsInGroup int) string {
	table, err := array.TableFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), []string{records})
	must(t, err)
	var out bytes.Buffer
	must(t, pqarrow.WriteTable(table, &out, int64(rowsInGroup), nil, pqarrow.DefaultWriterProps()))
	return out.String()
}

// saveAvro needs no edition, since each file has a random marker.
func saveAvro(t *testing.T, _ int, ids ...int) string {
	schema, err := avro.Parse(`{"type": "record", "name": "r", "fields": [{"name": "id", "type": "long"}]}`)
	must(t, err)
	var out bytes.Buffer
	w, err := ocf.NewWriter(&out, schema)
	must(t, err)
	for _, id := range ids {
		must(t, w.Encode(map[string]int{"id": id}))
	}
	must(t, w.Close())
	return out.String()
}

func saveDocument(t *testing.T, edition int, ids ...int) string {
	text, err := json.Marshal(map[string]json.RawMessage{"at": []byte(strconv.Itoa(edition)), "data": []byte(recordsOf(ids))})
	must(t, err)
	if edition > 1 {
		return strings.ReplaceAll(string(text), ":", ": ")
	}
	return string(text)
}

func saveReport(_ *testing.T, edition int, ids ...int) string {
	text, sum := fmt.Sprintf("Report %d\n\nnote,id\n", edition), 0
	for _, id := range ids {
		text, sum = text+fmt.Sprintf("text,%d\n", id), sum+id
	}
	return text + fmt.Sprintf("Total,%d\n", sum)
}

func TestFilesAreKnownByTheirRows(t *testing.T) {
	t.Parallel()
	kinds := []struct {
		suffix      string
		save        saver
		isContainer bool
	}{
		{".xlsx", saveWorkbook, true}, {".parquet", saveParquet, true}, {".avro", saveAvro, true},
		{".json", saveDocument, false}, {".csv", saveReport, false},
	}
	var scenarios []scenario
	for _, kind := range kinds {
		first := "in/a" + kind.suffix
		add := func(name string, story func(f *fixture, put func(name string, ids ...int))) {
			scenarios = append(scenarios, scenario{kind.suffix[1:] + " " + name, func(f *fixture) {
				f.write(first, kind.save(t, 1, 1, 2, 3))
				request := withFileName
				if kind.suffix == ".json" {
					request.Format.RecordsPath = "data"
				}
				f.create(request)
				f.apply()
				f.remove(first)
				story(f, func(name string, ids ...int) { f.write(name+kind.suffix, kind.save(t, 2, ids...)) })
			}})
		}
		add("moves and grows", func(f *fixture, put func(string, ...int)) {
			put("done/b", 1, 2, 3, 4)
			_, err := f.plan()
			wantError(f.t, err, "moved and changed", "on_change")
			f.loseState()
			f.wantStop("moved and changed", "on_change")
			f.OnChange = load.ReplaceChange
			f.apply()
			f.wantIDs("1 2 3 4")
		})
		if kind.suffix != ".xlsx" { // which the first release did not read
			add("was loaded without a ledger, and then moves and grows", func(f *fixture, put func(string, ...int)) {
				content := kind.save(t, 1, 1, 2, 3)
				f.write(first, content)
				f.asFirstRelease(first, content)
				_, err := f.tryApply()
				must(f.t, err)
				f.remove(first)
				put("done/a", 1, 2, 3, 4)
				f.wantStop("moved and changed", "on_change")
			})
		}
		add("is followed by one of its name", func(f *fixture, put func(string, ...int)) {
			put("next/a", 1, 2, 4, 5)
			f.apply()
			f.wantIDs("1 1 2 2 3 4 5")
		})
		add("is saved under another name", func(f *fixture, put func(string, ...int)) {
			put("in/b", 1, 2, 3)
			f.wantStop("the same content", "on_uncertain")
			f.OnUncertain = load.SkipUncertain
			f.apply()
			f.wantIDs("1 2 3")
		})
		add("is rotated, and a new one takes its name", func(f *fixture, put func(string, ...int)) {
			put("in/a.1", 1, 2, 3)
			put("in/a", 4, 5, 6)
			f.OnChange = load.AppendChange
			f.wantStop("the same content", "on_uncertain")
			f.OnChange, f.OnUncertain = load.RefuseChange, load.SkipUncertain
			f.apply()
			f.wantIDs("1 2 3 4 5 6")
		})
		if !kind.isContainer {
			continue
		}
		for _, folder := range []string{"in", "done"} {
			add("is saved again into "+folder, func(f *fixture, put func(string, ...int)) {
				put(folder+"/a", 1, 2, 3)
				f.apply()
				f.wantIDs("1 2 3")
				put(folder+"/a", 1, 2, 4)
				f.wantStop("it has changed")
			})
		}
	}
	runScenarios(t, scenarios)
}

func TestAnotherSheetIsAChange(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	for id, sheet := range []string{"Jan", "Feb"} {
		_, err := book.NewSheet(sheet)
		must(t, err)
		must(t, book.SetSheetCol(sheet, "A1", &[]any{"id", id + 1}))
	}
	months, err := book.WriteToBuffer()
	must(t, err)
	inSheet := func(name string) infer.Request {
		request := withFileName
		request.Format.Sheet = name
		return request
	}
	runScenarios(t, []scenario{
		{"only for workbooks", func(f *fixture) {
			f.write("a.xlsx", months.String())
			f.write("b.csv", "id\n3\n")
			f.create(inSheet("Jan"))
			f.apply()
			f.infer(inSheet("Feb"))
			f.wantStop("a.xlsx", "sheet", "on_change")
			f.OnChange = load.AppendChange
			f.apply()
			f.wantIDs("1 2 3")
		}},
		{"naming the only sheet is none", func(f *fixture) {
			f.write("a.xlsx", saveWorkbook(f.t, 1, 1))
			f.create(withFileName)
			f.apply()
			f.infer(inSheet("Sheet1"))
			f.write("b.xlsx", saveWorkbook(f.t, 1, 2))
			f.apply()
			f.wantIDs("1 2")
		}},
	})
}

// A snapshot often begins as the last one did, so only all of a file's rows show that it has grown.
func TestEveryRowOfALargeFileIsKnown(t *testing.T) {
	t.Parallel()
	var scenarios []scenario
	for suffix, save := range map[string]saver{".parquet": saveParquet, ".avro": saveAvro, ".csv": saveReport} {
		scenarios = append(scenarios, scenario{suffix[1:], func(f *fixture) {
			ids := make([]int, 1600)
			for i := range ids {
				ids[i] = i
			}
			f.write("in/a"+suffix, save(t, 1, ids[:1500]...))
			f.create(withFileName)
			f.apply()

			f.remove("in/a" + suffix)
			f.write("in/b"+suffix, save(t, 2, ids...))
			f.wantStop("moved and changed", "on_change")
			f.OnChange = load.ReplaceChange
			f.apply()
			wantRows(f.t, f.rows("COUNT(*)"), "1600")

			f.remove("in/b" + suffix)
			ids[1599] = 1600
			f.write("next/b"+suffix, save(t, 1, ids...))
			f.apply()
			wantRows(f.t, f.rows("COUNT(*)"), "3200")
		}})
	}
	runScenarios(t, scenarios)
}

func TestSmallParquetInPlaceIsKnownByItsRows(t *testing.T) {
	t.Parallel()
	runScenarios(t, []scenario{{"renamed and grown", func(f *fixture) {
		put := func(name string, ids ...int) {
			f.write(name, saveParquet(t, 1, ids...))
			f.sql("PUT " + catalog.Literal("file://"+f.path(name)) + " @{stage}/in AUTO_COMPRESS = FALSE")
		}
		f.write("a.parquet", saveParquet(t, 1, 1, 2))
		f.create(withFileName)
		put("a.parquet", 1, 2)
		f.Files = []string{"@" + f.Ref.Stage.String() + "/in/"}
		f.apply()
		f.sql("REMOVE @{stage}/in/a.parquet")
		put("b.parquet", 1, 2, 3)
		f.wantStop("moved and changed", "on_change")
		f.OnChange = load.ReplaceChange
		f.apply()
		f.wantIDs("1 2 3")
	}}})
}
