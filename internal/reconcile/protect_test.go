package reconcile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest/account"
	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/reconcile"
	"terraform-provider-inferred/internal/resolve"
)

const (
	people        = "id,Email,city\n1,ann@example.org,Bern\n"
	renamedPeople = "id,Email Address,city\n2,bob@example.org,Chur\n"
	nestedPeople  = `{"id": 1, "customer": {"email": "ann@example.org", "city": "Bern"}}`
)

// withGuards returns a sandbox with policies for text and for VARIANT, a plain tag, and a tag that masks text.
func withGuards(t *testing.T) *account.Account {
	t.Helper()
	a := account.NewSandbox(t)
	a.Exec("CREATE MASKING POLICY {schema}.HIDE AS (v VARCHAR) RETURNS VARCHAR -> '*'",
		"CREATE MASKING POLICY {schema}.\"other one\" AS (v VARCHAR) RETURNS VARCHAR -> '-'",
		"CREATE MASKING POLICY {schema}.HIDE_OBJECT AS (v OBJECT) RETURNS OBJECT -> NULL",
		"CREATE MASKING POLICY {schema}.HIDE_ALL AS (v VARIANT) RETURNS VARIANT -> NULL",
		"CREATE TAG {schema}.KIND ALLOWED_VALUES 'mail', 'name'",
		"CREATE TAG {schema}.SECRET",
		"ALTER TAG {schema}.SECRET SET MASKING POLICY {schema}.HIDE")
	return a
}

func masking(policy string, columns ...string) func(*resource) {
	return func(r *resource) {
		r.spec.Protect = append(r.spec.Protect, diff.Protection{Columns: columns, Policy: new(r.account.Name(policy))})
	}
}

func tagging(tag, value string, columns ...string) func(*resource) {
	return func(r *resource) {
		r.spec.Protect = append(r.spec.Protect, diff.Protection{Columns: columns, Tags: map[catalog.ObjectName]string{r.account.Name(tag): value}})
	}
}

func overriding(column string, override resolve.Override) func(*resource) {
	return func(r *resource) { r.override(column, override) }
}

func layout(layout resolve.Layout) func(*resource) {
	return func(r *resource) { r.settings.Layout = layout }
}

func applying(r *resource) { r.apply() }

type steps []func(*resource)

func (s steps) run(t *testing.T, a *account.Account) *resource {
	t.Helper()
	r := newResource(t, a, people)
	for _, step := range s {
		step(r)
	}
	return r
}

// guards describes each live column that has a policy or a tag of its own.
func (r *resource) guards() string {
	r.t.Helper()
	inspector := r.account.Client.Fresh()
	table, err := inspector.Table(r.t.Context(), r.spec.Name)
	r.must(err)
	if table == nil {
		return ""
	}
	tags, err := inspector.ColumnTags(r.t.Context(), r.spec.Name)
	r.must(err)
	var guards []string
	for _, column := range table.Columns {
		if column.MaskingPolicy != "" {
			guards = append(guards, column.Name+":"+strings.TrimPrefix(column.MaskingPolicy, "SANDBOX.PUBLIC."))
		}
	}
	for _, tag := range tags {
		guards = append(guards, tag.Column+":"+tag.Tag.Name+"="+tag.Value)
	}
	slices.Sort(guards)
	return strings.Join(guards, " ")
}

var maskEmail = masking("HIDE", "email")

var protections = map[string]struct {
	steps      steps
	statements []string
	guards     string
	warning    string
}{
	"a new table": {
		steps:      steps{maskEmail, tagging("KIND", "mail", "EMAIL"), overriding("EMAIL", resolve.Override{Comment: new("c"), Nullable: new(false)})},
		statements: []string{"CREATE FILE FORMAT", "CREATE STAGE", `NOT NULL WITH MASKING POLICY "SANDBOX"."PUBLIC"."HIDE" WITH TAG ("SANDBOX"."PUBLIC"."KIND" = 'mail') COMMENT 'c'`},
		guards:     "EMAIL:HIDE EMAIL:KIND=mail",
	},
	"new columns": {
		steps:      steps{masking("HIDE", "*EMAIL*"), tagging("SECRET", "x", "PHONE"), applying, sample("id,email,work email,phone\n1,a,b,c\n")},
		statements: []string{`ADD COLUMN "WORK_EMAIL" VARCHAR WITH MASKING POLICY`, `ADD COLUMN "PHONE" VARCHAR WITH TAG`},
		guards:     "EMAIL:HIDE PHONE:SECRET=x WORK_EMAIL:HIDE",
	},
	"columns that exist": {
		steps:      steps{applying, masking("HIDE", "EMAIL", "CITY"), tagging("KIND", "mail", "EMAIL"), sample("id,email,city,land\n1,a,b,c\n")},
		statements: []string{`"CITY" SET MASKING POLICY`, `"EMAIL" SET TAG`, `ADD COLUMN "LAND"`},
		guards:     "CITY:HIDE EMAIL:HIDE EMAIL:KIND=mail",
	},
	"a mask and a tag that someone removed": {
		steps: steps{maskEmail, tagging("KIND", "mail", "EMAIL"), applying, outside(
			"ALTER TABLE {table} MODIFY COLUMN EMAIL UNSET MASKING POLICY", "ALTER TABLE {table} MODIFY COLUMN EMAIL UNSET TAG {schema}.KIND")},
		statements: []string{"SET MASKING POLICY", "SET TAG"}, guards: "EMAIL:HIDE EMAIL:KIND=mail",
	},
	"a mask that someone exchanged": {
		steps:      steps{masking("other one", "EMAIL"), applying, outside("ALTER TABLE {table} MODIFY COLUMN EMAIL SET MASKING POLICY {schema}.HIDE FORCE")},
		statements: []string{`"other one" FORCE`}, guards: `EMAIL:"other one"`,
	},
	"a dropped column": {
		steps:      steps{maskEmail, applying, outside("ALTER TABLE {table} DROP COLUMN EMAIL")},
		statements: []string{"WITH MASKING POLICY"}, guards: "EMAIL:HIDE",
	},
	"a rename away from the pattern": {
		steps: steps{
			maskEmail, applying, overriding("CONTACT", resolve.Override{PreviousName: "EMAIL"}), applying,
			func(r *resource) { r.settings.Overrides = nil }, outside("ALTER TABLE {table} MODIFY COLUMN CONTACT UNSET MASKING POLICY"),
		},
		statements: []string{`"CONTACT" SET MASKING POLICY`}, guards: "CONTACT:HIDE",
	},
	"a rename into the pattern": {
		steps:      steps{masking("HIDE", "HOME*"), applying, overriding("HOME_TOWN", resolve.Override{PreviousName: "CITY"})},
		statements: []string{`"CITY" SET MASKING POLICY`, "RENAME COLUMN"}, guards: "HOME_TOWN:HIDE",
	},
	"what a retype left": {
		steps: steps{
			func(r *resource) { r.spec.Retype = []string{"ID"} }, applying, overriding("ID", typed("VARCHAR")), applying,
			outside("CREATE MASKING POLICY IF NOT EXISTS {schema}.ZERO AS (n NUMBER) RETURNS NUMBER -> 0"), masking("HIDE", "ID"), masking("ZERO", "ID"),
		},
		statements: []string{"SET MASKING POLICY"}, guards: "ID:HIDE ID__OLD:ZERO",
	},
	"a retype beside a masked column": {
		steps:  steps{maskEmail, applying, func(r *resource) { r.spec.Retype = []string{"ID"} }, overriding("ID", typed("VARCHAR"))},
		guards: "EMAIL:HIDE",
	},
	"an entry that is removed": {
		steps:      steps{maskEmail, applying, func(r *resource) { r.spec.Protect = nil }},
		statements: none, guards: "EMAIL:HIDE", warning: "stay until you unset them",
	},
	"other spellings": {
		steps: steps{
			sample("E-mail,Work e_mail,Email Address,PHONENUMBER,S.S.N.,class name\na,b,c,d,e,f\n"),
			masking("HIDE", "*EMAIL*", "Phone Number", "*SSN*"),
		},
		guards: "EMAIL_ADDRESS:HIDE E_MAIL:HIDE PHONENUMBER:HIDE S_S_N:HIDE WORK_E_MAIL:HIDE",
	},
	"another spelling that comes later": {
		steps: steps{maskEmail, sample("id,city\n1,Bern\n"), applying, sample("id,city,E-Mail\n1,Bern,a\n")}, guards: "E_MAIL:HIDE",
	},
	"another spelling of an alias": {
		steps: steps{overriding("CITY", resolve.Override{Aliases: []string{"home-town"}}), masking("HIDE", "HOMETOWN")}, guards: "CITY:HIDE",
	},
	"names that only look alike": {
		steps:  steps{sample("id,paid,user-id,_key,key,emailed\n1,a,b,c,d,e\n"), masking("HIDE", "*_ID", "KEY", "EMAIL_*")},
		guards: "KEY:HIDE USER_ID:HIDE",
	},
	"a misspelt name": {steps: steps{masking("HIDE", "EMIAL")}, warning: `"EMIAL", which matches no column`},
	"a new header as an alias": {
		steps:      steps{maskEmail, applying, sample(renamedPeople), overriding("EMAIL", resolve.Override{Aliases: []string{"Email Address"}})},
		statements: none, guards: "EMAIL:HIDE",
	},
	"a new header that is protected too": {
		steps: steps{masking("HIDE", "EMAIL*"), applying, sample(renamedPeople)}, guards: "EMAIL:HIDE EMAIL_ADDRESS:HIDE",
	},
	"a new header that is accepted": {
		steps:  steps{maskEmail, applying, sample(renamedPeople), overriding("EMAIL_ADDRESS", resolve.Override{Source: "Email Address"})},
		guards: "EMAIL:HIDE", warning: `"EMAIL_ADDRESS" seems to hold e-mail addresses`,
	},
	"a new field beside the masked one":   {steps: steps{maskEmail, applying, sample("id,email,land\n1,a,CH\n")}, guards: "EMAIL:HIDE"},
	"a masked field that is only missing": {steps: steps{maskEmail, applying, sample("id,city\n1,Bern\n")}, statements: none, guards: "EMAIL:HIDE"},
	"RAW that is protected too": {
		steps: steps{layout(resolve.Both), maskEmail, masking("HIDE_ALL", "RAW")}, guards: "EMAIL:HIDE RAW:HIDE_ALL",
	},
	"RAW beside someone else's mask": {
		steps:  steps{layout(resolve.Both), applying, outside("ALTER TABLE {table} MODIFY COLUMN EMAIL SET MASKING POLICY {schema}.HIDE")},
		guards: "EMAIL:HIDE", warning: `"RAW" also holds`,
	},
	"a part of a masked object": {
		steps:  steps{sample(nestedPeople), overriding("CITY", resolve.Override{Source: "customer.city"}), masking("HIDE_OBJECT", "CUSTOMER")},
		guards: "CUSTOMER:HIDE_OBJECT", warning: `"CITY" holds a part of the protected column "CUSTOMER"`,
	},
	"personal data in an object":  {steps: steps{sample(nestedPeople)}, warning: `"CUSTOMER" seems to hold e-mail addresses`},
	"addresses after empty cells": {steps: steps{sample("id,mail\n" + strings.Repeat("1,\n", 30) + "2,ann@example.org\n")}, warning: `"MAIL" seems to hold`},
	"card numbers in JSON":        {steps: steps{sample(`{"card": 4111111111111111}`)}, warning: `"CARD" seems to hold card numbers`},
}

func TestProtect(t *testing.T) {
	t.Parallel()
	a := withGuards(t)
	for name, c := range protections {
		t.Run(name, func(t *testing.T) {
			r := c.steps.run(t, a)
			plan := r.apply()
			if c.statements != nil && !slices.EqualFunc(plan.Statements(), c.statements, strings.Contains) {
				t.Errorf("the statements are\n%s", strings.Join(plan.Statements(), "\n"))
			}
			if got := r.guards(); got != c.guards {
				t.Errorf("got %q, want %q", got, c.guards)
			}
			warnings := strings.Join(plan.Warnings.Texts(), "\n")
			wantContains(t, "the warnings", warnings, c.warning)
			if strings.Contains(warnings, "example.org") || strings.Contains(warnings, "4111") {
				t.Errorf("a warning holds a value: %s", warnings)
			}
		})
	}
}

func TestNoFailureLeavesAColumnOpen(t *testing.T) {
	t.Parallel()
	a := withGuards(t)
	for name, c := range protections {
		for n := 1; n <= len(c.statements); n++ {
			t.Run(fmt.Sprint(name, " after ", n), func(t *testing.T) {
				r := c.steps.run(t, a)
				before := valueOrNone(r.plan().Found.Table)
				r.cut(n)
				table, err := a.Client.Fresh().Table(t.Context(), r.spec.Name)
				r.must(err)
				for guard := range strings.FieldsSeq(c.guards) {
					column, _, _ := strings.Cut(guard, ":")
					_, exists := valueOrNone(table).Column(column)
					_, existed := before.Column(column)
					// A column that was open already is masked by the first statement, and then tagged.
					due := exists && (!existed || !strings.Contains(guard, "="))
					if due && !strings.Contains(r.guards(), guard) {
						t.Errorf("%s is missing from %q", guard, r.guards())
					}
				}
				r.apply()
				if got := r.guards(); got != c.guards {
					t.Errorf("the next apply left %q, want %q", got, c.guards)
				}
			})
		}
	}
}

func valueOrNone(table *catalog.Table) *catalog.Table {
	if table == nil {
		return &catalog.Table{}
	}
	return table
}

func TestWaysRoundAMaskAreBlocked(t *testing.T) {
	t.Parallel()
	offers := []string{`EMAIL = { aliases = ["Email Address"] }`, `protect = [{ columns = ["EMAIL_ADDRESS"]`, `EMAIL_ADDRESS = { source = "Email Address" }`}
	maskedOutside := outside("ALTER TABLE {table} MODIFY COLUMN EMAIL SET MASKING POLICY {schema}.HIDE")
	retypeEmail := func(r *resource) { r.spec.Retype = []string{"EMAIL"}; r.override("EMAIL", typed("VARIANT")) }
	a := withGuards(t)
	for name, c := range map[string]struct {
		steps steps
		want  []string
	}{
		"a new header":                      {steps{maskEmail, applying, sample(renamedPeople)}, offers},
		"a new header under a tag":          {steps{tagging("SECRET", "x", "EMAIL"), applying, sample(renamedPeople)}, offers},
		"a new header under another's mask": {steps{applying, maskedOutside, sample(renamedPeople)}, offers},
		"a new header among others":         {steps{maskEmail, applying, sample("id,Email Address,a,b\n1,x,y,z\n")}, offers},
		"a new header for an imported table": {steps{
			outside("CREATE TABLE {table} (ID INT, EMAIL VARCHAR WITH MASKING POLICY {schema}.HIDE, CITY VARCHAR)"), (*resource).importTable, sample(renamedPeople),
		}, offers},
		"RAW": {steps{layout(resolve.Both), maskEmail}, []string{`"RAW" also holds`, "a policy for VARIANT"}},
		"a file name": {steps{sample("id\n1\n"), maskEmail, func(r *resource) {
			r.folder, r.settings.Metadata.FileName = "email=ann", "SRC"
		}}, []string{`"SRC" also holds`}},
		"only RAW":               {steps{layout(resolve.Variant), maskEmail}, []string{`which column "RAW" holds in the open`}},
		"RAW under a tag":        {steps{layout(resolve.Both), tagging("SECRET", "x", "EMAIL", "RAW")}, []string{"would stay readable"}},
		"a parent":               {steps{sample(nestedPeople), overriding("EMAIL", resolve.Override{Source: "customer.email"}), maskEmail}, []string{`"CUSTOMER" also holds`}},
		"a nested field":         {steps{sample(nestedPeople), masking("HIDE", "*EMAIL*")}, []string{"protect matches the field customer.email"}},
		"a respelt nested field": {steps{sample(`{"to": {"e-mail": "a"}}`), masking("HIDE", "*EMAIL*")}, []string{"protect matches the field to"}},
		"schema evolution":       {steps{maskEmail, func(r *resource) { r.spec.SchemaEvolution = new(true) }}, []string{"schema_evolution = false"}},
		"a retype":               {steps{tagging("SECRET", "x", "EMAIL"), applying, retypeEmail}, []string{"while protect matches it"}},
		"another type":           {steps{masking("HIDE", "ID")}, []string{`Column "ID" is NUMBER(38,0)`, "masks VARCHAR"}},
		"two policies":           {steps{maskEmail, masking("other one", "E*")}, []string{"more than one masking policy"}},
		"a missing policy":       {steps{masking("NOPE", "EMAIL")}, []string{"GRANT APPLY ON MASKING POLICY"}},
		"a missing tag":          {steps{tagging("NOPE", "x", "EMAIL")}, []string{"GRANT APPLY ON TAG"}},
		"a tag's other value":    {steps{tagging("KIND", "x", "EMAIL")}, []string{`Use one of ["mail" "name"]`}},
		"a materialized view": {
			steps{applying, outside("CREATE MATERIALIZED VIEW {schema}.{name}_COPY AS SELECT EMAIL FROM {table}"), maskEmail},
			[]string{"while the materialized view"},
		},
	} {
		t.Run(name, func(t *testing.T) { wantContains(t, "the explanation", explain(c.steps.run(t, a).plan()), c.want...) })
	}
}

func TestAnotherOnesMaskingTagStopsANewHeaderAtApply(t *testing.T) {
	t.Parallel()
	a := withGuards(t)
	for tag, stops := range map[string]bool{"SECRET = 'x'": true, "KIND = 'mail'": false} {
		r := steps{applying, outside("ALTER TABLE {table} MODIFY COLUMN EMAIL SET TAG {schema}." + tag), sample(renamedPeople)}.run(t, a)
		a.NewStatements()
		r.plan()
		if slices.ContainsFunc(a.NewStatements(), func(sql string) bool { return strings.HasPrefix(sql, "SELECT") }) {
			t.Error("a plan without protect needed a warehouse")
		}
		r.applying = true
		if why := explain(r.plan()); (why != "") != stops {
			t.Errorf("%s: got %q", tag, why)
		}
	}
}

func TestMoreTagsThanOneStatementTakes(t *testing.T) {
	t.Parallel()
	const columns = 102
	var header []string
	for i := range columns {
		header = append(header, fmt.Sprint("field", i))
	}
	r := steps{sample(strings.Join(header, ",") + "\n1" + strings.Repeat(",1", columns-1) + "\n"), tagging("KIND", "name", "*")}.run(t, withGuards(t))
	inCreate := strings.Count(r.apply().Statements()[2], "WITH TAG")
	if all := len(strings.Fields(r.guards())); inCreate != 100 || all != columns {
		t.Errorf("%d tags in the CREATE, and %d in all", inCreate, all)
	}
}

func TestRetypeDoesNotTrustAPartialList(t *testing.T) {
	t.Parallel()
	a := withGuards(t)
	r := newResource(t, a, people)
	r.actAs("KEEPER")
	r.exec(`GRANT APPLY ON MASKING POLICY {schema}."other one" TO ROLE KEEPER`)
	masking("other one", "CITY")(r)
	r.apply()
	r.exec("ALTER TABLE {table} MODIFY COLUMN EMAIL SET TAG {schema}.SECRET = 'x'")
	retyped := func(column string) *reconcile.Plan {
		r.spec.Retype, r.settings.Overrides = []string{column}, map[string]resolve.Override{column: typed("VARIANT")}
		return r.plan()
	}
	wantContains(t, "the plan under a hidden mask", explain(retyped("EMAIL")), "GRANT APPLY MASKING POLICY ON ACCOUNT")

	r.exec("GRANT APPLY MASKING POLICY ON ACCOUNT TO ROLE KEEPER", "ALTER TABLE {table} MODIFY COLUMN ID SET TAG {schema}.KIND = 'name'")
	wantContains(t, "the plan under a visible mask", explain(retyped("EMAIL")), "under a masking policy")
	if why := explain(retyped("ID")); why != "" {
		t.Errorf("a tag that masks nothing blocks the retype: %s", why)
	}
}
