terraform {
  required_providers {
    inferred = { source = "terraform.local/local/inferred" }
  }
}

resource "inferred_table" "sales" {
  database = "SANDBOX"
  schema   = "PUBLIC"
  name     = "SALES"
  files    = ["sales*.csv"]
}

resource "inferred_load" "sales" {
  table = inferred_table.sales.ref
  files = ["sales*.csv"]
}

resource "inferred_table" "joined" {
  database = "SANDBOX"
  schema   = "PUBLIC"
  name     = "JOINED"
  files    = ["joined*.csv"]
}

resource "inferred_load" "joined" {
  table = inferred_table.joined.ref
  files = ["joined*.csv"]
}

resource "inferred_table" "visits" {
  database = "SANDBOX"
  schema   = "PUBLIC"
  name     = "VISITS"
  files    = ["visits*.parquet"]
}

resource "inferred_load" "visits" {
  table = inferred_table.visits.ref
  files = ["visits*.parquet"]
}

resource "inferred_view" "visits" {
  table = inferred_table.visits.ref
  name  = "VISITS_FLAT"
}

resource "inferred_table" "events" {
  database = "SANDBOX"
  schema   = "PUBLIC"
  name     = "EVENTS"
  files    = ["events*.json"]
}

resource "inferred_load" "events" {
  table = inferred_table.events.ref
  files = ["events*.json"]
}

resource "inferred_view" "events" {
  table = inferred_table.events.ref
  name  = "EVENTS_FLAT"
}
