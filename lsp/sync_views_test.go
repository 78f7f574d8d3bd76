package lsp

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

var testView = object{"capabilities": object{"experimental": object{"rbxls": true}}}

func (e *editor) awaitSync(state string) {
	e.t.Helper()
	e.await(func() (any, bool) {
		now := e.status()
		return now, len(now.Studios) > 0 && now.Sync.State == state
	})
}

func (e *editor) awaitMessage(part string) {
	e.t.Helper()
	e.await(func() (any, bool) {
		e.mu.Lock()
		defer e.mu.Unlock()
		return fmt.Sprint(e.messages), strings.Contains(strings.Join(e.messages, "\n"), part)
	})
}

// answerLater returns the questions as they are asked, and takes their answers.
func (e *editor) answerLater() (questions, answers chan string) {
	questions, answers = make(chan string, 10), make(chan string, 10)
	e.pick = func(message string) string {
		questions <- message
		select {
		case answer := <-answers:
			return answer
		case <-e.t.Context().Done():
			return ""
		}
	}
	return questions, answers
}

func (e *editor) next(questions chan string) string {
	e.t.Helper()
	select {
	case question := <-questions:
		return question
	case <-e.ctx.Done():
		e.t.Fatal("nothing was asked")
		return ""
	}
}

func (e *editor) makeAConflict(window *studiotest.Studio) {
	e.syncNow()
	window.Run(e.t, scriptInStudio+`.Source = "return 'Studio'"`)
	e.awaitShown("a.luau:1: Not in sync")
	e.write("src/a.luau", "return 'file'")
}

func TestAConflictOpensADiffViewBeforeItsPrompt(t *testing.T) {
	e, window := besideStudio(t, map[string]string{"src/a.luau": "return 0"})
	questions, answers := e.answerLater()
	e.initialize(testView)
	e.makeAConflict(window)
	if question := e.next(questions); !strings.HasPrefix(question, "Conflict") || strings.Contains(question, "@@") {
		t.Errorf("the prompt is %q", question)
	}
	e.awaitNotification(methodCompare, `{"name":"src/a.luau","files":"return 'file'","studio":"return 'Studio'"}`)
	e.awaitSync(outOfSync)

	// It is settled elsewhere, and then the old prompt is clicked.
	e.execute(commandKeepFile, object{"uri": e.uri("src/a.luau")})
	e.awaitNotification(methodSettled)
	e.awaitSync(inSync)
	answers <- "Keep Studio's"
	e.awaitMessage("already settled")
	equal(t, readFile(t, e.path("src/a.luau")), "return 'file'")
}

func TestAFirstSyncOpensADiffView(t *testing.T) {
	e, window := besideStudio(t, map[string]string{"src/a.luau": "return 'file'"})
	window.Run(t, `local G = Instance.new("Folder", game.ReplicatedStorage) G.Name = "Game"
		local a = Instance.new("ModuleScript", G) a.Name, a.Source = "a", "return 'Studio'"`)
	questions, answers := e.answerLater()
	e.initialize(testView)
	e.awaitSync("")
	e.syncNow()
	contains(t, e.next(questions), "first sync")
	e.awaitNotification(methodCompare, `"files":"return 'file'","studio":"return 'Studio'"`)
	answers <- "Sync"
	e.awaitNotification(methodSettled)
	e.awaitSync(inSync)
}

func TestOtherClientsGetADiffFile(t *testing.T) {
	e, window := besideStudio(t, map[string]string{"src/a.luau": "return 0"})
	questions, answers := e.answerLater()
	e.initialize(object{"capabilities": object{"window": object{"showDocument": object{"support": true}}}})
	e.makeAConflict(window)
	contains(t, e.next(questions), "@@")
	answers <- showDifferencesLabel
	e.next(questions)
	e.mu.Lock()
	diff := e.documents[0]
	e.mu.Unlock()
	contains(t, readFile(t, diff.FsPath()), "-return 'Studio'\n+return 'file'")
	answers <- "Keep Studio's"
	e.awaitShown()
	equal(t, readFile(t, e.path("src/a.luau")), "return 'Studio'")
}

func TestAGameSyncsFromItsParentFolder(t *testing.T) {
	e, window := besideStudio(t, map[string]string{"src/a.luau": "return 1"})
	e.initialize(object{})
	e.syncNow()
	e.input.Close()
	must(t, e.served())

	parent := connect(t, nil)
	parent.dir = filepath.Dir(e.dir)
	parent.initialize(object{})
	e.write("src/a.luau", "return 2")
	window.WaitFor(t, scriptInStudio+`.Source == "return 2"`)

	// Sync also follows rbxls.toml without a restart.
	parent.awaitSync(inSync)
	e.write("rbxls.toml", "sync = false")
	parent.awaitSync("")
}

func TestAPlaytestInAStudioThatIsBehind(t *testing.T) {
	const old = "task.spawn(function() error('kept') end)\nerror('fixed')"
	for _, byHand := range []bool{false, true} {
		t.Run(fmt.Sprint("by hand: ", byHand), func(t *testing.T) {
			e, window := startWithStudio(t, map[string]string{"default.project.json": gameFile, "Hud.client.luau": "", mainScript: old})
			e.write(mainScript, "-- new\n-- lines\n"+strings.Replace(old, "error('fixed')", "print('fine')", 1))
			if byHand {
				must(t, window.PressPlay(1))
			} else {
				e.execute(commandPlay, object{"on": onStudio, "duration": 0.3})
			}
			e.awaitMessage("Studio is behind your files")
			e.awaitShown("Main.server.luau:3: kept", "default.project.json:1: fixed (in Studio's copy of "+mainScript+", on line 2")
		})
	}
}

func TestThePortComesFromTheFlagOrTheProject(t *testing.T) {
	for _, from := range []string{"flag", "rbxls.toml"} {
		t.Run(from, func(t *testing.T) {
			machine := studiotest.NewMachine(t)
			t.Setenv("RBXLS_HOME", machine.Home)
			port := machine.Settings.Port
			machine.Studio(t, studiotest.Options{Name: "Town"})
			_, err := home.SetBridgePort(machine.Home, studiotest.FreePort(t))
			must(t, err)
			files, options := map[string]string{spec: passingSpec, "rbxls.toml": fmt.Sprint("port = ", port)}, Options{}
			if from == "flag" {
				files["rbxls.toml"], options.Port = fmt.Sprint("port = ", studiotest.FreePort(t)), port
			}
			e := connectWith(t, files, options)
			e.initialize(object{})
			e.awaitSync("")
			equal(t, e.syncNow(), "In sync with Town")
			equal(t, e.execute(commandRunAll, object{"on": onStudio}), "1 passed, 0 failed")
		})
	}
}

func TestATargetThatOnlyTheProjectChoseNeedsConsent(t *testing.T) {
	e, _ := besideStudio(t, map[string]string{spec: passingSpec, "rbxls.toml": `on = "studio"`})
	questions, answers := e.answerLater()
	e.initialize(object{})
	answers <- denyLabel
	e.execute(commandRunAll)
	contains(t, e.next(questions), "Let this project")
	e.expectShown("default.project.json:1: needs your consent")

	for range 2 { // the target, and then the published game if this is one
		answers <- allowLabel
	}
	equal(t, e.execute(commandRunAll), "1 passed, 0 failed")
	e.expectShown()
}
