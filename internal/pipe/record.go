package pipe

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/startup"
)

// Record is what state keeps of a pipe beside its attributes.
type Record struct {
	// StageURL is where the pipe's stage pointed when the pipe was last seen working.
	StageURL string `json:"stage_url,omitempty"`
	// Broken is the state in which the refresh found the pipe stopped or stalled.
	Broken string `json:"broken,omitempty"`
	// Recipe is nil for a pipe that was imported, or made by a version that kept none.
	Recipe *Recipe `json:"recipe,omitempty"`
}

// Recipe is what a pipe's COPY means. Pipes are compared by it, so that a version which spells
// the same SQL in another way recreates none.
type Recipe struct {
	// Copy is the digest of the statement that the rest describes.
	Copy  string `json:"copy"`
	Lands bool   `json:"lands,omitempty"`
	// Columns has a digest of how the statement fills each column.
	Columns map[string]string `json:"columns,omitempty"`
	// Width is the number of a CSV row's fields that reach RAW.
	Width int `json:"width,omitempty"`
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), " ")))
	return fmt.Sprintf("%x", sum[:8])
}

func columnDigest(column contract.Column) string {
	reading := column.Reading
	text, _ := json.Marshal(contract.Column{ // it holds nothing that JSON cannot
		Role: column.Role, Source: column.Source, Aliases: column.Aliases, Type: column.Type,
		Reading: contract.Reading{Formats: reading.Formats, Decimals: contract.Decimals{DecimalMark: reading.DecimalMark}, Cleaning: reading.Cleaning},
	})
	return digest(string(text))
}

func recipeOf(ref contract.Ref, statement Copy) *Recipe {
	recipe := &Recipe{Copy: digest(statement.SQL), Lands: statement.Lands, Columns: map[string]string{}, Width: sqlgen.LandingWidth(ref)}
	for _, column := range ref.Columns {
		recipe.Columns[column.Name] = columnDigest(column)
	}
	return recipe
}

// The parts of a statement that CopyFor wrote, in this version or an earlier one.
var (
	selection      = startup.Regexp(`(?s)^(COPY INTO .*?) \(("[^\n]*")\)\nFROM \(SELECT\n(.*)\n(FROM '@)`)
	quotedName     = startup.Regexp(`"(?:[^"]|"")*"`)
	stageInCopy    = startup.Regexp(`\nFROM '@((?:"(?:[^"]|"")*"\.?){3})`)
	plainDelimiter = startup.Regexp(`FIELD_DELIMITER = '([^'\\]+)'`)
	withoutSense   = strings.NewReplacer(`"/'`, `"'`, " NULL_IF = ()", "")
)

// outline is a statement without the columns that it computes: its table, source and options.
func outline(sql string) string {
	sql = plainDelimiter().ReplaceAllStringFunc(sql, func(option string) string {
		return "FIELD_DELIMITER = " + catalog.ByteLiteral(plainDelimiter().FindStringSubmatch(option)[1])
	})
	return digest(withoutSense.Replace(selection().ReplaceAllString(sql, "$1 $4")))
}

func stageOf(sql string) (name catalog.ObjectName, found bool) {
	match := stageInCopy().FindStringSubmatch(sql)
	if match == nil {
		return name, false
	}
	name, err := catalog.ParseObjectName(match[1])
	return name, err == nil
}

// inferRecipe describes a statement of which there is no record. It takes the contract's word
// for each column that the statement lists, but for a NUMBER that has grown since.
func inferRecipe(ref contract.Ref, sql string, wanted Copy) *Recipe {
	recipe := recipeOf(ref, Copy{SQL: sql, Lands: wanted.Lands})
	match := selection().FindStringSubmatch(sql)
	if match == nil || SameCopy(sql, wanted.SQL) {
		return recipe
	}
	listed, values := quotedName().FindAllString(match[2], -1), strings.Split(match[3], ",\n")
	recipe.Width, recipe.Columns = sqlgen.Width(ref), map[string]string{}
	for i, quoted := range listed {
		name := strings.ReplaceAll(quoted[1:len(quoted)-1], `""`, `"`)
		recipe.Columns[name] = ""
		column, known := ref.Column(name)
		if !known || len(values) != len(listed) {
			continue
		}
		value := strings.TrimSpace(values[i])
		// Any other value may come from a cast that fails the file.
		recipe.Lands = recipe.Lands && (column.IsMetadata() || value == "$1")
		if column.Type.Family != catalog.Number || column.IsMetadata() || strings.Contains(value, column.Type.SQL()) {
			recipe.Columns[name] = columnDigest(column)
		}
	}
	return recipe
}

// serves reports whether a statement that computes its columns can go on loading the table,
// and names the columns of new fields, which it leaves to RAW.
func (r *Recipe) serves(ref contract.Ref) (unfilled []string, serves bool) {
	hasRaw := ref.HasRole(contract.FromRecord)
	for _, column := range ref.Columns {
		filled, isFilled := r.Columns[column.Name]
		switch {
		case !isFilled && ref.FollowsRaw(column):
			unfilled = append(unfilled, column.Name)
		case filled != columnDigest(column):
			return nil, false
		}
	}
	noneIsGone := len(ref.Columns)-len(unfilled) == len(r.Columns)
	return unfilled, noneIsGone && (!hasRaw || sqlgen.Width(ref) <= r.Width)
}
