package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

// planLines counts what a plan prints from its introduction on, warnings included.
func planLines(t *testing.T, plan acctest.Result) int {
	t.Helper()
	_, text, found := strings.Cut(plan.Stdout, "used the selected providers")
	if !found {
		t.Fatalf("this is no plan:\n%s", plan.Stdout)
	}
	return strings.Count(text, "\n")
}

// removedSQL matches a statement that a plan shows as the old value.
var removedSQL = regexp.MustCompile(`(?m)^\s+[-~] "?(<<-EOT|CREATE|ALTER)`)

func TestAccPlansAreShort(t *testing.T) {
	t.Parallel()
	const counted = "\noutput \"columns\" { value = length(inferred_table.t.columns) }"
	for _, c := range []struct{ file, table, view, later string }{
		{"tfl_bikepoint_2017.json", "", `flatten = ["additionalProperties"]`, `[{"id":"x","brandNew":1}]`},
		// Its 3,778 paths are more than a view can have.
		{"stripe_fixtures.json", "", `include = ["resources.c*", "resources.i*"]`, `{"resources":{"charge":{"brandNew":1}}}`},
		{"tfl_bikepoint_2017.json", `layout = "variant"`, `flatten = ["additionalProperties"]`, `[{"id":"x","brandNew":1}]`},
		{"usgs_earthquakes.geojson", `format = { records_path = "features" }`, "", `{"features":[{"brandNew":1}]}`},
		{"github_events.json", `layout = "both"`, `where = "PUBLIC"`, `[{"id":"1","brandNew":1}]`},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(filepath.Join("..", "..", "..", "shared", "corpus", "json", c.file))
			if err != nil {
				t.Skipf("the corpus is absent: %v", err)
			}
			h := acctest.New(t)
			h.Write("1.json", string(content))
			config := viewConfig(c.table, "name = \"V\"\n"+c.view)
			table, _, _ := strings.Cut(config, `resource "inferred_load"`)
			cli := h.CLI(table)
			creation := planLines(t, cli.Plan(2))

			cli.Configure(config + counted)
			cli.Expect(0, "apply", "-auto-approve")
			columns, _ := strconv.Atoi(cli.Expect(0, "output", "-raw", "columns").Stdout)
			cli.Configure(config)
			cli.Expect(0, "apply", "-auto-approve")
			h.Write("2.json", c.later)
			plan := cli.Plan(2)
			change := planLines(t, plan)

			t.Logf("creating %d columns takes %d lines, and adding one %d", columns, creation, change)
			if most := 45 + 3*columns; creation > most {
				t.Errorf("the creation takes %d lines, and may take %d", creation, most)
			}
			if change > 80 || removedSQL.MatchString(plan.Stdout) || !plan.Contains("BRAND_NEW") {
				t.Errorf("the new column takes %d lines:\n%s", change, plan.Stdout)
			}
		})
	}
}

func TestAccStatementsAreThoseThatWillRun(t *testing.T) {
	t.Parallel()
	const output = "output \"sql\" { value = concat(inferred_table.t.statements, inferred_view.v.statements) }"
	h := acctest.New(t)
	h.Write("1.json", viewOrders)
	cli := h.CLI(viewConfig("", `name = "V"`) + output)
	cli.Apply()
	h.Write("2.json", `{"id":3,"coupon":"c"}`)
	plan := cli.Plan(2)
	_, resources, _ := strings.Cut(plan.Stdout, "will perform")
	if resources, _, _ = strings.Cut(resources, "Changes to Outputs"); removedSQL.MatchString(resources) {
		t.Errorf("the plan shows earlier SQL:\n%s", plan.Stdout)
	}
	cli.Apply()
}

func TestAccLikeWarningsAreSaidOnce(t *testing.T) {
	t.Parallel()
	var names []string
	for i := range 20 {
		names = append(names, fmt.Sprint("d", i))
	}
	h := acctest.New(t)
	h.Write("1.csv", strings.Join(names, ",")+"\n"+strings.Repeat("01/02/2025,", 19)+"01/02/2025\n")
	plan := h.CLI(strings.ReplaceAll(viewConfig("", `name = "V"`), "*.json", "*.csv")).Plan(2)
	if said := strings.Count(strings.Join(strings.Fields(plan.Stdout), " "), "kept as VARCHAR"); said != 1 || !plan.Contains("D18, D19:") {
		t.Errorf("the warning is said %d times:\n%s", said, plan.Stdout)
	}
}

func TestAccFeedsWithLikeWarningsShareOne(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	for i := range 6 {
		h.Write(fmt.Sprintf("%d.csv", i), "id,day\n1,01/02/2025\n")
	}
	h.Write("6.csv", "id,due\n1,01/02/2025\n")
	plan := h.CLI(`
resource "inferred_table" "t" {
  count    = 7
  database = local.database
  schema   = local.schema
  name     = "T${count.index}"
  files    = ["${count.index}.csv"]
}`).Plan(2)
	if said := strings.Count(plan.Stdout, "column DAY"); said != 2 || !plan.Contains("4 more similar") || !plan.Contains("column DUE") {
		t.Errorf("the warning is said %d times:\n%s", said, plan.Stdout)
	}
}

func TestAccALoadDoesNotRepeatItsTablesWarning(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("1.json", `{"data":{"a":{"n":1},"b":{"n":2}}}`)
	h.Write("2.json", `{"data":[{"n":1},{"n":2}],"page":1}`)
	plan := h.CLI(viewConfig("", `name = "V"`)).Plan(2)
	if !plan.Contains("records_path") || plan.Contains("need a look") {
		t.Errorf("want the table's warning alone:\n%s", plan.Stdout)
	}
}
