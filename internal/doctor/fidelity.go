package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/specs"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// specTimeout allows for the specs that wait, which in Studio is on real time.
const specTimeout = time.Minute

// FidelityOptions say what to compare, and with which Studio.
type FidelityOptions struct {
	// Project picks among several windows. It may be nil.
	Project *workspace.Workspace
	// Settings give the way to Studio.
	Settings workspace.Settings
	// Name selects the specs and questions whose name contains it.
	Name string
	// Stores adds the specs that write to the open game's data stores and memory stores.
	Stores bool
	// OnProgress is given what is being done, since it all takes minutes.
	OnProgress func(news string)
}

// Fidelity is how the simulator compares with one Studio. It holds nothing of the user's game.
type Fidelity struct {
	Build
	// Studio is its version, or "headless".
	Studio    string `json:"studio"`
	Transport string `json:"transport"`
	// Specs counts those that ran in the simulator.
	Specs       int          `json:"specs"`
	Stores      bool         `json:"stores"`
	Differences []Difference `json:"differences"`
	Answers     []Answer     `json:"answers"`
	// Reason is why the comparison did not reach its end, if it did not.
	Reason string `json:"reason,omitempty"`
}

// Difference is a spec that did not end the same on both.
type Difference struct {
	Name string `json:"name"`
	// File and Line are where it failed, in the shipped specs, and Code is that line.
	File      string  `json:"file"`
	Line      int     `json:"line"`
	Code      string  `json:"code"`
	Simulator Outcome `json:"simulator"`
	Studio    Outcome `json:"studio"`
}

// Outcome is how a spec ended on one target.
type Outcome struct {
	Status  event.Status `json:"status"`
	Message string       `json:"message,omitempty"`
}

const absent event.Status = "absent"

// Differs reports whether Studio did anything that rbxls does not expect of it.
func (f *Fidelity) Differs() bool {
	return len(f.Differences) > 0 || slices.ContainsFunc(f.Answers, Answer.differs)
}

// CompareWithStudio runs the shipped specs on the simulator and in Studio, and then asks Studio the
// open questions. Once Studio has been reached, an error comes with all that was found until then.
func CompareWithStudio(ctx context.Context, options FidelityOptions) (*Fidelity, error) {
	dir, err := os.MkdirTemp("", "rbxls-fidelity-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	shipped, err := unpack(dir, options.Stores)
	if err != nil {
		return nil, err
	}

	c := comparison{FidelityOptions: options, shipped: shipped}
	c.Settings.Timeout = specTimeout
	c.Settings.KnownCode = true
	simulated, err := c.runSpecs(ctx, "sim")
	if _, noneSelected := errors.AsType[*diag.Diagnostic](err); err != nil && !noneSelected {
		return nil, err
	}
	asked := questionsNamed(options.Name)
	if len(simulated) == 0 && len(asked) == 0 {
		return nil, &diag.Diagnostic{Message: fmt.Sprintf("no spec or question has %q in its name", options.Name), Fix: "Give part of a name from an earlier report."}
	}

	if c.Project != nil {
		c.Settings.Port = c.Project.Bridge(studio.Options{Port: c.Settings.Port}).Port
	}
	c.bridge, err = studio.Open(studio.Options{Home: c.Settings.Home, Port: c.Settings.Port})
	if err != nil {
		return nil, err
	}
	defer c.bridge.Close()
	window, err := c.window(ctx)
	if err != nil {
		return nil, err
	}
	c.Settings.StudioID = window.Info().ID
	f := &Fidelity{
		Build: thisBuild(), Transport: window.Info().Transport, Specs: len(simulated), Stores: options.Stores,
		Differences: []Difference{}, Answers: []Answer{},
	}
	err = c.run(ctx, f, window.Info(), simulated, asked)
	if err != nil {
		f.Reason = err.Error()
	}
	return f, err
}

func unpack(dir string, stores bool) (*workspace.Workspace, error) {
	err := os.CopyFS(dir, specs.Project)
	if err == nil && !stores {
		err = os.RemoveAll(filepath.Join(dir, specs.StoresFolder))
	}
	if err != nil {
		return nil, fmt.Errorf("the specs cannot be unpacked: %w", err)
	}
	return workspace.Open(workspace.Options{Project: dir})
}

type comparison struct {
	FidelityOptions
	shipped *workspace.Workspace
	bridge  *studio.Bridge
}

// window prefers the project's. A Studio that has to be started gets the specs' own place.
func (c *comparison) window(ctx context.Context) (*studio.Session, error) {
	if err := c.bridge.WaitForWindows(ctx); err != nil {
		return nil, err
	}
	if c.Project != nil && len(c.bridge.Sessions()) > 1 {
		return c.Project.Window(ctx, c.bridge, c.Settings)
	}
	return c.shipped.Window(ctx, c.bridge, c.Settings)
}

func (c *comparison) run(ctx context.Context, f *Fidelity, window studio.Info, simulated []event.Case, asked []question) error {
	settings := c.Settings
	settings.AllowUnsynced = true // the probes use none of the place's scripts
	q := &questioner{playtests: c.shipped.Playtests(settings), window: window, port: c.bridge.Port()}
	defer q.playtests.Close()
	var err error
	f.Studio, err = q.version(ctx)
	if err != nil {
		return err
	}
	if len(simulated) > 0 {
		c.OnProgress(fmt.Sprintf("Running %s in Studio, on real time. Keep its window in front, and leave the mouse and keyboard alone.", diag.Count(len(simulated), "spec")))
		real, err := c.runSpecs(ctx, "studio")
		f.Differences = c.differences(simulated, real, err == nil)
		if err != nil {
			return err
		}
	}
	if len(asked) > 0 {
		c.OnProgress(fmt.Sprintf("Asking Studio %s.", diag.Count(len(asked), "question")))
		f.Answers, err = q.askAll(ctx, asked)
	}
	return err
}

func (c *comparison) runSpecs(ctx context.Context, on string) (cases []event.Case, err error) {
	request := workspace.TestRequest{Name: c.Name, Settings: c.Settings}
	request.On = on
	_, err = c.shipped.Test(ctx, request, func(e event.Event) {
		if result, is := e.(event.Case); is {
			cases = append(cases, result)
		}
	})
	return cases, err
}

// differences counts a spec that Studio never reached only if its run was whole.
func (c *comparison) differences(simulated, real []event.Case, whole bool) []Difference {
	list := []Difference{}
	add := func(inSimulator, inStudio event.Case) {
		if inSimulator.Status == inStudio.Status {
			return
		}
		failed := inStudio
		if inStudio.Error == nil && inSimulator.Status != absent {
			failed = inSimulator
		}
		d := Difference{Name: failed.Name, File: failed.File, Line: failed.Line, Simulator: outcomeOf(inSimulator), Studio: outcomeOf(inStudio)}
		if failed.Error != nil && run.IsLuauFile(failed.Error.File) {
			d.File, d.Line = failed.Error.File, failed.Error.Line
		}
		source, _ := c.shipped.ReadFile(c.shipped.Abs(d.File)) // with none, the line is left out
		if lines := strings.Split(source, "\n"); d.Line >= 1 && d.Line <= len(lines) {
			d.Code = strings.TrimSpace(lines[d.Line-1])
		}
		list = append(list, d)
	}
	for _, inStudio := range real {
		add(caseIn(simulated, inStudio.ID), inStudio)
	}
	for _, inSimulator := range simulated {
		if inStudio := caseIn(real, inSimulator.ID); whole && inStudio.Status == absent {
			add(inSimulator, inStudio)
		}
	}
	return list
}

func caseIn(cases []event.Case, id string) event.Case {
	if at := slices.IndexFunc(cases, func(c event.Case) bool { return c.ID == id }); at >= 0 {
		return cases[at]
	}
	return event.Case{Status: absent}
}

func outcomeOf(result event.Case) Outcome {
	if result.Error == nil {
		return Outcome{Status: result.Status}
	}
	return Outcome{result.Status, result.Error.Message}
}
