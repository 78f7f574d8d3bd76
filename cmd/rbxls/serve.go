package main

import (
	"bufio"
	"context"
	"fmt"
	"net/netip"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/live/console"
	"github.com/rbxls/rbxls/testing/report"
)

type serveFlags struct {
	project           projectArgument
	color             colorFlag
	address           string
	allowedHosts      []string
	twoWay, yes, poll bool
	verbose           int
	bridge            studio.Options
}

func serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve [PROJECT]",
		Short: "Sync the project with Studio until stopped",
		Long: `Sync the project with Studio until stopped. Studio needs the plugin, which
"rbxls plugin install" installs. "rbxls restore" brings back whatever sync replaces.`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.serve,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.twoWay, "two-way", false, "write Studio's changes to scripts and folders to the files")
	flags.BoolVarP(&f.yes, "yes", "y", false, "let a first sync overwrite and delete in Studio without asking")
	f.project.register(flags)
	flags.BoolVar(&f.poll, "poll", false, "scan the disk and do not rely on file events")
	addPortFlag(flags, &f.bridge.Port)
	flags.CountVarP(&f.verbose, "verbose", "v", "list every change")
	f.color.register(flags)
	flags.StringVar(&f.address, "address", "", "accepted as Rojo accepts it; rbxls listens on this machine only")
	flags.StringSliceVar(&f.allowedHosts, "allowed-hosts", nil, "also accepted, with no effect")
	return command
}

func (f *serveFlags) serve(command *cobra.Command, args []string) error {
	ws, err := f.project.open(command, args, workspace.Open)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(command.Context())
	defer stop()

	updates := make(chan live.Update)
	request := workspace.SyncRequest{Bridge: f.bridge, Pair: true, Yes: f.yes, OnUpdate: func(update live.Update) {
		select {
		case updates <- update:
		case <-ctx.Done():
		}
	}}
	if command.Flags().Changed("two-way") {
		request.TwoWay = &f.twoWay
	}
	if command.Flags().Changed("poll") {
		request.Poll = &f.poll
	}
	if ws.IsTwoWay(request) {
		offerOutsideWrites(ws)
	}
	running, err := ws.Sync(request)
	if err != nil {
		return err
	}
	defer running.Close()
	defer stop()

	shown := console.New(f.color.apply(report.NewScreen(os.Stdout)), f.verbose > 0)
	listen := sync.OnceFunc(func() { go readAnswers(ctx, shown, running) })
	for printedHeader := false; ; {
		select {
		case <-ctx.Done():
			return nil
		case update := <-updates:
			if status := update.Status; !printedHeader && status != nil {
				if status.Broken != nil && status.Project == "" {
					return status.Broken
				}
				printedHeader = true
				f.printHeader(update, running)
			}
			if shown.Show(update) {
				listen()
			}
		}
	}
}

func (f *serveFlags) printHeader(update live.Update, running *workspace.Sync) {
	direction := "files to Studio"
	if running.TwoWay || update.Status.TwoWay {
		direction = "both ways"
	}
	fmt.Printf("Serving %s on port %d, %s. Ctrl-C stops.\n", report.Printable(update.Status.Project), running.Port(), direction)
	if address, _ := netip.ParseAddr(f.address); f.address != "" && !address.IsLoopback() || len(f.allowedHosts) > 0 {
		fmt.Println("--address and --allowed-hosts have no effect: the plugin can run code, so only this machine may connect.")
	}
	if _, usual, err := (studio.Options{}).Settings(); err == nil && usual.Port != running.Port() {
		fmt.Printf("The plugin looks on port %d. `rbxls plugin install --port %d` changes that.\n", usual.Port, running.Port())
	}
	if update.Shared {
		fmt.Println("Another rbxls process is syncing this project already, and this one shares that sync.")
	}
	if len(update.Status.Places) == 0 {
		fmt.Println("Waiting for Studio. If it has no rbxls plugin yet, run `rbxls plugin install`.")
	}
}

// readAnswers starts with the first question, so that a server which asks none leaves its input alone.
func readAnswers(ctx context.Context, shown *console.Console, running *workspace.Sync) {
	ignoreBackgroundReads()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if id, choice, ok := shown.Answer(lines.Text()); ok {
			if err := running.Answer(ctx, id, choice); err != nil && ctx.Err() == nil {
				report.NewScreen(os.Stderr).Problem(err.Error())
			}
		}
	}
}
