package cloud_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/cloud"
	"github.com/rbxls/rbxls/internal/cloud/cloudtest"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// session is a client whose waits are noted, and take no time.
type session struct {
	*cloudtest.Server
	client *cloud.Client
	waits  []time.Duration
}

func connect(t *testing.T) *session {
	s := &session{Server: cloudtest.Start(t)}
	var err error
	s.client, err = cloud.New(s.URL, cloudtest.Key+"\r\n", cloudtest.Universe, cloudtest.Place)
	if err != nil {
		t.Fatal(err)
	}
	s.client.Sleep = func(_ context.Context, d time.Duration) error {
		s.waits = append(s.waits, d)
		return nil
	}
	return s
}

func (s *session) run(t *testing.T, script string) (task cloud.Task, err error) {
	place, _ := modelfile.Encode(&tree.Instance{Class: "DataModel"}, modelfile.RBXL)
	version, err := s.client.Save(t.Context(), place)
	if err == nil {
		task, err = s.client.Start(t.Context(), version, script)
	}
	if err == nil {
		task, err = s.client.Await(t.Context(), task)
	}
	return task, err
}

// refuse answers the first requests whose path ends so with these statuses. 0 drops the connection.
func (s *session) refuse(suffix string, statuses ...int) {
	s.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if len(statuses) == 0 || !strings.HasSuffix(r.URL.Path, suffix) {
			return false
		}
		status := statuses[0]
		statuses = statuses[1:]
		switch status {
		case 0:
			panic(http.ErrAbortHandler)
		case http.StatusTooManyRequests:
			w.Header().Set("x-ratelimit-reset", "20")
		case http.StatusTemporaryRedirect:
			w.Header().Set("Location", s.URL+"/elsewhere")
		}
		http.Error(w, "no, "+cloudtest.Key, status)
		return true
	}
}

func TestPollsKeepToTheQuotaAndLogsArePaged(t *testing.T) {
	s := connect(t)
	s.Polls = 20
	task, err := s.run(t, "for n = 1, 1200 do print(n) end return 7")
	if err != nil || task.State != cloud.Complete || string(task.Output.Results[0]) != "7" {
		t.Fatalf("got %+v, %v", task, err)
	}
	if len(s.waits) != 21 || slices.Min(s.waits) < time.Minute/45 || !slices.IsSorted(s.waits) {
		t.Errorf("waited %v", s.waits)
	}
	if lines, err := s.client.Logs(t.Context(), task); err != nil || len(lines) != 1200 || lines[1199].Message != "1200" {
		t.Errorf("got %d lines, %v", len(lines), err)
	}
}

func TestBackOff(t *testing.T) {
	s := connect(t)
	s.refuse("/versions", 500, 0, 502, 429)
	if _, err := s.run(t, "return 1"); err != nil {
		t.Fatal(err)
	}
	for i, least := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, 20 * time.Second} {
		if s.waits[i] < least || s.waits[i] > least*5/4 {
			t.Errorf("waited %v", s.waits)
		}
	}
}

func TestWhatIsRepeated(t *testing.T) {
	for _, c := range []struct {
		suffix   string
		statuses []int
		requests int
		want     string
	}{
		{"-tasks", []int{429, 503}, 5, ""},
		{"/tasks/0", []int{500}, 4, ""},
		{"-tasks", []int{500}, 2, "answered 500 while starting the task: no, [key]"}, // it may have begun
		{"/versions", []int{403}, 1, "Give the key universe-places:write"},
		{"/versions", []int{409}, 1, "open in Team Create"},
		{"/versions", []int{307}, 1, "answered 307"},
		{"/versions", slices.Repeat([]int{429}, 50), 8, "5 tasks a minute"},
	} {
		s := connect(t)
		s.refuse(c.suffix, c.statuses...)
		_, err := s.run(t, "return 1")
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) || len(s.Requests()) != c.requests {
			t.Errorf("%s %d: got %v after %v", c.suffix, c.statuses[0], err, s.Requests())
		}
	}
}

func TestLimits(t *testing.T) {
	s := connect(t)
	if _, err := s.client.Save(t.Context(), make([]byte, cloud.MaxPlace+1)); err == nil || len(s.Requests()) > 0 {
		t.Errorf("a place that is too large: %v, %v", err, s.Requests())
	}
	s.Polls = 1 << 30
	if _, err := s.run(t, "return 1"); !errors.Is(err, cloud.ErrNeverEnded) {
		t.Errorf("a task that never ends: %v", err)
	}
	if _, err := cloud.New(strings.Replace(s.URL, "http", "ftp", 1), cloudtest.Key, 1, 1); err == nil {
		t.Error("an address that is not HTTP was taken")
	}
}
