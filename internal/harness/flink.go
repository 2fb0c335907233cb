package harness

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Flink is one JVM that runs script after script. FlinkRun.java describes what it is told and answers.
type Flink struct {
	jvm     *exec.Cmd
	scripts io.Writer
	answers *bufio.Scanner
}

// StartFlink installs Flink if it must. Given .proto files, it adds their classes and the Kafka connector.
func StartFlink(ctx context.Context, workDir string, protos ...string) (*Flink, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	install := exec.CommandContext(ctx, filepath.Join(root, "scripts", "install-flink"), append([]string{filepath.Join(workDir, "classes")}, protos...)...)
	classpath, err := Output(install)
	if err != nil {
		return nil, err
	}
	f := &Flink{jvm: exec.CommandContext(ctx, "java", "-Xmx6g", "-XX:+UseParallelGC", "-Duser.timezone=UTC", "-Djava.io.tmpdir="+workDir,
		"--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", classpath, "FlinkRun")}
	if f.scripts, err = f.jvm.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := f.jvm.StdoutPipe()
	if err != nil {
		return nil, err
	}
	f.answers = bufio.NewScanner(answers)
	return f, f.jvm.Start()
}

// Close ends the JVM.
func (f *Flink) Close() {
	_ = f.jvm.Process.Kill()
	_ = f.jvm.Wait()
}

// Run returns the rows that a script prints, and the CPU time that the JVM took meanwhile.
// Statements end at a semicolon that ends a line.
func (f *Flink) Run(script string) (rows []string, cpu time.Duration, err error) {
	before, err := f.cpu()
	if err != nil {
		return nil, 0, err
	}
	if err := json.NewEncoder(f.scripts).Encode(strings.Split(strings.TrimSpace(script), ";\n")); err != nil {
		return nil, 0, err
	}
	for f.answers.Scan() {
		switch line := f.answers.Text(); {
		case strings.HasPrefix(line, "{"):
			rows = append(rows, line)
		case strings.HasPrefix(line, "#error "):
			return nil, 0, errors.New(strings.TrimPrefix(line, "#error "))
		case strings.HasPrefix(line, "#ok "):
			after, err := f.cpu()
			return rows, after - before, err
		}
	}
	return nil, 0, errors.Join(errors.New("the JVM ended"), f.answers.Err())
}

// cpu returns the JVM's user and system time so far, which Linux gives in hundredths of a second.
func (f *Flink) cpu() (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", f.jvm.Process.Pid))
	if err != nil {
		return 0, err
	}
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:], " "), &user, &system)
	return (user + system) * 10 * time.Millisecond, err
}
