package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	// maxShortLine limits headers, and also payloads until the handshake is done.
	maxShortLine = 64 << 10
	// maxNames limits the strings in a header, so that it is still short after the hub has encoded it again.
	maxNames = 1 << 10
	// maxBacklog is how far a receiver may fall behind before it is dropped.
	maxBacklog = 2 * MaxPayload
	// closeTimeout is how long Close waits for queued messages to be sent.
	closeTimeout = time.Second
)

// ErrTooLong is the error of a message that is over a limit.
var ErrTooLong = errors.New("a message is over the bridge's limit")

// Link is an ordered stream of text. Each Write becomes one frame.
type Link interface {
	io.ReadWriter
	// Close ends the link once what was written has arrived.
	Close() error
	// Abort ends it at once, and frees every blocked call.
	Abort()
}

// Conn exchanges messages over a link. A message is two lines: a header and a payload. A frame may hold
// several messages or a part of one, so small ones are batched and large ones are split.
type Conn struct {
	link       Link
	reader     *bufio.Reader
	maxPayload int

	mu      sync.Mutex
	changed *sync.Cond
	queued  []byte
	closing bool
	written chan struct{} // closed when the writer has ended
}

// NewConn takes over a link. The caller must Close the result.
func NewConn(link Link) *Conn {
	c := &Conn{link: link, reader: bufio.NewReader(link), maxPayload: maxShortLine, written: make(chan struct{})}
	c.changed = sync.NewCond(&c.mu)
	go c.write()
	return c
}

// Send queues a message, and never blocks. A failure shows as an error from Receive.
func (c *Conn) Send(message Message) {
	header, _ := json.Marshal(message.Header) // plain values cannot fail
	if len(message.Payload) == 0 {
		message.Payload = []byte("null")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closing:
	case len(c.queued) > maxBacklog:
		c.closing = true
		c.queued = nil
		go c.link.Abort()
	default:
		c.queued = append(append(c.queued, header...), '\n')
		c.queued = append(append(c.queued, message.Payload...), '\n')
	}
	c.changed.Signal()
}

func (c *Conn) write() {
	defer close(c.written)
	for frame := c.nextFrame(); len(frame) > 0; frame = c.nextFrame() {
		if _, err := c.link.Write(frame); err != nil {
			break // Receive ends too, after what has already arrived
		}
	}
	_ = c.link.Close()
}

// nextFrame waits for text to send. It returns none once the Conn is closed and drained.
func (c *Conn) nextFrame() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queued) == 0 && !c.closing {
		c.changed.Wait()
	}
	frame := c.queued
	c.queued = nil
	if len(frame) > MaxFrame {
		end := MaxFrame
		for end > MaxFrame-utf8.UTFMax && !utf8.RuneStart(frame[end]) {
			end--
		}
		frame, c.queued = frame[:end], frame[end:]
	}
	return frame
}

// Receive waits for the next message. One goroutine at a time may call it.
func (c *Conn) Receive() (Message, error) {
	var message Message
	header, err := c.readLine(maxShortLine)
	if err != nil {
		return message, err
	}
	if err := json.Unmarshal(header, &message.Header); err != nil {
		return message, fmt.Errorf("a message's header is malformed: %w", err)
	}
	if len(message.Kind)+len(message.Method)+len(message.Claim) > maxNames {
		return message, fmt.Errorf("%w of %d bytes for its names", ErrTooLong, maxNames)
	}
	message.Payload, err = c.readLine(c.maxPayload)
	return message, err
}

func (c *Conn) readLine(limit int) ([]byte, error) {
	var line []byte
	for {
		piece, err := c.reader.ReadSlice('\n')
		line = append(line, piece...)
		switch {
		case len(line) > limit+1:
			return nil, fmt.Errorf("%w of %d bytes", ErrTooLong, limit)
		case err == nil:
			return line[:len(line)-1], nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}

// Close waits briefly for queued messages to be sent, then ends the link.
func (c *Conn) Close() {
	c.mu.Lock()
	c.closing = true
	c.changed.Signal()
	c.mu.Unlock()

	select {
	case <-c.written:
	case <-time.After(closeTimeout):
	}
	c.link.Abort()
	<-c.written
}
