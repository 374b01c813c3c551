package sqlgen_test

import (
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest/account"
	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/view"
)

// The values that are kept are those that a plan accepts for a FLOAT.
func TestAViewsFloatRefusesToRoundAWholeNumber(t *testing.T) {
	t.Parallel()
	const (
		kept = "0 -0.5 0.08072205302271099 0.30000000000000004 0.10000000000000001 9007199254740992 12345678901234567000 " +
			"100000000000000000000000 1.100000000000000089e+00 0e+00 1.5E-300 2.50000000000000000000 NaN"
		rounded = "9007199254740993 -1234567890123456789"
	)
	a := account.New(t)
	a.Exec("CREATE TABLE {schema}.T (WRITTEN VARCHAR, V VARIANT)")
	for value := range strings.FieldsSeq(kept + " " + rounded + " true 007") {
		a.Exec("INSERT INTO {schema}.T SELECT '" + value + "', NVL(TRY_PARSE_JSON(NULLIF('" + value + "', '007')), TO_VARIANT('007'))")
	}
	readings := []contract.Reading{{}, {Lenient: true}, {Cleaning: contract.Cleaning{NullTokens: true}}, {Cleaning: contract.Cleaning{Grouped: true}}}
	for form, column := range map[view.Form]string{view.Variant: "V", view.Text: "WRITTEN"} {
		refused := rounded + " true 007"
		for _, reading := range readings {
			input := view.Input{Name: "F", Part: view.Converted, Form: form, Value: view.Value{Column: column}, Type: catalog.TypeOf(catalog.Float), Reading: reading}
			sql := sqlgen.ViewQuery(view.Query{Table: a.Name("T"), Inputs: []view.Input{input}, Columns: []view.Column{{Name: "F"}}}, false)
			for value := range strings.FieldsSeq(kept) {
				rows, err := a.Client.Query(t.Context(), "SELECT F = '"+value+"'::FLOAT AS SAME FROM ("+sql+" WHERE WRITTEN = '"+value+"')")
				if err != nil || !rows[0].Bool("SAME") {
					t.Errorf("%s over %s: got %v, %v", sql, value, rows, err)
				}
			}
			for value := range strings.FieldsSeq(refused) {
				_, err := a.Client.Query(t.Context(), sql+" WHERE WRITTEN = '"+value+"'")
				if err == nil || !strings.Contains(err.Error(), "Snowflake error 100") { // the codes of a failed cast
					t.Errorf("%s over %s: got %v, want a refusal", sql, value, err)
				}
			}
		}
	}
}
