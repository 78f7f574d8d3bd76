package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Scripts see errors as Roblox words them. Reports get more: each script under
// the name that it has in the project, wherever the game has moved or copied it,
// and the facts that some of Roblox's messages leave out.

const (
	// maxChunkNames bounds the record of a game that gives each copy of a script a new name.
	maxChunkNames = 100_000
	// longestChunkName is where Luau cuts one.
	longestChunkName = 255
)

// scriptNames knows the project's name for the scripts that have loaded.
type scriptNames struct {
	places []*tree.Instance
	// parents covers the places as far as they have been searched. A place's root maps to nil.
	parents map[*tree.Instance]*tree.Instance
	// byChunk has the project's name for each chunk name, or "" where they are the same.
	byChunk map[string]string
}

func (n *scriptNames) addPlace(place *tree.Instance) {
	if !slices.Contains(n.places, place) {
		n.places = append(n.places, place)
	}
}

// inProject returns a script's full name in the project, or "" if the project does not have it.
func (n *scriptNames) inProject(script *Instance) string {
	if script.isWhereItWasBuilt() {
		return script.FullName()
	}
	if n.parents == nil {
		n.parents = map[*tree.Instance]*tree.Instance{}
	}
	for _, place := range n.places {
		if _, searched := n.parents[place]; !searched && n.parents[script.origin] == nil {
			n.parents[place] = nil
			n.search(place)
		}
	}
	var names []string
	for node := script.origin; n.parents[node] != nil; node = n.parents[node] {
		names = append(names, node.Name)
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

func (n *scriptNames) search(parent *tree.Instance) {
	for _, children := range [][]*tree.Instance{parent.Children, parent.Folded} {
		for _, child := range children {
			if child.IsScript() || len(child.Children)+len(child.Folded) > 0 {
				n.parents[child] = parent
				n.search(child)
			}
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

// noteStack has each chunk name on a stack stand for that frame's script from now on.
func (n *scriptNames) noteStack(stack []vm.Frame) {
	for _, frame := range slices.Backward(stack) {
		if frame.Script != nil {
			n.byChunk[frame.Chunk] = frame.Script.Name
		}
	}
}

// newScript returns what the frames of a script that is being loaded will hold.
func (w *World) newScript(instance *Instance) *vm.Script {
	script := &vm.Script{Host: instance.origin}
	names, fullName := WorldState[scriptNames](w), instance.FullName()
	if instance.origin != nil {
		if name := names.inProject(instance); name != fullName {
			script.Name = name
		}
	}

	if w.VM.OnRaise == nil {
		w.VM.OnRaise = w.explainArgumentError
	}
	if names.byChunk == nil || len(names.byChunk) >= maxChunkNames {
		names.byChunk = map[string]string{}
	}
	chunk := vm.ChunkName("=" + fullName)
	if earlier, taken := names.byChunk[chunk]; taken && earlier != script.Name {
		// Two scripts now run under one name, so an error's text means the one that raised it.
		w.VM.OnError = func(t *vm.Thread) { names.noteStack(t.Stack()) }
	}
	names.byChunk[chunk] = script.Name
	return script
}

// lineMark follows a chunk name in a message, a traceback and ScriptContext.Error's stack.
var lineMark = regexp.MustCompile(`(?::|, line )\d`)

// rename gives the project's name to each script that a text mentions with a line.
func (n *scriptNames) rename(text string) string {
	var renamed strings.Builder
	done, lastMark := 0, 0
	for _, mark := range lineMark.FindAllStringIndex(text, -1) {
		for start := max(lastMark, mark[0]-longestChunkName); start < mark[0]; start++ {
			if start > 0 && !strings.ContainsRune(" \t\n\"'([", rune(text[start-1])) {
				continue
			}
			if name, found := n.byChunk[text[start:mark[0]]]; found {
				renamed.WriteString(text[done:start] + cmp.Or(name, text[start:mark[0]]))
				done = mark[0]
				break
			}
		}
		lastMark = mark[1]
	}
	return renamed.String() + text[done:]
}

// explanations has a fuller text for some of Roblox's messages, from the last time that each was raised.
type explanations []explanation

type explanation struct{ message, fuller string }

func (w *World) explainAs(message, fuller string) {
	all := WorldState[explanations](w)
	*all = slices.DeleteFunc(*all, func(e explanation) bool { return e.message == message })
	*all = append(*all, explanation{message, fuller})
}

// wrongArgument is the argument that is about to be refused, or 0.
type wrongArgument struct{ position int }

// argumentError matches the engine's messages for a wrong argument, which do not say whose it is.
var argumentError = regexp.MustCompile(`^(Unable to cast |Argument \d+ missing or nil|Invalid number of arguments)`)

func (w *World) explainArgumentError(t *vm.Thread, raised vm.Value) {
	message, _ := raised.AsString()
	if !argumentError.MatchString(message) {
		return
	}
	wrong := WorldState[wrongArgument](w)
	frame, _ := t.Frame(0)
	switch {
	case !frame.Native || frame.Name == "":
		w.explainAs(message, message) // an assignment, whose line says it all
	case wrong.position > 0:
		w.explainAs(message, fmt.Sprintf("%s (argument %d of %s)", message, wrong.position, Call{Thread: t, Self: InstanceOf(t.Arg(1))}.Method()))
	default:
		w.explainAs(message, fmt.Sprintf("%s (in the call of %s)", message, frame.Name))
	}
	wrong.position = 0
}

// explainErrorObject has reports show an error table's message field in the place of Roblox's text.
func (w *World) explainErrorObject(text string, raised vm.Value) {
	message := ErrorMessage(raised)
	if message == "" {
		message = text
	}
	w.explainAs(text, message)
}

// ErrorMessage returns the message field of a table that was raised, or "".
func ErrorMessage(raised vm.Value) string {
	if raised.AsTable() == nil {
		return ""
	}
	message, _ := raised.AsTable().Get(vm.String("message")).AsString()
	return message
}

// Explain returns an error's text as a report should show it. The stack, which
// may be nil, tells which script is meant when several have run under one name.
func (w *World) Explain(text string, stack []vm.Frame) string {
	names := WorldState[scriptNames](w)
	names.noteStack(stack)
	text += "\n" // so that the last line ends as the others do
	for _, e := range *WorldState[explanations](w) {
		text = strings.Replace(text, e.message+"\n", e.fuller+"\n", 1)
	}
	return names.rename(strings.TrimSuffix(text, "\n"))
}

// ExplainFunction is Explain for Luau, with the caller's stack.
func (w *World) ExplainFunction(t *vm.Thread) vm.Result {
	return t.Return(vm.String(w.Explain(t.CheckString(1), t.Stack())))
}
