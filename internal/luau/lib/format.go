package lib

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// conversion is one % item of a format, as C's printf reads it.
type conversion struct {
	flags     string
	width     int
	precision int // noPrecision when none is given
	verb      byte
}

const (
	noPrecision = -1
	formatFlags = "-+ #0"
)

func (c conversion) has(flag byte) bool {
	return c.flags != "" && strings.IndexByte(c.flags, flag) >= 0
}

func stringFormat(t *vm.Thread) vm.Result {
	format := t.CheckString(1)
	out := newBuilder(t)
	for arg := 1; ; {
		plain, rest, found := strings.Cut(format, "%")
		out.add(plain)
		if !found {
			return t.Give(out.value())
		}
		if strings.HasPrefix(rest, "%") {
			out.addByte('%')
			format = rest[1:]
			continue
		}
		arg++
		if value := t.CheckAny(arg); strings.HasPrefix(rest, "*") {
			out.add(t.ToString(value))
			format = rest[1:]
			continue
		}
		var c conversion
		c, format = parseConversion(t, rest)
		c.write(&out, arg)
	}
}

func parseConversion(t *vm.Thread, format string) (c conversion, rest string) {
	flags := 0
	for flags < len(format) && format[flags] <= '0' && strings.IndexByte(formatFlags, format[flags]) >= 0 {
		flags++
	}
	if flags > len(formatFlags) {
		t.Raisef("invalid format (repeated flags)")
	}
	c.flags = format[:flags]
	c.precision = noPrecision
	c.width, rest = takeTwoDigits(t, format[flags:])
	if strings.HasPrefix(rest, ".") {
		c.precision, rest = takeTwoDigits(t, rest[1:])
	}
	if rest != "" {
		c.verb = rest[0]
		rest = rest[1:]
	}
	return c, rest
}

func takeTwoDigits(t *vm.Thread, text string) (n int, rest string) {
	for taken := 0; text != "" && isDigit(text[0]); taken++ {
		if taken == 2 {
			t.Raisef("invalid format (width or precision too long)")
		}
		n = n*10 + int(text[0]-'0')
		text = text[1:]
	}
	return n, text
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (c conversion) write(out *builder, arg int) {
	t := out.thread
	var scratch [64]byte
	switch c.verb {
	case 'c':
		c.writePadded(out, "", string([]byte{byte(toInt64(t.CheckNumber(arg)))}), false)
	case 'd', 'i':
		n := toInt64(t.CheckNumber(arg))
		c.writeInteger(out, c.sign(n < 0), strconv.AppendUint(scratch[:0], uint64(max(n, -n)), 10))
	case 'o', 'u', 'x', 'X':
		c.writeUnsigned(out, t.CheckNumber(arg))
	case 'e', 'E', 'f', 'g', 'G':
		n := t.CheckNumber(arg)
		digits := c.appendFloat(scratch[:0], math.Abs(n))
		if c.verb == 'E' || c.verb == 'G' {
			digits = bytes.ToUpper(digits)
		}
		c.writePadded(out, c.sign(math.Signbit(n)), string(digits), c.has('0') && isDigit(digits[0]))
	case 'q':
		writeQuoted(out, t.CheckString(arg))
	case 's':
		c.writeString(out, t.CheckString(arg))
	case '*':
		t.Raisef("'%%*' does not take a form")
	case 0:
		t.Raisef("invalid option '%%")
	default:
		t.Raisef("invalid option '%%%s' to 'format'", []byte{c.verb})
	}
}

// toInt64 converts as x86-64 does, on any processor.
func toInt64(n float64) int64 {
	if n >= -1<<63 && n < 1<<63 {
		return int64(n)
	}
	return math.MinInt64
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

func (c conversion) writePadded(out *builder, prefix, text string, withZeros bool) {
	padding := max(c.width-len(prefix)-len(text), 0)
	if padding > 0 && !c.has('-') && !withZeros {
		out.pad(' ', padding)
	}
	out.add(prefix)
	if padding > 0 && !c.has('-') && withZeros {
		out.pad('0', padding)
	}
	out.add(text)
	if c.has('-') {
		out.pad(' ', padding)
	}
}

func (c conversion) writeString(out *builder, text string) {
	// Only a bare %s, or one with a text too long to need padding, passes a zero byte.
	const longText = 100
	if c.precision != noPrecision || (c.width > 0 || c.flags != "") && len(text) < longText {
		text, _, _ = strings.Cut(text, "\x00")
	}
	if c.precision != noPrecision {
		text = text[:min(len(text), c.precision)]
	}
	c.writePadded(out, "", text, false)
}

func (c conversion) writeUnsigned(out *builder, n float64) {
	whole := uint64(toInt64(n))
	if n >= 1<<63 && n < 1<<64 {
		whole = uint64(n)
	}
	var prefix string
	var digits []byte
	switch c.verb {
	case 'u':
		digits = strconv.AppendUint(nil, whole, 10)
	case 'o':
		digits = strconv.AppendUint(nil, whole, 8)
		if c.has('#') && whole != 0 {
			digits = append([]byte{'0'}, digits...)
		}
	default:
		digits = strconv.AppendUint(nil, whole, 16)
		if c.verb == 'X' {
			digits = bytes.ToUpper(digits)
		}
		if c.has('#') && whole != 0 {
			prefix = "0" + string(c.verb)
		}
	}
	c.writeInteger(out, prefix, digits)
}

func (c conversion) writeInteger(out *builder, prefix string, digits []byte) {
	if c.precision == noPrecision {
		c.writePadded(out, prefix, string(digits), c.has('0'))
		return
	}
	if string(digits) == "0" {
		digits = nil
	}
	c.writePadded(out, prefix, strings.Repeat("0", max(c.precision-len(digits), 0))+string(digits), false)
}

// appendFloat adds a number that is not negative, in lower case.
func (c conversion) appendFloat(to []byte, n float64) []byte {
	switch {
	case math.IsNaN(n):
		return append(to, "nan"...)
	case math.IsInf(n, 0):
		return append(to, "inf"...)
	}
	style := c.verb | ('a' - 'A')
	precision := c.precision
	if precision == noPrecision {
		precision = 6
	}
	dropsZeros := style == 'g' && !c.has('#')
	if style == 'g' {
		style, precision = generalStyle(n, max(precision, 1))
	}
	text := strconv.AppendFloat(to, n, style, precision, 64)
	if !dropsZeros && (precision > 0 || !c.has('#')) {
		return text
	}
	digits, exponent, hasExponent := strings.Cut(string(text), "e")
	if !dropsZeros {
		digits += "."
	} else if precision > 0 {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if hasExponent {
		digits += "e" + exponent
	}
	return append(to, digits...)
}

// generalStyle returns the style and precision with which %g shows this many digits of n.
func generalStyle(n float64, digits int) (style byte, precision int) {
	_, exponentText, _ := strings.Cut(strconv.FormatFloat(n, 'e', digits-1, 64), "e")
	if exponent, _ := strconv.Atoi(exponentText); exponent >= -4 && exponent < digits {
		return 'f', digits - 1 - exponent
	}
	return 'e', digits - 1
}

func writeQuoted(out *builder, text string) {
	out.addByte('"')
	for i := range len(text) {
		switch c := text[i]; c {
		case '"', '\\', '\n':
			out.addByte('\\')
			out.addByte(c)
		case '\r':
			out.add(`\r`)
		case 0:
			out.add(`\000`)
		default:
			out.addByte(c)
		}
	}
	out.addByte('"')
}
