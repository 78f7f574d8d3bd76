package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/testing/event"
)

type junitTotals struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitTotals
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	File    string      `xml:"file,attr,omitempty"`
	Line    int         `xml:"line,attr,omitempty"`
	Time    seconds     `xml:"time,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
	Skipped *struct{}   `xml:"skipped"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitFault struct {
	Type    event.Status `xml:"type,attr"`
	Message string       `xml:"message,attr"`
	Details string       `xml:",chardata"`
}

// seconds is never written with an exponent, which readers of JUnit refuse.
type seconds float64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

// JUnit returns a run as JUnit XML, with a suite for each file. A hunt's finding is a case. A playtest, or a
// run that failed for a reason of its own, has one more case: "the whole run".
func JUnit(r *Record, files Files) []byte {
	s := files.screen()
	all := junitRun{Name: "rbxls"}
	byFile := map[string]*junitSuite{}
	add := func(c junitCase) {
		suite := byFile[c.Class]
		if suite == nil {
			suite = &junitSuite{Name: c.Class, Properties: []junitProperty{
				{"run", r.Start.Run}, {"target", r.Start.Target}, {"seed", fmt.Sprint(r.Start.Seed)},
			}}
			byFile[c.Class] = suite
			all.Suites = append(all.Suites, suite)
		}
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
		all.count(c)
	}

	outputs := r.outputs(s)
	for i, c := range r.Cases {
		file := s.path(c.File)
		result := junitCase{
			Name: oneLine(c.Name), Class: cmp.Or(file, all.Name), File: file, Line: c.Line,
			Time: seconds(c.DurationMS / 1000), Output: strings.Join(outputs[i], "\n"),
		}
		switch {
		case c.Status == event.Skip:
			result.Skipped = &struct{}{}
		case c.Error != nil && c.Status == event.Unsupported:
			result.Error = s.junitFault(c.Status, *c.Error)
		case c.Error != nil:
			result.Failure = s.junitFault(c.Status, *c.Error)
		}
		add(result)
	}
	for _, finding := range r.Findings {
		file := s.path(finding.File)
		details := strings.Join(s.findingLines(finding), "\n")
		result := junitCase{Name: finding.Check + " at " + s.place(finding.File, finding.Line), Class: cmp.Or(file, all.Name), File: file, Line: finding.Line}
		if finding.Severity == event.SeverityError {
			result.Failure = &junitFault{Type: event.Fail, Message: lines(finding.Message)[0], Details: details}
		} else {
			result.Output = details
		}
		add(result)
	}
	faults := r.RunErrors()
	if len(r.Findings) > 0 && r.End.Reason == "" {
		faults = nil // each has its case
	}
	if len(faults) > 0 || len(r.Cases) == 0 && r.End.GameSeconds > 0 {
		whole := junitCase{Name: "the whole run", Class: all.Name, Time: seconds(r.End.DurationMS / 1000), Output: strings.Join(outputs[len(r.Cases)], "\n")}
		if len(faults) > 0 {
			whole.Error = s.junitFault(r.End.Status, faults...)
		}
		add(whole)
	}
	all.Time = seconds(r.End.DurationMS / 1000)

	text, _ := xml.MarshalIndent(all, "", "  ") // plain values cannot fail
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text)
}

func (t *junitTotals) count(c junitCase) {
	t.Tests++
	t.Time += c.Time
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}

func (s Screen) junitFault(status event.Status, errors ...event.Error) *junitFault {
	var details [][]string
	for _, err := range errors {
		details = append(details, s.errorLines(&err))
	}
	return &junitFault{Type: status, Message: lines(errors[0].Message)[0], Details: strings.Join(paragraphs(details...), "\n")}
}
