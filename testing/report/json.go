// Package report shows a run's events: to programs as JSON lines, JUnit XML and
// GitHub's annotations, and to people in a terminal or on a page.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"

	"github.com/rbxls/rbxls/testing/event"
)

// JSON may hold these as they are, but a terminal would obey the controls, and GitHub Actions "##[".
var unsafeInJSON = regexp.MustCompile(`##\[|[\x{7F}-\x{9F}]`)

// JSON returns a sink that writes each event as one line, as soon as it arrives.
func JSON(out io.Writer) event.Sink {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	return func(e event.Event) {
		line.Reset()
		_ = encoder.Encode(e) // plain values cannot fail
		text := line.Bytes()
		if bytes.ContainsAny(text, "#\x7f") || bytes.IndexByte(text, 0xC2) >= 0 {
			text = unsafeInJSON.ReplaceAllFunc(text, escapeLast)
		}
		_, _ = out.Write(text) // nobody is left to read an error
	}
}

func escapeLast(text []byte) []byte {
	runes := bytes.Runes(text)
	return fmt.Appendf(nil, `%s\u%04x`, string(runes[:len(runes)-1]), runes[len(runes)-1])
}
