package config

import _ "embed" // for the schema

// Schema is the JSON Schema of redline.yaml, for editors. Parse is authoritative; a test keeps the two consistent.
//
//go:embed schema.json
var Schema string
