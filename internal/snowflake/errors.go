package snowflake

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"

	"terraform-provider-inferred/internal/startup"
)

// The failures that callers tell apart, with errors.Is.
var (
	// ErrNotFound does not prove that an object is gone: Snowflake says the same of
	// one that the role may not see, and of a missing schema or database.
	ErrNotFound    = errors.New("does not exist or not authorized")
	ErrExists      = errors.New("already exists")
	ErrDenied      = errors.New("insufficient privileges")
	ErrNoWarehouse = errors.New("no warehouse")
	ErrConnect     = errors.New("cannot connect to Snowflake")
	// ErrSettingsUnknown accompanies ErrConnect while Settings.Unknown is set.
	ErrSettingsUnknown = errors.New("the provider block depends on values that are not known until apply; apply what it depends on first, with -target")
)

const codeTooManyRows = 90153 // SHOW would pass its limit

var kindsByCode = map[int]error{
	606:  ErrNoWarehouse,
	2002: ErrExists,
	2003: ErrNotFound,
	2043: ErrNotFound,
	3001: ErrDenied,
}

var adviceByKind = map[error]string{
	ErrNotFound:    "Check the name, with its letter case, and that the provider's role has privileges on the object, its schema and its database.",
	ErrDenied:      "Grant the privilege to the provider's role, or set another role; the authentication guide lists what each resource needs.",
	ErrNoWarehouse: "Set warehouse in the provider block, or SNOWFLAKE_WAREHOUSE. If it is set, check its name, and GRANT USAGE on it to the provider's role.",
}

// meaningsByCode stands in for the messages that quote a value.
var meaningsByCode = map[int]string{
	100035: "a value is not a timestamp",
	100037: "a value is not a boolean",
	100038: "a value is not a number",
	100039: "a number is out of range",
	100040: "a value is not a date",
	100046: "a number is out of range",
	100069: "a value is not valid JSON",
	100071: "a value cannot be cast to the column's type",
	100072: "a NOT NULL column has no value",
	100074: "a text is too long for its column",
	100078: "a text is too long for its column",
	100080: "a row has the wrong number of fields",
	100108: "a value is not a time",
}

// Error is a statement's failure. It never holds a cell value.
type Error struct {
	Code    int
	State   string // SQLSTATE
	QueryID string
	Message string // Snowflake's own text; empty where that might quote a value

	// Where COPY met the fault, if it says.
	File   string
	Line   int64
	Column string
}

func (e *Error) Error() string {
	text := e.Message
	if text == "" {
		text = cmp.Or(meaningsByCode[e.Code], "the statement failed") + e.place() +
			". Snowflake's message may quote data, so it is left out; find it in the query history."
	}
	reference := fmt.Sprintf("Snowflake error %06d", e.Code)
	if e.QueryID != "" {
		reference += ", query " + e.QueryID
	}
	return strings.TrimSpace(fmt.Sprintf("%s (%s)\n%s", text, reference, adviceByKind[kindsByCode[e.Code]]))
}

// Is matches the kinds of failure above.
func (e *Error) Is(kind error) bool { return kindsByCode[e.Code] == kind }

func (e *Error) place() string {
	switch {
	case e.File == "":
		return ""
	case e.Column == "":
		return fmt.Sprintf(" in %s, line %d", e.File, e.Line)
	default:
		return fmt.Sprintf(" in %s, line %d, column %s", e.File, e.Line, e.Column)
	}
}

// translate replaces the driver's error with one that is safe to show.
func translate(statement string, err error) error {
	raw, ok := errors.AsType[*gosnowflake.SnowflakeError](err)
	if !ok {
		return err
	}
	failure := &Error{Code: raw.Number, State: raw.SQLState, QueryID: raw.QueryID}
	switch {
	case !mayQuoteValue(statement, failure):
		failure.Message = messageOf(raw)
	case startsWith(statement, "COPY"):
		failure.locate(raw.Message)
	}
	return failure
}

func messageOf(err *gosnowflake.SnowflakeError) string {
	if len(err.MessageArgs) == 0 {
		return err.Message
	}
	return fmt.Sprintf(err.Message, err.MessageArgs...)
}

// mayQuoteValue trusts a message only if the statement reads no rows, or failed
// before it could read any.
func mayQuoteValue(statement string, failure *Error) bool {
	switch code := failure.Code; {
	case code >= 100000 && code < 200000: // met in the data, even by CREATE MATERIALIZED VIEW
		return true
	case code >= 390000 && code < 400000: // the session's own
		return false
	case kindsByCode[code] != nil || strings.HasPrefix(failure.State, "42") || failure.State == "0A000":
		return false
	default:
		return !startsWith(statement, "CREATE", "ALTER", "DROP", "COMMENT", "SHOW", "DESCRIBE", "LIST", "PUT", "GET")
	}
}

// The greedy start skips a quoted value that imitates the place which follows it.
var copyPlace = startup.Regexp(`(?s)^.*\n\s*File '([^\n]*)', line (\d+), character \d+(?:\n\s*Row \d+[^\n]*, column "[^\n]*"\["([^\n]*)":\d+\])?`)

func (e *Error) locate(message string) {
	if match := copyPlace().FindStringSubmatch(message); match != nil {
		e.File, e.Column = match[1], match[3]
		e.Line, _ = strconv.ParseInt(match[2], 10, 64)
	}
}
