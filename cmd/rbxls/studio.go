package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/headless"
	"github.com/rbxls/rbxls/internal/studio/launch"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

// widgetPollInterval is how often the headless Studio's widget is read for news.
const widgetPollInterval = 200 * time.Millisecond

func addPortFlag(flags *pflag.FlagSet, port *int) {
	flags.Func("port", "connect to Studio on port `N` (default: the port of rbxls.toml, else the one that plugin install set)", func(text string) (err error) {
		*port, err = strconv.Atoi(text)
		if err != nil || !home.UsablePort(*port) {
			return errors.New("it must be from 1024 to 65535, and not 1194, which Studio blocks")
		}
		return nil
	})
}

// addStudioFlags lets a command connect to Studio, and start one for as long as it runs.
func addStudioFlags(flags *pflag.FlagSet, settings *workspace.Settings) {
	addPortFlag(flags, &settings.Port)
	launcher := &launch.Launcher{OnProgress: tell}
	settings.Launcher = launcher
	cobra.OnFinalize(launcher.Close)
	flags.BoolFunc("no-launch", "do not start Studio when none is connected", func(text string) error {
		refused, err := strconv.ParseBool(text)
		settings.Launcher = launcher
		if refused {
			settings.Launcher = nil
		}
		return err
	})
}

func tell(news string) { fmt.Fprintln(os.Stderr, news) }

func studioCommand() *cobra.Command {
	var (
		isHeadless bool
		place      string
		bridge     studio.Options
		window     simstudio.Options
	)
	command := &cobra.Command{
		Use:   "studio --headless",
		Short: "Run a simulated Studio with the real plugin",
		Long: `Run a simulated Studio with the real plugin, until stopped. It connects as Studio
would, and prints its console and what its widget shows. Its place is never saved.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !isHeadless {
				return misuse(command, "this command runs only a simulated Studio: add --headless")
			}
			// It needs no project, but in one it connects where that project's commands listen.
			if ws, err := workspace.Open(workspace.Options{TolerateBrokenSettings: true}); err == nil {
				bridge = ws.Bridge(bridge)
			}
			_, settings, err := bridge.Settings()
			if err == nil && place != "" {
				window.Name = filepath.Base(place)
				window.Place, err = modelfile.ReadFile(place)
			}
			if err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			return runHeadless(ctx, settings, window)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&isHeadless, "headless", false, "simulate Studio; required")
	flags.StringVar(&place, "place", "", "open this .rbxl or .rbxlx `FILE` (default: an empty place)")
	flags.Int64Var(&window.PlaceID, "place-id", 0, "the place's `ID`")
	flags.Int64Var(&window.GameID, "game-id", 0, "its game's `ID`")
	flags.BoolVar(&window.NoWebSockets, "polling", false, "leave the plugin no WebSocket, so that it polls")
	flags.BoolVar(&window.Drafts, "drafts", false, "turn on Drafts mode, in which edits to scripts wait for a commit")
	addPortFlag(flags, &bridge.Port)
	return command
}

func runHeadless(ctx context.Context, settings home.Bridge, window simstudio.Options) error {
	out := report.NewScreen(os.Stdout).Output()
	window.Log = func(line engine.Log) {
		text := line.Message
		if line.Level == engine.LevelError {
			text = strings.ReplaceAll(strings.TrimSpace(text+"\n"+line.Frames.String()), "\n", "\n  ")
		}
		if line.Side != engine.Edit {
			text = fmt.Sprintf("[%s] %s", cmp.Or(line.Player, string(line.Side)), text)
		}
		fmt.Fprintf(out, "[%s] %s\n", line.Level, text)
	}
	s := headless.Open(settings, window)
	defer s.Close()
	echoWidget(ctx, s, out)
	return nil
}

// echoWidget prints each text as it appears in the widget, until ctx ends.
func echoWidget(ctx context.Context, s headless.Studio, out io.Writer) {
	defer context.AfterFunc(ctx, s.Close)() // in case code is spinning in it
	var shown []simstudio.Label
	for ticks := time.Tick(widgetPollInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		labels, _ := s.Labels() // none once it has closed
		for _, label := range labels {
			if !slices.ContainsFunc(shown, func(old simstudio.Label) bool { return old.Text == label.Text }) {
				fmt.Fprintf(out, "[widget] %s\n", label.Text)
			}
		}
		shown = labels
	}
}
