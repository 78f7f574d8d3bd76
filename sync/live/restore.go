package live

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

var errDamaged = &diag.Diagnostic{File: state.Folder, Message: "this entry is damaged", Fix: "`rbxls restore --all` lists the others."}

// Restore brings back an item from a backup, and returns where it went. A script's text goes to its file if possible,
// and is synced from there like any edit. connect is called only if the item must go straight to Studio.
func Restore(ctx context.Context, item state.Item, writer *state.Writer, connect func() (*studio.Session, error)) (where string, err error) {
	if item.File != "" {
		item.File, err = restorer{writer}.locate(item)
	}
	if err != nil {
		return "", err
	}
	request := syncwire.Restore{}
	for _, name := range item.Instance {
		request.Path = append(request.Path, syncwire.Text(name))
	}
	switch item.Kind {
	case state.ScriptText:
		if item.File != "" && (item.Deleted || writer.Check(item.File) == nil) {
			return item.File, writer.WriteText(item.File, string(item.Data))
		}
		request.Source = new(syncwire.Text(item.Data))
	case state.Instances:
		err = json.Unmarshal(item.Data, &request.Instances)
	case state.PropertyList:
		err = json.Unmarshal(item.Data, &request.Settings)
	default:
		return item.File, writer.Restore(item)
	}
	if err != nil {
		return "", errDamaged
	}

	session, err := connect()
	if err != nil {
		return "", err
	}
	var refusals []syncwire.Refusal
	if err := session.Call(ctx, syncwire.MethodRestore, request, &refusals); err != nil {
		return "", err
	}
	where = strings.Join(item.Instance, ".") + " in Studio"
	var problems []string
	for _, refused := range refusals {
		problems = append(problems, strings.TrimPrefix(refused.Key+": "+refused.Message, ": "))
	}
	if len(problems) > 0 {
		return where, fmt.Errorf("Studio refused part of %s:\n  %s", strings.Join(item.Instance, "."), strings.Join(truncate(problems, 10), "\n  "))
	}
	return where, nil
}

// Export returns a backed-up item as text or bytes: instances as an .rbxmx model, and settings as JSON.
func Export(item state.Item) ([]byte, error) {
	if item.Kind != state.Instances {
		return item.Data, nil
	}
	var dumped []syncwire.Op
	if err := json.Unmarshal(item.Data, &dumped); err != nil || len(dumped) == 0 {
		return nil, errDamaged
	}
	return modelfile.Encode(treeOf(dumped), modelfile.RBXMX)
}
