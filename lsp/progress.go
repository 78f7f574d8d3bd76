package lsp

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"go.lsp.dev/protocol"
)

// progressInterval keeps thousands of quick tests from flooding the editor.
const progressInterval = 100 * time.Millisecond

// progress shows one run in the editor's status area, if it has one.
type progress struct {
	client      *client
	cancel      context.CancelFunc
	token       protocol.ProgressToken // nil when nothing is shown
	done, total int
	reported    time.Time
}

// beginProgress returns a context that the progress's cancel button ends.
func (c *client) beginProgress(ctx context.Context, token protocol.ProgressToken, title string) (context.Context, *progress) {
	if token == nil && c.can.showProgress {
		token = protocol.String(rand.Text())
		if c.WorkDoneProgressCreate(ctx, &protocol.WorkDoneProgressCreateParams{Token: token}) != nil {
			token = nil
		}
	}
	p := &progress{client: c, token: token}
	if token != nil {
		ctx, p.cancel = context.WithCancel(ctx)
		c.progresses.Store(token, p.cancel)
	}
	p.send(ctx, &protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true)})
	return ctx, p
}

func (s *server) WorkDoneProgressCancel(_ context.Context, params *protocol.WorkDoneProgressCancelParams) error {
	if cancel, shown := s.client.progresses.Load(params.Token); shown {
		cancel.(context.CancelFunc)()
	}
	return nil
}

func (p *progress) advance(ctx context.Context) {
	p.done++
	if time.Since(p.reported) < progressInterval {
		return
	}
	report := protocol.WorkDoneProgressReport{Kind: "report", Message: new(fmt.Sprint(p.done))}
	if p.done <= p.total {
		report.Message = new(fmt.Sprint(p.done, "/", p.total))
		report.Percentage = new(uint32(100 * p.done / p.total))
	}
	p.send(ctx, &report)
}

// report takes the share of the work that is done, from 0 to 1.
func (p *progress) report(ctx context.Context, message string, share float64) {
	if time.Since(p.reported) >= progressInterval {
		p.send(ctx, &protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: new(uint32(100 * share))})
	}
}

func (p *progress) end(ctx context.Context, summary string) {
	p.send(ctx, &protocol.WorkDoneProgressEnd{Kind: "end", Message: new(printable(summary))})
	if p.token != nil {
		p.client.progresses.Delete(p.token)
		p.cancel()
	}
}

func (p *progress) send(ctx context.Context, value any) {
	p.reported = time.Now()
	if p.token != nil {
		_ = p.client.Progress(context.WithoutCancel(ctx), &protocol.ProgressParams{Token: p.token, Value: encode(value)})
	}
}
