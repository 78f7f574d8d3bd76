package robloxts

import (
	"bufio"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/sync/project"
)

//go:embed driver/*.cjs
var driver embed.FS

const (
	replyMark = "rbxls-reply "
	// compileTimeout ends a transformer that never returns.
	compileTimeout = 10 * time.Minute
	// maxPrintedLines is how much of its output explains a compiler that has crashed.
	maxPrintedLines = 20
)

// request and reply are those of driver/main.cjs. Their paths are absolute.
type request struct {
	Edited []string `json:"edited"`
	All    bool     `json:"all"`
}

type reply struct {
	Failed   bool
	Problems []struct {
		File, Message string
		Line          int
		IsError       bool
	}
	Read  []string
	Files []struct {
		Source, Output string
		// Compiled is false for a file that the edits could not affect, which has none of the rest.
		Compiled  bool
		Text, Why string
		Lines     []int
	}
}

// compiler is a running Node. It ends by itself when rbxls does, since its input then closes.
type compiler struct {
	process *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
	// scripts is the temporary folder of the driver, until Node has read it.
	scripts string
	// seen has the inputs as they were at its last request, and command the flags that it began with.
	seen    hashes
	command string
}

// CheckInstalled says what is missing to compile the project, or returns nil.
func (p *Project) CheckInstalled() error {
	if p.compilerHome() == "" {
		return &diag.Diagnostic{
			Message: "this is a roblox-ts project, and its compiler is not installed in node_modules",
			Fix:     fmt.Sprintf("Run `%s install` in the project's folder.", project.NodeManager(p.abs(p.rojoFile))),
		}
	}
	if _, err := exec.LookPath("node"); err != nil {
		return &diag.Diagnostic{Message: "this is a roblox-ts project, and its compiler needs Node.js, which is not on PATH", Fix: "Install it from https://nodejs.org."}
	}
	return nil
}

func (p *Project) realPath(file string) string { return paths.From(p.realDir, file) }

func (p *Project) startCompiler() (*compiler, error) {
	scripts, err := os.MkdirTemp("", "rbxls-compiler")
	if err != nil {
		return nil, err
	}
	c := &compiler{scripts: scripts, command: p.commandKey()}
	options, _ := json.Marshal(p.command.options) // plain values cannot fail
	arguments := []string{filepath.Join(scripts, "driver", "main.cjs"), paths.Real(p.abs(p.compilerHome())), p.realPath(p.command.configFile), string(options)}
	c.process = exec.Command("node", append(arguments, p.command.flags()...)...)
	c.process.Dir = p.realDir
	// The compiler has no use for the key to Open Cloud.
	c.process.Env = slices.DeleteFunc(c.process.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "RBXLS_") })
	if err := c.start(); err != nil {
		_ = os.RemoveAll(scripts)
		return nil, fmt.Errorf("the roblox-ts compiler could not be started: %w", err)
	}
	return c, nil
}

func (c *compiler) start() (err error) {
	if err := os.CopyFS(c.scripts, driver); err != nil {
		return err
	}
	c.in, err = c.process.StdinPipe()
	if err != nil {
		return err
	}
	out, err := c.process.StdoutPipe()
	if err != nil {
		return err
	}
	c.out = bufio.NewReader(out)
	c.process.Stderr = c.process.Stdout
	return c.process.Start()
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// ask must not be called again after an error.
func (c *compiler) ask(asked request) (reply, error) {
	defer os.RemoveAll(c.scripts)
	timeout := time.AfterFunc(compileTimeout, func() { _ = c.process.Process.Kill() })
	defer timeout.Stop()
	_ = json.NewEncoder(c.in).Encode(asked) // if it has ended, its output says why
	var printed []string
	for {
		line, err := c.out.ReadString('\n')
		line = strings.TrimRight(line, "\r\n")
		if text, isReply := strings.CutPrefix(line, replyMark); isReply {
			var answer reply
			return answer, json.Unmarshal([]byte(text), &answer)
		}
		if line != "" && !strings.HasPrefix(line, "    at ") {
			printed = append(printed[max(0, len(printed)+1-maxPrintedLines):], colourCode.ReplaceAllString(line, ""))
		}
		if err == nil {
			continue
		}
		if !timeout.Stop() {
			printed = []string{fmt.Sprintf("It took more than %v.", compileTimeout)}
		}
		return reply{}, &diag.Diagnostic{
			Message: "the roblox-ts compiler stopped before it had finished:\n" + strings.Join(printed, "\n"),
			Fix:     "See whether `npx rbxtsc` works in the project's folder.",
		}
	}
}

func (c *compiler) stop() {
	_ = c.process.Process.Kill() // it may have ended
	_ = c.process.Wait()
}
