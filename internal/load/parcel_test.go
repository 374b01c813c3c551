package load_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/load"
)

// many is enough files for a load to join them.
const many = 500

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
			f.create(infer.Request{})
			f.wantStaged(1)
			wantRows(f.t, f.rows("COUNT(*)", "COUNT(DISTINCT ID)", "MIN(NOTE)", "MAX(NOTE)"), "500|500|a\nb|a\nb")
			f.wantTotals(load.Totals{RowsLoaded: many, FilesLoaded: many})
		}},
		{"JSON arrays and lines", func(f *fixture) {
			spellings := []string{`[{"id": %d, "price": 1.50}]`, `{"id": %d, "price": 1.50}`}
			for i := range many {
				f.write(fmt.Sprintf("%d.json", i), fmt.Sprintf(spellings[i%len(spellings)], i))
			}
			f.create(infer.Request{})
			f.wantStaged(1)
			wantRows(f.t, f.rows("COUNT(DISTINCT ID)", "SUM(PRICE)::NUMBER"), "500|750")
		}},
		{"the last file wins a merge, whatever its layout", func(f *fixture) {
			f.Mode, f.Key = load.Merge, []string{"ID"}
			for i := range many {
				f.write(fmt.Sprintf("%03d.csv", i), fmt.Sprintf("id,n\n%d,%d\n", i%2, i))
			}
			f.write("250.csv", "n,id\n250,0\n250,1\n")
			f.create(infer.Request{})
			f.wantStaged(3)
			wantRows(f.t, f.rows("ID", "N"), "0|498", "1|499")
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
