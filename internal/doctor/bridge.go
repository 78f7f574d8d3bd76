package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/studio/install"
	"github.com/rbxls/rbxls/internal/studio/launch"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/plugin"
)

const (
	// connectTimeout allows for several of a plugin's attempts to connect.
	connectTimeout = 3 * time.Second
	replyTimeout   = 10 * time.Second
)

// examineBridge follows the way from the user's folder to Studio's windows. ws may be nil.
func (r *Report) examineBridge(ctx context.Context, ws *workspace.Workspace, port int) error {
	options := studio.Options{Port: port}
	if ws != nil {
		options = ws.Bridge(options)
	}
	r.examineLock()
	if !home.HasBridge() {
		// Making the user's secret would have their editor take the port from then on.
		dir, err := os.MkdirTemp("", "rbxls-doctor-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		options.Home = dir
	}
	_, settings, err := options.Settings()
	if err != nil {
		r.addError(Settings, Fault, err)
		return nil
	}
	r.examineInstall(settings)

	bridge, err := studio.Open(options)
	if err != nil {
		r.addError(Port, Fault, err)
		return nil
	}
	defer bridge.Close()
	if others := bridge.OtherProcesses(); others > 0 {
		r.add(Port, OK, "%d is shared with %s", bridge.Port(), diag.Count(others, "other rbxls command"))
	} else {
		r.add(Port, OK, "%d is free", bridge.Port())
	}
	r.examineWindows(ctx, ws, bridge)
	return nil
}

func (r *Report) examineLock() {
	dir, err := home.Dir()
	allowed := false
	if err == nil {
		allowed, err = home.PlaytestsAllowed(dir)
	}
	switch {
	case err != nil:
		r.addError(Settings, Fault, err)
	case allowed:
		r.add(Settings, OK, "agents may start playtests")
	default:
		r.addError(Settings, Note, &diag.Diagnostic{Message: "agents may not start playtests", Fix: "`rbxls playtests on` lets them."})
	}
}

func (r *Report) examineInstall(settings home.Bridge) {
	if program, err := launch.Find(); err != nil {
		r.addError(Studio, Fault, err)
	} else if program == "" {
		r.add(Studio, Note, "Roblox Studio was not found here. The simulator needs none.")
	} else {
		r.add(Studio, OK, "%s", program)
	}

	switch installed, err := install.Check(settings); {
	case errors.Is(err, install.ErrAbsent):
		r.addError(Plugin, Note, err)
	case err != nil:
		r.addError(Plugin, Fault, err)
	case installed.Build != plugin.StudioBuild():
		r.addError(Plugin, Fault, outdated(installed.Path, installed.Build))
	default:
		r.add(Plugin, OK, "%s is current (build %s)", installed.Path, installed.Build)
	}
}

func outdated(what, build string) error {
	return &studio.Error{Message: fmt.Sprintf("%s is build %s, and this rbxls has build %s", what, build, plugin.StudioBuild()), Fix: studio.Reinstall}
}

func isEditing(info studio.Info) bool { return info.Role == studio.Edit }

func (r *Report) examineWindows(ctx context.Context, ws *workspace.Workspace, bridge *studio.Bridge) {
	arriving, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	_, err := bridge.Wait(arriving, isEditing)
	err = cmp.Or(err, bridge.WaitForWindows(ctx))
	if errors.Is(err, studio.ErrNoStudio) {
		r.addError(Connection, Note, err)
		return
	} else if err != nil {
		r.addError(Connection, Fault, err)
		return
	}

	windows := slices.DeleteFunc(bridge.Sessions(), func(s *studio.Session) bool { return !isEditing(s.Info()) })
	for _, session := range windows {
		r.examineWindow(ctx, control.Window{Bridge: bridge, Edit: session})
	}
	if ws == nil {
		return
	}
	if chosen, err := ws.Window(ctx, bridge, workspace.Settings{}); err != nil {
		r.addError(Connection, Note, err)
	} else if len(windows) > 1 {
		r.add(Connection, OK, "this project's window is %q", chosen.Info().PlaceName)
	}
}

func (r *Report) examineWindow(ctx context.Context, w control.Window) {
	info := w.Edit.Info()
	began := time.Now()
	name := fmt.Sprintf("%q", info.PlaceName)
	if info.Headless {
		name += " in the headless Studio"
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	switch state, err := w.State(ctx); {
	case errors.Is(err, context.DeadlineExceeded):
		r.addError(Connection, Fault, control.Unanswered(name, replyTimeout))
	case err != nil:
		r.addError(Connection, Fault, err)
	default:
		r.add(Connection, OK, "%s is in %s mode, and answered in %d ms over %s", name, state.Mode, time.Since(began).Milliseconds(), info.Transport)
	}
	if w.Edit.Outdated() {
		r.addError(Connection, Fault, outdated("the plugin in "+name, info.Build))
	}
	if info.Transport == "polling" {
		r.addError(Connection, Note, &studio.Error{
			Message: name + " could open no WebSocket, and polling is slower",
			Fix:     "Studio allows its plugins few at once. Turn off some that hold one, and restart Studio.",
		})
	}
}
