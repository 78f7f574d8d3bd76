package modelfile

// A game's sources are one chunk, and a chunk is one LZ4 block, which is most
// of a build's work. So its parts are compressed on every core while the rest is
// still being written, and joined in turn. A block is a run of sequences, each some
// literal bytes and then a match, but for the last, which has no match. Joining
// two blocks means moving those last literals to the front of the next sequence.
//
// One library call on one core makes a large build a third slower.

import (
	"runtime"
	"slices"
	"sync"

	"github.com/pierrec/lz4/v4"
)

// partSize is fixed, so that the bytes do not depend on the machine. Matches reach back only 64 KiB.
const partSize = 1 << 20

// An lz4Block is one chunk being compressed.
type lz4Block struct {
	running, idle []*lz4Part
	carried       []byte // the literals that wait for the next sequence
}

type lz4Part struct {
	lz4.Compressor
	input, output []byte
	last          int // where the output's last sequence starts
	done          sync.WaitGroup
}

// add takes over the data of the next part, and returns an empty buffer. It may append an earlier part to the file.
func (b *lz4Block) add(file, data []byte) (longer, empty []byte) {
	// With a part more than there are cores, none waits while the next is written.
	if len(b.running) > runtime.GOMAXPROCS(0) {
		file = b.joinOldest(file)
	}
	if len(b.idle) == 0 {
		b.idle = append(b.idle, &lz4Part{})
	}
	p := b.idle[len(b.idle)-1]
	b.idle = b.idle[:len(b.idle)-1]
	b.running = append(b.running, p)
	empty, p.input = p.input[:0], data
	if len(data) >= partSize {
		empty = slices.Grow(empty, cap(data)) // at once, and not by many appends
	}
	p.done.Go(func() {
		p.output = slices.Grow(p.output[:0], lz4.CompressBlockBound(len(data)))
		n, _ := p.CompressBlock(data, p.output[:cap(p.output)]) // it cannot fail with this much room
		p.output = p.output[:n]
		p.last = lastSequence(p.output)
	})
	return file, empty
}

func (b *lz4Block) joinOldest(file []byte) []byte {
	p := b.running[0]
	b.running = b.running[1:]
	b.idle = append(b.idle, p)
	p.done.Wait()
	start, end := literals(p.output, 0)
	b.carried = append(b.carried, p.output[start:end]...)
	if p.last == 0 {
		return file
	}
	file = appendLiterals(file, b.carried, p.output[0]&longLength)
	file = append(file, p.output[end:p.last]...)
	start, end = literals(p.output, p.last)
	b.carried = append(b.carried[:0], p.output[start:end]...)
	return file
}

// finish appends the rest of the block to the file, and is ready for the next.
func (b *lz4Block) finish(file []byte) []byte {
	for len(b.running) > 0 {
		file = b.joinOldest(file)
	}
	file = appendLiterals(file, b.carried, 0)
	b.carried = b.carried[:0]
	return file
}

// A sequence's first byte holds two lengths. This one means that more bytes of it follow.
const longLength = 15

// extend reads the rest of a length, and returns it with the position after it.
func extend(block []byte, at int, short byte) (length, next int) {
	length = int(short)
	for more := short == longLength; more; at++ {
		length += int(block[at])
		more = block[at] == 0xff
	}
	return length, at
}

func literals(block []byte, sequence int) (start, end int) {
	length, start := extend(block, sequence+1, block[sequence]>>4)
	return start, start + length
}

func lastSequence(block []byte) (sequence int) {
	const offsetSize = 2
	for {
		_, end := literals(block, sequence)
		if end == len(block) {
			return sequence
		}
		_, sequence = extend(block, end+offsetSize, block[sequence]&longLength)
	}
}

func appendLiterals(block, literals []byte, matchLength byte) []byte {
	block = append(block, byte(min(len(literals), longLength))<<4|matchLength)
	for rest := len(literals) - longLength; rest >= 0; rest -= 0xff {
		block = append(block, byte(min(rest, 0xff)))
	}
	return append(block, literals...)
}
