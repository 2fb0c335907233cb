package regex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// charset is a set of characters, as ranges that ascend and do not touch.
type charset []runeRange

type runeRange struct{ low, high rune }

func between(low, high rune) charset { return charset{{low, high}} }

// listed reads a set from text in which each two characters are the ends of a range.
func listed(pairs string) charset {
	var set charset
	for ends := range slices.Chunk([]rune(pairs), 2) {
		set = append(set, runeRange{ends[0], ends[1]})
	}
	return set.union(nil)
}

func tabled(tables ...*unicode.RangeTable) charset {
	var set charset
	add := func(low, high, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{low, high})
			return
		}
		for r := low; r <= high; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return set.union(nil)
}

func (s charset) union(other charset) charset {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b runeRange) int { return cmp.Compare(a.low, b.low) })
	merged := all[:0]
	for _, r := range all {
		if last := len(merged) - 1; last >= 0 && r.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, r.high)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s charset) complement() charset {
	var rest charset
	next := rune(0)
	for _, r := range s {
		if r.low > next {
			rest = append(rest, runeRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		rest = append(rest, runeRange{next, unicode.MaxRune})
	}
	return rest
}

func (s charset) intersect(other charset) charset {
	return s.complement().union(other.complement()).complement()
}

func (s charset) contains(r rune) bool {
	at, _ := slices.BinarySearchFunc(s, r, func(in runeRange, r rune) int { return cmp.Compare(in.high, r) })
	return at < len(s) && s[at].low <= r
}

// withOtherCases adds the other cases of the characters, as far as both are at most limit.
func (s charset) withOtherCases(limit rune) charset {
	var others charset
	for _, cased := range unicode.CaseRanges {
		for _, in := range s {
			for r := max(in.low, rune(cased.Lo)); r <= min(in.high, rune(cased.Hi), limit); r++ {
				for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
					if other <= limit {
						others = append(others, runeRange{other, other})
					}
				}
			}
		}
	}
	return s.union(others)
}

// String spells the set in the syntax that the engines share.
func (s charset) String() string {
	if len(s) == 0 {
		return `[^\x{0}-\x{10ffff}]`
	}
	var text strings.Builder
	for _, r := range s {
		fmt.Fprintf(&text, `\x{%x}-\x{%x}`, r.low, r.high)
	}
	return "[" + text.String() + "]"
}

// shorthand returns the set of \d, \s, \w, \h or \v, and nil for another letter.
func shorthand(letter rune, unicodeClasses bool) charset {
	switch letter {
	case 'd':
		return posixClass("Digit", unicodeClasses)
	case 's':
		return posixClass("Space", unicodeClasses)
	case 'w':
		if unicodeClasses {
			return unicodeProperty("ALNUM").union(tabled(unicode.M, unicode.Pc, unicode.Join_Control))
		}
		return listed("azAZ09__")
	case 'h':
		return tabled(unicode.Zs).union(listed("\t\t\u180e\u180e"))
	case 'v':
		return listed("\n\r\u0085\u0085\u2028\u2029")
	}
	return nil
}

func posixClass(name string, unicodeClasses bool) charset {
	pairs, ok := map[string]string{
		"Lower": "az", "Upper": "AZ", "Alpha": "azAZ", "Digit": "09", "Alnum": "azAZ09", "Punct": "!/:@[`{~",
		"Graph": "!~", "Print": " ~", "Blank": "  \t\t", "Cntrl": "\x00\x1f\x7f\x7f", "XDigit": "09afAF",
		"Space": "  \t\r", "ASCII": "\x00\x7f",
	}[name]
	if !ok {
		return nil
	}
	if set := unicodeProperty(strings.ToUpper(name)); unicodeClasses && set != nil {
		return set
	}
	return listed(pairs)
}

func unicodeProperty(name string) charset {
	switch name {
	case "ALPHABETIC", "ALPHA":
		return tabled(unicode.L, unicode.Nl, unicode.Other_Alphabetic)
	case "ALNUM":
		return unicodeProperty("ALPHA").union(tabled(unicode.Nd))
	case "LETTER":
		return tabled(unicode.L)
	case "LETTERORDIGIT", "LD":
		return tabled(unicode.L, unicode.Nd)
	case "LOWERCASE", "LOWER":
		return tabled(unicode.Ll, unicode.Other_Lowercase)
	case "UPPERCASE", "UPPER":
		return tabled(unicode.Lu, unicode.Other_Uppercase)
	case "TITLECASE":
		return tabled(unicode.Lt)
	case "DIGIT":
		return tabled(unicode.Nd)
	case "PUNCTUATION", "PUNCT":
		return tabled(unicode.P)
	case "CONTROL", "CNTRL":
		return tabled(unicode.Cc)
	case "WHITESPACE", "WHITE_SPACE", "SPACE":
		return tabled(unicode.White_Space)
	case "IDEOGRAPHIC":
		return tabled(unicode.Ideographic)
	case "HEX_DIGIT", "HEXDIGIT":
		return tabled(unicode.Nd, unicode.Hex_Digit)
	}
	return nil
}

// property returns the set of \p{name}, or nil.
func property(name string, unicodeClasses bool) charset {
	if set := posixClass(name, unicodeClasses); set != nil {
		return set
	}
	for _, prefix := range []string{"Is", "java", "script=", "sc=", "general_category=", "gc="} {
		name = strings.TrimPrefix(name, prefix)
	}
	if table := unicode.Categories[name]; table != nil {
		return tabled(table)
	}
	for script, table := range unicode.Scripts {
		if strings.EqualFold(script, name) {
			return tabled(table)
		}
	}
	return unicodeProperty(strings.ToUpper(name))
}
