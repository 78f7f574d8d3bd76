package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// heartbeat keeps a client from giving up on a call that has nothing to report.
	heartbeat = 2 * time.Second
	// progressGap is the least time between two notifications.
	progressGap = 100 * time.Millisecond
	// nudge is what a heartbeat adds, since MCP wants progress to grow with each notification.
	nudge = 0.001
)

// progress reports how one call is going, to a client that asked for that. A nil one does nothing.
type progress struct {
	send func(sdk.ProgressNotificationParams)

	mu     sync.Mutex
	timer  *time.Timer // nil once the call has ended
	latest sdk.ProgressNotificationParams
	sentAt time.Time
}

func startProgress(ctx context.Context, request *sdk.CallToolRequest) *progress {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	p := &progress{latest: sdk.ProgressNotificationParams{ProgressToken: token, Message: "working"}}
	p.send = func(params sdk.ProgressNotificationParams) {
		_ = request.Session.NotifyProgress(ctx, &params) // a client that has gone needs none
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(heartbeat, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.notify(0)
	})
	return p
}

// report takes a total of 0 when that is unknown.
func (p *progress) report(done, total float64, message string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest.Total = total
	p.latest.Message = message
	if time.Since(p.sentAt) >= progressGap {
		p.notify(done)
	}
}

func (p *progress) notify(done float64) {
	if p.timer != nil {
		p.latest.Progress = max(done, p.latest.Progress+nudge)
		p.sentAt = time.Now()
		p.send(p.latest)
		p.timer.Reset(heartbeat)
	}
}

func (p *progress) stop() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.timer.Stop()
		p.timer = nil
	}
}
