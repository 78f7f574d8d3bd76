// Package launch starts an installed Roblox Studio on a temporary place.
//
// The place has a random mark, which the plugin reports when it connects. So a window
// that the user opens at the same time is never mistaken for it.
package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/install"
	"github.com/rbxls/rbxls/sync/build"
	"github.com/rbxls/rbxls/sync/project"
)

const (
	// startTimeout allows for a Studio that updates itself first.
	startTimeout = 3 * time.Minute
	// markAttribute is on ServerStorage, where plugin/studio/Place.luau reads it.
	markAttribute = "__rbxlsLaunch"
)

// Launcher runs at most one Studio, until Close. It is safe for concurrent use.
type Launcher struct {
	// OnProgress is called with a message for the user when Studio is being started.
	OnProgress func(message string)

	mu      sync.Mutex
	started *process
}

// process is one start of Studio.
type process struct {
	mark, dir string
	kill      context.CancelFunc
	exited    chan struct{}
	exitErr   error // set before exited is closed
	connected bool
}

// Window returns the window that the launcher has started. If there is none, it returns the result of
// connected. If that finds no Studio at all, and Studio is installed, it starts one on the given place.
func (l *Launcher) Window(
	ctx context.Context, bridge *studio.Bridge, connected func() (*studio.Session, error), place func() (*tree.Instance, error),
) (*studio.Session, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.started != nil && l.started.connected && l.started.hasExited() {
		l.discard()
	}
	if l.started == nil {
		session, notFound := connected()
		if !errors.Is(notFound, studio.ErrNoStudio) || ctx.Err() != nil {
			return session, notFound
		}
		program, err := Find()
		if err != nil {
			return nil, err
		} else if program == "" {
			return nil, notFound
		}
		if _, err := install.Check(bridge.Settings()); err != nil {
			return nil, err
		}
		root, err := place()
		if err != nil {
			return nil, err
		}
		l.OnProgress("No Studio is connected, so rbxls is starting one on a built place. It will be closed, unsaved, when this command ends.")
		l.started, err = start(program, root)
		if err != nil {
			return nil, err
		}
	}
	session, err := l.started.await(ctx, bridge)
	if err != nil && ctx.Err() == nil {
		l.discard()
	}
	return session, err
}

// Close ends the Studio that was started, and deletes its place.
func (l *Launcher) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.discard()
}

func (l *Launcher) discard() {
	if p := l.started; p != nil {
		p.kill()
		<-p.exited
		_ = os.RemoveAll(p.dir) // the system cleans up anything that is left
		l.started = nil
	}
}

func start(program string, place *tree.Instance) (*process, error) {
	p := &process{mark: rand.Text(), exited: make(chan struct{})}
	data, err := build.File(&project.Project{Root: marked(place, p.mark)}, nil, modelfile.RBXL, func(*diag.Diagnostic) {})
	if err != nil {
		return nil, err
	}
	// Studio puts a lock file beside a place, so it gets a folder.
	p.dir, err = os.MkdirTemp("", "rbxls-studio-")
	if err != nil {
		return nil, fmt.Errorf("the place for Studio cannot be written: %w", err)
	}
	file := filepath.Join(p.dir, "rbxls-temporary.rbxl")
	ctx, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, program, "--task", "EditFile", "--localPlaceFile", file)
	err = os.WriteFile(file, data, 0o600)
	if err == nil {
		err = command.Start()
	}
	p.kill = kill
	if err != nil {
		kill()
		_ = os.RemoveAll(p.dir) // the first error is the one to report
		return nil, &studio.Error{Message: "Studio cannot be started: " + err.Error(), Fix: openByHand}
	}
	go func() {
		defer close(p.exited)
		p.exitErr = command.Wait()
	}()
	return p, nil
}

const openByHand = "Open a place in Studio yourself, and check that you are logged in and that its rbxls widget is green."

func marked(place *tree.Instance, mark string) *tree.Instance {
	root := *place
	storage := tree.Instance{Name: "ServerStorage", Class: "ServerStorage"}
	root.Children = slices.DeleteFunc(slices.Clone(place.Children), func(service *tree.Instance) bool {
		if service.Class == storage.Class {
			storage = *service
		}
		return service.Class == storage.Class
	})
	attributes := map[string]any{}
	maps.Copy(attributes, storage.Attributes)
	attributes[markAttribute] = mark
	storage.Attributes = attributes
	root.Children = append(root.Children, &storage)
	return &root
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) await(ctx context.Context, bridge *studio.Bridge) (*studio.Session, error) {
	waiting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	go func() {
		select {
		case <-p.exited:
			if p.exitErr != nil { // after a clean exit, it may have restarted as a newer version
				cancel()
			}
		case <-waiting.Done():
		}
	}()
	session, err := bridge.Wait(waiting, func(info studio.Info) bool { return info.Role == studio.Edit && info.Launch == p.mark })
	switch {
	case err == nil:
		p.connected = true
		return session, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case p.hasExited() && p.exitErr != nil:
		return nil, &studio.Error{Message: fmt.Sprintf("the Studio that rbxls started ended before it had connected (%v)", p.exitErr), Fix: openByHand}
	}
	return nil, &studio.Error{Message: fmt.Sprintf("the Studio that rbxls started has not connected in %s", startTimeout), Fix: openByHand}
}
