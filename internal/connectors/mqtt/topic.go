package mqtt

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// validFilter also refuses control characters, on which brokers hang up.
func validFilter(filter string) bool {
	if filter == "" || len(filter) > math.MaxUint16 || !utf8.ValidString(filter) || strings.ContainsFunc(filter, unicode.IsControl) {
		return false
	}
	misplaced := func(level string) bool { return level != "+" && strings.ContainsAny(level, "+#") }
	return filter == "#" || !slices.ContainsFunc(strings.Split(strings.TrimSuffix(filter, "/#"), "/"), misplaced)
}

func validTopic(topic string) bool { return !strings.ContainsAny(topic, "+#") && validFilter(topic) }

// covers reports whether one of the table's filters matches a topic.
func (d definition) covers(topic string) bool {
	return slices.ContainsFunc(d.filters, func(filter string) bool {
		if rest, shared := strings.CutPrefix(filter, "$share/"); shared {
			_, filter, _ = strings.Cut(rest, "/")
		}
		return matches(strings.TrimPrefix(filter, "$queue/"), topic)
	})
}

func matches(filter, topic string) bool {
	for {
		wanted, filterRest, filterGoesOn := strings.Cut(filter, "/")
		level, topicRest, topicGoesOn := strings.Cut(topic, "/")
		switch {
		case wanted == "#":
			return true
		case wanted != "+" && wanted != level:
			return false
		case !filterGoesOn || !topicGoesOn:
			return filterGoesOn == topicGoesOn || filterRest == "#"
		}
		filter, topic = filterRest, topicRest
	}
}
