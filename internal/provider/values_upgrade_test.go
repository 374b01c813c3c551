package provider_test

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

func TestAccUpgradeKeepsHowValuesAreRead(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, "testdata/v0.1.0-values")
	h := cli.Harness()
	cli.Plan(0)

	h.Write("statement2.csv", "price,fee,count,section\n$3,\"-1,5\",\"2,000\",4.2\n")
	cli.Apply()
	wantSelected(t, h, "SELECT PRICE || ' ' || FEE || ' ' || COUNT AS V FROM {schema}.STATEMENT", "$1,234.50 -2,56 1234", "$3 -1,5 2000", "($7.25) 1,5 12")
	wantSelected(t, h, "SELECT ORDER_PRICE || ' ' || ORDER_DAY AS V FROM {schema}.EVENTS_FLAT", "$5.00 9/2/2031")

	cli.Expect(0, "apply", "-auto-approve", "-var=retype=true")
	cli.Plan(0, "-var=retype=true")
	wantSelected(t, h, "SELECT PRICE AS V FROM {schema}.STATEMENT", "-7.25", "1234.50", "3.00")
}

func TestAccUpgradeKeepsHowFilesAreRead(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, "testdata/v0.1.0-readings")
	h := cli.Harness()
	cli.Expect(0, "apply", "-auto-approve", "-refresh-only")
	cli.Plan(0)

	h.Write("sales2.csv", "item,amount\ntape,1.25\nrope,2.00\nwire,3.00\nTotal,6.25\n")
	h.Write("joined2.csv", "item,amount\ntape,3\nitem,amount\nrope,4\n")
	if err := os.Rename(filepath.Join(cli.Dir, "later.parquet"), filepath.Join(cli.Dir, "visits2.parquet")); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, cli.Expect(0, "apply", "-auto-approve"), "0 added, 3 changed", "left out as totals", "repeats the header")
	cli.Plan(0)
	// The rows that were loaded stay, and no later one joins them.
	wantSelected(t, h, "SELECT ITEM AS V FROM {schema}.SALES", "Total", "glue", "nails", "rope", "tape", "wire")
	wantSelected(t, h, "SELECT ITEM AS V FROM {schema}.JOINED", "glue", "item", "nails", "rope", "tape")
	wantSelected(t, h, "SELECT ID || ' ' || TO_VARCHAR(SEEN, 'HH24:MI:SS') AS V FROM {schema}.VISITS",
		"ABCDEF0123456789ABCDEF0123456731 00:00:02", "ABCDEF0123456789ABCDEF0123456732 00:00:02")

	h.Write("sales3.csv", "item,amount\nsaw,1.25\nawl,2.00\nTotal,9.00\n")
	wantOutput(t, cli.Plan(1), "skip_footer = 1")
}

func TestAccUpgradedTableTellsNewViewsAndPipesOfItsFiles(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, "testdata/v0.1.0-readings")
	cli.Harness().Write("view.tf", `resource "inferred_view" "new" {
		table = inferred_table.visits.ref
		name  = "NEW"
	}`)
	wantOutput(t, cli.Plan(2), "1 to add, 0 to change", "CONVERT_TIMEZONE")
	cli.Harness().Write("pipe.tf", `resource "inferred_pipe" "new" {
		table      = inferred_table.sales.ref
		name       = "NEW"
		allow_loss = true
	}`)
	wantOutput(t, cli.Plan(1), "totals")
}
