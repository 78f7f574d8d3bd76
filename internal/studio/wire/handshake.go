package wire

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// HandshakeTimeout is the time limit for a handshake, on both ends.
const HandshakeTimeout = 10 * time.Second

// Key is what both ends must share. The port is part of each proof, so that a
// program on another port cannot pass a handshake on to the real hub.
type Key struct {
	Secret string
	Port   int
}

// Reason is a code for why a handshake was refused. Each end has its own message for it,
// since text from an end that has not authenticated is not safe to show.
type Reason string

const (
	MemberTooOld Reason = "older"
	MemberTooNew Reason = "newer"
	WrongSecret  Reason = "secret"
)

// Refusal is the payload of KindRefused and KindProblem, and a handshake's error.
type Refusal struct {
	Reason Reason `json:"reason"`
	Plugin bool   `json:"-"` // the member said that it is a plugin copy
}

func (r *Refusal) Error() string { return "the handshake was refused: " + string(r.Reason) }

type hello struct {
	Version int    `json:"version"`
	Oldest  int    `json:"oldest"`
	Plugin  bool   `json:"plugin,omitempty"`
	Nonce   string `json:"nonce"`
}

type challenge struct {
	Version int    `json:"version"`
	Nonce   string `json:"nonce"`
	Proof   string `json:"proof"`
}

type proof struct {
	Proof  string `json:"proof"`
	Member Member `json:"member"`
}

func (k Key) prove(prover, memberNonce, hubNonce string) string {
	mac := hmac.New(sha256.New, []byte(k.Secret))
	fmt.Fprintf(mac, "rbxls %s %d %s %s", prover, k.Port, memberNonce, hubNonce)
	return hex.EncodeToString(mac.Sum(nil))
}

// Join is a process's half of the handshake.
func (c *Conn) Join(key Key, self Member) (Welcome, error) {
	defer time.AfterFunc(HandshakeTimeout, c.link.Abort).Stop()
	nonce := rand.Text()
	c.Send(Control(KindHello, hello{Version: Version, Oldest: OldestVersion, Nonce: nonce}))

	var asked challenge
	if err := c.expect(KindChallenge, &asked); err != nil {
		return Welcome{}, err
	}
	if !hmac.Equal([]byte(asked.Proof), []byte(key.prove("hub", nonce, asked.Nonce))) {
		return Welcome{}, c.refuse(WrongSecret)
	}
	c.maxPayload = MaxPayload
	c.Send(Control(KindProof, proof{key.prove("member", nonce, asked.Nonce), self}))

	var welcome Welcome
	err := c.expect(KindWelcome, &welcome)
	return welcome, err
}

// Accept is the hub's half of the handshake, up to the Welcome.
func (c *Conn) Accept(key Key) (Member, error) {
	defer time.AfterFunc(HandshakeTimeout, c.link.Abort).Stop()
	var greeting hello
	if err := c.expect(KindHello, &greeting); err != nil {
		return Member{}, err
	}
	member, err := c.challenge(key, greeting)
	if refusal, ok := err.(*Refusal); ok { //nolint:errorlint // never wrapped here
		refusal.Plugin = greeting.Plugin
	}
	return member, err
}

func (c *Conn) challenge(key Key, greeting hello) (Member, error) {
	switch {
	case greeting.Version < OldestVersion:
		return Member{}, c.refuse(MemberTooOld)
	case greeting.Oldest > Version:
		return Member{}, c.refuse(MemberTooNew)
	}
	nonce := rand.Text()
	c.Send(Control(KindChallenge, challenge{min(Version, greeting.Version), nonce, key.prove("hub", greeting.Nonce, nonce)}))

	var answer proof
	if err := c.expect(KindProof, &answer); err != nil {
		return Member{}, err
	}
	if !hmac.Equal([]byte(answer.Proof), []byte(key.prove("member", greeting.Nonce, nonce))) {
		return Member{}, c.refuse(WrongSecret)
	}
	if answer.Member.ID == "" {
		return Member{}, errors.New("the member has no id")
	}
	c.maxPayload = MaxPayload
	return answer.Member, nil
}

func (c *Conn) refuse(reason Reason) error {
	refusal := &Refusal{Reason: reason}
	c.Send(Control(KindRefused, refusal))
	return refusal
}

func (c *Conn) expect(kind Kind, payload any) error {
	message, err := c.Receive()
	if err != nil {
		return err
	}
	switch message.Kind {
	case kind:
		return json.Unmarshal(message.Payload, payload)
	case KindRefused:
		refusal := &Refusal{}
		if err := json.Unmarshal(message.Payload, refusal); err != nil {
			return err
		}
		return refusal
	}
	return fmt.Errorf("the handshake needs a %s message, and got another", kind)
}
