package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

type object = map[string]any

// lspClient speaks as much of the protocol as the benchmark needs.
type lspClient struct {
	in    io.Writer
	out   *bufio.Reader
	close func()
}

type lspMessage struct {
	Method        string
	Params        struct{ Message string }
	Result, Error json.RawMessage
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func startLSP(rbxls, dir string) (*lspClient, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	server := exec.CommandContext(ctx, rbxls, "lsp")
	server.Env = append(os.Environ(), "RBXLS_HOME="+dir+"-home")
	// These fail only when called twice or late, or when there are no file descriptors left, which Start reports too.
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	c := &lspClient{in, bufio.NewReader(out), func() { cancel(); _ = server.Wait() }}
	err := server.Start()
	if err == nil {
		_, err = c.call("initialize", object{"capabilities": object{}, "rootUri": fileURI(dir), "initializationOptions": object{"continuous": true}})
	}
	if err == nil {
		err = c.send("initialized", object{})
	}
	if err != nil {
		c.close()
	}
	return c, err
}

func (c *lspClient) write(message object) error {
	message["jsonrpc"] = "2.0"
	text, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(text), text)
	}
	return err
}

func (c *lspClient) send(method string, params object) error {
	return c.write(object{"method": method, "params": params})
}

func (c *lspClient) call(method string, params object) (string, error) {
	if err := c.write(object{"id": 1, "method": method, "params": params}); err != nil {
		return "", err
	}
	reply, err := c.await(func(m lspMessage) bool { return m.Method == "" })
	if reply.Error != nil {
		err = fmt.Errorf("%s: %s", method, reply.Error)
	}
	return string(reply.Result), err
}

func (c *lspClient) await(wanted func(lspMessage) bool) (lspMessage, error) {
	for {
		var length int
		var message lspMessage
		_, err := fmt.Fscanf(c.out, "Content-Length: %d\r\n\r\n", &length)
		text := make([]byte, length)
		if err == nil {
			_, err = io.ReadFull(c.out, text)
		}
		if err == nil {
			err = json.Unmarshal(text, &message)
		}
		if err != nil || wanted(message) {
			return message, err
		}
	}
}

// awaitSummary checks the counts of the next run, and so that no other spec ran.
func (c *lspClient) awaitSummary(want string) error {
	logged, err := c.await(func(m lspMessage) bool { return m.Method == "window/logMessage" })
	if err == nil && logged.Params.Message != want {
		err = fmt.Errorf("the server said %q, and not %q", logged.Params.Message, want)
	}
	return err
}
