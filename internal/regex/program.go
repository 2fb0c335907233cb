package regex

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// step matches part of a pattern at a position, and then all that follows that part.
type step func(at int) bool

// program is a backtracking matcher made of closures. It takes a literal or a run of one class in
// a single step, and so is many times faster than package regexp. Fuel keeps its time linear:
// when that runs out, its answer is void.
type program struct {
	start  step
	starts startFinder
	bounds []int
	text   []byte
	fuel   int
	// refused is set while compiling if the pattern has something that no step matches.
	refused bool
}

const (
	fuelPerByte = 24
	leastFuel   = 512
	// mostRounds bounds the repeats of a group, each of which takes stack.
	mostRounds = 1 << 12
)

// newProgram compiles a tree, or returns nil. A match is written to bounds.
func newProgram(tree *syntax.Regexp, bounds []int) *program {
	p := &program{bounds: bounds, starts: newStartFinder(tree)}
	p.start = p.compile(tree, func(at int) bool {
		bounds[1] = at
		return true
	})
	if p.refused {
		return nil
	}
	return p
}

func (p *program) reset(text []byte) { p.text, p.fuel = text, leastFuel+fuelPerByte*len(text) }

func (p *program) exhausted() bool { return p.fuel < 0 }

// spend reports whether there was fuel for some work.
func (p *program) spend(work int) bool {
	p.fuel -= work
	return p.fuel >= 0
}

func (p *program) find(from int) bool {
	if !p.starts.possible(p.text[from:]) {
		return false
	}
	for i := range p.bounds {
		p.bounds[i] = -1
	}
	for at := p.starts.next(p.text, from); at >= 0 && p.spend(1); at = p.starts.next(p.text, at) {
		if p.start(at) {
			p.bounds[0] = at
			return true
		}
		if at == len(p.text) {
			break
		}
		_, width := utf8.DecodeRune(p.text[at:])
		at += width
	}
	return false
}

func (p *program) compile(re *syntax.Regexp, next step) step {
	if set := singleClass(re); set != nil {
		return p.character(set, next)
	}
	switch re.Op {
	case syntax.OpEmptyMatch:
		return next
	case syntax.OpLiteral:
		return p.literal(re, next)
	case syntax.OpConcat:
		for _, part := range slices.Backward(re.Sub) {
			next = p.compile(part, next)
		}
		return next
	case syntax.OpAlternate:
		return p.alternatives(re.Sub, next)
	case syntax.OpCapture:
		return p.mark(2*re.Cap, p.compile(re.Sub[0], p.mark(2*re.Cap+1, next)))
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return p.repeat(re, next)
	case syntax.OpBeginText:
		return func(at int) bool { return at == 0 && next(at) }
	case syntax.OpEndText:
		return func(at int) bool { return at == len(p.text) && next(at) }
	case syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		wanted := re.Op == syntax.OpWordBoundary
		return func(at int) bool { return (p.isWord(at-1) != p.isWord(at)) == wanted && next(at) }
	default:
		p.refused = true
		return nil
	}
}

func (p *program) isWord(at int) bool {
	return 0 <= at && at < len(p.text) && syntax.IsWordChar(rune(p.text[at]))
}

func (p *program) character(set *class, next step) step {
	if set.onlyASCII() {
		return func(at int) bool { return at < len(p.text) && set.ascii[p.text[at]] && next(at+1) }
	}
	return func(at int) bool {
		width := set.width(p.text[at:])
		return width > 0 && next(at+width)
	}
}

func (p *program) literal(re *syntax.Regexp, next step) step {
	if text := exactText(re); text != nil {
		return func(at int) bool { return bytes.HasPrefix(p.text[at:], text) && next(at+len(text)) }
	}
	for _, r := range slices.Backward(re.Rune) {
		next = p.character(literalClass(r, re.Flags), next)
	}
	return next
}

func (p *program) alternatives(options []*syntax.Regexp, next step) step {
	steps := make([]step, len(options))
	for i, option := range options {
		steps[i] = p.compile(option, next)
	}
	return func(at int) bool {
		for _, option := range steps {
			if p.spend(1) && option(at) {
				return true
			}
		}
		return false
	}
}

// mark records the start or end of a group.
func (p *program) mark(bound int, next step) step {
	return func(at int) bool {
		earlier := p.bounds[bound]
		if p.bounds[bound] = at; next(at) {
			return true
		}
		p.bounds[bound] = earlier
		return false
	}
}

// counts returns how often a repeat may match. With no limit, most is negative.
func counts(re *syntax.Regexp) (least, most int) {
	switch re.Op {
	case syntax.OpStar:
		return 0, -1
	case syntax.OpPlus:
		return 1, -1
	case syntax.OpQuest:
		return 0, 1
	default:
		return re.Min, re.Max
	}
}

func (p *program) repeat(re *syntax.Regexp, next step) step {
	least, most := counts(re)
	lazy := re.Flags&syntax.NonGreedy != 0
	set := singleClass(re.Sub[0])
	switch {
	case set == nil:
		// Engines disagree on rounds that match nothing.
		_, mayBeEmpty := firstBytes(re.Sub[0])
		p.refused = p.refused || mayBeEmpty && most != 1
		return p.rounds(re.Sub[0], least, most, lazy, next)
	case lazy:
		next = p.lazyRun(set, most-least, next)
	case most != least:
		next = p.greedyRun(set, most-least, next)
	}
	if least == 0 {
		return next
	}
	return func(at int) bool {
		length, taken := set.run(p.text[at:], least)
		return p.spend(taken) && taken == least && next(at+length)
	}
}

func (p *program) greedyRun(set *class, most int, next step) step {
	return func(from int) bool {
		length, _ := set.run(p.text[from:], most)
		p.fuel -= length
		for at := from + length; p.spend(1); {
			if next(at) {
				return true
			}
			if at == from {
				break
			}
			_, width := utf8.DecodeLastRune(p.text[from:at])
			at -= width
		}
		return false
	}
}

func (p *program) lazyRun(set *class, most int, next step) step {
	return func(at int) bool {
		for taken := 0; p.spend(1); taken++ {
			if next(at) {
				return true
			}
			width := set.width(p.text[at:])
			if width == 0 || taken == most {
				break
			}
			at += width
		}
		return false
	}
}

// rounds repeats anything but a single class.
func (p *program) rounds(re *syntax.Regexp, least, most int, lazy bool, next step) step {
	var body step
	var done, depth int
	// attempt restores done for the steps before it, which may try again.
	attempt := func(way step, at, rounds int) bool {
		earlier := done
		done, depth = rounds, depth+1
		if depth > mostRounds {
			p.fuel = -1
		}
		matched := p.spend(1) && way(at)
		done, depth = earlier, depth-1
		return matched
	}
	choose := func(at int) bool {
		switch {
		case done < least:
			return attempt(body, at, done+1)
		case done == most:
			return next(at)
		case lazy:
			return next(at) || attempt(body, at, done+1)
		}
		return attempt(body, at, done+1) || next(at)
	}
	body = p.compile(re, choose)
	return func(at int) bool { return attempt(choose, at, 0) }
}
