// Package cloudtest is a local stand-in for Open Cloud, written from Roblox's OpenAPI
// description. It decodes each upload, and runs each task's script in the simulator.
package cloudtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// What the server accepts.
const (
	Key      = "secret-key-0123456789"
	Universe = 11
	Place    = 22
)

const (
	maxLogBytes = 450 << 10
	linesAPage  = 500 // the description lets a page be shorter than was asked
)

type object = map[string]any

// Server is safe for concurrent use, but its fields must be set before any request.
type Server struct {
	URL string
	// Intercept, unless nil, sees each request first, and reports whether it has answered it.
	Intercept func(http.ResponseWriter, *http.Request) bool
	// Polls is how often a task is read before it has ended.
	Polls int

	t        testing.TB
	mutex    sync.Mutex
	failWith string
	requests []string
	versions []*tree.Instance
	tasks    []*task
}

type task struct {
	final object
	polls int
	log   []object
}

// Start returns a server that lasts as long as the test.
func Start(t testing.TB) *Server {
	s, routes := &Server{t: t}, http.NewServeMux()
	place := fmt.Sprintf("/cloud/v2/universes/%d/places/%d/versions/{version}", Universe, Place)
	routes.HandleFunc(fmt.Sprintf("POST /universes/v1/%d/places/%d/versions", Universe, Place), s.save)
	routes.HandleFunc("POST "+place+"/luau-execution-session-tasks", s.create)
	routes.HandleFunc("GET "+place+"/luau-execution-sessions/s/tasks/{task}", s.read)
	routes.HandleFunc("GET "+place+"/luau-execution-sessions/s/tasks/{task}/logs", s.logs)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI())
		switch key := r.Header.Get("x-api-key"); {
		case s.Intercept != nil && s.Intercept(w, r):
		case key != Key:
			reply(w, http.StatusUnauthorized, object{"errors": []object{{"code": 0, "message": "Invalid API Key " + key}}})
		default:
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// FailWith makes tasks end with an error code after their script has run.
func (s *Server) FailWith(code string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failWith = code
}

// Requests returns the method and path of each request so far.
func (s *Server) Requests() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

func reply(w http.ResponseWriter, status int, body object) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, why any) {
	reply(w, http.StatusBadRequest, object{"code": "INVALID_ARGUMENT", "message": fmt.Sprint(why)})
}

func (s *Server) save(w http.ResponseWriter, r *http.Request) {
	if kind := r.URL.Query().Get("versionType"); kind != "Saved" {
		s.t.Errorf("a place was uploaded as %q", kind)
	}
	data, _ := io.ReadAll(r.Body)
	place, err := modelfile.Decode("upload.rbxl", data)
	if err != nil || r.Header.Get("Content-Type") != "application/octet-stream" {
		refuse(w, err)
		return
	}
	s.versions = append(s.versions, place)
	reply(w, http.StatusOK, object{"versionNumber": len(s.versions)})
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Script, Timeout string }
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&asked)
	limit, _ := time.ParseDuration(asked.Timeout)
	version, _ := strconv.Atoi(r.PathValue("version"))
	if err != nil || !strings.HasSuffix(asked.Timeout, "s") || limit > 5*time.Minute || version < 1 || version > len(s.versions) {
		refuse(w, err)
		return
	}
	t := run(s.versions[version-1], asked.Script, limit)
	if s.failWith != "" {
		t.final = failure(s.failWith, "as the test asked")
	}
	t.final["path"] = fmt.Sprintf("universes/%d/places/%d/versions/%d/luau-execution-sessions/s/tasks/%d", Universe, Place, version, len(s.tasks))
	s.tasks = append(s.tasks, t)
	reply(w, http.StatusOK, object{"path": t.final["path"], "state": "QUEUED", "script": asked.Script})
}

func (s *Server) taskOf(r *http.Request) *task {
	index, _ := strconv.Atoi(r.PathValue("task"))
	return s.tasks[index]
}

func (s *Server) read(w http.ResponseWriter, r *http.Request) {
	t := s.taskOf(r)
	t.polls++
	if t.polls <= s.Polls {
		reply(w, http.StatusOK, object{"path": t.final["path"], "state": "PROCESSING"})
	} else {
		reply(w, http.StatusOK, t.final)
	}
}

func (s *Server) logs(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("view") != "STRUCTURED" {
		refuse(w, "only the structured view is served here")
		return
	}
	log := s.taskOf(r).log
	from, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Query().Get("pageToken"), "+&"))
	to := min(from+linesAPage, len(log))
	page := object{"luauExecutionSessionTaskLogs": []object{{"structuredMessages": log[from:to]}}}
	if to < len(log) {
		page["nextPageToken"] = "+&" + strconv.Itoa(to)
	}
	reply(w, http.StatusOK, page)
}

func failure(code, message string) object {
	return object{"state": "FAILED", "error": object{"code": code, "message": message}}
}

var messageTypes = map[engine.Level]string{engine.LevelPrint: "OUTPUT", engine.LevelInfo: "INFO", engine.LevelWarn: "WARNING", engine.LevelError: "ERROR"}

// run gives the script a server in which no other script starts, and no debug.loadmodule.
func run(place *tree.Instance, script string, limit time.Duration) *task {
	t, size := &task{}, 0
	keep := func(kind, message string, seconds float64) {
		t.log = append(t.log, object{"messageType": kind, "message": message, "createTime": time.Unix(1e9, int64(seconds*1e9))})
		for size += len(message); size > maxLogBytes; t.log = t.log[1:] {
			size -= len(t.log[0]["message"].(string))
		}
	}
	w := sim.NewWorld(engine.Options{Published: true, NoLoadModule: true, Log: func(line engine.Log) {
		keep(messageTypes[line.Level], line.Message, line.Time)
		if line.Level == engine.LevelError {
			keep("INFO", "Stack Begin", line.Time)
			for _, frame := range line.Frames {
				keep("INFO", fmt.Sprintf("Script '%s', Line %d", frame.Chunk, frame.Line), line.Time)
			}
			keep("INFO", "Stack End", line.Time)
		}
	}})
	server := sim.NewGame(w, place).Server
	server.Live = false
	code := server.NewContext(nil)
	code.Security = api.PluginSecurity
	body, err := code.Load(`return game:GetService("HttpService"):JSONEncode({ (function() `+script+"\nend)() })", "TaskScript")
	if err != nil {
		t.final = failure("SCRIPT_ERROR", err.Error())
		return t
	}
	code.NewJob(body, func(outcome *engine.Outcome) {
		if outcome.Failure != nil {
			t.final = failure("SCRIPT_ERROR", outcome.Failure.Error())
			return
		}
		results, _ := outcome.Results[0].AsString()
		t.final = object{"state": "COMPLETE", "output": object{"results": json.RawMessage(results)}}
	}).Start()
	for t.final == nil {
		if w.Now().Seconds() > limit.Seconds() || !w.Advance() && t.final == nil {
			t.final = failure("DEADLINE_EXCEEDED", "the task ran too long")
		}
	}
	return t
}
