// Package pattern is Luau's string patterns.
//
// A pattern is compiled to a straight line of steps, each with its class of
// bytes as a bit set. Patterns have no alternation, so which captures are open
// at a step is known beforehand, and backtracking has nothing to undo. A mistake
// in a pattern becomes a step too, since Luau reports it only if a match gets there.
package pattern

import (
	"fmt"
	"slices"
	"strings"
)

// MaxCaptures is how many captures a pattern may have.
const MaxCaptures = 32

// Pattern is a compiled pattern. It never changes.
type Pattern struct {
	steps []step
	// Captures is how many captures the pattern has.
	Captures int
	// positions and unfinished have a bit for each capture of that kind.
	positions, unfinished uint32
}

type operation uint8

const (
	matchOne operation = iota
	matchOptional
	matchMost  // *
	matchLeast // -
	matchBalanced
	matchFrontier
	matchCaptured
	matchEnd
	openCapture
	closeCapture
	raiseFault
)

type step struct {
	operation   operation
	capture     uint8
	open, close byte
	class       class
	fault       string
}

// IsLiteral reports whether a pattern can match only its own text.
func IsLiteral(source string) bool { return !strings.ContainsAny(source, "^$*+?.([%-") }

// Compile compiles a pattern. A leading ^ is a plain byte here: anchoring is the caller's.
func Compile(source string) *Pattern {
	c := compiler{rest: source}
	for c.rest != "" {
		c.compileStep()
	}
	for _, capture := range c.open {
		c.unfinished |= 1 << capture
	}
	pattern := c.Pattern
	return &pattern
}

type compiler struct {
	Pattern
	rest string
	open []uint8
}

func (c *compiler) add(length int, s step) { c.steps, c.rest = append(c.steps, s), c.rest[length:] }

func (c *compiler) fail(message string) {
	c.add(len(c.rest), step{operation: raiseFault, fault: message})
}

func (c *compiler) compileStep() {
	switch rest := c.rest; {
	case rest[0] == '(':
		c.compileOpening()
	case rest[0] == ')' && len(c.open) == 0:
		c.fail("invalid pattern capture")
	case rest[0] == ')':
		last := len(c.open) - 1
		c.add(1, step{operation: closeCapture, capture: c.open[last]})
		c.open = c.open[:last]
	case rest == "$":
		c.add(1, step{operation: matchEnd})
	case strings.HasPrefix(rest, "%b") && len(rest) < len("%b()"):
		c.fail("malformed pattern (missing arguments to '%b')")
	case strings.HasPrefix(rest, "%b"):
		c.add(len("%b()"), step{operation: matchBalanced, open: rest[2], close: rest[3]})
	case strings.HasPrefix(rest, "%f") && !strings.HasPrefix(rest, "%f["):
		c.fail("missing '[' after '%f' in pattern")
	case strings.HasPrefix(rest, "%f"):
		c.rest = rest[len("%f"):]
		if class, ok := c.takeClass(); ok {
			c.add(0, step{operation: matchFrontier, class: class})
		}
	case len(rest) >= 2 && rest[0] == '%' && rest[1] >= '0' && rest[1] <= '9':
		c.compileBackReference(int(rest[1] - '0'))
	default:
		c.compileRepetition()
	}
}

func (c *compiler) compileOpening() {
	if c.Captures == MaxCaptures {
		c.fail("too many captures")
		return
	}
	capture := uint8(c.Captures)
	c.Captures++
	if strings.HasPrefix(c.rest, "()") {
		c.positions |= 1 << capture
		c.add(2, step{operation: openCapture, capture: capture})
		return
	}
	c.open = append(c.open, capture)
	c.add(1, step{operation: openCapture, capture: capture})
}

func (c *compiler) compileBackReference(n int) {
	if n < 1 || n > c.Captures || slices.Contains(c.open, uint8(n-1)) {
		c.fail(fmt.Sprintf("invalid capture index %%%d", n))
		return
	}
	c.add(2, step{operation: matchCaptured, capture: uint8(n - 1)})
}

func (c *compiler) compileRepetition() {
	class, ok := c.takeClass()
	if !ok {
		return
	}
	switch c.rest[:min(len(c.rest), 1)] {
	case "?":
		c.add(1, step{operation: matchOptional, class: class})
	case "-":
		c.add(1, step{operation: matchLeast, class: class})
	case "+":
		c.add(0, step{operation: matchOne, class: class})
		fallthrough
	case "*":
		c.add(1, step{operation: matchMost, class: class})
	default:
		c.add(0, step{operation: matchOne, class: class})
	}
}

func (c *compiler) takeClass() (class, bool) {
	class, length, fault := parseClass(c.rest)
	if fault != "" {
		c.fail(fault)
		return class, false
	}
	c.rest = c.rest[length:]
	return class, true
}
