package runtime

import (
	"fmt"
	"path"
	goruntime "runtime"
	"strings"
)

// panicSite names the code that panicked, which is enough for a bug report and spares the user a
// stack trace. Call it while recovering.
func panicSite() string {
	callers := make([]uintptr, 64)
	frames := goruntime.CallersFrames(callers[:goruntime.Callers(3, callers)])
	var sites []string
	for frame, more := frames.Next(); more && len(sites) < 3; frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "runtime.") {
			sites = append(sites, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(sites, " < ")
}
