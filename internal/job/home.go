package job

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Home is the folder of all stored data:
//
//	jobs/KEY/manifest      a job's progress; KEY.lock is held while it runs
//	jobs/KEY/N/            the state files of its Nth INSERT, and a folder for each source and sink
//	dead-letters/KEY/      rows that it set aside
//	spill/                 state past the memory limit
type Home string

func (h Home) jobs() string              { return filepath.Join(string(h), "jobs") }
func (h Home) job(key string) string     { return filepath.Join(h.jobs(), key) }
func (h Home) lock(key string) string    { return h.job(key) + ".lock" }
func (h Home) letterRoot() string        { return filepath.Join(string(h), "dead-letters") }
func (h Home) letters(key string) string { return filepath.Join(h.letterRoot(), key) }
func (h Home) spill() string             { return filepath.Join(string(h), "spill") }

// unnamed is the key of the dead letters of jobs with no name, and starts the keys of their folders.
const unnamed = "unnamed"

// Identity is what a job is known by.
type Identity struct {
	// Key names the job's folders.
	Key string `json:"key"`
	// Name is `pipeline.name`, else the script's path, else "".
	Name   string `json:"name"`
	Script string `json:"script,omitempty"`
	Dir    string `json:"dir,omitempty"`
}

func identify(name, script string) (id Identity, err error) {
	if name == "" && script == "" {
		return Identity{Key: "." + unnamed + "-" + randomID()}, nil
	}
	if id.Dir, err = os.Getwd(); err != nil {
		return id, err
	}
	if script != "" {
		if id.Script, err = filepath.Abs(script); err != nil {
			return id, err
		}
	}
	if id.Name, id.Key = name, keyOf(name, name); name == "" {
		id.Name, id.Key = id.Script, keyOf(strings.TrimSuffix(filepath.Base(script), ".sql"), id.Script+"\x00"+id.Dir)
	}
	return id, nil
}

func (id Identity) letterKey() string {
	if id.Name == "" {
		return unnamed
	}
	return id.Key
}

// keyOf makes a name that any file system takes, and a person recognises.
func keyOf(label, identity string) string {
	label = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(label))
	hash := sha256.Sum256([]byte(identity))
	return strings.TrimLeft(fmt.Sprintf("%.32s-%x", label, hash[:6]), "-")
}

func randomID() string { return strings.ToLower(rand.Text()[:12]) }
