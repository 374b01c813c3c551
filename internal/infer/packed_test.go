package infer_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/source"
)

// sheetCell is a value as a workbook stores it, and as CSV writes it.
type sheetCell struct {
	value        any
	format, text string
}

func textCell(text string) sheetCell { return sheetCell{value: text, text: text} }

func numberCell(value float64, format string) sheetCell {
	return sheetCell{value, format, strconv.FormatFloat(value, 'f', -1, 64)}
}

func randomMoment(r *rand.Rand) time.Time { return time.Unix(r.Int64N(4e9), 0).UTC() }

var cellMakers = []func(*rand.Rand) sheetCell{
	func(r *rand.Rand) sheetCell { return numberCell(float64(r.Int64N(2e12)-1e12), "#,##0") },
	func(r *rand.Rand) sheetCell {
		cents := float64(r.IntN(1e6)*10 + 5)
		return sheetCell{cents * 0.01, "", numberCell(cents/100, "").text} // the product has noise
	},
	func(r *rand.Rand) sheetCell {
		day := randomMoment(r).Truncate(24 * time.Hour)
		return sheetCell{day, "dd/mm/yy", day.Format(time.DateOnly)}
	},
	func(r *rand.Rand) sheetCell {
		moment := randomMoment(r)
		return sheetCell{moment, "m/d/yyyy h:mm", moment.Format(time.DateTime)}
	},
	func(r *rand.Rand) sheetCell {
		zip := r.IntN(10_000)
		return sheetCell{zip, "00000", fmt.Sprintf("%05d", zip)}
	},
	func(r *rand.Rand) sheetCell {
		flag := r.IntN(2) == 0
		return sheetCell{value: flag, text: strings.ToUpper(strconv.FormatBool(flag))}
	},
	func(r *rand.Rand) sheetCell {
		words := []string{"007", "a, b", `5" nail`, "two\nlines", " padded ", "<&>", "Zoë 😀", `back\slash`}
		return textCell(words[r.IntN(len(words))])
	},
}

// randomSheet has a header, an id in every row, and sometimes a title.
func randomSheet(r *rand.Rand) [][]sheetCell {
	rows := make([][]sheetCell, 4+r.IntN(40))
	for i := range rows {
		rows[i] = []sheetCell{numberCell(float64(i), "")}
	}
	rows[0][0] = textCell("id")
	for column := range 2 + r.IntN(14) {
		maker := cellMakers[r.IntN(len(cellMakers))]
		rows[0] = append(rows[0], textCell("Field "+string(rune('A'+column))))
		for i := 1; i < len(rows); i++ {
			cell := maker(r)
			if i > 1 && r.IntN(5) == 0 {
				cell = sheetCell{}
			}
			rows[i] = append(rows[i], cell)
		}
	}
	if r.IntN(2) == 0 {
		title, gap := make([]sheetCell, len(rows[0])), make([]sheetCell, len(rows[0]))
		title[0] = textCell("Monthly report")
		rows = slices.Insert(rows, 0, title, gap)
	}
	return rows
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func asWorkbook(t *testing.T, rows [][]sheetCell, from1904 bool) []byte {
	t.Helper()
	book := excelize.NewFile()
	must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	for i, row := range rows {
		for j, cell := range row {
			address, _ := excelize.CoordinatesToCellName(j+1, i+1)
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(cmp.Or(cell.format, "General"))})
			must(t, err, book.SetCellValue("Sheet1", address, cell.value), book.SetCellStyle("Sheet1", address, address, style))
		}
	}
	stored, err := book.WriteToBuffer()
	must(t, err, book.Close())
	return stored.Bytes()
}

func asCSV(t *testing.T, rows [][]sheetCell) []byte {
	t.Helper()
	records := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			records[i] = append(records[i], cell.text)
		}
	}
	var text bytes.Buffer
	must(t, csv.NewWriter(&text).WriteAll(records))
	return text.Bytes()
}

// folder holds files by name.
type folder map[string][]byte

func (f folder) zipped(t *testing.T) []byte {
	t.Helper()
	var stored bytes.Buffer
	w := zip.NewWriter(&stored)
	for i, name := range slices.Sorted(maps.Keys(f)) {
		member, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: []uint16{zip.Deflate, zip.Store}[i%2]})
		must(t, err)
		_, err = member.Write(f[name])
		must(t, err)
	}
	must(t, w.Close())
	return stored.Bytes()
}

func (f folder) infer(t *testing.T, req infer.Request) (infer.Result, []source.File, error) {
	t.Helper()
	req.Files = []string{t.TempDir()}
	for name, content := range f {
		must(t, os.WriteFile(filepath.Join(req.Files[0], name), content, 0o600))
	}
	scanner := infer.NewScanner(source.Resolver{})
	files, _, err := scanner.List(t.Context(), req.Files, 0)
	must(t, err)
	result, err := scanner.Infer(t.Context(), req)
	return result, files, err
}

// table returns the columns that the files give, and the rows that a load would send.
func (f folder) table(t *testing.T, req infer.Request) (columns string, rows [][]string) {
	t.Helper()
	result, files, err := f.infer(t, req)
	must(t, err)
	for _, column := range result.Contract.Columns {
		columns += fmt.Sprintf("%s %s, ", column.Name, column.Type)
	}
	options := result.Contract.ReadOptions()
	for i, scanned := range infer.NewScanner(source.Resolver{}).ScanFiles(t.Context(), files, options) {
		must(t, scanned.Err)
		var rewritten bytes.Buffer
		must(t, infer.Rewrite(t.Context(), files[i], scanned.File.Dialect, options, &rewritten))
		records, err := csv.NewReader(&rewritten).ReadAll()
		must(t, err)
		rows = append(rows, records...)
	}
	return columns, rows
}

func TestWorkbooksAndArchivesGiveTheSameTableAsCSV(t *testing.T) {
	for seed := range uint64(30) {
		sheet := randomSheet(rand.New(rand.NewPCG(seed, 0)))
		text, book := asCSV(t, sheet), asWorkbook(t, sheet, seed%2 == 0)
		wantColumns, wantRows := folder{"1.csv": text, "2.csv": text}.table(t, infer.Request{})
		for name, files := range map[string]folder{
			"workbooks":       {"1.xlsx": book, "2.zip": book},
			"a mixed feed":    {"1.csv": text, "2.xlsx": book},
			"an archive":      {"a.zip": folder{"1.csv": text, "in/2.csv": text, "README.txt": []byte("Hello.")}.zipped(t)},
			"a mixed archive": {"a.zip": folder{"1.xlsx": book, "2.csv": text}.zipped(t)},
		} {
			columns, rows := files.table(t, infer.Request{})
			if columns != wantColumns || !slices.EqualFunc(rows, wantRows, slices.Equal) {
				t.Fatalf("seed %d, %s: got %s\n%q\nwant %s\n%q", seed, name, columns, rows, wantColumns, wantRows)
			}
		}
	}
}

func TestACellsTypeAndFormatDecide(t *testing.T) {
	for _, c := range []struct {
		first, second sheetCell
		decimalMark   string
		want          string
	}{
		{numberCell(1.234, ""), numberCell(2.125, ""), ",", "NUMBER(38,9) ."},
		{numberCell(12, "0.00"), numberCell(13, "0.00"), "", "NUMBER(38,9) ."},
		{numberCell(12, ""), textCell("13"), "", "NUMBER(38,0) "},
		{textCell("12"), textCell("13"), "", "VARCHAR "},
		{numberCell(10001, "00000"), numberCell(90210, "00000"), "", "VARCHAR "},
		{textCell("12,50"), textCell("1.234,00"), "", "NUMBER(38,9) ,"},
		{textCell("12,50"), numberCell(24, "0.00"), "", "NUMBER(38,9) ,"},
		{textCell("1.234"), textCell("2.500"), "", "VARCHAR "},
		{numberCell(1.5, ""), textCell("1,234"), "", "VARCHAR "},
	} {
		sheet := [][]sheetCell{{textCell("id"), textCell("value")}, {numberCell(1.5, ""), c.first}, {numberCell(2, ""), c.second}}
		var req infer.Request
		req.Settings.DecimalSeparator = c.decimalMark
		result, _, err := folder{"a.xlsx": asWorkbook(t, sheet, false)}.infer(t, req)
		must(t, err)
		column := result.Contract.Columns[1]
		if got := column.Type.String() + " " + column.Reading.DecimalMark; got != c.want {
			t.Errorf("%v and %v: got %q, want %q", c.first, c.second, got, c.want)
		}
	}
}

func TestASheetOfNothingButTextIsReadLikeCSV(t *testing.T) {
	sheet := [][]sheetCell{{textCell("id"), textCell("code")}, {textCell("1"), textCell("007")}, {textCell("2"), textCell("12")}}
	if columns, _ := (folder{"a.xlsx": asWorkbook(t, sheet, false)}).table(t, infer.Request{}); columns != "ID NUMBER(38,0), CODE VARCHAR, " {
		t.Errorf("got %s", columns)
	}
}

func TestPackedFilesThatAreRefused(t *testing.T) {
	text := []byte("id,name\n1,Ann\n")
	archive, book := folder{"1.csv": text}.zipped(t), asWorkbook(t, randomSheet(rand.New(rand.NewPCG(1, 1))), false)
	for _, c := range []struct {
		files folder
		req   infer.Request
		want  string
	}{
		{folder{"a.zip": folder{"b.zip": archive}.zipped(t)}, infer.Request{}, "a.zip/b.zip: this is a zip archive, which is read only if"},
		{folder{"a.zip": archive}, infer.Request{Engine: infer.Snowflake}, "neither Excel workbooks nor zip archives"},
		{folder{"a.xlsx": book}, infer.Request{Engine: infer.Snowflake}, "neither Excel workbooks nor zip archives"},
		{folder{"a.xlsx": book}, infer.Request{Format: format.Options{Type: evidence.JSON}}, "the file is a workbook, but type is json"},
		{folder{"a.xlsx": text}, infer.Request{Format: format.Options{Type: evidence.XLSX}}, "the file is no workbook"},
	} {
		if _, _, err := c.files.infer(t, c.req); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestPackedMembersShareTheLimitOfTheirArchive(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte("a,b\n" + strings.Repeat("1,2\n", 1<<20)))
	must(t, errors.Join(err, writer.Close()))
	for members, isRefused := range map[int]bool{1: false, 30: true} {
		inside := folder{}
		for i := range members {
			inside[fmt.Sprint(i, ".csv.gz")] = packed.Bytes()
		}
		_, _, err := folder{"a.zip": inside.zipped(t)}.infer(t, infer.Request{})
		if (err != nil) != isRefused || isRefused && !strings.Contains(err.Error(), "it expands to more than") {
			t.Errorf("%d members: got %v", members, err)
		}
	}
}

func TestADamagedArchiveCanBeSetAside(t *testing.T) {
	archive := folder{"1.json": []byte(`{"id":1}`)}.zipped(t)
	result, _, err := folder{"a.zip": archive, "b.zip": archive[:len(archive)/2]}.infer(t, infer.Request{OnError: contract.SkipFile})
	must(t, err)
	if result.Sample.Rows != 1 || !strings.Contains(result.SetAside.Error(), "b.zip: the zip data is damaged") {
		t.Errorf("got %d rows, and set aside %q", result.Sample.Rows, result.SetAside)
	}
	if reason := result.Contract.Dialect.Rewrite; !strings.Contains(reason, "zip archive") {
		t.Errorf("a pipe would be told %q", reason)
	}
}
