package load_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-inferred/internal/acctest/account"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/load"
	"terraform-provider-inferred/internal/resolve"
)

const day = 24 * time.Hour

var withFileName = infer.Request{Settings: resolve.Settings{Metadata: resolve.MetadataColumns{FileName: "SOURCE"}}}

// loaded starts a story with the ids 1 and 2 loaded from a.csv, and 3 from b.csv.
func loaded(story func(f *fixture)) func(f *fixture) {
	return func(f *fixture) {
		f.writeIDs("a.csv", 1, 2)
		f.writeIDs("b.csv", 3)
		f.create(withFileName)
		f.apply()
		story(f)
	}
}

// withAndWithoutState runs each story twice, since only the ledger decides.
func withAndWithoutState(t *testing.T, scenarios []scenario) {
	t.Helper()
	var both []scenario
	for _, s := range scenarios {
		lost := func(f *fixture) {
			f.loseState()
			s.run(f)
		}
		both = append(both, scenario{s.name, loaded(s.run)}, scenario{s.name + " without state", loaded(lost)})
	}
	runScenarios(t, both)
}

func TestLifeOfFiles(t *testing.T) {
	t.Parallel()
	withAndWithoutState(t, []scenario{
		{"a new file", func(f *fixture) {
			f.writeIDs("c.csv", 4)
			wantText(f.t, f.apply().Summary[f.path("c.csv")], "loaded: 1 row")
			f.wantIDs("1 2 3 4")
			f.wantTotals(load.Totals{RowsLoaded: 4, FilesLoaded: 3})
			wantRows(f.t, f.ledgerRows(), "loaded a.csv 2", "loaded b.csv 1", "loaded c.csv 1")
		}},
		{"a download is finished", func(f *fixture) {
			f.writeIDs("c.csv.part", 4)
			f.writeIDs("d.csv", 6)
			f.apply()
			f.remove("c.csv.part")
			f.writeIDs("c.csv", 4, 5)
			f.apply()
			f.wantIDs("1 2 3 4 5 6")
		}},
		{"a file is compressed, and another moved", func(f *fixture) {
			f.compress("a.csv")
			f.move("b.csv", "done/b.csv")
			wantText(f.t, f.apply().Summary[f.path("a.csv.gz")], "loaded earlier: 2 rows")
			f.wantIDs("1 2 3")
			wantRows(f.t, f.ledgerRows()[2:], "moved a.csv.gz 0", "moved done/b.csv 0")
			f.writeIDs("b.csv", 4)
			f.apply()
			f.wantIDs("1 2 3 4")
		}},
		{"a file moves and grows", func(f *fixture) {
			f.remove("a.csv")
			f.writeIDs("done/first.csv", 1, 2, 4)
			f.wantStop("first.csv", "moved and changed", "on_change")
			f.OnChange = load.ReplaceChange
			f.apply()
			f.wantIDs("1 2 3 4")
		}},
		{"a file is compressed and edited", func(f *fixture) {
			f.writeIDs("a.csv", 2, 1)
			f.compress("a.csv")
			f.wantStop("a.csv.gz", "on_change")
		}},
		{"a file is renamed", func(f *fixture) {
			f.move("a.csv", "a.1.csv")
			f.writeIDs("a.csv", 4)
			f.wantStop("a.1.csv", "same content", "on_uncertain")
			f.OnUncertain = load.SkipUncertain
			f.apply()
			f.wantIDs("1 2 3 4")
		}},
		{"the next day's file has the same bytes", func(f *fixture) {
			f.remove("b.csv")
			f.writeIDs("c.csv", 3)
			f.wantStop("c.csv", "on_uncertain")
			f.OnUncertain = load.LoadUncertain
			f.apply()
			f.wantIDs("1 2 3 3")
		}},
		{"a copy beside its original", func(f *fixture) {
			f.writeIDs("x/b.csv", 3)
			wantText(f.t, f.apply().Warnings.Error(), "x/b.csv: it has the same content as")
			f.wantIDs("1 2 3 3")
		}},
		{"a file changes, with its size and time", func(f *fixture) {
			before, err := os.Stat(f.path("a.csv"))
			must(f.t, err)
			f.writeIDs("a.csv", 1, 9)
			must(f.t, os.Chtimes(f.path("a.csv"), time.Time{}, before.ModTime()))
			f.wantStop("a.csv: it has changed", `on_change = "append"`)
		}},
		{"a file goes back to earlier content", func(f *fixture) {
			f.OnChange = load.AppendChange
			for _, id := range []int{4, 3} {
				f.writeIDs("b.csv", id)
				f.apply()
			}
			f.wantIDs("1 2 3 3 4")
		}},
		{"a changed file's rows are exchanged", func(f *fixture) {
			f.OnChange = load.ReplaceChange
			f.move("a.csv", "done/a.csv")
			f.apply()
			f.writeIDs("done/a.csv", 2, 4, 5)
			if changes := f.apply().Changes; changes.Deleted != 2 || changes.Inserted != 3 {
				f.t.Errorf("the changes are %+v", changes)
			}
			f.wantIDs("2 3 4 5")
			f.wantTotals(load.Totals{RowsLoaded: 4, FilesLoaded: 2})
		}},
		{"two deliveries share a name", func(f *fixture) {
			f.move("b.csv", "done/b.csv")
			f.writeIDs("b.csv", 4)
			f.apply()
			f.OnChange = load.ReplaceChange
			f.writeIDs("b.csv", 5)
			f.wantStop("b.csv", "cannot be told from")
			f.wantIDs("1 2 3 4")
		}},
		{"the rows to exchange have lost their name", func(f *fixture) {
			f.sql("UPDATE {table} SET SOURCE = NULL WHERE ID = 1")
			f.OnChange = load.ReplaceChange
			f.writeIDs("a.csv", 1, 2, 4)
			f.wantStop("had 2 rows, but the table has 1")
			f.wantIDs("1 2 3")
		}},
	})
}

func TestFilesComeAndGo(t *testing.T) {
	t.Parallel()
	runScenarios(t, []scenario{
		{"a fresh checkout is no change", loaded(func(f *fixture) {
			must(f.t, os.Chtimes(f.path("a.csv"), time.Time{}, time.Now().Add(day)))
			f.wantPending(false)
		})},
		{"files may leave and come back", loaded(func(f *fixture) {
			f.remove("a.csv")
			f.remove("b.csv")
			f.wantPending(false)
			f.writeIDs("c.csv", 4)
			f.apply()
			f.writeIDs("a.csv", 1, 2)
			f.wantPending(false)
			f.wantTotals(load.Totals{RowsLoaded: 4, FilesLoaded: 3})
		})},
		{"a new pattern must match", loaded(func(f *fixture) {
			f.Files = append(f.Files, f.path("*.cvs"))
			f.wantStop("*.cvs", "no files match")
		})},
		{"patterns may overlap", loaded(func(f *fixture) {
			f.writeIDs("c.csv", 4)
			f.Files = append(f.Files, f.path("./c.csv"), f.dir)
			f.apply()
			f.wantIDs("1 2 3 4")
		})},
		{"a file that the patterns no longer reach is still there", loaded(func(f *fixture) {
			f.writeIDs("next/c.csv", 3)
			f.Files = []string{f.path("next")}
			f.apply()
			f.writeIDs("next/d.csv", 1, 2)
			f.apply()
			f.wantIDs("1 1 2 2 3 3")
		})},
		{"the readers' warnings are passed on", loaded(func(f *fixture) {
			f.write("c.csv", "Report\nid,note\n4,text\n")
			f.write("d.csv", "Report\nid,note\n5,text\n")
			preview, err := f.plan()
			must(f.t, err)
			wantText(f.t, preview.Warnings.Error(), "c.csv and 1 other file: ")
		})},
		{"rows keep awkward names", loaded(func(f *fixture) {
			names := []string{"x/A.csv", "it's [1] {é} $x;.csv", strings.Repeat("n", 240) + ".csv", "x/a b.csv", "x/~a.csv", "y/a=1/c.csv.gz"}
			want := []string{"1|" + f.path("a.csv"), "2|" + f.path("a.csv"), "3|" + f.path("b.csv")}
			for i, name := range names {
				f.writeIDs(name, 4+i)
				want = append(want, fmt.Sprint(4+i, "|", f.path(name)))
			}
			f.apply()
			wantRows(f.t, f.rows("ID", "SOURCE"), want...)
		})},
		{"files without rows are passed over", loaded(func(f *fixture) {
			f.writeIDs("c.csv")
			f.write("d.csv", "")
			f.wantPending(false)
			f.writeIDs("c.csv", 4)
			f.apply()
			f.wantTotals(load.Totals{RowsLoaded: 4, FilesLoaded: 3})
		})},
		{"a file that changes after its check", loaded(func(f *fixture) {
			f.writeIDs("c.csv", 4)
			loader := f.loader()
			loader.Progress = func(context.Context, string) { f.writeIDs("c.csv", 5) }
			_, err := loader.Apply(f.t.Context(), f.Request, f.memory)
			wantError(f.t, err, "c.csv: it changed while")
			f.apply()
			f.wantIDs("1 2 3 5")
		})},
		{"a large file is rewritten with its size and time", loaded(func(f *fixture) {
			padding := strings.Repeat("x", 9<<20)
			f.write("c.csv", "id,note\n4,"+padding+"\n")
			before, err := os.Stat(f.path("c.csv"))
			must(f.t, err)
			f.apply()
			f.write("c.csv", "id,note\n5,"+padding+"\n")
			must(f.t, os.Chtimes(f.path("c.csv"), time.Time{}, before.ModTime()))
			f.wantStop("c.csv: it has changed")
		})},
		{"records_path is set after a load", func(f *fixture) {
			f.write("a.json", `{"id":0,"items":[{"id":1},{"id":2}]}`)
			f.create(withFileName)
			f.apply()
			inside := withFileName
			inside.Format = format.Options{RecordsPath: "items"}
			f.infer(inside)
			f.wantStop("a.json", "records_path", "on_change")
			f.OnChange = load.ReplaceChange
			f.apply()
			f.wantIDs("1 2")
		}},
		{"uploads are removed unless they are to be kept", loaded(func(f *fixture) {
			before := f.stagedFiles()
			f.KeepStagedFiles = true
			f.writeIDs("c.csv", 4)
			f.apply()
			f.KeepStagedFiles = false
			f.writeIDs("d.csv", 5)
			f.apply()
			if after := f.stagedFiles(); before != 0 || after != 1 {
				f.t.Errorf("the stage had %d files, and then %d", before, after)
			}
		})},
	})
}

func TestSeveralLoads(t *testing.T) {
	t.Parallel()
	twoFolders := func(story func(east, west *fixture)) func(f *fixture) {
		return func(f *fixture) {
			f.writeIDs("east/day1.csv", 1)
			f.writeIDs("west/day1.csv", 1)
			f.create(infer.Request{})
			east, west := f.otherLoad("east"), f.otherLoad("west")
			east.apply()
			west.apply()
			f.wantIDs("1 1")
			story(east, west)
		}
	}
	runScenarios(t, []scenario{
		{"a file moves between their folders", twoFolders(func(east, west *fixture) {
			east.writeIDs("east/day2.csv", 2)
			east.apply()
			east.move("east/day2.csv", "west/day2.csv")
			west.apply()
			east.wantPending(false)
			east.wantIDs("1 1 2")
		})},
		{"one refills the truncated table before the other looks", twoFolders(func(east, west *fixture) {
			east.sql("TRUNCATE TABLE {table}")
			east.apply()
			west.apply()
			east.wantPending(false)
			east.wantIDs("1 1")
		})},
		{"one would replace the other's rows", twoFolders(func(east, _ *fixture) {
			east.Mode = load.Replace
			east.wantStop("west/day1.csv", "another load")
			east.wantIDs("1 1")
		})},
		{"they race from the start", func(f *fixture) {
			f.writeIDs("a.csv", 1)
			f.writeIDs("b.txt", 2)
			f.create(infer.Request{})
			var loads errgroup.Group
			for _, pattern := range []string{"*", "*", "*.csv", "*.txt"} {
				other := f.otherLoad(pattern)
				loader := other.loader()
				loads.Go(func() error {
					_, err := loader.Apply(f.t.Context(), other.Request, load.Memory{})
					return err
				})
			}
			must(f.t, loads.Wait())
			f.wantIDs("1 2")
		}},
		{"one commits while the other uploads", loaded(func(f *fixture) {
			f.writeIDs("c.csv", 4)
			f.writeIDs("d.csv", 5)
			loader, other := f.loader(), f.otherLoad("c.csv")
			loader.Progress = onProgress("uploaded 2", func() { other.apply() })
			_, err := loader.Apply(f.t.Context(), f.Request, f.memory)
			must(f.t, err)
			f.wantIDs("1 2 3 4 5")
		})},
	})
}

func TestSavedPlans(t *testing.T) {
	t.Parallel()
	planned := func(story func(f *fixture, shown load.Preview)) func(f *fixture) {
		return loaded(func(f *fixture) {
			f.writeIDs("c.csv", 4)
			shown, err := f.plan()
			must(f.t, err)
			story(f, shown)
		})
	}
	runScenarios(t, []scenario{
		{"files arrive and leave", planned(func(f *fixture, shown load.Preview) {
			f.SandboxOnly()
			f.writeIDs("d.csv", 5)
			f.writeIDs("b.csv", 6)
			f.remove("a.csv")
			again, err := f.loader().Plan(f.t.Context(), f.Request, f.memory)
			must(f.t, err)
			wantRows(f.t, again.Work.Names, f.path("c.csv"))
			wantRows(f.t, again.Work.Statements, shown.Work.Statements...)
			f.NewStatements()
			_, err = f.tryApply()
			must(f.t, err)
			wantText(f.t, strings.Join(f.NewStatements(), ""), shown.Work.Statements[0])
			f.wantIDs("1 2 3 4")
		})},
		{"a planned file is gone", planned(func(f *fixture, _ load.Preview) {
			f.remove("c.csv")
			_, err := f.tryApply()
			wantError(f.t, err, "c.csv: it is gone", "Plan again")
		})},
		{"a planned file has changed", planned(func(f *fixture, _ load.Preview) {
			f.writeIDs("c.csv", 4, 5)
			_, err := f.tryApply()
			wantError(f.t, err, "c.csv", "Plan again")
		})},
		{"the table is replaced, and only an empty file is new", loaded(func(f *fixture) {
			f.write("c.csv", "")
			f.wantPending(false)
			f.sql("DROP TABLE {table}", "DROP TABLE {ledger}")
			f.createTable()
			again, err := f.loader().Plan(f.t.Context(), f.Request, f.memory)
			if err != nil || !again.Pending {
				f.t.Fatalf("the second plan has nothing pending (%v)", err)
			}
			_, err = f.tryApply()
			must(f.t, err)
			f.wantIDs("1 2 3")
		})},
		{"the table is truncated", planned(func(f *fixture, _ load.Preview) {
			f.sql("TRUNCATE TABLE {table}")
			_, err := f.tryApply()
			must(f.t, err)
			f.wantIDs("1 2 3 4")
		})},
	})
}

func TestTableChanges(t *testing.T) {
	t.Parallel()
	rebuild := func(f *fixture) {
		before := f.Name(f.name + "_BEFORE").String()
		f.sql("ALTER TABLE {table} RENAME TO " + before)
		f.createTable()
		f.sql("INSERT INTO {table} SELECT * FROM " + before)
	}
	withAndWithoutState(t, []scenario{
		{"dropped and created again", func(f *fixture) {
			f.sql("DROP TABLE {table}")
			f.wantPending(true)
			f.createTable()
			f.remove("b.csv")
			f.apply()
			f.wantIDs("1 2")
			f.wantTotals(load.Totals{RowsLoaded: 2, FilesLoaded: 1})
		}},
		{"truncated", func(f *fixture) {
			f.sql("TRUNCATE TABLE {table}")
			f.apply()
			f.wantIDs("1 2 3")
		}},
		{"deleted rows stay deleted", func(f *fixture) {
			f.sql("DELETE FROM {table} WHERE ID = 1")
			f.writeIDs("c.csv", 4)
			f.apply()
			f.wantIDs("2 3 4")
		}},
		{"another table", func(f *fixture) {
			f.Ref.Table, f.Ref.Ledger = f.Name(f.name+"2"), f.Name(f.name+"2_LOADS")
			f.createTable()
			f.apply()
			f.wantIDs("1 2 3")
		}},
		{"rebuilt with its rows", func(f *fixture) {
			rebuild(f)
			f.writeIDs("c.csv", 4)
			f.wantStop("may already be in it", "on_uncertain")
			f.OnUncertain = load.SkipUncertain
			f.apply()
			f.wantIDs("1 2 3 4")
		}},
		{"rebuilt with other rows", func(f *fixture) {
			rebuild(f)
			f.sql("UPDATE {table} SET ID = ID + 6")
			f.OnUncertain = load.LoadUncertain
			f.apply()
			f.wantIDs("1 2 3 7 8 9")
		}},
		{"the ledger is dropped", func(f *fixture) {
			f.sql("DROP TABLE {ledger}")
			f.writeIDs("c.csv", 4)
			if f.Proven == nil {
				f.wantStop("a.csv", "b.csv", "load history", "on_uncertain")
				f.OnUncertain = load.SkipUncertain
			}
			f.apply()
			f.wantIDs("1 2 3 4")
		}},
		{"another table has the ledger's name", func(f *fixture) {
			f.sql("DROP TABLE {ledger}", "CREATE TABLE {ledger} (ID NUMBER)")
			f.wantStop("is not the ledger", "ledger = ")
			_, err := f.tryApply()
			wantError(f.t, err, "is not the ledger")
		}},
	})
}

func TestCutOffAtEveryStatement(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		set  func(r *load.Request)
		want string
	}{
		"append":   {func(r *load.Request) { r.OnChange = load.AppendChange }, "1 2 2 3 4 5"},
		"exchange": {func(r *load.Request) { r.OnChange = load.ReplaceChange }, "2 3 4 5"},
		"replace":  {func(r *load.Request) { r.Mode = load.Replace }, "2 3 4 5"},
		"merge":    {func(r *load.Request) { r.Mode, r.Key = load.Merge, []string{"ID"} }, "1 2 3 4 5"},
	} {
		t.Run(name, func(t *testing.T) {
			a := account.NewSandbox(t)
			for n, finished := 1, false; !finished; n++ {
				f := newFixture(t, a)
				f.name = fmt.Sprint("T", n)
				c.set(&f.Request)
				loaded(func(*fixture) {})(f)
				f.writeIDs("a.csv", 2, 4)
				f.write("c.csv", "note,id\ntext,5\n")
				f.wantPending(true)
				a.FailAt(n)
				_, err := f.tryApply()
				a.FailAt(0)
				if got := strings.Join(f.rows("ID"), " "); got != "1 2 3" && got != c.want {
					t.Fatalf("a failure at statement %d left the ids %q", n, got)
				}
				if finished = err == nil; !finished {
					f.apply()
				}
				f.wantIDs(c.want)
				if left := f.stagedFiles(); left > 0 || finished && n < 6 {
					t.Fatalf("statement %d was refused: %t; %d uploads are left", n, !finished, left)
				}
			}
		})
	}
}

func TestKilledRunLeavesNoCopies(t *testing.T) {
	f := newFixture(t, account.New(t))
	temporary := t.TempDir()
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, temporary)
	}
	left := filepath.Join(temporary, "inferred-load-1")
	must(t, os.Mkdir(left, 0o700))
	must(t, os.WriteFile(filepath.Join(left, "a.csv.gz"), nil, 0o600))
	must(t, os.WriteFile(left+".lock", nil, 0o600))
	loaded(func(*fixture) {})(f)
	if entries, err := os.ReadDir(temporary); err != nil || len(entries) > 0 {
		t.Errorf("the temporary folder holds %v (%v)", entries, err)
	}
}

func TestCostOfManyFiles(t *testing.T) {
	t.Parallel()
	f := newFixture(t, account.NewSandbox(t))
	const files = 2000
	for i := range files {
		f.writeIDs(fmt.Sprintf("%d/%d.csv", i%7, i), i)
	}
	f.create(withFileName)
	f.NewStatements()
	result, err := f.tryApply()
	must(t, err)
	sent := f.NewStatements()
	if len(sent) > 25 || countStatements(sent, "COPY") != 1 || strings.Contains(strings.Join(sent, ""), "CASE") {
		t.Errorf("sent %d statements, with %d COPY", len(sent), countStatements(sent, "COPY"))
	}
	f.wantPending(false)
	if sent := f.NewStatements(); len(sent) != 1 || countStatements(sent, "SHOW TABLES") != 1 {
		t.Errorf("a plan without changes sent %q", sent)
	}
	wantRows(t, f.rows("COUNT(*)", "COUNT(DISTINCT ID)", "COUNT(DISTINCT SOURCE)"), "2000|2000|2000")
	// State wraps the memory in base64 twice.
	if state, _ := json.Marshal(f.memory); len(state)*16/9 > 60*files || len(result.Summary) > 21 {
		t.Errorf("the memory takes %d bytes, and the summary %d lines", len(state), len(result.Summary))
	}
}
