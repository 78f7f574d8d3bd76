package main

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	savesPerRun = 5
	// savePause keeps one save's aftermath out of the next one's time.
	savePause = 200 * time.Millisecond
	// serveLimit ends a measurement that hangs.
	serveLimit = 10 * time.Minute
)

// A server is how one tool serves a game.
type server struct {
	args, env []string
	ready     string // is in the line that it prints once the project is loaded
	synced    string // likewise once a client has all of it, if the tool waits for that
	// connect starts a client, which hands over each message as it comes off the wire, until the context ends.
	connect func(ctx context.Context, receive func(message string)) error
}

// whileServing calls work once a tool is ready, and then ends the tool.
func whileServing(g game, tool syncTool, work func(ctx context.Context, s server, synced <-chan struct{}) error) (ready time.Duration, _ *os.ProcessState, err error) {
	s, err := tool.serve(g)
	if err != nil {
		return 0, nil, err
	}
	ctx, stop := context.WithTimeout(context.Background(), serveLimit)
	defer stop()
	command := exec.CommandContext(ctx, tool.binary, s.args...)
	command.Env = append(os.Environ(), s.env...)
	output, err := command.StdoutPipe()
	if err != nil {
		return 0, nil, err
	}
	command.Stderr = command.Stdout
	started := time.Now()
	if err := command.Start(); err != nil {
		return 0, nil, err
	}
	var printed []string
	lines := bufio.NewScanner(output)
	for ready == 0 && lines.Scan() {
		printed = append(printed, lines.Text())
		if strings.Contains(lines.Text(), s.ready) {
			ready = time.Since(started)
		}
	}
	synced := make(chan struct{})
	go func() {
		for s.synced != "" && lines.Scan() && !strings.Contains(lines.Text(), s.synced) {
		}
		close(synced)
		for lines.Scan() { // a full pipe would stall it
		}
	}()
	if ready == 0 {
		err = fmt.Errorf("it never got ready:\n%s", strings.Join(printed, "\n"))
	} else {
		err = work(ctx, s, synced)
	}
	stop()
	_ = command.Wait() // it was killed
	return ready, command.ProcessState, err
}

func measureReady(g game, tools []syncTool, runs int) ([]*figure, error) {
	return inTurns("ready to serve", tools, runs, func(tool int) (time.Duration, *os.ProcessState, error) {
		return whileServing(g, tools[tool], func(context.Context, server, <-chan struct{}) error { return nil })
	})
}

// measureSaves takes the median time from the start of a file's write until a message with its new text has arrived.
func measureSaves(g game, tools []syncTool, runs int) ([]*figure, error) {
	latency := &figure{name: "save to patch", unit: "ms"}
	for i, tool := range tools {
		_, _, err := whileServing(g, tool, func(ctx context.Context, s server, synced <-chan struct{}) error {
			times, err := timeSaves(ctx, g, s, synced, runs*savesPerRun)
			if err == nil {
				slices.Sort(times)
				latency.keepLeast(i, milliseconds(times[len(times)/2]))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("saves, by %s: %w", tool.binary, err)
		}
	}
	return []*figure{latency}, nil
}

func timeSaves(ctx context.Context, g game, s server, synced <-chan struct{}, saves int) (times []time.Duration, err error) {
	type arrival struct {
		message string
		at      time.Time
	}
	mark := fmt.Sprint("-- save ", time.Now().UnixNano())
	arrivals := make(chan arrival, 16)
	err = s.connect(ctx, func(message string) {
		if at := time.Now(); strings.Contains(message, mark) {
			select {
			case arrivals <- arrival{message, at}:
			case <-ctx.Done():
			}
		}
	})
	if err != nil {
		return nil, err
	}
	<-synced
	for save := range saves {
		time.Sleep(savePause)
		module, line := save*g.modules/saves, fmt.Sprintf("%s number %d.", mark, save)
		source := append(moduleSource(module, g.size), line...)
		started := time.Now()
		if err := os.WriteFile(g.file(module), source, 0o644); err != nil {
			return nil, err
		}
		for len(times) == save {
			select {
			case a := <-arrivals:
				if strings.Contains(a.message, line) {
					times = append(times, a.at.Sub(started))
				}
			case <-ctx.Done():
				return nil, fmt.Errorf("save %d never arrived", save+1)
			}
		}
	}
	return times, nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
