package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/runnel-sql/runnel/internal/job"
)

// home returns the folder of all stored data: RUNNEL_HOME, else one in the user's data directory.
func home() job.Home {
	if dir := os.Getenv("RUNNEL_HOME"); dir != "" {
		return job.Home(dir)
	}
	user, err := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share"))
	switch runtime.GOOS {
	case "windows":
		data = os.Getenv("LocalAppData")
	case "darwin":
		data = filepath.Join(user, "Library", "Application Support")
	}
	if err != nil && !filepath.IsAbs(data) {
		return ".runnel" // a service may have no home directory
	}
	return job.Home(filepath.Join(data, "runnel"))
}
