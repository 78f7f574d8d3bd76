// Package cloudtarget runs jobs on Open Cloud.
package cloudtarget

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/cloud"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/plugin"
	"github.com/rbxls/rbxls/testing/event"
)

// jobTimeout is when a job stops and returns what it has, a little before the service would end it.
const jobTimeout = cloud.MaxRunTime - 20*time.Second

// Target runs each job on a Roblox server, in a version of a test place that is saved for it.
type Target struct {
	Client *cloud.Client
	// Encode returns a place as a binary file.
	Encode func(*tree.Instance) ([]byte, error)

	mu sync.Mutex
}

// taskResult and emitted are written by plugin/cloud/Task.luau.
type taskResult struct {
	Finished bool
	Emitted  []emitted
}

type emitted struct {
	Number  int
	Seconds float64
	Text    string
}

// Name implements target.Target.
func (*Target) Name() string { return "cloud" }

// Capabilities implements target.Target.
func (*Target) Capabilities() target.Capabilities {
	return target.Capabilities{RealTime: true, Uploads: true}
}

// RunScenario implements target.Target.
func (*Target) RunScenario(context.Context, target.Scenario, target.ScenarioCallbacks) (target.Outcome, error) {
	return target.Outcome{}, errors.ErrUnsupported
}

// Open implements target.Target.
func (*Target) Open(context.Context, target.SessionOptions) (target.Session, error) {
	return nil, errors.ErrUnsupported
}

// Run implements target.Target. The listener gets everything at the end.
func (c *Target) Run(ctx context.Context, job target.Job, listener target.Listener) (target.Summary, error) {
	if job.Side == event.Client {
		return target.Summary{}, &diag.Diagnostic{
			Message: "Open Cloud has a server and no client, so it cannot run a client's code",
			Fix:     "Name the folders of the server's specs, and run the client's with --on sim or --on studio.",
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()

	mark := "rbxls " + rand.Text()[:8] + " "
	task, err := c.runTask(ctx, job, mark)
	if err != nil {
		return target.Summary{}, err
	}
	var result taskResult
	if results := task.Output.Results; task.State == cloud.Complete && (len(results) != 1 || json.Unmarshal(results[0], &result) != nil) {
		return target.Summary{}, errors.New("the task on Open Cloud returned a result that cannot be read")
	}
	lines, err := c.Client.Logs(ctx, task)
	if ctx.Err() != nil {
		return target.Summary{}, ctx.Err()
	}
	if err != nil {
		// The results stand without it.
		lines = append(lines, cloud.Line{MessageType: "WARNING", Message: "The output is not whole: " + err.Error()})
	}
	(&replay{listener: listener, mark: mark, redact: c.Client.Redact, whole: result.Emitted, began: time.Now()}).play(lines)
	return target.Summary{}, c.verdict(task, result)
}

func (c *Target) runTask(ctx context.Context, job target.Job, mark string) (cloud.Task, error) {
	place, err := c.Encode(taskPlace(job))
	if err != nil {
		return cloud.Task{}, err
	}
	version, err := c.Client.Save(ctx, place)
	if err != nil {
		return cloud.Task{}, err
	}
	// None of these words is the user's.
	script := fmt.Sprintf("local run = (function() %s\nend)()\nreturn run(%q, %g, \"%s\")", plugin.CloudTask, mark, jobTimeout.Seconds(), strings.Join(job.Main, `", "`))
	task, err := c.Client.Start(ctx, version, script)
	if err == nil {
		task, err = c.Client.Await(ctx, task)
	}
	if errors.Is(err, cloud.ErrNeverEnded) {
		err = target.TimedOut(err.Error())
	}
	return task, err
}

// taskPlace adds what the host needs, and makes the job's script a module, since in a task only a require can start it.
func taskPlace(job target.Job) *tree.Instance {
	runtime := job.Place.Find(job.Main[:len(job.Main)-1]...)
	return job.Place.Rewrite(func(instance *tree.Instance) *tree.Instance {
		if instance == runtime {
			extended := *runtime
			extended.Children = append(slices.Clip(runtime.Children),
				&tree.Instance{Name: "Deadline", Class: "ModuleScript", Properties: map[string]any{"Source": plugin.Deadline}})
			return &extended
		}
		if instance.Class != "Script" || !slices.ContainsFunc(job.Modules, func(m target.Module) bool { return m.Source == instance.Source() }) {
			return instance
		}
		module := *instance
		module.Class = "ModuleScript"
		module.Properties = map[string]any{"Source": instance.Source() + "\nreturn nil"}
		return &module
	})
}

func (c *Target) verdict(task cloud.Task, result taskResult) error {
	const split = "\n  Split the run with --shard."
	switch {
	case result.Finished:
		return nil
	case task.State == cloud.Complete, task.Error.Code == cloud.DeadlineExceeded:
		return target.TimedOut("the run did not end in the 5 minutes that Open Cloud allows\n  Look for a test that never ends, or split the run with --shard.")
	case task.Error.Code == cloud.OutputTooLarge:
		return errors.New("the results are more than the 4 MB that Open Cloud returns" + split)
	case task.State == cloud.Cancelled:
		return errors.New("the task was cancelled on Open Cloud")
	}
	return errors.New(c.Client.Redact(fmt.Sprintf("the task failed on Open Cloud with %s: %s", task.Error.Code, task.Error.Message)))
}

// replay puts what a job emitted back among its lines of output.
type replay struct {
	listener target.Listener
	mark     string
	redact   func(string) string
	whole    []emitted // empty when the task failed
	began    time.Time
	sent     int
}

var levels = map[string]event.Level{"INFO": event.LevelInfo, "WARNING": event.LevelWarn, "ERROR": event.LevelError}

func (r *replay) play(lines []cloud.Line) {
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		var printed emitted
		if text, isMarked := strings.CutPrefix(line.Message, r.mark); isMarked {
			if json.Unmarshal([]byte(text), &printed) == nil {
				r.emitUpTo(printed)
			}
			continue
		}
		log := target.Log{Level: cmp.Or(levels[line.MessageType], event.LevelPrint), Side: event.Server, Message: r.redact(line.Message)}
		log.Time = max(0, line.CreateTime.Sub(lines[0].CreateTime).Seconds())
		// Roblox logs each line of a stack by itself.
		if i+1 < len(lines) && lines[i+1].Message == "Stack Begin" {
			for i++; i+1 < len(lines) && lines[i].Message != "Stack End"; i++ {
				log.Stack = append(log.Stack, callstack.Parse(lines[i].Message)...)
			}
		}
		r.listener.Log(log)
	}
	r.emitUpTo(emitted{Number: len(r.whole)})
}

func (r *replay) emitUpTo(printed emitted) {
	if printed.Number > r.sent+1 && r.sent == 0 {
		r.listener.Log(target.Log{Level: event.LevelWarn, Side: event.Server, Message: "The first tests' output is lost, since Open Cloud keeps only the last 450 KB."})
	}
	for ; r.sent < min(printed.Number, len(r.whole)); r.sent++ {
		r.emit(r.whole[r.sent])
	}
	if r.sent < printed.Number {
		r.sent = printed.Number
		if printed.Text != "" {
			r.emit(printed)
		}
	}
}

func (r *replay) emit(e emitted) {
	r.listener.At(r.began.Add(time.Duration(e.Seconds * float64(time.Second))))
	r.listener.Emit(r.redact(e.Text))
}
