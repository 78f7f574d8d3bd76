package wire

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rbxls/rbxls/internal/testenv"
)

// recordedLink is a link whose other end has already said all that it will.
type recordedLink struct {
	io.Reader
	io.Writer
}

func (recordedLink) Close() error { return nil }
func (recordedLink) Abort()       {}

var transcripts = []string{
	`{"kind":"hello"}` + "\n" + `{"version":2,"oldest":2,"plugin":true,"nonce":"n"}` + "\n" +
		`{"kind":"proof"}` + "\n" + `{"proof":"00","member":{"id":"a","studio":{"role":"edit"}}}` + "\n",
	`{"kind":"challenge"}` + "\n" + `{"version":2,"nonce":"n","proof":"00"}` + "\n" +
		`{"kind":"welcome"}` + "\n" + `{"address":1,"members":[{"address":2,"id":"x"}],"age":0.5}` + "\n",
	`{"kind":"refused"}` + "\n" + `{"reason":"older"}` + "\n",
	`{"kind":"call","to":2,"id":1,"method":"é\u0000<","claim":"sync:1"}` + "\n" + `{"a":[]}` + "\n" +
		`{"kind":"fail","from":2,"id":1}` + "\n" + `{"message":"no"}` + "\n" + `{"kind":"cancel","id":1}` + "\n\n",
	// As the hub writes it, this header is six times as long.
	`{"kind":"call","method":"` + strings.Repeat("<", 20_000) + `"}` + "\nnull\n",
}

func receiveAll(text io.Reader) (messages []Message) {
	conn := NewConn(recordedLink{text, io.Discard})
	defer conn.Close()
	for {
		message, err := conn.Receive()
		if err != nil {
			return messages
		}
		if len(message.Payload) == 0 {
			message.Payload = []byte("null")
		}
		messages = append(messages, message)
	}
}

func checkTranscript(t *testing.T, data []byte) {
	messages := receiveAll(bytes.NewReader(data))
	if cut := receiveAll(iotest.OneByteReader(bytes.NewReader(data))); !reflect.DeepEqual(cut, messages) {
		t.Fatalf("%.300q reads differently in other frames", data)
	}

	// What the hub accepts, its receiver must too.
	var passedOn bytes.Buffer
	conn := NewConn(recordedLink{nil, &passedOn})
	for _, message := range messages {
		conn.Send(message)
	}
	conn.Close()
	if again := receiveAll(&passedOn); !reflect.DeepEqual(again, messages) {
		t.Fatalf("%.300q does not survive being passed on", data)
	}

	key := Key{Secret: "unknown to the transcript", Port: 1}
	hub, member := NewConn(recordedLink{bytes.NewReader(data), io.Discard}), NewConn(recordedLink{bytes.NewReader(data), io.Discard})
	defer hub.Close()
	defer member.Close()
	_, notAdmitted := hub.Accept(key)
	if _, notJoined := member.Join(key, Member{ID: "a"}); notAdmitted == nil || notJoined == nil {
		t.Fatalf("%.300q passes a handshake without the secret", data)
	}
}

func FuzzTranscript(f *testing.F) {
	for _, text := range transcripts {
		f.Add([]byte(text))
	}
	f.Fuzz(checkTranscript)
}

func TestDamagedTranscripts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		for _, text := range transcripts[:4] {
			checkTranscript(t, testenv.Damage(random, []byte(text)))
		}
	}
}

// endless counts what is read of a line that has no end.
type endless int

func (e *endless) Read(p []byte) (int, error) {
	clear(p)
	*e += endless(len(p))
	return len(p), nil
}

func TestALineIsRefusedAsSoonAsItIsOverItsLimit(t *testing.T) {
	for _, c := range []struct {
		before string
		limit  int
	}{{"", maxShortLine}, {"{}\n", maxShortLine}, {"{}\n", 4 << 20}} {
		var read endless
		conn := NewConn(recordedLink{io.MultiReader(strings.NewReader(c.before), &read), io.Discard})
		conn.maxPayload = c.limit
		if _, err := conn.Receive(); !errors.Is(err, ErrTooLong) || int(read) < c.limit || int(read) > c.limit+maxShortLine {
			t.Errorf("with a limit of %d, %d bytes were read: %v", c.limit, read, err)
		}
		conn.Close()
	}
}
