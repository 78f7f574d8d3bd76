package live_test

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/project"
)

var seeds = flag.Int("seeds", 6, "how many seeds the random test runs")

// A seed fixes the user's actions. How they interleave with a real server's work is left to chance.
func TestRandomEditsOnBothSidesLoseNothing(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			options := studiotest.Options{Deferred: seed%2 == 1, Polling: seed%6 == 5, EditPlugin: delayingReplies(t)}
			options.UndoRecordsEditor = seed%4 == 2
			r := newRig(t, nil, options)
			if seed%3 == 0 {
				r.machine.Bridge(t) // so the hub outlives the server
			}
			u := &user{rig: r, options: options, Rand: rand.New(rand.NewPCG(uint64(seed), 3)), owed: map[string]side{}}
			defer func() {
				if t.Failed() {
					t.Log("the user did:\n" + strings.Join(u.did, "\n"))
				}
			}()
			for range 6 {
				u.createFile()
			}
			u.startServer()
			u.catchUp()
			for range 2 {
				for range 25 {
					u.act()
				}
				u.withNoEdits()
			}
			for range 10 {
				u.act()
			}
			u.finish()
		})
	}
}

type side string

const inFiles, inStudio side = "files", "Studio"

// Every text that the user saves is unique.
var textPattern = regexp.MustCompile(`<\d+>`)

type user struct {
	*rig
	*rand.Rand
	options      studiotest.Options
	serving      *process // nil while it is dead
	disconnected bool
	texts        int
	owed         map[string]side // the texts that their own side has not superseded
	did          []string
}

func (u *user) note(format string, args ...any) { u.did = append(u.did, fmt.Sprintf(format, args...)) }

func (u *user) newText(on side) string {
	u.texts++
	text := fmt.Sprintf("<%d>", u.texts)
	u.owed[text] = on
	return text
}

func (u *user) superseded(on side, content string) {
	for _, text := range textPattern.FindAllString(content, -1) {
		if u.owed[text] == on {
			delete(u.owed, text)
		}
	}
}

func (u *user) pick(options ...string) string { return options[u.IntN(len(options))] }

// Names are few, so that they collide.
func (u *user) name() string { return u.pick("a", "b", "c", "d", "e", "f", "g") }

func (u *user) act() {
	switch n := u.IntN(100); {
	case n < 15:
		u.editFile()
	case n < 26:
		u.createFile()
	case n < 31:
		u.moveFile()
	case n < 35:
		u.deleteFile()
	case n < 50:
		u.inStudio(`if script then old = script.Source script.Source = text saved = true end`)
	case n < 60:
		u.inStudio(`saved = class ~= "Folder" new(class, name, parent, saved and text or nil)`)
	case n < 65:
		u.inStudio(`if any then any.Name = name end`)
	case n < 71:
		u.inStudio(`if any and parent ~= any and not parent:IsDescendantOf(any) then any.Parent = parent end`)
	case n < 75:
		u.inStudio(`if any then
			for _, gone in { any, table.unpack(any:GetDescendants()) } do old ..= gone:IsA("Folder") and "" or gone.Source end
			any.Parent = nil
		end`)
	case n < 79:
		u.note("disconnect")
		u.studio.Disconnect()
		u.disconnected = true
	case n < 84:
		u.killMidWrite()
	case n < 94:
		u.catchUp()
	default:
		if places := u.catchUp(); len(places) > 0 && len(places[0].Questions) > 0 {
			u.answerAll(places[0].Questions, live.Choice(u.pick("files", "studio")))
		}
	}
}

// entries returns the paths in src: its scripts, and its folders with "." first.
func (u *user) entries() (scripts, folders []string) {
	folders = []string{"."}
	for _, name := range slices.Sorted(maps.Keys(u.files())) {
		if path.Ext(name) == ".luau" {
			scripts = append(scripts, name)
		}
		for dir := path.Dir(name); !slices.Contains(folders, dir); dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	return scripts, folders
}

// The server may move any path at any moment, so each action on files may fail.

func (u *user) save(name string, flags int) {
	file, err := os.OpenFile(u.path(name), os.O_RDWR|flags, 0o666)
	if err != nil {
		return
	}
	defer file.Close()
	old, _ := io.ReadAll(file)
	text := u.newText(inFiles) // never shorter than an earlier one
	_, err = file.WriteAt([]byte(text), 0)
	check(u.t, err)
	u.superseded(inFiles, string(old))
	u.note("save %s in %s", text, name)
}

func (u *user) editFile() {
	if scripts, _ := u.entries(); len(scripts) > 0 {
		u.save(u.pick(scripts...), 0)
	}
}

func (u *user) createFile() {
	_, folders := u.entries()
	name := path.Join(u.pick(folders...), u.name()+u.pick(".luau", ".luau", ".server.luau", "/init.luau", "/"+u.name()+".luau"))
	_ = os.MkdirAll(u.path(path.Dir(name)), 0o777)
	u.save(name, os.O_CREATE|os.O_EXCL)
}

func (u *user) anyEntry() (string, bool) {
	scripts, folders := u.entries()
	all := slices.Concat(scripts, folders[1:])
	if len(all) == 0 {
		return "", false
	}
	return u.pick(all...), true
}

func (u *user) moveFile() {
	if from, ok := u.anyEntry(); ok {
		_, folders := u.entries()
		to := path.Join(u.pick(folders...), u.name()+path.Ext(from))
		if _, err := os.Stat(u.path(to)); err != nil && os.Rename(u.path(from), u.path(to)) == nil {
			u.note("move %s to %s", from, to)
		}
	}
}

// deleteFile goes through a bin, to know for certain what it took.
func (u *user) deleteFile() {
	bin := &rig{t: u.t, dir: u.t.TempDir()}
	bin.write("/src/", "")
	if name, ok := u.anyEntry(); ok && os.Rename(u.path(name), bin.path("gone")) == nil {
		u.note("delete %s", name)
		u.superseded(inFiles, fmt.Sprint(bin.files()))
	}
}

// inStudio runs code that has random instances and values to work with.
func (u *user) inStudio(code string) {
	text := u.newText(inStudio)
	results := u.studio.Run(u.t, prelude+fmt.Sprintf(`
		local all, scripts, old, saved = G:GetDescendants(), {}, "", false
		for _, each in all do if not each:IsA("Folder") then table.insert(scripts, each) end end
		local any, script, parent = all[%d %% math.max(#all, 1) + 1], scripts[%d %% math.max(#scripts, 1) + 1], all[%d %% (#all * 2 + 1) + 1] or G
		local name, class, text = %q, %q, %q
		local function path(of) return of and of:GetFullName():sub(24) end
		local about = `+"`any {path(any)}, script {path(script)}, parent {path(parent)}, {name}, {class}, {text}`"+`
		%s
		return old, saved, about`, u.IntN(1000), u.IntN(1000), u.IntN(1000), u.name(), u.pick("ModuleScript", "ModuleScript", "Script", "Folder"), text, code))
	u.superseded(inStudio, results[0])
	if results[1] != "true" {
		delete(u.owed, text)
	}
	u.note("in Studio, with %s: %.90s", results[2], strings.Join(strings.Fields(code), " "))
}

func (u *user) startServer() {
	u.serving = u.command("serve", "--two-way", "--yes").start().expect("Serving")
}

// killMidWrite gives the server many things to write, and kills it once it has begun.
func (u *user) killMidWrite() {
	u.catchUp()
	progress := func() string { return fmt.Sprint(len(u.kept()), len(u.files())) }
	inStudio := u.IntN(2) == 0
	for range 5 {
		if inStudio {
			u.inStudio(`if script then old = script.Source script.Source = text saved = true end`)
			u.inStudio(`if any and class == "Folder" then any.Name = name end`)
		} else {
			u.editFile()
		}
	}
	// Edits that are all in conflict are never written.
	for before, began := progress(), time.Now(); progress() == before && time.Since(began) < time.Second/2; {
		runtime.Gosched()
	}
	u.note("kill")
	u.kill()
}

func (u *user) kill() {
	if u.serving != nil {
		u.serving.kill()
		u.serving = nil
	}
}

// visit has another process join the server's sync for a moment.
func (u *user) visit(do func(*server)) {
	if u.disconnected {
		u.studio.Reconnect()
		u.disconnected = false
	}
	if u.serving == nil {
		u.startServer()
	}
	guest := u.serve(twoWay)
	defer guest.stop()
	do(guest)
}

func (u *user) catchUp() (places []live.Place) {
	u.note("catch up")
	u.visit(func(guest *server) {
		// A connection that was just broken may still look alive.
		for len(places) == 0 {
			places = guest.now().Places
		}
	})
	if places[0].State != live.Synced {
		u.t.Fatalf("%+v", places)
	}
	return places
}

func (u *user) answerAll(questions []live.Question, choice live.Choice) {
	u.visit(func(guest *server) {
		for _, question := range questions {
			u.note("keep %s: %s %s", choice, question.Title, question.Lines)
			guest.answer(question.ID, choice)
		}
	})
}

func (u *user) settleAll(choice live.Choice) {
	// Studio's side cannot always be kept, since files cannot share a name.
	for round := 0; ; round, choice = round+1, live.KeepFiles {
		questions := u.catchUp()[0].Questions
		if len(questions) == 0 {
			break
		} else if round == 5 {
			u.t.Fatalf("answers settle nothing: %+v", questions)
		}
		u.answerAll(questions, choice)
	}
	loaded, err := project.Load(u.projectFile(), project.Options{})
	check(u.t, err)
	u.expectStudio(outline(loaded.Root)...)
}

func (u *user) finish() {
	u.settleAll(live.Choice(u.pick("files", "studio")))

	// The text of a script that Studio deleted is kept in JSON.
	found := fmt.Sprint(u.files())
	for _, item := range u.kept() {
		found += strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(item.Data))
	}
	for text, on := range u.owed {
		if !strings.Contains(found, text) {
			u.t.Errorf("%s, saved in %s, is lost", text, on)
		}
	}
}
