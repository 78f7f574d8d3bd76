package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// A refusal is a change that Studio rejected. It is not tried again until the file or the instance changes.
type refusal struct {
	file    *tree.Instance
	message string
}

// apply backs up what a plan replaces, sends the plan as one patch, and records what Studio applied.
func (r *reconciler) apply(ctx context.Context, p *plan) error {
	if len(p.steps) == 0 {
		return nil
	}
	entry, err := r.backUp(ctx, p.steps)
	if err != nil {
		return err
	}
	if err := r.forgetSettings(p.steps); err != nil {
		return err
	}
	result, err := r.send(ctx, p.steps)
	if err != nil {
		return err
	}

	failed := r.reportRefusals(p.steps, result.Refusals)
	event := Event{Kept: entry}
	for i, s := range p.steps {
		if failed.has(i) {
			continue
		}
		if s.size > 0 {
			event.Changes = append(event.Changes, s.change())
		}
		r.commit(s)
	}
	event.Changes = slices.Compact(event.Changes)
	if len(event.Changes) > 0 {
		r.report(event)
	}
	return r.applyReport(result.Changes)
}

// partSize is roughly the most bytes of a patch in one message, because Studio freezes while it decodes one.
const partSize = 2 << 20

func (r *reconciler) send(ctx context.Context, steps []step) (result syncwire.Patched, err error) {
	for len(steps) > 0 && err == nil {
		part := syncwire.Patch{Project: r.key, Label: "Sync " + r.project.Name}
		for size := 0; len(steps) > 0 && size < partSize; steps = steps[1:] {
			part.Ops = append(part.Ops, steps[0].Op)
			size += steps[0].Weight()
		}
		part.More = len(steps) > 0
		err = r.session.Call(ctx, syncwire.MethodPatch, part, &result)
	}
	return result, err
}

func (s step) subject() string {
	if s.link != nil {
		return s.link.String()
	}
	return s.old.String()
}

func (s step) change() Change {
	change := Change{Side: InStudio, Action: Changed, Instance: s.subject(), Count: s.size}
	switch s.Kind {
	case syncwire.Create:
		change.Action = Created
	case syncwire.Move:
		change.Action = Moved
	case syncwire.Remove:
		change.Action = Deleted
		return change
	}
	change.File = cmp.Or(s.link.file.Origin.File, s.link.file.Origin.Dir)
	return change
}

// reportRefusals warns about what Studio rejected, with one warning for each class and
// setting. It returns the steps that were not applied.
func (r *reconciler) reportRefusals(steps []step, refusals []syncwire.Refusal) set[int] {
	failed := set[int]{}
	bySetting := map[string][]syncwire.Refusal{}
	for _, refused := range refusals {
		if refused.Op < 1 || refused.Op > len(steps) {
			continue
		}
		s := steps[refused.Op-1]
		if refused.Key != "" && s.Kind != syncwire.Remove {
			key := s.link.file.Class + "." + refused.Key
			bySetting[key] = append(bySetting[key], refused)
			continue
		}
		failed.add(refused.Op - 1)
		if refused.Stale {
			continue
		}
		message := fmt.Sprintf("Studio refused to %s %s: %s", verbs[s.Kind], s.subject(), refused.Message)
		r.warn(message)
		if s.link != nil {
			r.refused[s.link] = refusal{s.link.file, message}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(bySetting)) {
		first := bySetting[key][0]
		others := ""
		if more := len(bySetting[key]) - 1; more > 0 {
			others = " and " + diag.Count(more, "other")
		}
		r.warn(fmt.Sprintf("Studio refused to set %s of %s%s: %s", first.Key, steps[first.Op-1].subject(), others, first.Message))
	}
	return failed
}

var verbs = map[string]string{
	syncwire.Create: "create", syncwire.Replace: "replace", syncwire.Move: "move", syncwire.SetSource: "edit", syncwire.Set: "change", syncwire.Remove: "delete",
}

func (r *reconciler) commit(s step) {
	l := s.link
	switch s.Kind {
	case syncwire.Create:
		made := &instance{id: s.ID, name: l.name, opened: true}
		r.instances[s.ID] = made
		made.moveTo(r.instances[s.Parent])
		r.recordPosition(l)
		r.bind(l, made)
		fallthrough
	case syncwire.Replace:
		r.recordSettings(l)
		fallthrough
	case syncwire.SetSource:
		l.studio.class = l.file.Class
		l.studio.source = l.file.Source()
		r.recordContent(l)
	case syncwire.Move:
		s.old.name = l.name
		s.old.moveTo(r.instances[s.Parent])
		r.recordPosition(l)
	case syncwire.Set:
		r.recordSettings(l)
	case syncwire.Remove:
		// Anything that the user had moved into it still has a file. Mark it as never synced, so
		// that it does not look deleted by the user.
		s.old.walk(func(inside *instance) {
			if inside.link != nil {
				r.updateRecord(inside.link, func(b *record) { b.Class = "" })
			}
		})
		r.forget(s.old)
	}
}
