package regex

import (
	"fmt"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// linearEngine searches with package regexp, which it compiles on first use.
type linearEngine struct {
	source string
	// later skips one character, so that anchors see what precedes a search that starts mid-text.
	first, later *regexp.Regexp
}

func (e *linearEngine) find(text []byte, from int, bounds []int) (found bool, err error) {
	if e.later == nil {
		if e.first, err = regexp.Compile("(" + e.source + ")"); err != nil {
			return false, err
		}
		if e.later, err = regexp.Compile("(?s:.)(" + e.source + ")"); err != nil {
			return false, err
		}
	}
	re := e.first
	if from > 0 {
		_, width := utf8.DecodeLastRune(text[:from])
		re, from = e.later, from-width
	}
	match := re.FindSubmatchIndex(text[from:])
	if match == nil {
		return false, nil
	}
	for i, at := range match[2:] {
		if bounds[i] = at; at >= 0 {
			bounds[i] += from
		}
	}
	return true, nil
}

const (
	timeLimit       = 5 * time.Second
	backtrackingMax = 1 << 24
)

// fullEngine searches with a backtracking library, which works on runes.
type fullEngine struct {
	source string
	re     *regexp2.Regexp
	runes  []rune
	// offsets has the byte offset of each rune, and of the end.
	offsets []int
}

func (e *fullEngine) compile() error {
	re, err := regexp2.Compile(e.source, regexp2.OptionMaxBacktrackingStackSize(backtrackingMax))
	if err != nil {
		return fmt.Errorf("a pattern this large, or with a reference to a missing group, %w", ErrUnsupported)
	}
	e.re, re.MatchTimeout = re, timeLimit
	return nil
}

func (e *fullEngine) reset(text []byte) {
	e.runes, e.offsets = e.runes[:0], e.offsets[:0]
	for at, r := range string(text) {
		e.runes, e.offsets = append(e.runes, r), append(e.offsets, at)
	}
	e.offsets = append(e.offsets, len(text))
}

func (e *fullEngine) find(from int, bounds []int) (found bool, err error) {
	if e.re == nil {
		if err := e.compile(); err != nil {
			return false, err
		}
	}
	start, _ := slices.BinarySearch(e.offsets, from)
	err = e.re.FindRunesMatches(e.runes, start, func(match regexp2.MatchView) bool {
		for group := range len(bounds) / 2 {
			bounds[2*group], bounds[2*group+1] = -1, -1
			if at, length, ok := match.GroupRange(group); ok {
				bounds[2*group], bounds[2*group+1] = e.offsets[at], e.offsets[at+length]
			}
		}
		found = true
		return false
	})
	if err != nil {
		return false, fmt.Errorf("the regular expression backtracks too much on this text (the limit is %s); simplify its nested repeats", timeLimit)
	}
	return found, nil
}
