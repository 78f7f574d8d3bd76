package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// A script runs under the name that it had when it loaded, as in Roblox. Its frames also
// keep the project's script, so that reports find it wherever the game has moved or copied it.

const (
	// maxChunkNames bounds the record of a game that gives each copy of a script a new name.
	maxChunkNames = 100_000
	// longestChunkName is where Luau cuts one.
	longestChunkName = 255
	// maxMentionedScripts bounds how many scripts of one message are looked up.
	maxMentionedScripts = 200
)

// Frames copies the Luau calls of a stack into the form that may outlive the world.
func Frames(stack []vm.Frame) callstack.Stack {
	var frames callstack.Stack
	for _, frame := range stack {
		if !frame.Native && len(frames) < callstack.MaxFrames {
			frames = append(frames, callstack.Frame{Chunk: frame.Chunk, Line: frame.Line, Function: frame.Name, Script: scriptOf(frame.Script)})
		}
	}
	return frames
}

// IsBareError reports whether a thread is nothing but a call of error, as in task.spawn(error, text).
// Libraries log in red that way, so the spec runner does not count it as a failure.
func IsBareError(stack []vm.Frame) bool {
	return len(stack) == 1 && stack[0].Native && stack[0].Name == "error"
}

func scriptOf(script *vm.Script) callstack.Script {
	if script == nil {
		return callstack.Script{}
	}
	return callstack.Script{File: script.File, Name: script.Name}
}

// scriptNames has the script that last loaded or raised an error under each chunk name.
// Two places can have different scripts under one name, so each place has its own entries too.
type scriptNames struct{ byChunk map[chunkIn]*vm.Script }

// chunkIn has an empty place for any place.
type chunkIn struct{ chunk, place string }

func (n *scriptNames) put(chunk string, side *Side, script *vm.Script) {
	n.byChunk[chunkIn{chunk, ""}] = script
	n.byChunk[chunkIn{chunk, side.Place.Name}] = script
}

// namesWithoutFile has the full names of a place's scripts that have no file. It is filled on first use.
type namesWithoutFile map[*tree.Instance]string

// nameInProject is for a script with no file. It returns "" if the project does not have the script.
func (i *Instance) nameInProject() string {
	if i.isWhereItWasBuilt() {
		return i.FullName()
	}
	server := i.side.Server
	names := SideState[namesWithoutFile](server)
	if *names == nil {
		*names = namesWithoutFile{}
		names.add(server.Game.origin, make([]string, 0, 16))
	}
	return (*names)[i.origin]
}

func (n namesWithoutFile) add(node *tree.Instance, path []string) {
	if node.IsScript() && callstack.FileOf(node) == "" {
		n[node] = strings.Join(path, ".")
	}
	for _, children := range [][]*tree.Instance{node.Children, node.Folded} {
		for _, child := range children {
			n.add(child, append(path, child.Name))
		}
	}
}

// isWhereItWasBuilt reports whether the instance still has the full name of its node in the place.
func (i *Instance) isWhereItWasBuilt() bool {
	for ; i != i.side.Game; i = i.parent {
		if i.parent == nil || i.builtIn != i.parent || i.name != i.origin.Name {
			return false
		}
	}
	return true
}

// newScript returns what the frames of a script that is being loaded will hold.
func (w *World) newScript(instance *Instance) *vm.Script {
	names := WorldState[scriptNames](w)
	script := &vm.Script{Host: instance.origin}
	if instance.origin != nil {
		script.File = callstack.FileOf(instance.origin)
		if script.File == "" {
			script.Name = instance.nameInProject()
		}
	}

	if w.VM.OnRaise == nil {
		w.VM.OnRaise = w.explainArgumentError
	}
	if names.byChunk == nil || len(names.byChunk) >= 2*maxChunkNames {
		names.byChunk = map[chunkIn]*vm.Script{}
	}
	chunk := vm.ChunkName("=" + instance.FullName())
	if earlier := names.byChunk[chunkIn{chunk, ""}]; earlier != nil && scriptOf(earlier) != scriptOf(script) {
		// Two scripts now run under one name, so an error's text means the one that raised it.
		w.VM.OnError = names.noteStack
	}
	names.put(chunk, instance.side, script)
	return script
}

func (n *scriptNames) noteStack(t *vm.Thread) {
	for _, frame := range slices.Backward(t.Stack()) {
		if frame.Script != nil {
			n.put(frame.Chunk, ContextOf(t).Side, frame.Script)
		}
	}
}

// lineMark follows a chunk name in a message, a traceback and ScriptContext.Error's stack.
var lineMark = regexp.MustCompile(`(?::|, line )\d`)

// ScriptsIn returns the scripts that a text mentions with a line. Game code
// can catch an error and raise its text again, long after the stack is gone.
func (w *World) ScriptsIn(text string) callstack.Scripts { return w.scriptsOf("", text) }

// scriptsIn prefers the scripts of the side's own place. The host's code, at the bottom of a stack, may speak of any.
func (s *Side) scriptsIn(text string, stack []vm.Frame) callstack.Scripts {
	if last := len(stack) - 1; last >= 0 && !stack[last].Native && stack[last].Script == nil {
		return s.World.ScriptsIn(text)
	}
	return s.World.scriptsOf(s.Place.Name, text)
}

func (w *World) scriptsOf(place, text string) callstack.Scripts {
	byChunk := WorldState[scriptNames](w).byChunk
	var scripts callstack.Scripts
	lastMark := 0
	for _, mark := range lineMark.FindAllStringIndex(text, -1) {
		for start := max(lastMark, mark[0]-longestChunkName); start < mark[0]; start++ {
			chunk := text[start:mark[0]]
			if start > 0 && !strings.ContainsRune(" \t\n\"'([", rune(text[start-1])) {
				continue
			}
			script := cmp.Or(byChunk[chunkIn{chunk, place}], byChunk[chunkIn{chunk, ""}])
			if script == nil {
				continue
			}
			found := callstack.Frame{Chunk: chunk, Script: scriptOf(script)}
			if len(scripts) < maxMentionedScripts && !slices.ContainsFunc(scripts, func(other callstack.Frame) bool { return other.Chunk == chunk }) {
				scripts = append(scripts, found)
			}
			break
		}
		lastMark = mark[1]
	}
	return scripts
}
