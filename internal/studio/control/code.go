package control

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/plugin"
)

// Node is an instance for the plugin to make. The Luau side is plugin/studio/Nodes.luau.
type Node struct {
	Name       string            `json:"name"`
	Class      string            `json:"class"`
	Text       *string           `json:"text,omitempty"` // Source, or a StringValue's Value
	Disabled   bool              `json:"disabled,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Children   []Node            `json:"children,omitempty"`
}

// NodeOf describes an instance, and those of its descendants that are wanted. Nil wants all.
func NodeOf(instance *tree.Instance, wanted func(*tree.Instance) bool) Node {
	node := Node{Name: instance.Name, Class: instance.Class, Attributes: map[string]string{}}
	if text, has := instance.Properties["Value"].(string); has && instance.Class == "StringValue" {
		node.Text = &text
	} else if instance.IsScript() {
		node.Text = new(instance.Source())
		node.Disabled = instance.Properties["Disabled"] == true || instance.Properties["Enabled"] == false
	}
	for name, v := range instance.Attributes {
		if text, isText := v.(string); isText {
			node.Attributes[name] = text
		}
	}
	for _, child := range instance.Children {
		if wanted == nil || wanted(child) {
			node.Children = append(node.Children, NodeOf(child, wanted))
		}
	}
	return node
}

// liveRuntime is sent by this process, so it works with any version of the installed plugin.
var liveRuntime = sync.OnceValues(func() (string, Node) {
	node := NodeOf(plugin.LiveRuntime(), nil)
	text, _ := json.Marshal(node) // plain values cannot fail
	return fmt.Sprintf("%.8x", sha256.Sum256(text)), node
})

// Eval gives a module's source and a request to plugin/runtime/Live.luau, and returns its reply.
func Eval(ctx context.Context, call Caller, source, request string) (reply string, err error) {
	key, runtime := liveRuntime()
	params := map[string]any{"key": key, "source": source, "request": request}
	err = call(ctx, "eval.run", params, &reply)
	if isCode(err, "no-runtime") {
		params["runtime"] = runtime
		err = call(ctx, "eval.run", params, &reply)
	}
	return reply, err
}
