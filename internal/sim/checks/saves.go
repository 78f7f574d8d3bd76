package checks

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// A write is judged by what its server knew of the key when the script made the call,
// against what the store held when the write arrived.

type saveState struct {
	// calls has those that have not ended, by their first record.
	calls map[engine.RecordID]storeCall
	// storeFailed is set once any call has failed.
	storeFailed bool
}

type storeKey struct {
	store, scope, name string
	ordered            bool
}

// storeCall has a read, a write, or for an UpdateAsync that looks at the old value, both.
type storeCall struct {
	read  *read
	write *write
}

// keyReads is how one server's reads of one key have gone, since the player whose key it is last joined.
type keyReads struct {
	latest, lastGood *read
	// since is the record of that join, and previous the reads before it.
	since    engine.RecordID
	previous *keyReads
}

type read struct {
	keyReads *keyReads
	key      storeKey
	method   string
	at       location
	failed   bool
	// knows is the version that the reader got, or one that it wrote since.
	knows engine.StoreVersion
}

type write struct {
	key   storeKey
	stack []vm.Frame
	// seesOld is set for an UpdateAsync whose function uses the old value.
	seesOld bool
	// basis is the last read that had succeeded, and missing a read that the write should have waited for.
	basis, missing *read
	// wasPending is set if missing had not returned, and not failed either.
	wasPending bool
	delivery   *delivery
}

// forgetReadsOf starts a player's keys afresh: what was loaded for an earlier visit went with it.
func (s *serverState) forgetReadsOf(user engine.User, join engine.RecordID) {
	id := strconv.FormatInt(user.UserID, 10)
	for key, reads := range s.reads {
		if name := key.scope + "/" + key.name; strings.Contains(name, id) || strings.Contains(name, user.Name) {
			s.reads[key] = &keyReads{since: join, previous: reads}
		}
	}
}

func (c *Checker) storeStarted(r engine.Record, started engine.StoreCall) {
	state, key := stateOf(r.Side), storeKey{started.Store, started.Scope, started.Key, started.Ordered}
	if state.reads[key] == nil {
		engine.Put(&state.reads, key, &keyReads{})
	}
	reads, stack, from := state.reads[key], r.Frames(), c.originOf(r.ID)
	for from.savingSince != 0 && reads.since > from.savingSince && started.Method != "GetAsync" {
		reads = reads.previous
	}
	if good := from.goodRead; good != nil && good.key == key && started.Method != "GetAsync" && from.failedRead == nil {
		reads = good.keyReads // the script has the data, even if its player has joined again since
	}
	transform := started.Transform.AsClosure()
	seesOld := transform != nil && transform.UsesFirstArgument()

	var call storeCall
	switch started.Method {
	case "SetAsync", "UpdateAsync":
		call.write = &write{key: key, stack: stack, seesOld: seesOld, basis: reads.lastGood, delivery: from.delivery}
		call.write.missing = reads.missingFor(locationOf(stack), from)
		call.write.wasPending = call.write.missing != nil && !call.write.missing.failed
	case "IncrementAsync":
		call.write = &write{key: key, stack: stack, seesOld: true, delivery: from.delivery}
	}
	if started.Method == "GetAsync" || seesOld {
		call.read = &read{keyReads: reads, key: key, method: started.Method, at: locationOf(stack)}
		reads.latest = call.read
	}
	engine.Put(&c.calls, r.ID, call)
}

// missingFor returns the read without which a write cannot know what it replaces, or nil.
func (reads *keyReads) missingFor(writeAt location, from origin) *read {
	latest := reads.latest
	switch {
	case latest == nil, latest == reads.lastGood, latest.at == writeAt: // at the same line, it is an update that tries again
		return nil
	case reads.lastGood == nil, latest == from.failedRead:
		return latest
	}
	// The server has the data from an earlier read, and this write does not follow from the one that failed.
	return nil
}

func (c *Checker) storeEnded(r engine.Record, ended engine.StoreResult) {
	call := c.calls[r.Cause]
	delete(c.calls, r.Cause)
	c.storeFailed = c.storeFailed || ended.Failed
	if w := call.write; w != nil && ended.Applied {
		c.checkWrite(r.Side, w, ended)
	}
	// What the script does next has this record as its cause.
	next := &c.origins[len(c.origins)-1]
	if call.write != nil && !next.byLeave {
		next.savingSince = 0
		if ended.Failed {
			next.savingSince = cmp.Or(c.originOf(r.Cause).savingSince, r.Cause)
		}
	}
	got := call.read
	switch {
	case got == nil:
	case ended.Failed:
		got.failed = true
		if got.method == "GetAsync" {
			next.failedRead = got
		}
	default:
		got.knows = ended.Read
		if ended.Applied {
			got.knows = ended.Written
		}
		got.keyReads.lastGood = got
		next.goodRead = got
	}
}

func (c *Checker) checkWrite(server *engine.Side, w *write, ended engine.StoreResult) {
	before, after := ended.Read.Value, ended.Written.Value
	if bad, found := findLeaf(after, vm.Nil, leaf.isNotFinite); found {
		c.addAt(BadNumber, Error, server, w.stack, "This saves %s as %s in %s, and the player loads it again at every visit.", bad.path(), show(bad.value), w.key)
	}
	if w.delivery != nil {
		c.noteSavedPayments(server, w, before, after)
	}
	switch {
	case before.IsNil():
	case w.missing != nil:
		c.checkOverwrite(server, w, before, after)
	case w.basis != nil && !w.seesOld && w.basis.knows.ID != ended.Read.ID:
		c.checkStaleWrite(server, w, before)
	}
	if w.basis != nil {
		w.basis.knows = ended.Written
	}
}

// lockName matches a store or a key for session locks, which are emptied on purpose.
var lockName = regexp.MustCompile(`(\b|_)(lock|LOCK)s?(\b|_)|Locks?(\b|_|Store)`)

func (c *Checker) checkOverwrite(server *engine.Side, w *write, before, after vm.Value) {
	if w.seesOld && lockName.MatchString(w.key.store+" "+w.key.name) {
		return
	}
	severity := Error
	if w.seesOld && w.wasPending && w.missing.method == "UpdateAsync" {
		severity = Warning // two updates were under way at once, and each saw what it replaced
	}
	lost, found := findLeaf(before, after, leaf.isEmptied)
	if !found {
		lost, found = findLeaf(before, after, leaf.isLost)
		if w.seesOld { // it may have taken something away on purpose
			severity = Warning
		}
	}
	if !found && !w.seesOld && w.basis == nil {
		lost, found = findLeaf(before, after, leaf.differs)
	}
	if !found {
		return
	}
	how, fix := "failed", "Do not save for a player whose data did not load."
	if w.wasPending {
		how, fix = "had not returned yet", "Do not save for a player whose data is still loading."
	}
	evidence := ": " + lost.change()
	if lost.isLaterTime() {
		evidence = "" // it would make the loss look harmless
	}
	c.addAt(Overwrite, severity, server, w.stack, "This replaced the saved data of %s, though this server's %s of it %s%s. %s",
		w.key, w.missing.method, how, evidence, fix)
}

// checkStaleWrite warns when a write undoes a change that its server never saw.
func (c *Checker) checkStaleWrite(server *engine.Side, w *write, before vm.Value) {
	_, hasChanged := findLeaf(before, w.basis.knows.Value, leaf.differs)
	_, hasLostKeys := findLeaf(w.basis.knows.Value, before, leaf.differs)
	if !hasChanged && !hasLostKeys {
		return
	}
	c.addAt(StaleWrite, Warning, server, w.stack, "This replaced %s, which had been written again since this server read it, so that write is lost. "+
		"Use UpdateAsync on the old value, or lock the key for the session.", w.key)
}

func (c *Checker) valueRefused(side *engine.Side, refused web.ValueRefused) {
	c.addAt(Unsavable, Error, side, refused.Stack, "This save failed because of its value: %s. Trying again cannot help, and the next visit loads the older data.", refused.Reason)
}

func (key storeKey) String() string { return fmt.Sprintf("key %q of store %q", key.name, key.store) }
