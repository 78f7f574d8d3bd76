package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
)

// shownUses is how many of a member's uses the text names.
const shownUses = 3

// Text lays the report out for a terminal. path spells a project's file for the reader.
func (r *Report) Text(path func(file string) string) string {
	var text strings.Builder
	const layout = "%-5s  %-10s  %s\n"
	fmt.Fprintf(&text, "rbxls %s on %s\n\n", r.Version, r.System)
	faults := 0
	for _, c := range r.Checks {
		status := string(c.Status)
		finding := diag.Diagnostic{Line: c.Line, Message: c.Message}
		if c.Status == Fault {
			status = "FAULT"
			faults++
		}
		if c.File != "" {
			finding.File = path(c.File)
		}
		fmt.Fprintf(&text, layout, status, c.Subject, finding.Error())
		if c.Fix != "" {
			fmt.Fprintf(&text, layout, "", "", c.Fix)
		}
	}
	writeMentions(&text, r.Unsupported, path)
	if faults == 0 {
		return text.String() + "\nNo faults.\n"
	}
	return text.String() + "\n" + diag.Count(faults, "fault") + ".\n"
}

func writeMentions(text *strings.Builder, mentions []Mention, path func(string) string) {
	var own, ofPackages []string
	for _, m := range mentions {
		uses := slices.DeleteFunc(slices.Clone(m.Uses), func(use Use) bool { return use.InPackage })
		if len(uses) > 0 {
			own = append(own, describeMention(m.Member, uses, path))
		} else {
			ofPackages = append(ofPackages, describeMention(m.Member, m.Uses[:1], path))
		}
	}
	if len(own) > 0 {
		fmt.Fprintf(text, "\nYour code mentions members that the simulator does not support:\n%s", strings.Join(own, ""))
	}
	if len(ofPackages) > 0 {
		fmt.Fprintf(text, "\nYour packages mention members that the simulator does not support:\n%s", strings.Join(ofPackages, ""))
	}
	if len(mentions) > 0 {
		text.WriteString("\nA test that reaches one ends as unsupported. Supply a method with a stub, or run that test with --on studio.\n")
	}
}

func describeMention(member string, uses []Use, path func(string) string) string {
	if !slices.ContainsFunc(uses, func(use Use) bool { return !use.ByName }) {
		member += " (going by the name alone)"
	}
	var places []string
	for _, use := range uses[:min(len(uses), shownUses)] {
		places = append(places, fmt.Sprintf("%s:%d", path(use.File), use.Line))
	}
	if len(uses) > shownUses {
		places = append(places, fmt.Sprintf("and %d more", len(uses)-shownUses))
	}
	return fmt.Sprintf("  %s\n    %s\n", member, strings.Join(places, ", "))
}

// Markdown lays the comparison out to be pasted into a bug report. What Studio said stays in code blocks.
func (f *Fidelity) Markdown() string {
	var text strings.Builder
	block := func(heading string, fields ...string) {
		fmt.Fprintf(&text, "\n### %s\n\n", heading)
		for pair := range slices.Chunk(fields, 2) {
			fmt.Fprintf(&text, "    %-11s%s\n", pair[0]+":", strings.ReplaceAll(pair[1], "\n", "\n"+strings.Repeat(" ", 4+11)))
		}
	}
	text.WriteString("# The simulator beside Studio\n")
	block("Versions", "rbxls", f.Version+" on "+f.System, "Studio", f.Studio+", over "+f.Transport)
	if f.Reason != "" {
		block("The comparison did not finish", "reason", f.Reason)
	}

	if f.Specs > 0 {
		fmt.Fprintf(&text, "\n## Specs: %s in %d\n", diag.Count(len(f.Differences), "difference"), f.Specs)
		if !f.Stores {
			text.WriteString("\nThose of data stores, memory stores and messaging were left out: `--stores` adds them.\n")
		}
	}
	for _, d := range f.Differences {
		block(d.Name, "at", fmt.Sprintf("%s:%d", d.File, d.Line), "code", d.Code, "simulator", d.Simulator.String(), "Studio", d.Studio.String())
	}

	if len(f.Answers) > 0 {
		unexpected := slices.DeleteFunc(slices.Clone(f.Answers), func(a Answer) bool { return !a.differs() })
		fmt.Fprintf(&text, "\n## Open questions: %s in %d\n", diag.Count(len(unexpected), "difference"), len(f.Answers))
		for _, a := range unexpected {
			block(a.Question, "Studio", a.Answer, "assumed", a.Assumed)
		}
		for _, a := range f.Answers {
			if a.Assumed == "" {
				block(a.Question, "Studio", a.Answer)
			} else if !a.differs() {
				block(a.Question, "both", a.Answer)
			}
		}
		text.WriteString(unobservable)
	}
	return text.String()
}

const unobservable = `
### What only you can tell

- Did Studio ask you to let the plugin make requests, or inject scripts?
- With rbxls running, does the widget stay green for more than 30 minutes on end?
`

func (o Outcome) String() string {
	if o.Message == "" {
		return string(o.Status)
	}
	return fmt.Sprintf("%s: %s", o.Status, o.Message)
}
