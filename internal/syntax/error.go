package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// excerptRadius is how many characters of a long line are shown on either side of the caret.
const excerptRadius = 80

// Error is a mistake at a place in a script.
type Error struct {
	Pos Pos
	Err error
}

// Errorf returns an *Error that points at a node, or at a Pos. The format may use %w.
func Errorf(at Node, format string, args ...any) error {
	return &Error{Pos: at.Position(), Err: fmt.Errorf(format, args...)}
}

// Error returns file:line:column and the message, then the source line and a caret.
func (e *Error) Error() string {
	if e.Pos.Source == nil {
		return e.Err.Error()
	}
	return fmt.Sprintf("%s: %v\n%s", e.Pos.Place(), e.Err, e.Pos.excerpt())
}

// Unwrap returns the error without its place.
func (e *Error) Unwrap() error { return e.Err }

func (p Pos) excerpt() string {
	before, rest := p.line()
	line := MaskSecrets(before + rest)
	left, right := []rune(line[:len(before)]), []rune(line[len(before):])
	if len(left) > excerptRadius {
		left = append([]rune("..."), left[len(left)-excerptRadius:]...)
	}
	if len(right) > excerptRadius {
		right = append(right[:excerptRadius], []rune("...")...)
	}
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, string(left))
	shown := strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(left)+string(right))
	return "  " + shown + "\n  " + indent + "^"
}

// MaskSecrets overwrites the bytes of whatever may be a credential, so that offsets stay valid.
// It goes by spelling, because a script that does not parse has no declared options to consult.
func MaskSecrets(line string) string {
	secret := regexp.MustCompile(`(?i)(?:(?:password|passwd|secret|token|jaas|credential|user-?info|authorization)[\w.-]*|[.-]key)` +
		`(?:['"]\s*=?\s*['"]((?:[^'\n]|'')*)|=([^;&'\s]+))|://[^/:@'\s]*:([^@'\s]+)@`)
	masked := []byte(line)
	for _, match := range secret.FindAllStringSubmatchIndex(line, -1) {
		for group := 2; group < len(match); group += 2 {
			for i := match[group]; i < match[group+1]; i++ {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}
