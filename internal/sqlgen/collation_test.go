package sqlgen_test

import (
	"testing"

	"terraform-provider-inferred/internal/acctest/account"
	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/view"
)

func TestIncomingKeysCompareAsTheTargetsDo(t *testing.T) {
	t.Parallel()
	a := account.New(t)
	a.Exec("ALTER SCHEMA {schema} SET DEFAULT_DDL_COLLATION = 'en-ci'")
	text, merge := catalog.Type{Family: catalog.Varchar, Length: 5}, sqlgen.Merge{Table: a.Name("T")}
	create := merge.CreateIncoming([]catalog.Column{{Name: "PLAIN", Type: text}, {Name: "GERMAN", Type: text, Collation: "de"}})
	var columns []snowflake.Row
	err := a.Client.WithSession(t.Context(), func(session *snowflake.Session) (err error) {
		if err = session.Exec(t.Context(), create); err == nil {
			columns, err = session.Query(t.Context(), sqlgen.DescribeTable(merge.Incoming()))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"VARCHAR(5)", "VARCHAR(5) COLLATE 'de'"} {
		if got := columns[i].Text("type"); got != want {
			t.Errorf("column %d is %s, want %s", i+1, got, want)
		}
	}
}

func TestViewConvertsCollatedText(t *testing.T) {
	t.Parallel()
	a := account.New(t)
	a.Exec("CREATE TABLE {schema}.T (C VARCHAR COLLATE 'en-ci')", "INSERT INTO {schema}.T VALUES ('1234')")
	for _, reading := range []contract.Reading{{}, {Cleaning: contract.Cleaning{NullTokens: true}}} {
		input := view.Input{
			Name: "C", Part: view.Converted, Form: view.Text, Value: view.Value{Column: "C"},
			Type: catalog.TypeOf(catalog.Number), Reading: reading,
		}
		query := view.Query{Table: a.Name("T"), Inputs: []view.Input{input}, Columns: []view.Column{{Name: "C"}}, Collated: []string{"C"}}
		rows, err := a.Client.Query(t.Context(), sqlgen.ViewQuery(query, false))
		if err != nil || rows[0].Int("c") != 1234 {
			t.Errorf("with %+v: got %v, %v", reading, rows, err)
		}
	}
}
