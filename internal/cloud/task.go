package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
)

const (
	// MaxPlace is the largest upload, in bytes.
	MaxPlace = 10 << 20
	// MaxRunTime is how long a task may run.
	MaxRunTime = 5 * time.Minute

	// A task may be read 45 times a minute. A long one is asked less often, for the sake of others with the same key.
	firstPoll, slowestPoll = 1500 * time.Millisecond, 6 * time.Second
	// awaitTimeout allows for the time in the queue.
	awaitTimeout = 3 * MaxRunTime
	maxLogPages  = 100
)

// The final states of a task, and the codes of a failed one that callers check for.
const (
	Complete  = "COMPLETE"
	Failed    = "FAILED"
	Cancelled = "CANCELLED"

	DeadlineExceeded = "DEADLINE_EXCEEDED"
	OutputTooLarge   = "OUTPUT_SIZE_LIMIT_EXCEEDED"
)

// ErrNeverEnded is returned by Await when it times out.
var ErrNeverEnded = fmt.Errorf("Open Cloud did not finish the task in %v", awaitTimeout)

// Task is a script that runs in a version of the place.
type Task struct {
	Path   string
	State  string
	Error  struct{ Code, Message string }
	Output struct{ Results []json.RawMessage }
}

// Line is one message in a task's log.
type Line struct {
	Message     string
	MessageType string // OUTPUT, INFO, WARNING or ERROR
	CreateTime  time.Time
}

// Save uploads a binary place file as a new version, which it never publishes.
func (c *Client) Save(ctx context.Context, place []byte) (version int64, err error) {
	if len(place) > MaxPlace {
		return 0, &diag.Diagnostic{
			Message: fmt.Sprintf("the place is %.1f MB, and Open Cloud takes at most %d", float64(len(place))/(1<<20), MaxPlace>>20),
			Fix:     "Leave the map out, with --place none or a project file for tests.",
		}
	}
	var reply struct{ VersionNumber int64 }
	err = c.call(ctx, request{
		doing: "saving the place", method: http.MethodPost, contentType: "application/octet-stream", body: place,
		path: fmt.Sprintf("/universes/v1/%d/places/%d/versions?versionType=Saved", c.universe, c.place),
	}, &reply)
	if err == nil && reply.VersionNumber <= 0 {
		err = errors.New("Open Cloud gave no version number for the saved place")
	}
	return reply.VersionNumber, err
}

var taskPath = regexp.MustCompile(`^universes(/[\w-]+)+$`)

// Start begins a task. It is never begun twice, since a script may change real data stores.
func (c *Client) Start(ctx context.Context, version int64, script string) (task Task, err error) {
	body, _ := json.Marshal(map[string]string{"script": script, "timeout": fmt.Sprintf("%gs", MaxRunTime.Seconds())}) // plain values cannot fail
	err = c.call(ctx, request{
		doing: "starting the task", method: http.MethodPost, contentType: "application/json", body: body, once: true,
		path: fmt.Sprintf("/cloud/v2/universes/%d/places/%d/versions/%d/luau-execution-session-tasks", c.universe, c.place, version),
	}, &task)
	if err == nil && !taskPath.MatchString(task.Path) {
		err = fmt.Errorf("Open Cloud gave %.200q as the task's path", c.Redact(task.Path))
	}
	return task, err
}

// Await returns the task once it is in a final state.
func (c *Client) Await(ctx context.Context, task Task) (Task, error) {
	read := request{doing: "waiting for the task", method: http.MethodGet, path: "/cloud/v2/" + task.Path}
	for pause, waited := firstPoll, time.Duration(0); task.State != Complete && task.State != Failed && task.State != Cancelled; {
		waited += pause
		if waited > awaitTimeout {
			return task, ErrNeverEnded
		}
		if err := c.Sleep(ctx, pause); err != nil {
			return task, err
		}
		path := task.Path
		if err := c.call(ctx, read, &task); err != nil {
			return task, err
		}
		task.Path = path
		pause = min(pause*6/5, slowestPoll)
	}
	return task, nil
}

// Logs returns what a task printed, of which the service keeps the last 450 KB.
func (c *Client) Logs(ctx context.Context, task Task) (lines []Line, err error) {
	query := url.Values{"view": {"STRUCTURED"}}
	for range maxLogPages {
		var page struct {
			LuauExecutionSessionTaskLogs []struct{ StructuredMessages []Line }
			NextPageToken                string
		}
		err := c.call(ctx, request{doing: "reading the task's log", method: http.MethodGet, path: "/cloud/v2/" + task.Path + "/logs?" + query.Encode()}, &page)
		for _, chunk := range page.LuauExecutionSessionTaskLogs {
			lines = append(lines, chunk.StructuredMessages...)
		}
		if err != nil || page.NextPageToken == "" {
			return lines, err
		}
		query.Set("pageToken", page.NextPageToken)
	}
	return lines, fmt.Errorf("Open Cloud's log of the task goes on past %d pages", maxLogPages)
}
