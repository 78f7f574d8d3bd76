package lsp

// Errors are worded for the command line. This file rewords their advice for an
// editor, whose user has settings and actions but no flags.

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

const (
	syncAction    = `the command "rbxls: Sync with Studio"`
	installAction = `the command "rbxls: Install the Studio Plugin"`
)

// phrases are rbxls's own words, and long enough to be replaced even inside a test's message.
var phrases = strings.NewReplacer(
	run.FixByUpdating, `If this run is right, click "Accept as the baseline" above the scenario.`,
	run.FixByAccepting, `If the received value is right, click "Accept the snapshot" above the test.`,
	"in Studio, with --on studio", `in Studio, with "Run in Studio" or "Playtest in Studio"`,
	"which --strict does not allow", "which `strict` in rbxls.toml does not allow",
	"raise the limit with --timeout", "raise `timeout` in rbxls.toml",
	"Raise --timeout", "Raise `timeout` in rbxls.toml",
	"`--timeout` sets", "`timeout` in rbxls.toml sets",
	"Use --on sim", "Run it in the simulator",
	"use --on sim", "run it in the simulator",
	"with --on sim or --on studio", "in the simulator or in Studio",
	"with --on sim", "in the simulator",
	"pass --place none", "remove `place` from rbxls.toml",
	"`rbxls test --list` shows", "The editor shows",
	"run `rbxls serve`, or rbxls.sync in the editor", "run "+syncAction,
	"`rbxls serve`", syncAction,
	"`rbxls plugin install`", installAction,
	"move rbxls with `rbxls plugin install --port N`", "run `rbxls plugin install --port N` in a terminal",
	"`rbxls playtests on`", `the command "rbxls: Unlock Agents' Playtests"`,
)

// editorSettings are the flags whose setting is the editor's. Others are looked for in rbxls.toml.
var editorSettings = map[string]string{"project": "rbxls.project", "players": "rbxls.players", "duration": "rbxls.duration"}

var (
	// A flag inside backticks belongs to a whole command, such as one of git's, and stays.
	commandOrFlag = regexp.MustCompile("`[a-z][^`\n]*`|`?\\B--([a-z][a-z-]*)( [0-9]+\\b| sim\\b| studio\\b| fail\\b| none\\b)?`?")
	// flagBesideSetting is the flag that does the same as the setting before it.
	flagBesideSetting = regexp.MustCompile("(in rbxls\\.toml), or add `--[^`\n]*`(?: or `--[^`\n]*`)*")
	adviceClause      = regexp.MustCompile(`(?s).+?(?:[.;,]\s|$)`)
)

// withSettings replaces each flag that has a setting.
func withSettings(text string) string {
	text = flagBesideSetting.ReplaceAllString(text, "$1")
	return commandOrFlag.ReplaceAllStringFunc(phrases.Replace(text), func(match string) string {
		parts := commandOrFlag.FindStringSubmatch(match)
		flag := parts[1]
		value := strings.TrimSpace(parts[2])
		key := strings.ReplaceAll(flag, "two-way", "twoWay")
		switch {
		case editorSettings[flag] != "":
			return "the setting " + editorSettings[flag]
		case !config.IsKey(key):
			return match
		case value == "":
			return "`" + key + "` in rbxls.toml"
		case strings.Trim(value, "0123456789") != "":
			value = `"` + value + `"`
		}
		return "`" + key + " = " + value + "` in rbxls.toml"
	})
}

func hasFlag(text string) bool {
	for _, parts := range commandOrFlag.FindAllStringSubmatch(text, -1) {
		if parts[1] != "" {
			return true
		}
	}
	return false
}

// advise rewords how to fix an error. A sentence or an alternative that needs a flag with no setting is left out.
func advise(advice string) string {
	var kept []string
	var sentence string
	needsFlag := false
	for _, clause := range adviceClause.FindAllString(withSettings(advice)+" ", -1) {
		switch {
		case !hasFlag(clause):
			sentence += clause
		case strings.HasPrefix(clause, "or "):
		default:
			needsFlag = true
		}
		if strings.HasSuffix(clause, ", ") || strings.HasSuffix(clause, "; ") {
			continue
		}
		sentence = strings.TrimSpace(sentence)
		if !needsFlag && sentence != "" {
			if rest, cut := strings.CutSuffix(sentence, ","); cut {
				sentence = rest + "."
			}
			kept = append(kept, sentence)
		}
		sentence, needsFlag = "", false
	}
	return strings.Join(kept, " ")
}

// reword takes a cause, and on each later line that is indented by two spaces, advice.
func reword(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		advice, isAdvice := strings.CutPrefix(line, "  ")
		if !isAdvice || !hasFlag(advice) {
			lines = append(lines, withSettings(line))
		} else if reworded := advise(advice); reworded != "" {
			lines = append(lines, "  "+reworded)
		}
	}
	return strings.Join(lines, "\n")
}

func explain(err error) string {
	if needed, lacks := errors.AsType[*trust.Needed](err); lacks {
		return printable(consentMessage(needed))
	}
	text := err.Error()
	if cause, ok := errors.AsType[*diag.Diagnostic](err); ok && filepath.IsAbs(cause.File) {
		// A narrow view would show nothing but the folder. The diagnostic has the whole path.
		text = strings.Replace(text, cause.File, filepath.Base(cause.File), 1)
	}
	return printable(reword(text))
}

var adviceBreak = regexp.MustCompile(`\.?\n  `)

// forPopUp keeps a cause and its advice apart in VS Code, which shows a message on one line.
func (c *client) forPopUp(message string) string {
	if c.can.showRuns {
		return adviceBreak.ReplaceAllString(message, ". ")
	}
	return message
}

// rewordEnd takes what the run returned.
func rewordEnd(end event.SuiteEnd, err error) event.SuiteEnd {
	end.Reason = reword(end.Reason)
	if _, isWrongInput := errors.AsType[*diag.Diagnostic](err); isWrongInput {
		end.Reason = explain(err)
	}
	return end
}

// rewordEvent leaves alone what a game prints.
func rewordEvent(e event.Event) event.Event {
	switch e := e.(type) {
	case event.Case:
		if e.Error != nil {
			e.Error = new(*e.Error)
			e.Error.Message = phrases.Replace(e.Error.Message)
		}
		e.Reason = reword(e.Reason)
		return e
	case event.Log:
		if e.From == event.FromRbxls {
			e.Message = reword(e.Message)
		} else if e.Level == event.LevelError || e.Level == event.LevelWarn {
			e.Message = phrases.Replace(e.Message)
		}
		return e
	case event.SuiteEnd:
		return rewordEnd(e, nil)
	}
	return e
}
