// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName keeps the quadratic distance away from text that cannot be a name.
const longestName = 256

// Nearest returns the candidate closest to name, or "" when none is near.
func Nearest(name string, candidates []string) string {
	if len(name) > longestName {
		return ""
	}
	// Two edits cover a pair of swapped letters; in a very short name they would match anything.
	best, least := "", min(max(2, len(name)/4), (len(name)+1)/2, len(name)-1)+1
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` to end a message with, or "" when no candidate is near.
func Hint(name string, candidates []string) string {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}
