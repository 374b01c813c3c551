package warehouse_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/warehouse"
)

func lines(count int, line func(i int) string) []byte {
	var text []byte
	for i := range count {
		text = append(append(text, line(i)...), '\n')
	}
	return text
}

// answers runs the statements of one inference again, and returns the rows of each answer.
func (p *places) answers(pattern string) (answers [][]snowflake.Row) {
	p.t.Helper()
	p.NewStatements()
	_, err := p.infer(externalRoute, pattern, infer.Request{})
	must(p.t, err)
	must(p.t, p.Client.WithSession(p.t.Context(), func(session *snowflake.Session) error {
		for _, statement := range p.NewStatements() {
			rows, err := session.Query(p.t.Context(), statement)
			must(p.t, err)
			if strings.Contains(statement, "METADATA$") {
				answers = append(answers, rows)
			}
		}
		return nil
	}))
	return answers
}

func TestTheAnswerDoesNotGrowWithTheRows(t *testing.T) {
	p := newPlaces(t)
	for extension, layout := range map[string]string{
		"csv":  "%d,SECRET %[1]d,%d.%02d,2024-03-%02dT10:%02d:00Z",
		"json": `{"id":%d,"who":{"name":"SECRET %[1]d"},"price":%d.%02d,"at":["2024-03-%02dT10:%02d:00Z"]}`,
	} {
		var sizes []string
		for _, rows := range []int{400, 4000} {
			name := fmt.Sprintf("%d.%s", rows, extension)
			p.PutObject(lake+name, lines(rows, func(i int) string { return fmt.Sprintf(layout, 10_001+2*i, i%25, i%100, 1+i%31, i%60) }))
			answers := p.answers(name)
			sizes = append(sizes, fmt.Sprint(len(answers), len(answers[0]), len(answers[1])))
			for _, row := range answers[1] {
				if shape := row.Text("shape"); strings.ContainsAny(shape, "S2345678") {
					t.Errorf("the shape %q gives a value away", shape)
				}
			}
		}
		if sizes[0] != sizes[1] {
			t.Errorf("%s: the queries and their rows grew from %s to %s", extension, sizes[0], sizes[1])
		}
	}
}

func TestTheKeysOfMapsAreNotFetchedWithoutEnd(t *testing.T) {
	p := newPlaces(t)
	p.put("maps.json", lines(9000, func(i int) string {
		return fmt.Sprintf(`{"id":%d,"by id":{"a%[1]d":{"n":1,"m":2.5},"b'.%[1]d":{"n":2,"m":1.5}}}`, i)
	}))
	p.agree(t, "maps.json", infer.Request{}, externalRoute)
	if queries := strings.Count(strings.Join(p.Statements(), ""), "COUNT(DISTINCT"); queries != 1 {
		t.Errorf("maps were looked for %d times", queries)
	}
}

func TestOnlyTheChosenFilesAndRecordsAreRead(t *testing.T) {
	p := newPlaces(t)
	p.put("in/a (1).csv", []byte("id\n1\n2\nword\n"))
	p.put("in/b", []byte("id\n3\n"))
	p.put("in/deeper/b", []byte(`{"other":1}`))
	p.put("in/b.bak", []byte("\xff"))
	p.agree(t, "in/{a*,b}", infer.Request{}, everyRoute...)
	p.agree(t, "in/{a*,b}", infer.Request{Format: format.Options{MaxRecords: 2}}, everyRoute...)
	p.agree(t, "in/{a*,b}", infer.Request{Format: format.Options{MaxRecords: 3}}, everyRoute...)
	p.agree(t, "in/deeper/", infer.Request{}, everyRoute...)
}

func TestManyFilesShareQueriesAndLeaveNothing(t *testing.T) {
	p := newPlaces(t)
	const files = 260
	for i := range files {
		p.PutObject(fmt.Sprintf("%sdays/%03d.csv", lake, i), fmt.Appendf(nil, "id,day\n%d,2024-01-31\n", i))
	}
	for _, want := range []int{4, 0} { // two for each batch, and then none for what is known
		p.NewStatements()
		result, err := p.infer(externalRoute, "days", infer.Request{})
		must(t, err)
		queries := 0
		for _, statement := range p.NewStatements() {
			if strings.Contains(statement, "METADATA$") {
				queries++
			} else if strings.HasPrefix(statement, "CREATE") && !strings.HasPrefix(statement, "CREATE TEMPORARY") {
				t.Errorf("sent %s", statement)
			}
		}
		if queries != want || result.Sample.Rows != files {
			t.Errorf("%d queries gave %d rows, want %d queries", queries, result.Sample.Rows, want)
		}
	}
	if left := p.Query("SHOW FILE FORMATS IN SCHEMA {schema}"); len(left) > 0 {
		t.Errorf("%d file formats are left", len(left))
	}
}

func TestFaults(t *testing.T) {
	p := newPlaces(t)
	rows := "id,name\n" + string(lines(500, func(i int) string { return fmt.Sprint(i, ",SECRET") }))
	records := string(lines(500, func(int) string { return `{"name":"SECRET"}` }))
	keyed := "{" + string(lines(60, func(i int) string { return fmt.Sprintf(`"k%d":{"a":[{},{},{},{},{},{},{},{}]},`, i) })) + `"z":{"a":[]}}`
	for name, test := range map[string]struct{ content, want string }{
		"wide.csv":    {rows + "1,SECRET,SECRET\n", "wide.csv, line 502: this row has another number of fields"},
		"narrow.csv":  {rows + "1\n", "narrow.csv, line 502: this row has another number of fields"},
		"blank.csv":   {rows + ",\n", "blank.csv, line 502: Snowflake cannot read this file as it is"},
		"returns.csv": {"id,name\r1,SECRET\r", "because lines end in a bare CR"},
		"bytes.csv":   {rows + "1,SECRET\xff\n", "check type and encoding"},
		"empty.csv":   {"", "no records"},
		"cut.json":    {records + `{"name":"SECRET`, "not valid JSON"},
		"early.json":  {`{"name":SECRET}`, "early.json, line 1"},
		"keyed.json":  {keyed, `because its records are at records_path "*"`},
	} {
		p.PutObject(lake+name, []byte(test.content))
		if _, err := p.infer(externalRoute, name, infer.Request{}); err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s gave %v, want %q", name, err, test.want)
		}
	}
	for _, test := range []struct {
		by   route
		want error
	}{
		{route{root: "@SANDBOX.PUBLIC.NOWHERE/"}, snowflake.ErrNotFound},
		{route{root: internal}, source.ErrNoMatch},
	} {
		if _, err := p.infer(test.by, "wide.csv", infer.Request{}); !errors.Is(err, test.want) {
			t.Errorf("%v gave %v, want %v", test.by, err, test.want)
		}
	}
	if _, err := p.infer(route{lake, infer.Snowflake}, "wide.csv", infer.Request{}); err == nil || !strings.Contains(err.Error(), "reads only stages") {
		t.Errorf("a bucket in the warehouse gave %v", err)
	}
}

func TestOnlyTheWarehouseEngineNeedsAWarehouse(t *testing.T) {
	p := newPlaces(t)
	p.put("a.csv", []byte("id\n1\n"))
	client := snowflake.New(snowflake.Settings{Getenv: func(name string) string {
		if name == "SNOWFLAKE_WAREHOUSE" {
			return ""
		}
		return p.Getenv(name)
	}})
	defer client.Close()
	p.scanner = warehouse.NewScanner(client, nil)
	p.agree(t, "a.csv", infer.Request{}, route{root: internal})
	if _, err := p.infer(externalRoute, "a.csv", infer.Request{}); !errors.Is(err, snowflake.ErrNoWarehouse) || !strings.Contains(err.Error(), "needs a warehouse, even to plan") {
		t.Errorf("got %v", err)
	}
}

func TestHeadsAreReadByTheContract(t *testing.T) {
	p := newPlaces(t)
	expected := &evidence.Expected{
		Type: evidence.CSV, Delimiter: ",", Quote: `"`, Header: true, Names: map[string]bool{"ID": true, "NAME": true}, Width: 2,
	}
	rows := strings.Repeat("9\tx\n", 1000)
	for name, test := range map[string]struct {
		content string
		want    finding.Code
	}{
		"fits.csv":   {"Staff\n\nName;ID\nAnn;1\n", ""},
		"lost.csv":   {"Ann,unknown\nBob,2\n", finding.MissingHeader},
		"quotes.csv": {"id\tname\n1\t\"\n2\t\"\n" + rows, finding.OtherDialect},
		"far.csv":    {"id\tname\n" + rows + "1\t\"\n2\t\"\n", finding.OtherDialect},
		"lines.csv":  {"id\tname\n" + rows + "1\t\"a\nb\"\n", ""},
		"utf8.csv":   {"id,name\n1,Müller\n", finding.WrongEncoding},
		"other.json": {`{"id":1}`, finding.OtherFileType},
	} {
		p.PutObject(lake+name, []byte(test.content))
		files, _, err := source.Resolver{Stages: p.scanner.Warehouse.(source.StageReader)}.List(t.Context(), []string{externalRoute.root + name}, 0)
		must(t, err)
		scanned := p.scanner.Warehouse.Scan(t.Context(), files, format.Options{Expected: expected, Encoding: "windows-1252"})[0]
		if got, _ := finding.In(scanned.Err); got.Code != test.want || (scanned.Err == nil) != (test.want == "") {
			t.Errorf("%s gave %v, want %q", name, scanned.Err, test.want)
		}
	}
}

func TestRowsThatAreNoDataShowInLongFiles(t *testing.T) {
	p := newPlaces(t)
	const header = "item,amount\n"
	rows := string(lines(500, func(i int) string { return fmt.Sprintf("part %d,%d.25", i, i%7) }))
	regions := strings.ReplaceAll(rows, "part", "East,part")
	for name, text := range map[string]string{
		"totals":          header + rows + "Total,1619.00\n",
		"unlabelled":      header + rows + ",1619.00\n",
		"note":            header + rows + "Source: a ministry,\n",
		"header":          header + rows + header + rows,
		"subtotal":        header + "a,10\nb,25\nSubtotal,35\n" + rows,
		"further down":    header + rows + "Subtotal,1619.00\n" + rows,
		"of a group":      "region," + header + regions + "East Total,,1619.00\n" + regions,
		"in a later cell": "region," + header + regions + "East,Total,1619.00\n" + regions,
	} {
		p.put(name+".csv", []byte(text))
		if _, err := p.infer(externalRoute, name+".csv", infer.Request{}); !strings.Contains(fmt.Sprint(err), `engine = "local"`) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := p.infer(externalRoute, "further down.csv", infer.Request{}); !strings.Contains(fmt.Sprint(err), "line 502") {
		t.Errorf("the subtotal's line is not named: %v", err)
	}
	p.agree(t, "totals.csv", infer.Request{Format: format.Options{SkipFooter: new(0)}}, externalRoute)
	p.put("firm.csv", []byte(header+rows+"Total,3.25\n"))
	p.agree(t, "firm.csv", infer.Request{}, externalRoute)
	p.put("odd.csv", []byte(header+rows+"Total Wine,9000.25\npart,\n"+rows))
	p.agree(t, "odd.csv", infer.Request{}, externalRoute)
}
