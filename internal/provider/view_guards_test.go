package provider_test

import (
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

// pipedView is a table with a pipe, and a view V of it.
func pipedView(table, view string) string {
	return pipeConfig(table, plainPipe) + `
resource "inferred_view" "v" {
  name  = "V"
  table = inferred_table.t.ref
  ` + view + "\n}"
}

func TestAccViewGuardsFloat(t *testing.T) {
	t.Parallel()
	const short = "\n" + `overrides = { NOTE = { type = "VARCHAR(2)" } }`
	for _, table := range []string{`layout = "variant"`, `layout = "both"` + short} {
		t.Run(table, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			h.SandboxOnly()
			h.Write("sample/1.json", `{"id":1,"rate":1.5e-3,"note":"a"}`)
			cli := h.CLI(pipedView(table, ""))
			cli.Expect(0, "apply", "-auto-approve")
			arrive(t, h, "a.json", `{"id":1,"rate":0.30000000000000004,"note":"long"} {"id":2,"note":{"a":1}} {"id":3,"note":2.5e3}`, 3)
			expectViewRows(t, h, "V", "ID RATE>0.3 NOTE", "1 true long", `2 - {"a":1}`, "3 - 2500")

			const later = `{"id":4,"rate":9007199254740993} {"id":5,"note":1.234567890123e0}`
			arrive(t, h, "b.json", later, 5)
			_, err := h.Client.Query(t.Context(), "SELECT RATE FROM "+h.Name("V").String())
			if err == nil || !strings.Contains(err.Error(), "Snowflake error 100") {
				t.Errorf("got %v, want a refusal", err)
			}
			if table != `layout = "variant"` {
				return
			}
			h.Write("sample/2.json", later)
			cli.Apply()
			expectViewRows(t, h, "V WHERE ID > 3", "RATE NOTE", "- 1.234567890123e+00", "9007199254740993 -")
		})
	}
}

// hideSecrets makes the tag SECRET, which masks numbers.
var hideSecrets = []string{
	"CREATE MASKING POLICY {schema}.HIDE AS (v NUMBER) RETURNS NUMBER -> NULL",
	"CREATE TAG {schema}.SECRET",
	"ALTER TAG {schema}.SECRET SET MASKING POLICY {schema}.HIDE",
}

func TestAccViewDoesNotReadPastATagsMask(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.json", `{"name":"a","pay":10,"age":30}`)
	table := pipeConfig(`layout = "both"`, plainPipe)
	cli := h.CLI(table)
	cli.Expect(0, "apply", "-auto-approve")
	arrive(t, h, "a.json", `{"name":"a","pay":10,"age":30,"bonus":5}`, 1)
	h.Write("sample/2.json", `{"name":"a","pay":10,"age":30,"bonus":5}`)
	mask := func(column string) {
		h.Exec("ALTER TABLE {schema}.T MODIFY COLUMN " + column + " SET TAG {schema}.SECRET = 'x'")
	}
	h.Exec(hideSecrets...)

	mask("PAY")
	cli.Configure(pipedView(`layout = "both"`, ""))
	cli.Apply()
	expectViewRows(t, h, "V", "NAME PAY AGE BONUS", "a - 30 5")

	mask("AGE")
	mask("BONUS") // which the view reads from RAW, since the column came later
	cli.Apply()
	expectViewRows(t, h, "V", "NAME PAY AGE BONUS", "a - - -")
}

func TestAccViewLooksForTagsOnlyWhereItReadsPastAColumn(t *testing.T) {
	t.Parallel()
	const plain = `casts = "plain"`
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.json", `{"name":"a","pay":10}`)
	cli := h.CLI(pipedView(`layout = "variant"`, plain))
	expectSearch := func(want bool) {
		t.Helper()
		before := len(h.Statements())
		cli.Plan(0)
		if got := strings.Contains(strings.Join(h.Statements()[before:], "\n"), "TAG_REFERENCES"); got != want {
			t.Errorf("the plan looked for tags: %t, want %t", got, want)
		}
	}
	cli.Apply()
	arrive(t, h, "a.json", `{"name":"a","pay":10}`, 1)
	expectSearch(false)

	cli.Configure(pipedView(`layout = "both"`, plain+"\ninclude = [\"pay\"]"))
	cli.Apply()
	expectSearch(true)

	h.Exec(hideSecrets...)
	h.Exec("ALTER TABLE {schema}.T MODIFY COLUMN PAY SET TAG {schema}.SECRET = 'x'")
	cli.Apply()
	expectViewRows(t, h, "V", "PAY", "-")
	expectSearch(false)
}

func TestAccViewFollowsATagThroughNewColumns(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/1.json", `{"name":"a","pay":10}`)
	cli := h.CLI(pipedView(`layout = "variant"`, ""))
	cli.Apply()
	arrive(t, h, "a.json", `{"name":"a","pay":10,"bonus":5}`, 1)
	cli.Configure(pipedView(`layout = "both"`, "")) // the view's query stays
	cli.Apply()

	h.Exec(hideSecrets...)
	h.Exec("ALTER TABLE {schema}.T SET TAG {schema}.SECRET = 'x'")
	cli.Apply()
	expectViewRows(t, h, "V", "NAME PAY", "a -")

	h.Write("sample/2.json", `{"name":"a","pay":10,"bonus":5}`)
	cli.Apply()
	expectViewRows(t, h, "V", "NAME PAY BONUS", "a - -")
}

func TestAccViewUndoesACollationOnlyWhereThereIsOne(t *testing.T) {
	t.Parallel()
	for _, collation := range []string{"", "en-ci"} {
		t.Run(collation, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			h.Exec("ALTER SCHEMA {schema} SET DEFAULT_DDL_COLLATION = '" + collation + "'")
			h.Write("1.csv", "qty,note\n2,a\n")
			cli := h.CLI(strings.ReplaceAll(viewConfig("all_text = true", "name = \"V\"\ntyped = true"), "*.json", "*.csv"))
			cli.Apply()
			h.Write("2.csv", "qty,note,price\n3,b,4\n")
			cli.Apply()
			expectViewRows(t, h, "V", "QTY+1 PRICE+1", "3 -", "4 5")
			text := h.Query("SHOW VIEWS IN SCHEMA {schema}")[0].Text("text")
			if strings.Contains(text, "COLLATE") != (collation != "") {
				t.Errorf("the view is %s", text)
			}
		})
	}
}
