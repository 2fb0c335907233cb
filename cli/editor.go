package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/peterh/liner"

	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// editor reads lines from the terminal, with history and completion.
type editor struct {
	lines           *liner.State
	cooked, editing liner.ModeApplier
	historyPath     string
}

func newEditor(session *engine.Session) *editor {
	e := &editor{historyPath: filepath.Join(string(home()), "history")}
	e.cooked, _ = liner.TerminalMode()
	e.lines = liner.NewLiner()
	e.editing, _ = liner.TerminalMode()
	e.lines.SetCtrlCAborts(true)
	e.lines.SetMultiLineMode(true)
	e.lines.SetTabCompletionStyle(liner.TabPrints)
	e.lines.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		runes := []rune(line)
		head, words := complete(string(runes[:cursor]), session.Words())
		return head, words, string(runes[cursor:])
	})
	if file, err := os.Open(e.historyPath); err == nil {
		defer file.Close()
		_, _ = e.lines.ReadHistory(file) // the shell works without a history
	}
	return e
}

func (e *editor) close() { e.lines.Close() }

// readLine leaves the terminal in its usual mode between lines, so that it stays usable if a second
// Ctrl-C ends the process during a query.
func (e *editor) readLine(continued bool) (string, error) {
	prompt := "runnel> "
	if continued {
		prompt = "     -> "
	}
	if e.cooked != nil && e.editing != nil {
		_ = e.editing.ApplyMode()
		defer func() { _ = e.cooked.ApplyMode() }()
	}
	line, err := e.lines.Prompt(prompt)
	if errors.Is(err, liner.ErrPromptAborted) {
		err = errDiscarded
	}
	return line, err
}

// remember adds text to the history, as one line. The file gets no credentials.
func (e *editor) remember(text string) {
	line := syntax.OneLine(text)
	if line == "" {
		return
	}
	e.lines.AppendHistory(line)
	var history strings.Builder
	_, _ = e.lines.WriteHistory(&history)
	if os.MkdirAll(filepath.Dir(e.historyPath), 0o700) == nil {
		_ = os.WriteFile(e.historyPath, []byte(syntax.MaskSecrets(history.String())), 0o600)
	}
}

// complete returns the text before the word that typed ends in, and the words that it may become.
// Inside quotes a word may hold dots and dashes, as the keys of options do.
func complete(typed string, words []string) (head string, matches []string) {
	quoted := strings.Count(typed, "'")%2 == 1
	head = strings.TrimRightFunc(typed, func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || quoted && (r == '.' || r == '-')
	})
	prefix := strings.ToLower(typed[len(head):])
	for _, word := range words {
		text, wordQuoted := strings.CutPrefix(word, "'")
		if prefix != "" && wordQuoted == quoted && strings.HasPrefix(strings.ToLower(text), prefix) {
			matches = append(matches, text)
		}
	}
	slices.Sort(matches)
	return head, slices.Compact(matches)
}
