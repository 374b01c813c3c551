package catalog

import (
	"slices"
	"strings"

	"terraform-provider-inferred/internal/startup"
)

var (
	plainWord = startup.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// keywords are the words that Snowflake reserves or limits, and those that start a clause.
	keywords = strings.Fields(`ALL ALTER AND ANY AS ASC ASOF BETWEEN BY CASE CAST CHECK COLLATE COLUMN CONNECT CONNECT_BY_ROOT CONSTRAINT
		CREATE CROSS CURRENT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DEFAULT DELETE DESC DISTINCT DROP ELSE END EXCEPT
		EXISTS FALSE FETCH FOLLOWING FOR FROM FULL GRANT GROUP HAVING ILIKE IN INCREMENT INNER INSERT INTERSECT INTERVAL INTO IS JOIN
		LATERAL LEFT LIKE LIMIT LOCALTIME LOCALTIMESTAMP MINUS NATURAL NOT NULL OF OFFSET ON OR ORDER OUTER PRIOR QUALIFY REGEXP REVOKE
		RIGHT RLIKE ROW ROWS SAMPLE SELECT SET SOME START TABLE TABLESAMPLE THEN TO TOP TRIGGER TRUE TRY_CAST UNION UNIQUE UPDATE USING
		VALUES WHEN WHENEVER WHERE WINDOW WITH`)
)

// IsKeyword reports whether a word, in any letter case, needs quotes to be a name.
func IsKeyword(word string) bool { return slices.Contains(keywords, strings.ToUpper(word)) }

func isPlain(name string) bool { return plainWord().MatchString(name) && !IsKeyword(name) }

// Identifier is Quote for SQL that people read: it leaves out quotes that change nothing.
func Identifier(name string) string {
	if isPlain(name) && name == strings.ToUpper(name) {
		return name
	}
	return Quote(name)
}

// Member returns the step to an object's key: the separator and the key if that is a plain
// word, and otherwise the key as a literal in brackets.
func Member(separator, key string) (step string, isBare bool) {
	if isPlain(key) {
		return separator + key, true
	}
	return "[" + Literal(key) + "]", false
}
