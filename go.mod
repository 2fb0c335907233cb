module github.com/runnel-sql/runnel

go 1.26.0

require github.com/agnivade/levenshtein v1.2.2

require github.com/cespare/xxhash/v2 v2.3.0

require (
	github.com/KimMachineGun/automemlimit v1.0.2
	github.com/edsrzf/mmap-go v1.2.0
	github.com/gofrs/flock v0.13.2
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.49.0
)

require github.com/pbnjay/memory v0.0.0-20210728143218-7b4eea64cf58 // indirect

require golang.org/x/text v0.45.0
