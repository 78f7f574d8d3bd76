package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/coder/websocket"
)

func rojoServer(g game) (server, error) {
	port, err := freePort()
	return server{
		args:  []string{"serve", g.dir, "--address", "127.0.0.1", "--port", strconv.Itoa(port)},
		ready: "listening",
		connect: func(ctx context.Context, receive func(string)) error {
			return connectToRojo(ctx, fmt.Sprintf("http://127.0.0.1:%d/api/", port), receive)
		},
	}, err
}

// connectToRojo subscribes as Rojo's plugin does: by WebSocket since 7.7, and before that by long polling.
func connectToRojo(ctx context.Context, api string, receive func(string)) error {
	// Rojo says that it is listening just before it is.
	for _, err := get(ctx, api+"rojo"); err != nil; _, err = get(ctx, api+"rojo") {
		if ctx.Err() != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	if socket, _, err := websocket.Dial(ctx, api+"socket/0", nil); err == nil {
		socket.SetReadLimit(-1)
		go func() {
			for _, message, err := socket.Read(ctx); err == nil; _, message, err = socket.Read(ctx) {
				receive(string(message))
			}
		}()
		return nil
	}
	go func() {
		var reply struct{ MessageCursor int }
		for {
			message, err := get(ctx, api+"subscribe/"+strconv.Itoa(reply.MessageCursor))
			receive(string(message))
			if err != nil || json.Unmarshal(message, &reply) != nil {
				return
			}
		}
	}()
	return nil
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
