package snowflake

import (
	"context"
	"time"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/startup"
)

// NotificationChannel is the property of an external table that names the queue for its bucket's events.
const NotificationChannel = "notification_channel"

// addExternalProperties adds what only the listing of external tables shows.
func (i *Inspector) addExternalProperties(ctx context.Context, table *catalog.Table) error {
	if !table.IsExternal() {
		return nil
	}
	row, _, err := i.find(ctx, sqlgen.ExternalTables, table.Name)
	for _, property := range []string{"invalid", "location", NotificationChannel} {
		table.Properties[property] = row.Text(property)
	}
	return err
}

// LastRefresh returns when an external table last learned of its files, or zero if that is not known.
func (i *Inspector) LastRefresh(ctx context.Context, name catalog.ObjectName) (time.Time, error) {
	row, _, err := i.find(ctx, sqlgen.ExternalTables, name)
	return row.Time("last_refreshed_on"), err
}

// ExemptsOthers reports whether a masking policy has EXEMPT_OTHER_POLICIES.
func (i *Inspector) ExemptsOthers(ctx context.Context, policy catalog.ObjectName) (bool, error) {
	row, _, err := i.find(ctx, sqlgen.MaskingPolicies, policy)
	return exempting().MatchString(row.Text("options")), err
}

var exempting = startup.Regexp(`(?i)"EXEMPT_OTHER_POLICIES"\s*:\s*"?true`)
