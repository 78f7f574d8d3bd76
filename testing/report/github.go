package report

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/testing/event"
)

const (
	// maxAnnotations is what GitHub shows for one job.
	maxAnnotations      = 50
	maxAnnotationLength = 4000
)

// InActions reports whether GitHub Actions reads this program's output.
func InActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// Actions obeys a line that starts with "::", and "##[" anywhere in one.
var commandStart = regexp.MustCompile(`(?m)^([\s\p{Z}]*)::`)

// withoutCommands writes the start of each workflow command as a Luau escape.
func withoutCommands(text string) string {
	return strings.ReplaceAll(commandStart.ReplaceAllString(text, `$1\x3A:`), "##[", `##\x5B`)
}

var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotate writes the workflow commands that put a run's failures on their lines.
// files must give paths from the top of the repository.
func Annotate(out io.Writer, r *Record, files Files) {
	s := files.screen()
	written := 0
	annotate := func(title string, err event.Error) {
		written++
		if written > maxAnnotations {
			return
		}
		properties := "title=" + annotationProperty.Replace(withoutCommands(clip(oneLine(title), sourceWidth)))
		if err.File != "" {
			properties = fmt.Sprintf("file=%s,line=%d,%s", annotationProperty.Replace(withoutCommands(s.path(err.File))), max(err.Line, 1), properties)
		}
		message := strings.Join(paragraphs(lines(err.Message), s.diffLines(err.Expected, err.Actual)), "\n")
		fmt.Fprintf(out, "::error %s::%s\n", properties, annotationMessage.Replace(withoutCommands(clip(message, maxAnnotationLength))))
	}
	for _, fault := range r.RunErrors() {
		annotate("rbxls: "+string(r.End.Status), fault)
	}
	for _, c := range r.Cases {
		if c.Error != nil {
			annotate(c.Name, *c.Error)
		}
	}
}
