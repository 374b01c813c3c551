package load_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-inferred/internal/acctest/account"
	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/load"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/warehouse"
)

// fixture is one table, a folder of files and the state of a load between them.
type fixture struct {
	*account.Account
	load.Request
	t      *testing.T
	dir    string
	name   string
	memory load.Memory
	totals load.Totals
}

// newFixture takes the table's name from the test's, so that subtests can share an account.
func newFixture(t *testing.T, a *account.Account) *fixture {
	t.Helper()
	f := &fixture{Account: a, t: t, dir: filepath.ToSlash(t.TempDir()), name: strings.ToUpper(filepath.Base(t.Name()))}
	f.Request = load.Request{Files: []string{f.dir + "/**/*"}, OnError: contract.Abort}
	return f
}

func (f *fixture) path(name string) string { return f.dir + "/" + name }

func (f *fixture) write(name, content string) {
	f.t.Helper()
	must(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	must(f.t, os.WriteFile(f.path(name), []byte(content), 0o600))
}

// writeIDs writes a CSV file with a row for each id.
func (f *fixture) writeIDs(name string, ids ...int) {
	f.t.Helper()
	text := []byte("id,note\n")
	for _, id := range ids {
		text = fmt.Appendf(text, "%d,text\n", id)
	}
	f.write(name, string(text))
}

func (f *fixture) move(from, to string) {
	f.t.Helper()
	must(f.t, os.MkdirAll(filepath.Dir(f.path(to)), 0o755))
	must(f.t, os.Rename(f.path(from), f.path(to)))
}

// compress does what gzip does to a file.
func (f *fixture) compress(name string) {
	f.t.Helper()
	content, err := os.ReadFile(f.path(name))
	must(f.t, err)
	f.write(name+".gz", gzipped(f.t, string(content)))
	f.remove(name)
}

func (f *fixture) remove(name string) {
	f.t.Helper()
	must(f.t, os.Remove(f.path(name)))
}

// create infers the table from the load's files, and creates it with an internal stage.
func (f *fixture) create(req infer.Request) {
	f.t.Helper()
	f.infer(req)
	f.createTable()
	f.sql("CREATE STAGE " + f.Ref.Stage.String())
}

func (f *fixture) infer(req infer.Request) {
	f.t.Helper()
	if req.Files == nil {
		req.Files = f.Files
	}
	result, err := infer.NewScanner(source.Resolver{}).Infer(f.t.Context(), req)
	must(f.t, err)
	objects := contract.Objects{Table: f.Name(f.name), Stage: new(f.Name(f.name + "_STAGE")), Ledger: f.Name(f.name + "_LOADS")}
	f.Ref, err = contract.DecodeRef(contract.Ref{Objects: objects, Contract: result.Contract}.Encode())
	must(f.t, err)
}

func (f *fixture) createTable() {
	f.t.Helper()
	ddl, _ := sqlgen.DDL(f.Ref.Table, f.Ref.Contract, nil)
	f.sql(ddl)
}

// sql runs statements in which {table}, {stage} and {ledger} are the fixture's.
func (f *fixture) sql(statements ...string) {
	f.t.Helper()
	names := strings.NewReplacer("{table}", f.Ref.Table.String(), "{stage}", f.Ref.Stage.String(), "{ledger}", f.Ref.Ledger.String())
	for _, statement := range statements {
		must(f.t, f.Client.Exec(f.t.Context(), names.Replace(statement)))
	}
}

// loader stands for one run of the provider.
func (f *fixture) loader() *load.Loader {
	client := f.Connect()
	return &load.Loader{Client: client, Scanner: warehouse.NewScanner(client, nil), Now: time.Now}
}

// save keeps a memory as state does.
func (f *fixture) save(memory load.Memory) {
	f.t.Helper()
	data, err := json.Marshal(memory)
	must(f.t, err)
	f.memory = load.Memory{}
	must(f.t, json.Unmarshal(data, &f.memory))
}

// plan refreshes the memory and plans.
func (f *fixture) plan() (load.Preview, error) {
	f.t.Helper()
	loader := f.loader()
	refreshed, err := loader.Refresh(f.t.Context(), f.memory)
	must(f.t, err)
	f.save(refreshed.Memory)
	return loader.Plan(f.t.Context(), f.Request, f.memory)
}

// tryApply applies the last plan, if there was one.
func (f *fixture) tryApply() (load.Result, error) {
	f.t.Helper()
	result, err := f.loader().Apply(f.t.Context(), f.Request, f.memory)
	if err == nil {
		f.save(result.Memory)
		f.totals, f.Proven = result.Totals, f.Files
	}
	return result, err
}

// apply expects a plan that is not empty, applies it, and expects the next to be empty.
func (f *fixture) apply() load.Result {
	f.t.Helper()
	f.wantPending(true)
	result, err := f.tryApply()
	must(f.t, err)
	f.wantPending(false)
	return result
}

// wantStop expects the plan, or else the apply, to fail.
func (f *fixture) wantStop(parts ...string) {
	f.t.Helper()
	_, err := f.plan()
	if err == nil {
		_, err = f.tryApply()
	}
	wantError(f.t, err, parts...)
}

// otherLoad returns a second load of the table, with a state of its own.
func (f *fixture) otherLoad(patterns ...string) *fixture {
	other := *f
	other.loseState()
	other.Files = nil
	for _, pattern := range patterns {
		other.Files = append(other.Files, f.path(pattern))
	}
	return &other
}

// ledgerRows returns the outcome, path and rows of each of the ledger's rows about a file.
func (f *fixture) ledgerRows() (lines []string) {
	for _, row := range f.Query("SELECT * FROM " + f.Ref.Ledger.String() + " WHERE PATH IS NOT NULL ORDER BY ID") {
		lines = append(lines, fmt.Sprint(row.Text("OUTCOME"), " ", strings.TrimPrefix(row.Text("PATH"), f.dir+"/"), " ", row.Int("ROWS_LOADED")))
	}
	return lines
}

func (f *fixture) stagedFiles() int {
	return len(f.Query(sqlgen.List(catalog.StagePath{Stage: *f.Ref.Stage})))
}

func (f *fixture) loseState() { f.memory, f.Proven = load.Memory{}, nil }

func (f *fixture) wantPending(want bool) {
	f.t.Helper()
	preview, err := f.plan()
	must(f.t, err)
	if preview.Pending != want {
		f.t.Fatalf("the plan has files pending: %t, want %t", preview.Pending, want)
	}
}

// rows returns a line for each row, with the values of the expressions between bars.
func (f *fixture) rows(expressions ...string) []string {
	f.t.Helper()
	selected := make([]string, len(expressions))
	for i, expression := range expressions {
		selected[i] = fmt.Sprintf("%s AS V%d", expression, i)
	}
	rows, err := f.Client.Query(f.t.Context(), "SELECT "+strings.Join(selected, ", ")+" FROM "+f.Ref.Table.String())
	must(f.t, err)
	lines := make([]string, len(rows))
	for r, row := range rows {
		cells := make([]string, len(expressions))
		for i := range cells {
			if cells[i] = row.Text(fmt.Sprint("V", i)); row.Null(fmt.Sprint("V", i)) {
				cells[i] = "NULL"
			}
		}
		lines[r] = strings.Join(cells, "|")
	}
	slices.Sort(lines)
	return lines
}

func (f *fixture) wantIDs(want string) {
	f.t.Helper()
	if got := strings.Join(f.rows("ID"), " "); got != want {
		f.t.Fatalf("the table has the ids %q, want %q", got, want)
	}
}

func (f *fixture) wantTotals(want load.Totals) {
	f.t.Helper()
	if got := f.totals; got != want {
		f.t.Fatalf("the totals are %+v, want %+v", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	wantText(t, err.Error(), parts...)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantRows(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got the rows %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scenario is a test's name and its story.
type scenario struct {
	name string
	run  func(f *fixture)
}

// runScenarios gives each scenario its own table, in one account.
func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	a := account.New(t)
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) { s.run(newFixture(t, a)) })
	}
}

// countStatements counts those that begin with a word.
func countStatements(statements []string, word string) (n int) {
	for _, statement := range statements {
		if strings.HasPrefix(statement, word) {
			n++
		}
	}
	return n
}

// onProgress returns a Progress that acts at each step whose message begins with a word.
func onProgress(word string, act func()) func(context.Context, string) {
	return func(_ context.Context, message string) {
		if strings.HasPrefix(message, word) {
			act()
		}
	}
}
