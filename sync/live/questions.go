package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/diff"
)

// An openQuestion knows what its answers do.
type openQuestion struct {
	Question
	settle  func(Choice)
	scripts comparisons
}

const (
	// Past mostConflicts, as after a change of branch, one answer settles them all.
	mostConflicts = 8
	mostDiffLines = 16
)

// firstOf cuts a list short, and says by how much.
func firstOf(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("... and %d more", len(lines)-most))
}

// consentID changes with the losses, so that a yes covers only what was shown.
func (w *window) consentID(losses []string) string {
	return diff.Digest(w.hello.Session + strings.Join(losses, "\n"))
}

func (w *window) consentQuestion(left outcome) openQuestion {
	losses := left.losses
	id := w.consentID(losses)
	return openQuestion{
		Question: Question{
			ID:      id,
			Title:   fmt.Sprintf("The first sync of %s would replace %s in %s", w.replica.project.Name, diag.Count(len(losses), "thing"), w.session.Info().PlaceName),
			Lines:   losses,
			Choices: []Choice{Yes, No},
		},
		scripts: left.replaced,
		settle: func(choice Choice) {
			if choice == Yes {
				w.consented = id
			} else {
				w.setVerdict(declined)
			}
		},
	}
}

func (w *window) disputeQuestions(disputes []dispute, twoWay bool) (questions []openQuestion) {
	conflicts := slices.DeleteFunc(slices.Clone(disputes), func(d dispute) bool { return !d.conflict })
	if len(conflicts) > mostConflicts {
		questions = append(questions, w.question(diag.Count(len(conflicts), "conflict")+" between the files and Studio", conflicts))
	} else {
		for _, d := range conflicts {
			open := w.question("Conflict: "+d.String(), []dispute{d})
			open.Lines = firstOf(d.comparison(), mostDiffLines)
			questions = append(questions, open)
		}
	}

	if unsure := slices.DeleteFunc(slices.Clone(disputes), func(d dispute) bool { return d.conflict || !d.unsure }); len(unsure) > 0 {
		open := w.question("Studio has "+diag.Count(len(unsure), "change")+" that may not be yours", unsure)
		open.Lines = slices.Insert(open.Lines, 0, "Another project has synced to this place, or a sync was interrupted or undone.")
		questions = append(questions, open)
	}

	if others := slices.DeleteFunc(slices.Clone(disputes), func(d dispute) bool { return d.conflict || d.unsure }); len(others) > 0 {
		title := diag.Count(len(others), "change") + " in Studio could not go to the files"
		if !twoWay {
			title = "Studio has " + diag.Count(len(others), "change") + " that the files lack, and two-way sync is off"
		}
		open := w.question(title, others)
		open.Quiet = true
		questions = append(questions, open)
	}
	return questions
}

func (w *window) question(title string, disputes []dispute) openQuestion {
	r, ids := w.replica, []string{w.hello.Session}
	open := openQuestion{Question: Question{Title: title, Choices: []Choice{KeepFiles, KeepStudio}}}
	for _, d := range disputes {
		ids, open.Lines = append(ids, d.id()), append(open.Lines, d.String())
		open.scripts.addDispute(d)
	}
	open.ID = diff.Digest(strings.Join(ids, " "))
	open.settle = func(choice Choice) {
		for _, d := range disputes {
			r.choose(d, choice)
		}
	}
	return open
}

// comparison shows how the two sides of a conflict differ.
func (d dispute) comparison() []string {
	l := d.link
	switch {
	case l.file == nil || l.studio == nil:
		return nil
	case l.file.Class != l.studio.class:
		return []string{fmt.Sprintf("It is a %s in the files and a %s in Studio.", l.file.Class, l.studio.class)}
	}
	text := udiff.Unified(l.file.Origin.File, "Studio", withFinalNewline(l.file.Source()), withFinalNewline(l.studio.source))
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func withFinalNewline(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }

// An openDifference is one dispute as a question of its own.
type openDifference struct {
	Difference
	question openQuestion
}

func (w *window) differences(disputes []dispute) (all []openDifference) {
	for _, d := range disputes {
		if d.link == nil {
			continue
		}
		difference := Difference{File: d.link.base.File, Line: 1, Message: d.String(), Conflict: d.conflict || d.unsure}
		if l := d.link; l.file != nil {
			difference.File = l.file.Origin.File
			if l.studio != nil && scriptFile(l.file) != "" {
				difference.Line = firstDifferentLine(l.file.Source(), l.studio.source)
			}
		}
		if open := w.question("", []dispute{d}); difference.File != "" {
			difference.ID = open.ID
			all = append(all, openDifference{difference, open})
		}
	}
	return all
}

func firstDifferentLine(a, b string) int {
	if a == b {
		return 1
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + strings.Count(a[:same], "\n")
}
