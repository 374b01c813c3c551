package provider_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform-provider-inferred/internal/acctest"
	"terraform-provider-inferred/internal/snowflake"
)

const textLanding = "all_text = true\nschema_evolution = true\nnaming = \"upper\"\n"

func TestAccPipeLandsCSVAsText(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.csv", "id,amount\n1,10\n")
	cli := h.CLI(pipeConfig("", plainPipe))
	wantOutput(t, cli.Plan(1), "all_text = true", "schema_evolution = true", "allow_loss = true")
	cli.Configure(pipeConfig(textLanding, plainPipe))
	cli.Apply()
	arrive(t, h, "a.csv", "amount,id\n19.99,007\n", 1)
	arrive(t, h, "b.csv", "id,New Note\n2,x\n", 2)
	wantSelected(t, h, `SELECT ID || ' ' || NVL(AMOUNT, '-') || ' ' || NVL("NEW NOTE", '-') AS V FROM {schema}.T`, "007 19.99 -", "2 - x")
	cli.Plan(0)

	// Snowflake takes any first line for a header.
	arrive(t, h, "e.csv", "id;amount\n5;10\n", 3)
	wantOutput(t, cli.Plan(1), "another delimiter", `"ID;AMOUNT"`)
}

// advisedSettings returns the overrides and retypes that an error prints.
func advisedSettings(plan acctest.Result) []string {
	return regexp.MustCompile(`(?m)^  (overrides|retype_columns) = .*$`).FindAllString(plan.Stderr, -1)
}

func TestAccRemedyRestoresWhatSchemaEvolutionChanged(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.csv", "id\n1\n")
	const table = textLanding + `metadata_columns = { loaded_at = "AT" }` + "\n"
	cli := h.CLI(pipeConfig(table, plainPipe))
	cli.Apply()
	arrive(t, h, "a.csv", "id\n1\n", 1)
	arrive(t, h, "b.csv", "id,code,rate\n1,007,1.50\n1,007,1.50\n1,8,\n2,,\n", 5)
	arrive(t, h, "c.csv", "id,code,rate\n3,1.6,2.125\n", 6)

	plan := cli.Plan(1)
	settings := advisedSettings(plan)
	cli.Configure(pipeConfig(table+strings.Join(settings, "\n"), plainPipe))
	if result := cli.Apply(); result.Contains("REPLACE PIPE") {
		t.Errorf("the pipe was recreated:\n%s", result.Stdout)
	}
	arrive(t, h, "d.csv", "id,code,rate\n1,09,x\n", 7)
	runRepair(t, h, plan.Stderr)
	expectViewRows(t, h, "T", "ID CODE RATE", "1 - -", "1 007 1.50", "1 007 1.50", "1 09 x", "1 8 -", "2 - -", "3 1.6 2.125")
	cli.Plan(0)
}

// The table's own stop comes first here, and names only the retype.
func TestAccRetypeOfAnEvolvedColumnComesWithItsRepair(t *testing.T) {
	t.Parallel()
	const file = "id,code,rate\n1,007,1.50\n"
	for name, arrival := range map[string]string{"all retyped": "id,code\n1,007\n", "one left": file} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			h.SandboxOnly()
			h.Write("sample/1.csv", "id\n1\n")
			cli := h.CLI(pipeConfig(textLanding, plainPipe))
			cli.Apply()
			arrive(t, h, "a.csv", arrival, 1)
			h.Write("sample/2.csv", arrival)
			cli.Configure(pipeConfig(textLanding+`retype_columns = ["CODE"]`, plainPipe))
			if arrival == file {
				cli.Configure(pipeConfig(textLanding+strings.Join(advisedSettings(cli.Plan(1)), "\n"), plainPipe))
			}
			runRepair(t, h, cli.Apply().Stdout)
			expectViewRows(t, h, "T", "ID CODE", "1 007")
		})
	}
}

// runRepair runs the SQL in a message, in one session.
func runRepair(t *testing.T, h *acctest.Harness, message string) {
	t.Helper()
	repair := regexp.MustCompile(`(?s)CREATE OR REPLACE TEMPORARY.*?MERGE.*?;\n`).FindString(message)
	err := h.Client.WithSession(t.Context(), func(session *snowflake.Session) error {
		var errs []error
		for statement := range strings.SplitSeq(strings.TrimSuffix(repair, ";\n"), ";\n") {
			errs = append(errs, session.Exec(t.Context(), statement))
		}
		return errors.Join(errs...)
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, message)
	}
}

func TestAccRemedyForASpellingBesideRawEndsInItsType(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ sample, arrival, want, refused string }{
		{"$2.50", "($7.25)", "-7.250000000", "€2.50"},
		{"1.200,50 €", "1.000 €", "1000.000000000", "2.50 €"},
		{"31/01/2024", "1/2/2024", "2024-02-01", "1/2/24"},
		{"1/31/2024 9:05 PM", "2/1/2024 9:05 AM", "2024-02-01 09:05:00.000000000", "soon"},
	} {
		t.Run(c.sample, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			h.SandboxOnly()
			h.Write("sample/1.json", `{"a":"`+c.sample+`"}`)
			const both = "layout = \"both\"\n"
			cli := h.CLI(pipedView(both, ""))
			settings := advisedSettings(cli.Plan(1))
			if len(settings) != 3 {
				t.Fatalf("the remedy is %q", settings)
			}
			cli.Configure(pipedView(both+settings[0]+"\n"+settings[1], settings[2]))
			cli.Apply()
			arrive(t, h, "a.json", `{"a":"`+c.arrival+`"}`, 1)
			wantSelected(t, h, "SELECT A::VARCHAR AS V FROM {schema}.V", c.want)
			arrive(t, h, "b.json", `{"a":"`+c.refused+`"}`, 2)
			wantRefused(t, h, "V")
		})
	}
}

func TestAccPipeOutlastsANewField(t *testing.T) {
	t.Parallel()
	const view = `
resource "inferred_view" "v" {
  name  = "V"
  table = inferred_table.t.ref
}`
	for _, layout := range []string{`layout = "variant"`, `layout = "both"`} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			h.SandboxOnly()
			h.Write("sample/1.json", `{"id":1}`)
			cli := h.CLI(pipeConfig(layout, plainPipe) + view)
			cli.Expect(0, "apply", "-auto-approve")
			arrive(t, h, "a.json", `{"id":1,"note":"x"}`, 1)
			h.Write("sample/2.json", `{"id":1,"note":"x"}`)
			result := cli.Apply()
			if result.Contains("inferred_pipe.p will be") {
				t.Errorf("the pipe changes:\n%s", result.Stdout)
			}
			arrive(t, h, "b.json", `{"id":2,"note":"y"}`, 2)
			wantSelected(t, h, "SELECT ID || NOTE AS V FROM {schema}.V", "1x", "2y")
			if layout != `layout = "both"` {
				return
			}
			wantOutput(t, result, "older than NOTE", "revision")
			cli.Configure(pipeConfig(layout, plainPipe+"\nrevision = 2") + view)
			cli.Apply()
			cli.Plan(0, "-refresh-only")
			arrive(t, h, "c.json", `{"id":3,"note":"z"}`, 3)
			wantSelected(t, h, "SELECT ID || NVL(NOTE, '-') AS V FROM {schema}.T", "1-", "2-", "3z")
		})
	}
}

func TestAccViewShowsWhatAPipeLeftInRaw(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.json", `{"id":1,"amount":10}`)
	config := func(table, view string) string {
		return pipedView("layout = \"both\"\n"+table, view)
	}
	const amounts = "SELECT NVL(AMOUNT::NUMBER(9,2), -1)::VARCHAR AS V FROM {schema}.V"
	cli := h.CLI(config("", ""))
	cli.Apply()
	arrive(t, h, "a.json", `{"id":1,"amount":10} {"id":2,"amount":null} {"id":3} {"id":4,"amount":1e3}`, 4)
	wantSelected(t, h, amounts, "-1.00", "-1.00", "10.00", "1000.00")

	arrive(t, h, "b.json", `{"id":5,"amount":19.99}`, 5)
	wantRefused(t, h, "V")
	cli.Configure(config("", `overrides = { amount = { type = "NUMBER(12,2)" } }`))
	cli.Apply()
	wantSelected(t, h, amounts, "-1.00", "-1.00", "10.00", "1000.00", "19.99")

	cli.Configure(config(`overrides = { AMOUNT = { type = "NUMBER(38,2)" } }`+"\n"+`retype_columns = ["AMOUNT"]`, ""))
	cli.Apply()
	wantSelected(t, h, amounts, "-1.00", "-1.00", "10.00", "1000.00", "19.99")
}

func TestAccViewRefusesToFlattenALandedObject(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{`layout = "variant"`, `layout = "both"`} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			h.SandboxOnly()
			h.Write("sample/1.json", `{"items":[{"sku":"a"}]}`)
			h.CLI(pipeConfig(layout, plainPipe) + `
resource "inferred_view" "v" {
  name    = "V"
  table   = inferred_table.t.ref
  flatten = ["items"]
}`).Apply()
			arrive(t, h, "a.json", `{"items":[{"sku":"a"}]} {"items":null} {"items":[]} {}`, 4)
			wantSelected(t, h, "SELECT NVL(ITEMS_SKU, '-') AS V FROM {schema}.V", "-", "-", "-", "a")
			arrive(t, h, "b.json", `{"items":{"sku":"b"}}`, 5)
			wantRefused(t, h, "V")
		})
	}
}

func wantRefused(t *testing.T, h *acctest.Harness, view string) {
	t.Helper()
	_, err := h.Client.Query(t.Context(), "SELECT * FROM "+h.Name(view).String())
	if err == nil || !strings.Contains(err.Error(), "Snowflake error 100") { // the codes of a failed cast
		t.Errorf("the view gives %v, want it to refuse a value", err)
	}
}

// putOrder stages a file late enough for its time to follow the last load's.
func putOrder(h *acctest.Harness, url, id string) {
	time.Sleep(20 * time.Millisecond)
	h.PutObject(url+id+".json", []byte(`{"id":`+id+`}`))
}

func TestAccPipeFollowsItsStage(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.json", `{"id":1}`)
	before, after := "s3://pipes/"+strings.ToLower(h.Schema)+"/a/", "s3://pipes/"+strings.ToLower(h.Schema)+"/b/"
	config := func(url string) string {
		return pipeConfig("layout = \"variant\"\nstage = { url = \""+url+"\" }", plainPipe+"\nauto_ingest = true")
	}
	cli := h.CLI(config(before))
	cli.Expect(0, "apply", "-auto-approve")
	putOrder(h, before, "1")
	h.Exec("ALTER PIPE {schema}.P REFRESH", "GRANT MONITOR ON PIPE {schema}.P TO ROLE ACCOUNTADMIN")
	putOrder(h, after, "2")

	cli.Configure(config(after))
	wantOutput(t, cli.Plan(2, "-out=saved"), "CREATE OR REPLACE PIPE", "GRANT MONITOR", "REFRESH MODIFIED_AFTER")
	cli.Expect(0, "apply", "saved")
	cli.Plan(0)
	wantSelected(t, h, "SELECT RAW['id']::VARCHAR AS V FROM {schema}.T", "1", "2")
	if grants := h.Query("SHOW GRANTS ON PIPE {schema}.P"); len(grants) != 2 {
		t.Errorf("the grants are %v", grants)
	}

	h.Exec("ALTER STAGE {schema}.T_STAGE SET URL = '"+before+"'", "ALTER STAGE {schema}.T_STAGE SET URL = '"+after+"'")
	putOrder(h, after, "3")
	wantOutput(t, cli.Apply(), "STOPPED_STAGE_ALTERED")
	wantSelected(t, h, "SELECT RAW['id']::VARCHAR AS V FROM {schema}.T", "1", "2", "3")
}

func TestAccPipeAndLoadRepeatNoRow(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.json", `{"id":1}`)
	url := "s3://pipes/" + strings.ToLower(h.Schema) + "/"
	config := func(pipe, load string) string {
		return pipeConfig("stage = { url = \""+url+"\" }", lossyPipe+"\n"+pipe) + load
	}
	load := func(onUncertain string) string {
		return `
resource "inferred_load" "l" {
  table = inferred_table.t.ref
  files = ["` + url + `"]
  ` + onUncertain + "\n}"
	}
	cli := h.CLI(config("", ""))
	cli.Expect(0, "apply", "-auto-approve")
	putOrder(h, url, "1")
	h.Exec("ALTER PIPE {schema}.P REFRESH")
	h.Write("sample/2.json", `{"id":1,"note":"x"}`)
	wantOutput(t, cli.Expect(0, "apply", "-auto-approve"), "CREATE OR REPLACE PIPE")

	cli.Configure(config("", load("")))
	wantOutput(t, cli.Expect(1, "apply", "-auto-approve"), "1.json", "on_uncertain")
	cli.Configure(config("", load(`on_uncertain = "skip"`)))
	cli.Apply()
	wantSelected(t, h, "SELECT ID AS V FROM {schema}.T", "1")

	// Nor does a new pipe take what the load has.
	putOrder(h, url, "2")
	h.Exec("ALTER PIPE {schema}.P REFRESH PREFIX = '2'")
	cli.Expect(0, "apply", "-auto-approve")
	putOrder(h, url, "3")
	cli.Configure(config("", load(`on_uncertain = "load"`)))
	cli.Expect(0, "apply", "-auto-approve")
	cli.Configure(config("revision = 2", load(`on_uncertain = "load"`)))
	cli.Apply()
	wantSelected(t, h, "SELECT ID AS V FROM {schema}.T", "1", "2", "3")
}

func TestAccPipeIsAcceptedOnceNullIfIsSet(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.csv", "id,n\n1,NA\n2,3\n")
	table, _, _ := strings.Cut(pipeConfig("", ""), `resource "inferred_pipe"`)
	cli := h.CLI(table)
	cli.Expect(0, "apply", "-auto-approve")
	cli.Configure(pipeConfig("", lossyPipe))
	wantOutput(t, cli.Plan(1), "null_if")
	cli.Configure(pipeConfig(`format = { null_if = ["NA"] }`, lossyPipe))
	cli.Apply()
	arrive(t, h, "a.csv", "id,n\n3,NA\n4,5\n", 2)
	wantSelected(t, h, "SELECT ID || ' ' || NVL(N, -1) AS V FROM {schema}.T", "3 -1", "4 5")
}

func TestAccCopyStatementNeedsALandingTableOrAllowLoss(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("sample/1.json", `{"id":1}`)
	cli := h.CLI("")
	for arguments, want := range map[string]bool{"": false, "allow_loss = true": true, `layout = "variant"`: true} {
		table, _, _ := strings.Cut(pipeConfig(arguments, ""), `resource "inferred_pipe"`)
		cli.Configure(table)
		if plan := cli.Plan(2); plan.Contains("COPY INTO") != want {
			t.Errorf("with %q:\n%s", arguments, plan.Stdout)
		}
	}
}
