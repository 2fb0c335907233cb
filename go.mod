module github.com/runnel-sql/runnel

go 1.26.0

require github.com/agnivade/levenshtein v1.2.2

require github.com/cespare/xxhash/v2 v2.3.0

require (
	github.com/gofrs/flock v0.13.2
	golang.org/x/sync v0.25.0
)

require golang.org/x/sys v0.49.0 // indirect
