// Package crashtest checks that a job's output does not depend on crashes. It kills the real binary at
// random moments, stops its broker, and fails its disk. It has only tests. The long form is
//
//	go test -tags integration ./internal/crashtest -v -kills 200 -seed 7
package crashtest
