// Package harness gives crash tests and benchmarks the real parts: the binary, and a broker of their own.
// It works from any folder of the source tree.
package harness

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Output runs a command to its end. If it fails, the error holds what it printed.
func Output(command *exec.Cmd) (string, error) {
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.2000s%s", command, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}

// Root returns the top folder of the source tree.
func Root() (string, error) {
	module, err := Output(exec.Command("go", "env", "GOMOD"))
	return filepath.Dir(module), err
}

// Build compiles runnel into dir, and returns its path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "runnel")
	_, err := Output(exec.Command("go", "build", "-o", binary, "github.com/runnel-sql/runnel/cmd/runnel"))
	return binary, err
}
