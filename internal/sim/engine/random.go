package engine

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Random returns the side's stream of random numbers for one purpose, such as "spawn".
// It depends only on the seed, the side's ID and the purpose, so using one stream never moves another.
func (s *Side) Random(purpose string) *rand.Rand {
	stream := s.streams[purpose]
	if stream == nil {
		stream = s.newStream(purpose)
		s.streams[purpose] = stream
	}
	return stream
}

func (s *Side) newStream(purpose string) *rand.Rand {
	key := fmt.Appendf(nil, "%d %d %q %d %s", s.World.Options.Seed, s.ServerNumber, s.Player, s.JoinNumber, purpose)
	return rand.New(rand.NewChaCha8(sha256.Sum256(key)))
}

// mathRandom returns the generator behind math.random on a thread's side.
func mathRandom(t *vm.Thread) *lib.Generator {
	s := ContextOf(t).Side
	if s.mathRandom == nil {
		s.mathRandom = lib.NewGenerator(s.newStream("math.random").Int64())
	}
	return s.mathRandom
}

// JobID returns the JobId of the side's server. It is empty in Studio, which has one server of
// one place. A server that has seen it empty keeps it so, since a game may have stored it.
func (s *Side) JobID() string {
	w := s.World
	if !w.Options.Published && (s.Server.hadNoJobID || !w.SeveralServers && len(w.Options.Places) == 0) {
		s.Server.hadNoJobID = true
		return ""
	}
	return NewGUID(s.Server.newStream("JobId"))
}

// NewGUID returns a version 4 UUID, in lower case.
func NewGUID(stream *rand.Rand) string {
	high := stream.Uint64()&^0xF000 | 0x4000
	low := stream.Uint64()>>2 | 1<<63
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%012x", high>>32, high>>16&0xFFFF, high&0xFFFF, low>>48, low&(1<<48-1))
}
