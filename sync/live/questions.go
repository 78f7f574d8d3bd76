package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/diff"
)

// An openQuestion is a Question together with the function that handles its answer.
type openQuestion struct {
	Question
	onAnswer func(Choice)
	scripts  comparisons
}

const (
	// With more than maxConflicts, as after switching branch, one question covers them all.
	maxConflicts = 8
	maxDiffLines = 16
)

// truncate cuts a list short, and says by how much.
func truncate(lines []string, limit int) []string {
	if len(lines) <= limit {
		return lines
	}
	return append(lines[:limit:limit], fmt.Sprintf("... and %d more", len(lines)-limit))
}

// confirmationID depends on the list of losses, so that a yes covers only what was shown.
func (w *window) confirmationID(losses []string) string {
	return diff.Digest(w.hello.Session + strings.Join(losses, "\n"))
}

func (w *window) firstSyncQuestion(left outcome) openQuestion {
	losses := left.losses
	id := w.confirmationID(losses)
	return openQuestion{
		Question: Question{
			ID:      id,
			Title:   fmt.Sprintf("The first sync of %s would replace %s in %s", w.reconciler.project.Name, diag.Count(len(losses), "thing"), w.session.Info().PlaceName),
			Lines:   losses,
			Choices: []Choice{Yes, No},
		},
		scripts: left.replaced,
		onAnswer: func(choice Choice) {
			if choice == Yes {
				w.confirmedID = id
			} else {
				w.setPairChoice(declined)
			}
		},
	}
}

func (w *window) mismatchQuestions(mismatches []mismatch, twoWay bool) (questions []openQuestion) {
	conflicts := slices.DeleteFunc(slices.Clone(mismatches), func(d mismatch) bool { return !d.conflict })
	if len(conflicts) > maxConflicts {
		questions = append(questions, w.question(diag.Count(len(conflicts), "conflict")+" between the files and Studio", conflicts))
	} else {
		for _, d := range conflicts {
			open := w.question("Conflict: "+d.String(), []mismatch{d})
			open.Lines = truncate(d.comparison(), maxDiffLines)
			questions = append(questions, open)
		}
	}

	if unverified := slices.DeleteFunc(slices.Clone(mismatches), func(d mismatch) bool { return d.conflict || !d.unverified }); len(unverified) > 0 {
		open := w.question("Studio has "+diag.Count(len(unverified), "change")+" that may not be yours", unverified)
		open.Lines = slices.Insert(open.Lines, 0, "Another project has synced to this place, or a sync was interrupted or undone.")
		questions = append(questions, open)
	}

	if others := slices.DeleteFunc(slices.Clone(mismatches), func(d mismatch) bool { return d.conflict || d.unverified }); len(others) > 0 {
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

func (w *window) question(title string, mismatches []mismatch) openQuestion {
	r := w.reconciler
	ids := []string{w.hello.Session}
	open := openQuestion{Question: Question{Title: title, Choices: []Choice{KeepFiles, KeepStudio}}}
	for _, d := range mismatches {
		ids = append(ids, d.id())
		open.Lines = append(open.Lines, d.String())
		open.scripts.addMismatch(d)
	}
	open.ID = diff.Digest(strings.Join(ids, " "))
	open.onAnswer = func(choice Choice) {
		for _, d := range mismatches {
			r.choose(d, choice)
		}
	}
	return open
}

// comparison shows how the two sides of a conflict differ.
func (d mismatch) comparison() []string {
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

// An openDifference lets the user answer for a single mismatch.
type openDifference struct {
	Difference
	question openQuestion
}

func (w *window) differences(mismatches []mismatch) (all []openDifference) {
	for _, d := range mismatches {
		if d.link == nil {
			continue
		}
		difference := Difference{File: d.link.base.File, Line: 1, Message: d.String(), Conflict: d.conflict || d.unverified}
		if l := d.link; l.file != nil {
			difference.File = l.file.Origin.File
			if l.studio != nil && scriptFile(l.file) != "" {
				difference.Line = firstDifferentLine(l.file.Source(), l.studio.source)
			}
		}
		if open := w.question("", []mismatch{d}); difference.File != "" {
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
