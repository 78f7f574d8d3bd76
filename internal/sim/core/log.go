package core

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// maxLogHistory is how many lines GetLogHistory keeps.
const maxLogHistory = 512

var messageTypes = map[engine.Level]string{
	engine.LevelPrint: "MessageOutput",
	engine.LevelInfo:  "MessageInfo",
	engine.LevelWarn:  "MessageWarning",
	engine.LevelError: "MessageError",
}

func defineLogService(c *engine.Catalog) {
	at := func(level engine.Level) engine.Behaviour {
		return member.Action(func(c engine.Call) { logStructured(c, level, 1) })
	}
	c.Define("LogService", engine.Model{Members: engine.Members{
		"MessageOut":    member.Modelled,
		"GetLogHistory": member.Query(logHistory),
		"ClearOutput":   member.Action(func(c engine.Call) { *engine.StateOf[history](c.Self) = nil }),
		"Output":        at(engine.LevelPrint),
		"Info":          at(engine.LevelInfo),
		"Warn":          at(engine.LevelWarn),
		"Error":         at(engine.LevelError),
		"Log":           member.Action(logAtType),
	}})
	c.Define("ScriptContext", engine.Model{Members: engine.Members{
		"Error":      member.Modelled,
		"SetTimeout": member.Limited(member.Inert, "`--timeout` sets the limit"),
	}})
}

type logLine struct {
	level   engine.Level
	message string
	time    int64
}

type history []logLine

// SetUpLog passes a side's output on to LogService.
func SetUpLog(side *engine.Side) {
	w := side.World
	logService := side.Service("LogService")
	lines := engine.StateOf[history](logService)
	messageOut := logService.Event("MessageOut")
	messageOut.Deferred, messageOut.Quiet = true, true
	side.OnLog = func(level engine.Level, message string, context vm.Value) {
		*lines = append((*lines)[max(len(*lines)+1-maxLogHistory, 0):], logLine{level, message, w.Date().Unix()})
		if messageOut.HasListeners() {
			messageOut.Fire(vm.String(message), messageType(w, level), context)
		}
	}

	errors := side.Service("ScriptContext").Event("Error")
	errors.Quiet = true
	side.OnError = func(message string, stack []vm.Frame, script *engine.Instance) {
		errors.Fire(vm.String(message), vm.String(errorStack(stack)), script.Value())
	}
}

// errorStack is empty for a bare call of error: see engine.IsBareError.
func errorStack(stack []vm.Frame) string {
	if engine.IsBareError(stack) {
		return ""
	}
	return cmp.Or(strings.Join(engine.FormatFrames(stack, "%s, line %d"), "\n"), "[C]") + "\n"
}

func messageType(w *engine.World, level engine.Level) vm.Value {
	return w.ToLuau(member.EnumItem("MessageType", messageTypes[level]))
}

func logHistory(c engine.Call) any {
	return member.ArrayOf(c.World, *engine.StateOf[history](c.Self), func(line logLine) any {
		return member.Dictionary(c.World, "message", line.message, "messageType", messageType(c.World, line.level), "timestamp", line.time)
	})
}

func logAtType(c engine.Call) {
	wanted := c.Typed(1, api.EnumType, "MessageType").(value.EnumItem)
	for level, name := range messageTypes {
		if name == wanted.Name {
			logStructured(c, level, 2)
		}
	}
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// logStructured logs the template in argument n, filled from the table after it. An error is also thrown.
func logStructured(c engine.Call, level engine.Level, n int) {
	template := c.Text(n)
	context := c.Arg(n + 1)
	message := template
	if fields := context.AsTable(); fields != nil {
		message = placeholder.ReplaceAllStringFunc(template, func(hole string) string {
			if field := fields.GetField(hole[1 : len(hole)-1]); !field.IsNil() {
				return c.Thread.ToString(field)
			}
			return hole
		})
	}
	c.Self.Side().LogWith(level, message, context)
	if level != engine.LevelError {
		return
	}
	thrown := member.Dictionary(c.World, "message", message, "template", template, "context", context, "stack", c.Thread.Traceback("", 0))
	toString := c.World.VM.NewFunction("__tostring", func(t *vm.Thread) vm.Result { return t.Return(vm.String(message)) })
	thrown.AsTable().SetMetatable(member.Dictionary(c.World, "__tostring", toString).AsTable())
	c.Thread.Raise(thrown)
}
