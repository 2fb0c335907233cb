// Package bug turns panics into errors that are enough for a bug report, and spare the user a stack trace.
package bug

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Catch returns the error of work, or one for its panic.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Recovered(cause)
		}
	}()
	return work()
}

// Recovered returns an error that names the code that panicked. Call it from the function that recovers.
func Recovered(cause any) error {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	var sites []string
	for frame, more := frames.Next(); more && len(sites) < 3; frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "runtime.") {
			sites = append(sites, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return fmt.Errorf("internal error in %s: %v", strings.Join(sites, " < "), cause)
}
