package memory

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const residenceInterval = time.Millisecond

// residence holds the pages of spilled regions that count as the process's own within a window.
// The pages that it lets go stay in the system's file cache for as long as nothing else needs the room.
var residence struct {
	// mu guards the rest. It is held while pages are let go, so that no region is unmapped meanwhile.
	mu       sync.Mutex
	mappings map[*byte][]byte
	// otherFiles is what files such as the program itself took before anything spilled.
	window, otherFiles int64
	watching           bool
}

func watchResidence(mapping []byte, window int64) {
	_ = unix.Madvise(mapping, unix.MADV_RANDOM)
	residence.mu.Lock()
	defer residence.mu.Unlock()
	if !residence.watching {
		residence.watching, residence.mappings = true, map[*byte][]byte{}
		// The workers fill every processor, and can touch pages faster than they would be preempted.
		before := runtime.GOMAXPROCS(0)
		runtime.GOMAXPROCS(before + 1)
		residence.otherFiles = residentFileBytes()
		go keepWatching(before)
	}
	residence.mappings[&mapping[0]], residence.window = mapping, window
}

func unwatchResidence(mapping []byte) {
	residence.mu.Lock()
	defer residence.mu.Unlock()
	delete(residence.mappings, &mapping[0])
}

// keepWatching trims during long calls of operators, until nothing is spilled.
func keepWatching(processors int) {
	for watching := true; watching; time.Sleep(residenceInterval) {
		Trim()
		residence.mu.Lock()
		if watching = len(residence.mappings) > 0; !watching {
			residence.watching = false
			runtime.GOMAXPROCS(processors)
		}
		residence.mu.Unlock()
	}
}

// Trim lets go of the spilled pages if they have outgrown their window. While state is spilled,
// workers call it often, which also holds them back while another trims.
func Trim() {
	residence.mu.Lock()
	defer residence.mu.Unlock()
	if residentFileBytes()-residence.otherFiles <= residence.window {
		return
	}
	for _, mapping := range residence.mappings {
		_ = unix.Madvise(mapping, unix.MADV_DONTNEED)
	}
}

func residentFileBytes() int64 {
	var size, resident, shared int64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	return shared * int64(os.Getpagesize())
}
