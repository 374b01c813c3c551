package evidence

import "terraform-provider-inferred/internal/startup"

const longestSnowflakeDelimiter = 20

// encodedDelimiter matches text that Snowflake would decode, or take for its keyword.
var encodedDelimiter = startup.Regexp(`(?i)^(0x[0-9a-f]+|none)$|\\[0-9a-z\\'"]`)

// SnowflakeTakesSyntax reports whether a file format can have a CSV file's delimiter and quote.
func SnowflakeTakesSyntax(delimiter, quote string) bool {
	if len(delimiter) > longestSnowflakeDelimiter || encodedDelimiter().MatchString(delimiter) {
		return false
	}
	return quote == "" || quote == `"` || quote == "'"
}
