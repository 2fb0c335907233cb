package filesystem

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/suggest"
)

const globCharacters = "*?[{"

var errNoMatch = errors.New("no file matches")

type listedFile struct {
	path string
	info fs.FileInfo
}

// lister finds a table's files.
type lister struct {
	location
	files []listedFile
}

// list returns the table's files in the order of their paths. It follows symbolic links.
func (l location) list() ([]listedFile, error) {
	roots, err := l.roots()
	if err != nil {
		return nil, err
	}
	found := lister{location: l}
	for _, root := range roots {
		if err := found.visit(root, nil); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(found.files, func(a, b listedFile) int { return strings.Compare(a.path, b.path) })
	files := found.files
	if pattern := pathPattern.Get(l.Options); pattern != nil {
		workingDir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		files = slices.DeleteFunc(files, func(f listedFile) bool { return !pattern.MatchString(absolute(workingDir, f.path)) })
	}
	return files, nil
}

func absolute(workingDir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(workingDir, path)
}

// roots returns the path if it exists, and otherwise what it matches as a glob.
func (l location) roots() ([]string, error) {
	_, err := os.Stat(l.path)
	switch {
	case err == nil:
		return []string{filepath.Clean(l.path)}, nil
	case strings.ContainsAny(l.path, globCharacters):
		return l.glob()
	case errors.Is(err, fs.ErrNotExist):
		return nil, missingPath(l.path)
	}
	return nil, err
}

func (l location) glob() ([]string, error) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(l.path)))
	matches, err := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
	if err != nil {
		return nil, fmt.Errorf("the glob %s: %w", l.path, err)
	}
	var roots []string
	matched := map[string]bool{}
	for _, match := range matches {
		matched[match] = true
	}
	for match := range matched {
		if match == "." || !slices.ContainsFunc(strings.Split(match, "/"), l.isHidden) && !hasAncestorIn(matched, match) {
			roots = append(roots, filepath.Join(base, match))
		}
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("%w %s%s", errNoMatch, l.path, relativeNote(l.path))
	}
	return roots, nil
}

// hasAncestorIn keeps a file from being found both by itself and through a folder that matches.
func hasAncestorIn(matched map[string]bool, match string) bool {
	parent := path.Dir(match)
	return match != "." && (matched[parent] || hasAncestorIn(matched, parent))
}

func missingPath(path string) error {
	entries, _ := os.ReadDir(filepath.Dir(filepath.Clean(path))) // Only for the hint.
	siblings := make([]string, len(entries))
	for i, entry := range entries {
		siblings[i] = entry.Name()
	}
	return fmt.Errorf("the path %s does not exist%s%s", path, relativeNote(path), suggest.Hint(filepath.Base(path), siblings))
}

func relativeNote(path string) string {
	if workingDir, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		return " (relative paths start from " + workingDir + ")"
	}
	return ""
}

func (l *lister) visit(path string, ancestors []fs.FileInfo) error {
	info, err := os.Stat(path)
	if err != nil {
		if _, gone := os.Lstat(path); errors.Is(gone, fs.ErrNotExist) {
			return nil // Removed since its folder was listed, rather than a broken link.
		}
		return err
	}
	switch {
	case info.Mode().IsRegular():
		l.files = append(l.files, listedFile{path, info})
		return nil
	case !info.IsDir():
		return fmt.Errorf("%s is a pipe, socket or device; only regular files can be read", path)
	case slices.ContainsFunc(ancestors, func(above fs.FileInfo) bool { return os.SameFile(above, info) }):
		return nil // A link to a folder that is being listed already.
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return disk.IgnoreMissing(err)
	}
	ancestors = append(ancestors, info)
	for _, entry := range entries {
		if l.isHidden(entry.Name()) {
			continue
		}
		if err := l.visit(filepath.Join(path, entry.Name()), ancestors); err != nil {
			return err
		}
	}
	return nil
}
