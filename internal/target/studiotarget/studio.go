// Package studiotarget runs jobs and playtests in Roblox Studio.
package studiotarget

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// Target runs jobs in Roblox Studio, through the plugin. The edit side is the user's
// own place and no copy, so what a job changes there stays. The other sides are a playtest's.
type Target struct {
	Bridge studio.Options
	// Choose picks the window in which to run.
	Choose func(context.Context, *studio.Bridge) (*studio.Session, error)
	// Refusal, unless nil, returns why a place is not the project's, or nil if it may be.
	Refusal func(studio.Info) error
	// Sync brings Studio up to date with the disk.
	Sync func(context.Context, *studio.Bridge) error
	// Unsynced, unless nil, returns the files whose scripts differ in a window.
	Unsynced func(context.Context, *studio.Bridge, *studio.Session) ([]string, error)
	// Permit is asked before a job starts a playtest.
	Permit func() error
	// ChangeTimeout is how long Studio gets to start or stop a playtest, or to add players.
	// Zero is 2 minutes, since a large place has been seen to take one.
	ChangeTimeout time.Duration
}

func (t Target) changeTimeout() time.Duration { return cmp.Or(t.ChangeTimeout, 2*time.Minute) }

// studioJob is read by plugin/studio/Jobs.
type studioJob struct {
	ID      string          `json:"id"`
	Runtime control.Node    `json:"runtime"`
	Main    []string        `json:"main"` // from Runtime down
	Modules []target.Module `json:"modules"`
	Place   []control.Node  `json:"place,omitempty"`
}

type studioEvent struct {
	Kind, Text, Stack string
	Bytes             []byte // instead of a Text that is not UTF-8
	Time              float64
}

// Name implements target.Target.
func (Target) Name() string { return "studio" }

// Capabilities implements target.Target.
func (Target) Capabilities() target.Capabilities {
	return target.Capabilities{MaxPlayers: control.MaxPlayers, RealTime: true, OwnPlace: true}
}

// RunScenario implements target.Target.
func (Target) RunScenario(context.Context, target.Scenario, target.ScenarioCallbacks) (target.Outcome, error) {
	return target.Outcome{}, errors.ErrUnsupported
}

// Open implements target.Target.
func (t Target) Open(ctx context.Context, options target.SessionOptions) (target.Session, error) {
	s, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	s.follow(options.Observer, s.Source().ID)
	return s, nil
}

// open returns a tied session, whose console is not followed.
func (t Target) open(ctx context.Context) (*Session, error) {
	bridge, err := studio.Open(t.Bridge)
	if err != nil {
		return nil, err
	}
	windows := &Windows{Bridge: bridge, target: t}
	edit, err := t.Choose(ctx, bridge)
	if err != nil {
		windows.Close()
		return nil, err
	}
	s := windows.session(edit)
	s.tied = true
	return s, nil
}

// Run implements target.Target.
func (t Target) Run(ctx context.Context, job target.Job, listener target.Listener) (target.Summary, error) {
	s, err := t.open(ctx)
	if err != nil {
		return target.Summary{}, err
	}
	defer s.Close()
	note, err := s.run(ctx, job, listener)
	return target.Summary{FailureNote: note}, err
}

func (s *Session) run(ctx context.Context, job target.Job, listener target.Listener) (failureNote string, err error) {
	if err := s.target.Sync(ctx, s.Bridge); err != nil {
		return "", err
	}
	if job.MayJoin { // it runs on Studio's own scripts
		if outdated, _ := s.compareScripts(ctx); outdated != nil { // a snippet may run without this hint
			listener.Log(target.Log{Level: event.LevelWarn, Side: event.Edit, Kind: target.KindAdvice, Message: outdated.Error()})
		}
	}
	w := s.window
	state, err := w.State(ctx)
	if job.Side == event.Edit || job.MayJoin && state.Mode != target.ModeEdit {
		return "", runJob(ctx, w, asGuest(job), job.Side, listener)
	}
	if err := cmp.Or(err, s.target.Permit()); err != nil {
		return "", err
	}

	start := control.Start{Mode: target.ModeRun, Args: json.RawMessage(control.JobArgs)}
	if job.Side == event.Client {
		start.Mode = target.ModePlay
		start.Players = 1
	}
	var listed json.RawMessage
	if err := w.Edit.Call(ctx, "job.listPlace", nil, &listed); err != nil {
		return "", err
	}
	if _, err := s.start(ctx, start); err != nil {
		return "", err
	}
	failureNote, err = resetPlace(ctx, w, listed, listener)
	if err == nil {
		err = runJob(ctx, w, asOverlay(job), job.Side, listener)
	}
	_, stopErr := s.stop(ctx)
	return failureNote, cmp.Or(err, stopErr)
}

// resetPlace undoes what the game's scripts did to a playtest before the plugin could stop them.
func resetPlace(ctx context.Context, w control.Window, listed json.RawMessage, listener target.Listener) (failureNote string, err error) {
	server, err := w.Side(ctx, event.Server, "")
	if err != nil {
		return "", err
	}
	var lost []string
	if err := server(ctx, "job.resetPlace", listed, &lost); err != nil {
		return "", err
	}
	if len(lost) > 0 {
		listener.Log(target.Log{Level: event.LevelWarn, Side: event.Server, Message: fmt.Sprintf(
			"The game's scripts started before the rbxls plugin, and removed or renamed %s in this playtest: %s",
			diag.Count(len(lost), "instance"), firstFew(lost))})
	}
	return control.EarlyScriptsNote(ctx, server), nil
}

// asGuest takes from a job only the runtime, which keeps its ancestors' names since stacks show them.
func asGuest(job target.Job) studioJob {
	folder := job.Main[:len(job.Main)-1]
	runtime := control.NodeOf(job.Place.Find(folder...), nil)
	for _, name := range slices.Backward(folder[:len(folder)-1]) {
		runtime = control.Node{Name: name, Class: "Folder", Children: []control.Node{runtime}}
	}
	return studioJob{Runtime: runtime, Main: job.Main[1:], Modules: job.Modules}
}

// asOverlay takes a job's scripts, what holds them, and what a name and a class are all there is to.
// Studio's own place has the rest.
func asOverlay(job target.Job) studioJob {
	wanted := map[*tree.Instance]bool{}
	job.Place.Walk(func(path []*tree.Instance) bool {
		if job.Side == event.Client && (path[0].Class == "ServerScriptService" || path[0].Class == "ServerStorage") {
			return false
		}
		if last := path[len(path)-1]; last.IsScript() || last.Class == "StringValue" || len(last.Properties) == 0 {
			for _, instance := range path {
				wanted[instance] = true
			}
		}
		return true
	})
	place := control.NodeOf(job.Place, func(instance *tree.Instance) bool { return wanted[instance] })
	return studioJob{Runtime: control.Node{Name: job.Main[0]}, Main: job.Main[1:], Place: place.Children}
}

func runJob(ctx context.Context, w control.Window, job studioJob, side event.Side, listener target.Listener) error {
	call, err := w.Side(ctx, side, "")
	if err != nil {
		return err
	}
	job.ID = rand.Text()
	id := map[string]string{"id": job.ID}
	began := time.Now()
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = call(ctx, "job.stop", id, nil) // the job also ends when this process leaves
	}()
	if err := call(ctx, "job.start", job, nil); err != nil {
		return err
	}
	player := ""
	if side == event.Client {
		if state, _ := w.State(ctx); len(state.Players) > 0 { // the next call has any error
			player = state.Players[0]
		}
	}
	for {
		var events []studioEvent
		if err := call(ctx, "job.fetch", id, &events); err != nil || len(events) == 0 {
			return err
		}
		for _, e := range events {
			listener.At(began.Add(time.Duration(e.Time * float64(time.Second))))
			if e.Kind == "emit" {
				listener.Emit(e.Text)
			} else {
				listener.Log(target.Log{Level: event.Level(e.Kind), Side: side, Player: player, Time: e.Time, Message: e.Text + string(e.Bytes), Stack: callstack.Parse(e.Stack)})
			}
		}
	}
}
