package finding

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// HCLString quotes a text for a configuration.
func HCLString(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

// HCLList spells an argument whose list has one entry.
func HCLList(argument Setting, entry string) string {
	return fmt.Sprintf("%s = [%s]", argument, HCLString(entry))
}

// HCLOverride spells the override of one column, given its members.
func HCLOverride(column, members string) string {
	return fmt.Sprintf("%s = { %s }", Overrides, HCLEntry(column, members))
}

// HCLEntry spells one column's entry in overrides.
func HCLEntry(column, members string) string {
	if !hclsyntax.ValidIdentifier(column) {
		column = HCLString(column)
	}
	return fmt.Sprintf("%s = { %s }", column, members)
}
