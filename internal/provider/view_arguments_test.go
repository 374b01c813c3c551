package provider_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

func TestAccViewPicksAndRetypesColumns(t *testing.T) {
	t.Parallel()
	const view = `name = "V"
  flatten   = ["items"]
  include   = ["id", "at", "items.*"]
  overrides = {
    "items.price" = { type = "NUMBER(9,2)" }
    at            = { type = "TIMESTAMP_NTZ", format = "epoch_seconds" }
  }
  qualify = "ROW_NUMBER() OVER (PARTITION BY ID, ITEMS_INDEX ORDER BY VERSION DESC) = 1"
`
	h := acctest.New(t)
	h.Write("1.json", `{"id":1,"version":1,"at":0,"items":[{"price":"1.00"}]}
{"id":1,"version":2,"at":86400,"items":[{"price":"19.99"},{"price":"-0.50"}]}`)
	cli := h.CLI(viewConfig("", view))
	cli.Apply()
	expectViewRows(t, h, "V", "ID AT::DATE ITEMS_PRICE", "1 1970-01-02 -0.50", "1 1970-01-02 19.99")
	if _, err := h.Client.Query(t.Context(), "SELECT VERSION FROM "+h.Name("V").String()); err == nil {
		t.Error("include did not leave VERSION out")
	}

	h.Exec(`INSERT INTO {schema}.T (ID, ITEMS) SELECT 2, PARSE_JSON('[{"price": "1.255"}]')::ARRAY`)
	if _, err := h.Client.Query(t.Context(), "SELECT ITEMS_PRICE FROM "+h.Name("V").String()); err == nil || strings.Contains(err.Error(), "1.255") {
		t.Errorf("got %v, want an error without the value", err)
	}
	cli.Configure(viewConfig("", view+`casts = "plain"`))
	cli.Apply()
	expectViewRows(t, h, "V WHERE ID = 2", "ITEMS_PRICE", "1.26")

	cli.Configure(viewConfig("", view+"materialized = true"))
	expectViewOutput(t, cli.Plan(1), "cannot have qualify")
}

func TestAccTypedViewFollowsTheFiles(t *testing.T) {
	t.Parallel()
	const view = "name = \"V\"\ntyped = true\nmaterialized = true\nwhere = \"QTY < 10\""
	h := acctest.New(t)
	h.Write("1.csv", "qty,day,zip\n2,31/01/2025,00417\n9,,10115\n10,01/02/2025,10115\n")
	cli := h.CLI(strings.ReplaceAll(viewConfig("all_text = true", view), "*.json", "*.csv"))
	cli.Apply()
	expectViewRows(t, h, "V", "QTY DAY ZIP", "2 2025-01-31 00417", "9 - 10115")

	h.Write("2.csv", "qty,day,zip\n1.5,01/03/2025,20095\n")
	cli.Apply()
	expectViewRows(t, h, "V", "QTY::FLOAT DAY ZIP", "1.5 2025-03-01 20095", "2 2025-01-31 00417", "9 - 10115")
}

func TestAccReleasedViewsChangeOnlyForAReason(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, "testdata/v0.1.0-views")
	h := cli.Harness()
	expectReleasedRows := func() {
		t.Helper()
		expectViewRows(t, h, "ALL_EVENTS WHERE ID < 3", "ID TOTAL::FLOAT BUYER_FIRST_NAME BUYER_VIP BUYER_BORN ITEMS_QTY ITEMS_DUE",
			"1 19.99 Ann true 1990-01-31 2 2025-02-01", "1 19.99 Ann true 1990-01-31 9007199254740993 -", "2 4.5 Bo false - - -")
		expectViewRows(t, h, "LARGE_EVENTS", "ID CENTS::INT AT='2025-01-31T09:00:00Z'::TIMESTAMP_TZ", "10 1999 true")
	}
	expectViewOutput(t, cli.Apply(), "0 added, 0 changed")
	expectReleasedRows()

	config, err := os.ReadFile(filepath.Join(cli.Dir, "main.tf"))
	if err != nil {
		t.Fatal(err)
	}
	cli.Configure(strings.Replace(string(config), `"ALL_SALES"`, "\"ALL_SALES\"\ntyped = true", 1))
	expectViewOutput(t, cli.Apply(), "0 added, 1 changed")
	expectViewRows(t, h, "ALL_SALES", "AMOUNT::FLOAT+ID DAY+1 ZIP", "20.99 2025-02-01 00417", "7 2025-02-02 10115")

	h.Write("more.json", `{"id":3,"total":1,"note":"new"}`)
	cli.Configure(strings.ReplaceAll(string(config), `"events.json"`, `"events.json", "more.json"`))
	expectViewOutput(t, cli.Apply(), "RAW:note::VARCHAR AS NOTE")
	expectReleasedRows()
}

func TestAccViewOverrideCleansNumbersInText(t *testing.T) {
	t.Parallel()
	const view = `name = "V"
  flatten   = ["items"]
  overrides = {
    total         = { type = "NUMBER(9,2)" }
    weight        = { type = "FLOAT" }
    fee           = { type = "NUMBER(9,2)" }
    "items.price" = { type = "NUMBER(9,2)" }
  }`
	h := acctest.New(t)
	h.Write("1.json", `{"total":"1,234.50","weight":"1,5","fee":"1.25","items":[{"price":"$2.50"},{"price":"€3"},{"price":""}]}`)
	cli := h.CLI(viewConfig("", view))
	cli.Apply()
	h.Write("2.json", `{"total":"7","weight":"2","fee":"$4.00","items":[{"price":"1"}]}`)
	cli.Apply()
	expectViewRows(t, h, "V", "TOTAL WEIGHT FEE ITEMS_PRICE",
		"1234.50 1.5 1.25 -", "1234.50 1.5 1.25 2.50", "1234.50 1.5 1.25 3.00", "7.00 2 4.00 1.00")
}
