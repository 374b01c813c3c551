package load_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/load"
	"terraform-provider-inferred/internal/resolve"
)

// many is enough files for a load to join them.
const many = 500

var withPlaces = infer.Request{Settings: resolve.Settings{Metadata: resolve.MetadataColumns{FileName: "SOURCE", RowNumber: "LINE"}}}

// wantPlace expects the file's name and the row number that an id has.
func (f *fixture) wantPlace(id int, want string) {
	f.t.Helper()
	if want := fmt.Sprint(id, "|", f.path(want)); !slices.Contains(f.rows("ID", "SOURCE", "LINE"), want) {
		f.t.Fatalf("there is no row %s", want)
	}
}

// wantStaged applies, and expects so many files in the stage when the first COPY starts.
func (f *fixture) wantStaged(want int) {
	f.t.Helper()
	f.wantPending(true)
	loader, staged := f.loader(), 0
	loader.Progress = onProgress("copying", func() { staged = max(staged, f.stagedFiles()) })
	result, err := loader.Apply(f.t.Context(), f.Request, f.memory)
	must(f.t, err)
	f.save(result.Memory)
	f.totals, f.Proven = result.Totals, f.Files
	if staged != want {
		f.t.Fatalf("%d files were staged, want %d", staged, want)
	}
	f.wantPending(false)
}

func TestSmallFilesAreJoined(t *testing.T) {
	t.Parallel()
	runScenarios(t, []scenario{
		{"CSV as it is saved in many ways", func(f *fixture) {
			spellings := []string{"id,note\n%d,\"a\nb\"\n", "\ufeffid,note\r\n%d,\"a\nb\"", "Report\n\nid;note\n%d;\"a\nb\"\n\n"}
			for i := range many {
				f.write(fmt.Sprintf("%d.csv", i), fmt.Sprintf(spellings[i%len(spellings)], i))
			}
			f.compress("7.csv")
			f.write(`a "b",c.csv`, "id,note\n500,\"a\nb\"\n501,\"a\nb\"\n")
			f.create(withPlaces)
			f.wantStaged(1)
			f.wantPlace(501, `a "b",c.csv|2`)
			f.wantPlace(7, "7.csv.gz|1")
			wantRows(f.t, f.rows("COUNT(*)", "COUNT(DISTINCT ID)", "MIN(NOTE)", "MAX(NOTE)"), "502|502|a\nb|a\nb")
			f.wantTotals(load.Totals{RowsLoaded: many + 2, FilesLoaded: many + 1})
		}},
		{"JSON arrays and lines", func(f *fixture) {
			spellings := []string{`[{"id": %d, "price": 1.50}]`, `{"id": %d, "price": 1.50}`}
			for i := range many {
				f.write(fmt.Sprintf("%d.json", i), fmt.Sprintf(spellings[i%len(spellings)], i))
			}
			f.write("0.json", "[\n{\"id\": 0},\n{\n\"id\": 500, \"price\": 1.50\n}\n]")
			f.create(withPlaces)
			f.wantStaged(1)
			f.wantPlace(500, "0.json|2")
			wantRows(f.t, f.rows("COUNT(DISTINCT ID)", "SUM(PRICE)::NUMBER"), "501|750")
		}},
		{"partition folders, and a file too large to join", func(f *fixture) {
			for i := range many {
				f.writeIDs(fmt.Sprintf("rest=%d/%d.csv", i%3, i), i)
			}
			f.write("rest=0/0.csv", "id,note\n0,"+strings.Repeat("long", 1<<18)+"\n")
			f.create(infer.Request{})
			f.wantStaged(2)
			wantRows(f.t, f.rows("COUNT(*)", "MAX(ABS(ID % 3 - REST))"), "500|0")
		}},
		{"the last file wins a merge, whatever its layout", func(f *fixture) {
			f.Mode, f.Key = load.Merge, []string{"ID"}
			for i := range many {
				f.write(fmt.Sprintf("%03d.csv", i), fmt.Sprintf("id,n\n%d,%d\n", i%2, i))
			}
			f.write("250.csv", "n,id\n250,0\n250,1\n")
			f.create(infer.Request{})
			f.wantStaged(2)
			wantRows(f.t, f.rows("ID", "N"), "0|498", "1|499")
		}},
		{"both the ledger and the state are lost", func(f *fixture) {
			for i := range many {
				f.writeIDs(fmt.Sprintf("%d.csv", i), i)
			}
			f.create(infer.Request{})
			f.apply()
			f.sql("DROP TABLE {ledger}")
			f.loseState()
			f.wantStop("on_uncertain")
			f.OnUncertain = load.SkipUncertain
			f.apply()
			f.OnUncertain = load.RefuseUncertain
			f.writeIDs("new.csv", many)
			f.apply()
			wantRows(f.t, f.rows("COUNT(*)"), "501")
		}},
		{"a file that Snowflake refuses is named", func(f *fixture) {
			for i := range many {
				f.writeIDs(fmt.Sprintf("%d.csv", i), i)
			}
			f.write("77.csv", "id,note\n77,longer\n")
			f.create(infer.Request{})
			f.sql("ALTER TABLE {table} DROP COLUMN NOTE", "ALTER TABLE {table} ADD COLUMN NOTE VARCHAR(4)")
			f.wantStop("77.csv")
			f.OnError = contract.SkipFile
			result := f.apply()
			wantRows(f.t, f.rows("COUNT(*)"), "499")
			if !strings.HasPrefix(result.Summary[f.path("77.csv")], "rejected") {
				f.t.Errorf("the summary is %v", result.Summary)
			}
		}},
	})
}
