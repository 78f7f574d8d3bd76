package datatype

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// dateToken is one token of a DateTime format.
type dateToken struct {
	token string
	// layout is package time's. Where that has none, compute gives the text.
	layout  string
	compute func(time.Time) string
	// localised marks a token whose text depends on the locale. Ours is that of en-us.
	localised bool
}

// dateTokens lists each token before those that it begins with.
var dateTokens = [...]dateToken{
	{token: "LTS", layout: "3:04:05 PM", localised: true},
	{token: "LT", layout: "3:04 PM", localised: true},
	{token: "LLLL", layout: "Monday, January 2, 2006 3:04 PM", localised: true},
	{token: "LLL", layout: "January 2, 2006 3:04 PM", localised: true},
	{token: "LL", layout: "January 2, 2006", localised: true},
	{token: "L", layout: "01/02/2006", localised: true},
	{token: "llll", layout: "Mon, Jan 2, 2006 3:04 PM", localised: true},
	{token: "lll", layout: "Jan 2, 2006 3:04 PM", localised: true},
	{token: "ll", layout: "Jan 2, 2006", localised: true},
	{token: "l", layout: "1/2/2006", localised: true},
	{token: "YYYY", layout: "2006"},
	{token: "YY", layout: "06"},
	{token: "MMMM", layout: "January", localised: true},
	{token: "MMM", layout: "Jan", localised: true},
	{token: "MM", layout: "01"},
	{token: "M", layout: "1"},
	{token: "DDDD", layout: "002"},
	{token: "DDD", compute: func(t time.Time) string { return strconv.Itoa(t.YearDay()) }},
	{token: "DD", layout: "02"},
	{token: "D", layout: "2"},
	{token: "dddd", layout: "Monday", localised: true},
	{token: "ddd", layout: "Mon", localised: true},
	{token: "dd", compute: func(t time.Time) string { return t.Weekday().String()[:2] }, localised: true},
	{token: "d", compute: func(t time.Time) string { return strconv.Itoa(int(t.Weekday())) }},
	{token: "HH", layout: "15"},
	{token: "H", compute: func(t time.Time) string { return strconv.Itoa(t.Hour()) }},
	{token: "hh", layout: "03"},
	{token: "h", layout: "3"},
	{token: "mm", layout: "04"},
	{token: "m", layout: "4"},
	{token: "ss", layout: "05"},
	{token: "s", layout: "5"},
	{token: "SSS", compute: func(t time.Time) string { return t.Format(".000")[1:] }},
	{token: "SS", compute: func(t time.Time) string { return t.Format(".00")[1:] }},
	{token: "S", compute: func(t time.Time) string { return t.Format(".0")[1:] }},
	{token: "A", layout: "PM", localised: true},
	{token: "a", layout: "pm", localised: true},
}

// formatDate replaces the tokens outside square brackets, and reports whether any of them was localised.
func formatDate(moment time.Time, format string) (text string, localised bool) {
	var out strings.Builder
	closable := true // until a search for "]" fails, which is then not repeated
	for format != "" {
		if format[0] == '[' && closable {
			var literal, rest string
			literal, rest, closable = strings.Cut(format[1:], "]")
			if closable {
				out.WriteString(literal)
				format = rest
				continue
			}
		}
		index := slices.IndexFunc(dateTokens[:], func(t dateToken) bool { return strings.HasPrefix(format, t.token) })
		if index < 0 {
			out.WriteByte(format[0])
			format = format[1:]
			continue
		}
		token := dateTokens[index]
		if token.compute != nil {
			out.WriteString(token.compute(moment))
		} else {
			out.WriteString(moment.Format(token.layout))
		}
		format = format[len(token.token):]
		localised = localised || token.localised
	}
	return out.String(), localised
}
