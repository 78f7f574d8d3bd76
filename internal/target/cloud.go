package target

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
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/plugin"
	"github.com/rbxls/rbxls/testing/event"
)

// cloudTime is when a job gives up and returns what it has, a little before the service would end it.
const cloudTime = cloud.MaxRunTime - 20*time.Second

// Cloud runs each job on a Roblox server, in a version of a test place that is saved for it.
type Cloud struct {
	Client *cloud.Client
	// Encode returns a place as a binary file.
	Encode func(*tree.Instance) ([]byte, error)

	turn sync.Mutex
}

// cloudResult and cloudEmitted are written by plugin/cloud/Task.luau.
type cloudResult struct {
	Finished bool
	Emitted  []cloudEmitted
}

type cloudEmitted struct {
	Number  int
	Seconds float64
	Text    string
}

// Name implements Target.
func (*Cloud) Name() string { return "cloud" }

// Run implements Target. The listener hears everything at the end.
func (c *Cloud) Run(ctx context.Context, job Job, listener Listener) (Summary, error) {
	if job.Side == event.Client {
		return Summary{}, &diag.Diagnostic{
			Message: "Open Cloud has a server and no client, so it cannot run a client's code",
			Fix:     "Name the folders of the server's specs, and run the client's with --on sim or --on studio.",
		}
	}
	c.turn.Lock()
	defer c.turn.Unlock()

	mark := "rbxls " + rand.Text()[:8] + " "
	task, err := c.carryOut(ctx, job, mark)
	if err != nil {
		return Summary{}, err
	}
	var result cloudResult
	if results := task.Output.Results; task.State == cloud.Complete && (len(results) != 1 || json.Unmarshal(results[0], &result) != nil) {
		return Summary{}, errors.New("the task on Open Cloud returned a result that cannot be read")
	}
	lines, err := c.Client.Logs(ctx, task)
	if ctx.Err() != nil {
		return Summary{}, ctx.Err()
	}
	if err != nil {
		// The results stand without it.
		lines = append(lines, cloud.Line{MessageType: "WARNING", Message: "The output is not whole: " + err.Error()})
	}
	(&cloudReplay{listener: listener, mark: mark, redact: c.Client.Redact, whole: result.Emitted, began: time.Now()}).play(lines)
	return Summary{}, c.verdict(task, result)
}

func (c *Cloud) carryOut(ctx context.Context, job Job, mark string) (cloud.Task, error) {
	place, err := c.Encode(cloudPlace(job))
	if err != nil {
		return cloud.Task{}, err
	}
	version, err := c.Client.Save(ctx, place)
	if err != nil {
		return cloud.Task{}, err
	}
	// None of these words is the user's.
	script := fmt.Sprintf("local run = (function() %s\nend)()\nreturn run(%q, %g, \"%s\")", plugin.CloudTask, mark, cloudTime.Seconds(), strings.Join(job.Main, `", "`))
	task, err := c.Client.Start(ctx, version, script)
	if err == nil {
		task, err = c.Client.Await(ctx, task)
	}
	if errors.Is(err, cloud.ErrNeverEnded) {
		err = TimedOut(err.Error())
	}
	return task, err
}

// cloudPlace adds what the host needs, and makes the job's script a module, since in a task only a require can start it.
func cloudPlace(job Job) *tree.Instance {
	runtime := job.Place.Find(job.Main[:len(job.Main)-1]...)
	return job.Place.Rewrite(func(instance *tree.Instance) *tree.Instance {
		if instance == runtime {
			extended := *runtime
			extended.Children = append(slices.Clip(runtime.Children),
				&tree.Instance{Name: "Deadline", Class: "ModuleScript", Properties: map[string]any{"Source": plugin.Deadline}})
			return &extended
		}
		if instance.Class != "Script" || !slices.ContainsFunc(job.Modules, func(m Module) bool { return m.Source == instance.Source() }) {
			return instance
		}
		module := *instance
		module.Class, module.Properties = "ModuleScript", map[string]any{"Source": instance.Source() + "\nreturn nil"}
		return &module
	})
}

func (c *Cloud) verdict(task cloud.Task, result cloudResult) error {
	const split = "\n  Split the run with --shard."
	switch {
	case result.Finished:
		return nil
	case task.State == cloud.Complete, task.Error.Code == cloud.DeadlineExceeded:
		return TimedOut("the run did not end in the 5 minutes that Open Cloud allows\n  Look for a test that never ends, or split the run with --shard.")
	case task.Error.Code == cloud.OutputTooLarge:
		return errors.New("the results are more than the 4 MB that Open Cloud returns" + split)
	case task.State == cloud.Cancelled:
		return errors.New("the task was cancelled on Open Cloud")
	}
	return errors.New(c.Client.Redact(fmt.Sprintf("the task failed on Open Cloud with %s: %s", task.Error.Code, task.Error.Message)))
}

// cloudReplay puts what a job emitted back among its lines of output.
type cloudReplay struct {
	listener Listener
	mark     string
	redact   func(string) string
	whole    []cloudEmitted // empty when the task failed
	began    time.Time
	told     int
}

var cloudLevels = map[string]event.Level{"INFO": event.LevelInfo, "WARNING": event.LevelWarn, "ERROR": event.LevelError}

func (r *cloudReplay) play(lines []cloud.Line) {
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		var printed cloudEmitted
		if text, isMarked := strings.CutPrefix(line.Message, r.mark); isMarked {
			if json.Unmarshal([]byte(text), &printed) == nil {
				r.tellUpTo(printed)
			}
			continue
		}
		log := Log{Level: cmp.Or(cloudLevels[line.MessageType], event.LevelPrint), Side: event.Server, Message: r.redact(line.Message)}
		log.Time = max(0, line.CreateTime.Sub(lines[0].CreateTime).Seconds())
		// Roblox logs each line of a stack by itself.
		if i+1 < len(lines) && lines[i+1].Message == "Stack Begin" {
			for i++; i+1 < len(lines) && lines[i].Message != "Stack End"; i++ {
				log.Stack += lines[i].Message + "\n"
			}
		}
		r.listener.Log(log)
	}
	r.tellUpTo(cloudEmitted{Number: len(r.whole)})
}

func (r *cloudReplay) tellUpTo(printed cloudEmitted) {
	if printed.Number > r.told+1 && r.told == 0 {
		r.listener.Log(Log{Level: event.LevelWarn, Side: event.Server, Message: "The first tests' output is lost, since Open Cloud keeps only the last 450 KB."})
	}
	for ; r.told < min(printed.Number, len(r.whole)); r.told++ {
		r.tell(r.whole[r.told])
	}
	if r.told < printed.Number {
		r.told = printed.Number
		if printed.Text != "" {
			r.tell(printed)
		}
	}
}

func (r *cloudReplay) tell(e cloudEmitted) {
	if timed, ok := r.listener.(Timed); ok {
		timed.At(r.began.Add(time.Duration(e.Seconds * float64(time.Second))))
	}
	r.listener.Emit(r.redact(e.Text))
}
