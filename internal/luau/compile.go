// Package luau is the way into the language: it compiles source text, and runs
// plain Luau with no host. The parts are in the packages below it.
package luau

import (
	"fmt"
	"sync"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/compile"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// SyntaxError is the first thing wrong with a source text.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Compile compiles a source text. Its error is a *SyntaxError.
func Compile(source string) (*bytecode.Chunk, error) {
	return compileText(source, compile.CountNothing)
}

// CompileCounting is Compile with a counter before each statement: see vm.VM.LoadCounting.
func CompileCounting(source string) (*bytecode.Chunk, error) {
	return compileText(source, compile.CountStatements)
}

// CompileCovering is CompileCounting with counters for functions and branches too: see bytecode.Chunk.Counters.
func CompileCovering(source string) (*bytecode.Chunk, error) {
	return compileText(source, compile.CountBranches)
}

// CompileProfiling is CompileCounting with counters wherever a call or a loop's test begins, and where a call ends.
func CompileProfiling(source string) (*bytecode.Chunk, error) {
	return compileText(source, compile.CountCalls)
}

func compileText(source string, counting compile.Counting) (*bytecode.Chunk, error) {
	chunk, failure := compile.File(syntax.Parse(source), counting)
	if failure != nil {
		return nil, &SyntaxError{Line: int(failure.Start.Line), Message: failure.Message}
	}
	return chunk, nil
}

// Load compiles a source text into a function that runs in env. Its error
// reads "chunk:line: message", as loadstring's does. See vm.ChunkName for the name.
func Load(v *vm.VM, source, chunkName string, env *vm.Table) (vm.Value, error) {
	chunk, err := Compile(source)
	if err != nil {
		return vm.Nil, fmt.Errorf("%s:%w", vm.ChunkName(chunkName), err)
	}
	return v.Load(chunk, chunkName, env), nil
}

// Cache compiles each source text once, for any number of VMs and goroutines.
// The zero Cache is ready to use, and a nil one compiles every time.
type Cache struct {
	mu sync.Mutex
	// When recent has grown to cacheGeneration bytes of source it becomes old,
	// so a text that nobody asks for, such as last minute's edit, is dropped.
	recent, old map[string]compileOnce
	recentBytes int
}

type compileOnce func() (*bytecode.Chunk, error)

const cacheGeneration = 64 << 20

// Compile is the package's Compile, remembered.
func (c *Cache) Compile(source string) (*bytecode.Chunk, error) {
	if c == nil {
		return Compile(source)
	}
	return c.entry(source)()
}

func (c *Cache) entry(source string) compileOnce {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry, ok := c.recent[source]; ok {
		return entry
	}
	entry, ok := c.old[source]
	if !ok {
		entry = sync.OnceValues(func() (*bytecode.Chunk, error) { return Compile(source) })
	}
	if c.recent == nil || c.recentBytes > cacheGeneration {
		c.old = c.recent
		c.recent = map[string]compileOnce{}
		c.recentBytes = 0
	}
	c.recent[source] = entry
	c.recentBytes += len(source)
	return entry
}
