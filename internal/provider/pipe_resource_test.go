package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
	"terraform-provider-inferred/internal/catalog"
)

const plainPipe, lossyPipe = `name = "P"`, "name = \"P\"\nallow_loss = true"

func pipeConfig(table, pipe string) string {
	return fmt.Sprintf(`
resource "inferred_table" "t" {
  database = local.database
  schema   = local.schema
  name     = "T"
  files    = ["sample/*"]
  %s
}

resource "inferred_pipe" "p" {
  table = inferred_table.t.ref
  %s
}`, table, pipe)
}

// arrive stages a file, and waits until the pipe P has brought the table to a number of rows.
func arrive(t *testing.T, h *acctest.Harness, name, content string, rows int64) {
	t.Helper()
	if _, err := h.Client.Put(t.Context(), h.Write("arrivals/"+name, content), catalog.StagePath{Stage: h.Name("T_STAGE")}); err != nil {
		t.Fatal(err)
	}
	h.Exec("ALTER PIPE {schema}.P REFRESH PREFIX = '" + name + "'")
	h.Eventually("the pipe's rows", func() bool { return h.Count("T") >= rows })
}

// wantChanges compares the beginnings of the statements that changed something.
func wantChanges(t *testing.T, h *acctest.Harness, want ...string) {
	t.Helper()
	sent := slices.DeleteFunc(h.NewStatements(), func(sql string) bool {
		return slices.Contains([]string{"SHOW", "DESCRIBE", "SELECT"}, strings.Fields(sql)[0])
	})
	if !slices.EqualFunc(sent, want, strings.HasPrefix) {
		t.Fatalf("sent %q, want %q", sent, want)
	}
}

func TestAccPipeByName(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.csv", "id,Sent On\n1,31/01/2024\n")
	cli := h.CLI(pipeConfig("", lossyPipe))
	wantOutput(t, cli.Plan(1), "SENT_ON", `naming = "upper"`)

	cli.Configure(pipeConfig("naming = \"upper\"\nmetadata_columns = { file_name = \"F\" }", lossyPipe))
	cli.Expect(0, "apply", "-auto-approve")
	h.Write("sample/2.csv", "id,extra\n1,x\n")
	h.NewStatements()
	cli.Apply()
	wantChanges(t, h, "ALTER TABLE")

	arrive(t, h, "a.csv", "EXTRA,Sent On,id\ny,01/02/2024,7\n", 1)
	wantSelected(t, h, `SELECT ID || ' ' || "SENT ON"::VARCHAR || ' ' || EXTRA || ' ' || F AS V FROM {schema}.T`, "7 2024-02-01 y a.csv")
}

func TestAccPipeOnAnExistingTable(t *testing.T) {
	t.Parallel()
	const remedy = `overrides = { "SENT BY" = { previous_name = "SENT_BY" } }`
	h := acctest.New(t)
	h.Write("sample/1.csv", "id,Sent By\n1,x\n")
	table, _, _ := strings.Cut(pipeConfig("", ""), `resource "inferred_pipe"`)
	cli := h.CLI(table)
	cli.Expect(0, "apply", "-auto-approve")
	cli.Configure(pipeConfig("", lossyPipe))
	wantOutput(t, cli.Plan(1), remedy)
	cli.Configure(pipeConfig(remedy, lossyPipe))
	cli.Apply()
}

func TestAccPipeIsRecreated(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.json", `{"id":1}`)
	cli := h.CLI(pipeConfig("", lossyPipe))
	cli.Apply()
	arrive(t, h, "a.json", `{"id":2.5}`, 0) // is skipped, not rounded
	arrive(t, h, "b.json", `{"id":2}`, 1)

	h.Write("sample/2.json", `{"id":1,"sentBy":"x"}`)
	h.FailAt(3) // after the pause
	cli.Expect(1, "apply", "-auto-approve")
	h.FailAt(0)
	h.NewStatements()
	if result := cli.Apply(); !result.Contains("REFRESH of your own would load them again") {
		t.Errorf("the plan does not warn of the lost history:\n%s", result.Stdout)
	}
	wantChanges(t, h, "CREATE OR REPLACE PIPE", "ALTER PIPE", "ALTER PIPE")
	arrive(t, h, "c.json", `{"id":3,"sentBy":"y"}`, 2)
	wantSelected(t, h, "SELECT ID || NVL(SENT_BY, '') AS V FROM {schema}.T", "2", "3y")

	cli.Configure(pipeConfig("", "name = \"Q\"\nallow_loss = true"))
	h.NewStatements()
	cli.Apply()
	wantChanges(t, h, "ALTER PIPE", "CREATE PIPE", "DROP PIPE", "ALTER PIPE", "ALTER PIPE")
	wantRowCount(t, h, "T", 2)
}

func TestAccPipeDriftAndImport(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("sample/1.json", `{"id":1}`)
	config := pipeConfig(`layout = "both"`, "name = \"P\"\ncomment = \"it's ours\"")
	cli := h.CLI(config)
	cli.Expect(0, "apply", "-auto-approve")
	for _, drift := range []struct{ statement, repair string }{
		{"ALTER PIPE {schema}.P SET PIPE_EXECUTION_PAUSED = TRUE", "PIPE_EXECUTION_PAUSED = FALSE"},
		{"CREATE OR REPLACE PIPE {schema}.P AS COPY INTO {schema}.T FROM @{schema}.T_STAGE", "CREATE OR REPLACE PIPE"},
		{"ALTER TABLE {schema}.T DROP COLUMN ID", "STALLED_COMPILATION_ERROR"},
		{"DROP PIPE {schema}.P", "CREATE PIPE"},
		{"DROP TABLE {schema}.T", "CREATE OR REPLACE PIPE"},
	} {
		h.Exec(drift.statement)
		wantOutput(t, cli.Expect(0, "apply", "-auto-approve"), drift.repair)
	}

	cli.Expect(0, "state", "rm", "inferred_pipe.p")
	cli.Expect(0, "import", "inferred_pipe.p", h.Name("P").String())
	cli.Plan(0)
	cli.Expect(0, "destroy", "-auto-approve", "-target=inferred_pipe.p")
	if pipes := h.Query("SHOW PIPES IN SCHEMA {schema}"); len(pipes) > 0 {
		t.Error("the pipe outlived its destruction")
	}
}
