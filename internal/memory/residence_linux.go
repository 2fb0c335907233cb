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
	window   int64
	watching bool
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
		go func(otherFiles int64) {
			for trimResidence(otherFiles, before) {
				time.Sleep(residenceInterval)
			}
		}(residentFileBytes())
	}
	residence.mappings[&mapping[0]], residence.window = mapping, window
}

func unwatchResidence(mapping []byte) {
	residence.mu.Lock()
	defer residence.mu.Unlock()
	delete(residence.mappings, &mapping[0])
}

// trimResidence reports whether there is still anything to watch.
func trimResidence(otherFiles int64, processors int) bool {
	residence.mu.Lock()
	defer residence.mu.Unlock()
	if residence.watching = len(residence.mappings) > 0; !residence.watching {
		runtime.GOMAXPROCS(processors)
	} else if residentFileBytes()-otherFiles > residence.window {
		for _, mapping := range residence.mappings {
			_ = unix.Madvise(mapping, unix.MADV_DONTNEED)
		}
	}
	return residence.watching
}

func residentFileBytes() int64 {
	var size, resident, shared int64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	return shared * int64(os.Getpagesize())
}
