package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// parts are a workbook's XML, as no library would write it.
type parts map[string]string

const sheetPart = "xl/worksheets/sheet1.xml"

func linkTo(id, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id=%q Type="http://purl.oclc.org/ooxml/officeDocument/relationships/%s" Target=%q/>`, id, kind, target)
}

// book is a strict workbook with one sheet, whose dimension is wrong.
func book(rows string) parts {
	return parts{
		"_rels/.rels":     "<Relationships>" + linkTo("a", "officeDocument", "xl/workbook.xml") + "</Relationships>",
		"xl/workbook.xml": `<workbook><sheets><sheet name="Data" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": "<Relationships>" + linkTo("1", "worksheet", "worksheets/sheet1.xml") + linkTo("2", "worksheet", "/xl/Other.xml") +
			linkTo("3", "chartsheet", "chart.xml") + linkTo("4", "styles", "styles.xml") + linkTo("5", "sharedStrings", "strings.xml") + "</Relationships>",
		sheetPart: sheetOf(rows),
	}
}

func sheetOf(rows string) string {
	return `<?xml version="1.0"?><worksheet><dimension ref="A1"/><sheetData>` + rows + "</sheetData></worksheet>"
}

func (p parts) with(name, content string) parts {
	changed := maps.Clone(p)
	changed[name] = content
	return changed
}

func (p parts) pack(t testing.TB) []byte {
	t.Helper()
	var stored bytes.Buffer
	w := zip.NewWriter(&stored)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		part, err := w.Create(name)
		if err == nil {
			_, err = part.Write([]byte(p[name]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return stored.Bytes()
}

func text(s string) string   { return `<c t="inlineStr"><is><t>` + s + "</t></is></c>" }
func number(s string) string { return "<c><v>" + s + "</v></c>" }
func row(cells ...string) string {
	return "<row>" + strings.Join(cells, "") + "</row>"
}

var header = row(text("id"), text("value"))

// read scans and rewrites a workbook that arrives as a stream.
func read(t *testing.T, stored []byte, opts format.Options) (*evidence.File, string, error) {
	t.Helper()
	input := func() format.Input {
		return format.Input{Name: "a.xlsx", Stream: bytes.NewReader(stored), Size: int64(len(stored))}
	}
	file, err := Scan(t.Context(), input(), opts)
	if err != nil {
		return nil, "", err
	}
	var out strings.Builder
	err = Rewrite(t.Context(), input(), file.Dialect, opts, &out)
	return file, out.String(), err
}

func TestCells(t *testing.T) {
	const strs = `<sst><si><t>plain</t></si><si/><si><r><rPr><b/></rPr><t xml:space="preserve">東 </t></r><r><t>京</t></r><rPh><t>キョウ</t></rPh></si></sst>`
	for _, c := range []struct{ cell, format, want string }{
		{cell: number("0.30000000000000004"), want: "0.3"},
		{cell: number("4.0999999999999996"), want: "4.1"},
		{cell: number("1.0000000000000001E-5"), want: "0.00001"},
		{cell: number("5.5511151231257827E-17"), want: "5.55111512312578e-17"},
		{cell: number("1.2345678901234501E+18"), want: "1234567890123450000"},
		{cell: number("9007199254740993"), want: "9007199254740993"},
		{cell: number("1E+30"), want: "1e+30"},
		{cell: number("-0"), want: "0"},
		{cell: number("7.0"), want: "7"},
		{number("0.125"), "0.0%", "0.125"},
		{number("1234.567"), `"$"#,##0.00;[Red]\("$"#,##0.00\)`, "1234.567"},
		{number("3"), `0 "days"`, "3"},
		{number("3"), `General "days"`, "3"},
		{number("3"), `[Red]General`, "3"},
		{number("3"), `0.00 USD`, "3"},
		{number("300"), `00E+00`, "300"},
		{number("2134"), "00000", "02134"},
		{number("1234567"), "00000", "1234567"},
		{number("21.5"), "00000", "21.5"},
		{number("12345678"), `000\-00\-0000`, "012-34-5678"},
		{number("42"), `"INV-"0000`, "INV-0042"},
		{number("45293"), "14", "2024-01-02"},
		{number("45293"), "31", "2024-01-02"},
		{number("45293"), "22", "2024-01-02 00:00:00"},
		{number("45293"), `[$-409]mmmm;@`, "2024-01-02"},
		{number("45293"), `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "2024-01-02"},
		{number("45293.5"), "DD/MM/YYYY", "2024-01-02 12:00:00"},
		{number("45293.999999999"), "d/m/y", "2024-01-03"},
		{number("45293.000001423611"), "yyyy-mm-dd hh:mm:ss.000", "2024-01-02 00:00:00.123"},
		{number("45293.25"), "h:mm AM/PM", "2024-01-02 06:00:00"},
		{number("0.39583333333333331"), "20", "09:30:00"},
		{number("0"), "mm:ss.0", "00:00:00"},
		{number("1.5"), "[h]:mm", "36:00:00"},
		{number("-0.5"), "46", "-12:00:00"},
		{number("0"), "14", "1900-01-00"},
		{number("1"), "14", "1900-01-01"},
		{number("59"), "14", "1900-02-28"},
		{number("60"), "14", "1900-02-29"},
		{number("61"), "14", "1900-03-01"},
		{number("-1"), "14", "1899-12-29"},
		{number("2958465"), "14", "9999-12-31"},
		{number("20240102"), "14", "20240102"},
		{`<c t="d"><v>2024-01-02T00:00:00Z</v></c>`, "14", "2024-01-02"},
		{`<c t="d"><v>2024-01-02T10:29:59.99999979</v></c>`, "22", "2024-01-02 10:30:00"},
		{`<c t="d"><v>09:30:00.00000021</v></c>`, "20", "09:30:00"},
		{text("007"), "14", "007"},
		{cell: text(" a &amp; b, &quot;c&quot; "), want: `" a & b, ""c"" "`},
		{cell: text("a_x000D_\nb"), want: "\"a\r\nb\""},
		{cell: text("_x000B__x001A__x000C_"), want: "\"\v\x1a\f\""},
		{cell: text("_x005F_x000D_ _xD83D__xDE00_ _x1_"), want: "_x000D_ 😀 _x1_"},
		{cell: text("a<![CDATA[<b>]]><!-- no -->c"), want: "a<b>c"},
		{cell: `<x:c t='s'> <x:v>0</x:v> </x:c>`, want: "plain"},
		{cell: `<c t="s"><v>1</v></c>`},
		{cell: `<c t="s"><v>2</v></c>`, want: "東 京"},
		{cell: `<c t="b"><v>0</v></c>`, want: "FALSE"},
		{cell: `<c><f>A2*2</f><v>2</v></c>`, want: "2"},
		{cell: `<c><f t="shared" si="0"/><v>0</v></c>`, want: "0"},
		{cell: `<c t="str"><f>""</f><v></v></c>`},
		{cell: `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`},
		{cell: `<c/><c r="XFD2" s="0"/>`},
	} {
		id, declared := cmp.Or(c.format, "0"), ""
		if builtInFormats[id] == "" && id != "0" {
			id, declared = "164", `<numFmt numFmtId="164" formatCode='`+c.format+`'/>`
		}
		styles := `<styleSheet><numFmts>` + declared + `</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="` + id + `"/></cellXfs><dxfs><dxf><numFmt numFmtId="164" formatCode="h"/></dxf></dxfs></styleSheet>`
		cell := strings.Replace(c.cell, "<c", `<c s="1"`, 1)
		stored := book(header+row(number("1"), cell)).with("xl/styles.xml", styles).with("xl/strings.xml", strs).pack(t)
		_, got, err := read(t, stored, format.Options{})
		if want := "id,value\n1," + c.want + "\n"; err != nil || got != want {
			t.Errorf("%s as %s: got %q, %v; want %q", c.cell, c.format, got, err, want)
		}
	}
}

func TestChoosingTheSheet(t *testing.T) {
	const two = `<sheet name="Data" r:id="1"/><sheet name="Chart" r:id="3"/><sheet name="P&amp;L" r:id="2"/>`
	other := row(text("other"), text("names")) + row(number("1"), number("2"))
	for _, c := range []struct{ sheets, other, setting, want string }{
		{two, other, "", `several sheets hold data: "Data", "P&L"; set sheet`},
		{two, other, "p&l", "other,names\n"},
		{two, other, "Costs", `no sheet "Costs", only "Data", "P&L"; set sheet`},
		{two, row(`<c s="0"/>`), "", "id,value\n"},
		{`<sheet name="Old" state="veryHidden" r:id="2"/><sheet name="Data" r:id="1"/>`, other, "", "id,value\n"},
		{`<sheet name="Old" state="hidden" r:id="2"/><sheet name="Data" r:id="1"/>`, other, "Old", "other,names\n"},
		{`<sheet name="Old" state="hidden" r:id="1"/><sheet name="Empty" r:id="2"/>`, "", "", `only hidden sheets hold data: "Old"`},
	} {
		stored := book(header+row(number("1"), number("2"))).with("xl/other.xml", sheetOf(c.other)).
			with("xl/workbook.xml", "<workbook><sheets>"+c.sheets+"</sheets></workbook>").pack(t)
		_, got, err := read(t, stored, format.Options{Sheet: c.setting})
		if got = fmt.Sprint(got, err); !strings.Contains(got, c.want) {
			t.Errorf("%s with %q: got %q, want %q", c.sheets, c.setting, got, c.want)
		}
	}
}

func TestAnEmptySheetIsPassedOver(t *testing.T) {
	file, rewritten, err := read(t, book("").pack(t), format.Options{})
	if err != nil || !file.Empty() || rewritten != "" {
		t.Errorf("got %+v, %q, %v", file, rewritten, err)
	}
}

func TestLinesAreRows(t *testing.T) {
	rows := row(text("Sales\nby\nday")) + `<row r="3">` + text("id") + text("Unit\nprice") + "</row>" +
		row(number("1"), text("a\nb\nc")) + `<row r="7" hidden="1">` + number("2") + "</row>" +
		`<row r="9">` + number("3") + `<c t="e"><v>#N/A</v></c></row><row><c r="B10"><v>4.5</v></c></row>`
	merges := `</sheetData><mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A9:A10"/></mergeCells>`
	stored := book("").with(sheetPart, strings.Replace(sheetOf(rows), "</sheetData>", merges, 1)).pack(t)
	for _, opts := range []format.Options{{}, {SkipLines: new(2), Delimiter: ";", Escape: `\`, Encoding: "utf-16le"}} {
		file, rewritten, err := read(t, stored, opts)
		if want := "id,Unit price\n1,\"a\nb\nc\"\n2,\n3,\n,4.5\n"; err != nil || rewritten != want {
			t.Fatalf("got %q, %v", rewritten, err)
		}
		if line := file.Records.Lookup(evidence.Key{Name: "Unit\nprice"}).First(evidence.Numbers).Line; line != 10 {
			t.Errorf("the number is on line %d", line)
		}
		for _, want := range []string{"line 7: hidden rows", "line 9: cells that show an error", "line 10: merged cells"} {
			if !strings.Contains(file.Warnings.Error(), want) {
				t.Errorf("no %q in %q", want, file.Warnings)
			}
		}
	}
}

func TestAWiderRowFarDownAddsAColumn(t *testing.T) {
	rows := header + strings.Repeat(row(number("1"), number("2")), 20*firstRows) + row(number("1"), number("2"), text("late"))
	file, rewritten, err := read(t, book(rows).pack(t), format.Options{})
	if err != nil || len(file.Records.Fields) != 3 || !strings.HasSuffix(rewritten, "\n1,2,\n1,2,late\n") {
		t.Errorf("got %v", err)
	}
}

func TestSharedStringsOutgrowMemory(t *testing.T) {
	const count = 3000
	long := func(i int) string { return fmt.Sprint("t", i, strings.Repeat("x", i*2)) }
	var strs, rows, want strings.Builder
	for i, pick := range rand.New(rand.NewPCG(1, 1)).Perm(count) {
		strs.WriteString("<si><t>" + long(i) + "</t></si>")
		rows.WriteString(row(number("1"), fmt.Sprintf(`<c t="s"><v>%d</v></c>`, pick)))
		want.WriteString("1," + long(pick) + "\n")
	}
	_, got, err := read(t, book(header+rows.String()).with("xl/strings.xml", "<sst>"+strs.String()+"</sst>").pack(t), format.Options{})
	if err != nil || got != "id,value\n"+want.String() {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestRefusals(t *testing.T) {
	second := func(cell string) parts { return book(header + row(number("1"), cell)) }
	const toCalculate = `<workbook><sheets><sheet name="Data" r:id="1"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>`
	repeated := book(header+strings.Repeat(row(number("1"), `<c t="s"><v>0</v></c>`), 120)).
		with("xl/strings.xml", "<sst><si><t>"+strings.Repeat("x", maxText)+"</t></si></sst>")
	for _, c := range []struct {
		parts parts
		want  string
	}{
		{second("<c><f>A2*2</f><v/></c>"), "line 2: a formula was saved without its result"},
		{second(`<c t="str"><f>A2*2</f></c>`), "line 2: a formula was saved without its result"},
		{second("<c><f>A2*2</f><v>0</v></c>").with("xl/workbook.xml", toCalculate), "line 2: a formula was saved without its result"},
		{second(`<c t="s"><v>5</v></c>`), "line 2: the workbook is damaged"},
		{second(`<c s="5"><v>5</v></c>`), "style is missing"},
		{second(`<c r="A2"><v>5</v></c>`), "out of order"},
		{second(`<c r="XFD2"><v>5</v></c>`), "reaches column 16384"},
		{second(text("&secret;")), "malformed"},
		{second(text(strings.Repeat("x", 3*maxText))), "longer than 1 MB"},
		{book(header + `<row r="1"/>`), "out of order"},
		{book("").with(sheetPart, "<worksheet><sheetData>"+header+header), "cut off"},
		{repeated, "expands to more than 100 MB"},
		{parts{"a.csv": "a,b"}, "this is a zip archive"},
		{parts{"xl/workbook.bin": ""}, ".xlsb"},
		{parts{"mimetype": "", "content.xml": ""}, ".ods"},
		{book("").with("xl/workbook.xml", "<document/>"), "without a worksheet"},
	} {
		_, _, err := read(t, c.parts.pack(t), format.Options{})
		if f, _ := finding.In(err); f.At.File != "a.xlsx" || !strings.Contains(f.Error(), c.want) || strings.Contains(f.Error(), "secret") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestDamageIsAFinding(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	whole := book(header+`<row r="3" hidden="0"><c r="A3" s="0"><f>1</f><v>1.5</v></c><c t="s"><v>0</v></c></row><!-- c -->`).
		with("xl/strings.xml", "<sst><si><t>a&amp;<![CDATA[b]]></t></si></sst>").with("xl/styles.xml", `<s><cellXfs><xf numFmtId="14"/></cellXfs></s>`)
	names := slices.Sorted(maps.Keys(whole))
	const markup = `<>/"'&;=!?-[ 9Ax`
	for range 300 {
		name := names[random.IntN(len(names))]
		xml := []byte(whole[name])
		xml[random.IntN(len(xml))] = markup[random.IntN(len(markup))]
		_, _, err := read(t, whole.with(name, string(xml)).pack(t), format.Options{})
		if _, isFinding := finding.In(err); err != nil && !isFinding {
			t.Errorf("%s: %v", xml, err)
		}
	}
}

func TestALargeSheetWithAWrongChecksumIsRefused(t *testing.T) {
	line := row(number("1"), number("2"))
	large := book(header + strings.Repeat(line, 3*aheadSize/len(line)))
	stored := large.pack(t)
	checksum := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte(large[sheetPart])))
	_, _, err := read(t, bytes.ReplaceAll(stored, checksum, []byte("none")), format.Options{})
	if f, _ := finding.In(err); !strings.Contains(f.Problem, "damaged") {
		t.Errorf("got %v", err)
	}
}
