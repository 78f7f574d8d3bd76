package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/testing/report"
)

// The list is cut to what fits a screen, unless --all is given.
const (
	mostEntriesListed = 20
	mostItemsListed   = 5
)

type restoreFlags struct {
	project    string
	all, print bool
	bridge     studio.Options
}

func restoreCommand() *cobra.Command {
	var f restoreFlags
	command := &cobra.Command{
		Use:   "restore [ENTRY] [PATH...]",
		Short: "List what sync overwrote or deleted, or bring an entry back",
		Example: `  rbxls restore                     # the latest entries
  rbxls restore src/Shop.luau       # those that hold a file, folder or instance
  rbxls restore 12 --print          # show one
  rbxls restore 12                  # bring it back
  rbxls restore 12 Workspace.Door   # or a part of it`,
		RunE: f.restore,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.all, "all", false, "list every entry, and all that each holds")
	flags.BoolVar(&f.print, "print", false, "print the entry's content and change nothing; instances come as an .rbxmx model")
	flags.StringVar(&f.project, "project", "", "the Rojo project's `FILE|DIR` (default: the nearest at or above this folder)")
	addPortFlag(flags, &f.bridge.Port)
	return command
}

func (f *restoreFlags) restore(command *cobra.Command, args []string) error {
	ws, err := workspace.Open(workspace.Options{Project: f.project})
	if err != nil {
		return err
	}
	dir := state.At(ws.Dir())
	if state.Exists(ws.Dir()) {
		dir, err = state.Open(ws.Dir())
		if err != nil {
			return err
		}
	}
	out := report.NewScreen(os.Stdout).Output()
	id, err := strconv.Atoi(cmp.Or(args...))
	if err != nil && f.print {
		return misuse(command, "--print needs the number of an entry")
	} else if err != nil {
		return f.list(out, dir, selector(ws, args))
	}

	entry, err := dir.Entry(id)
	if err != nil {
		return err
	}
	items := selector(ws, args[1:])(entry.Items)
	if len(items) == 0 {
		return &diag.Diagnostic{Message: fmt.Sprintf("entry %d holds no such thing", id), Fix: "`rbxls restore --all` lists what each entry holds."}
	}
	if f.print {
		return printItems(out, items)
	}
	offerOutsideWrites(ws)
	restored, err := ws.Restore(command.Context(), items, f.bridge)
	for _, place := range restored.Places {
		fmt.Fprintln(out, "Restored", place)
	}
	if restored.Replaced != 0 {
		fmt.Fprintf(out, "`rbxls restore %d` undoes this.\n", restored.Replaced)
	}
	if err != nil {
		return fmt.Errorf("%w\n`rbxls restore %d --print` shows what did not come back.", err, id)
	}
	return nil
}

// selector keeps the items at or under any of the paths, which name files or instances.
func selector(ws *workspace.Workspace, paths []string) func([]state.Item) []state.Item {
	return func(items []state.Item) []state.Item {
		return slices.DeleteFunc(items, func(item state.Item) bool {
			return len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool {
				return item.File != "" && strings.HasPrefix(item.File+"/", ws.Rel(path)+"/") ||
					item.Instance != nil && strings.HasPrefix(strings.Join(item.Instance, ".")+".", path+".")
			})
		})
	}
}

func describeItem(item state.Item) string {
	fate := "overwritten"
	if item.Deleted {
		fate = "deleted"
	}
	switch instance := strings.Join(item.Instance, "."); {
	case instance == "":
		return fmt.Sprintf("%s, %s", item.File, fate)
	case item.Kind == state.PropertyList:
		return fmt.Sprintf("properties of %s, %s in Studio", instance, fate)
	case item.File != "":
		return fmt.Sprintf("%s (%s), as it was in Studio", instance, item.File)
	default:
		return fmt.Sprintf("%s, %s in Studio", instance, fate)
	}
}

func (f *restoreFlags) list(out io.Writer, dir *state.Dir, selected func([]state.Item) []state.Item) error {
	ids, err := dir.EntryIDs()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	listed, more := 0, false
	for _, id := range slices.Backward(ids) {
		entry, err := dir.Entry(id)
		if err != nil {
			return err
		}
		items := selected(entry.Items)
		if len(items) == 0 {
			continue
		}
		more = listed == mostEntriesListed && !f.all
		if more {
			break
		}
		listed++
		head := fmt.Sprintf("%d\t%s\t%s", id, entry.Time.Local().Format(time.DateTime), entry.Reason)
		for i, item := range items {
			if i == mostItemsListed && !f.all {
				fmt.Fprintf(table, "%s\t... and %d more\n", head, len(items)-i)
				break
			}
			fmt.Fprintf(table, "%s\t%s\n", head, describeItem(item))
			head = "\t\t"
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	switch {
	case listed == 0:
		fmt.Fprintln(out, "Nothing is kept.")
	case more:
		fmt.Fprintln(out, "`rbxls restore NUMBER` brings an entry back. --all lists the older ones too.")
	default:
		fmt.Fprintln(out, "`rbxls restore NUMBER` brings an entry back.")
	}
	return nil
}

// printItems prints a lone item byte for byte, so that it can be piped to a file.
func printItems(out io.Writer, items []state.Item) error {
	for _, item := range items {
		data, err := live.Export(item)
		if err != nil {
			return err
		}
		if len(items) > 1 {
			data = fmt.Appendf(nil, "==> %s <==\n%s\n", describeItem(item), data)
		}
		if _, err := out.Write(data); err != nil {
			return err
		}
	}
	return nil
}
