package lib

import "github.com/rbxls/rbxls/internal/luau/vm"

var coroutineFunctions = Functions{
	{"close", coroutineClose},
	{"create", func(t *vm.Thread) vm.Result { return t.Give(newCoroutine(t).Value()) }},
	{"isyieldable", func(t *vm.Thread) vm.Result { return t.Give(vm.Bool(t.CanYield())) }},
	{"resume", coroutineResume},
	{"running", coroutineRunning},
	{"status", func(t *vm.Thread) vm.Result { return t.Give(vm.String(checkThread(t).Status().String())) }},
	{"wrap", coroutineWrap},
	{"yield", func(t *vm.Thread) vm.Result { return t.YieldArguments() }},
}

func newCoroutine(t *vm.Thread) *vm.Thread { return t.VM().NewThread(t.CheckKind(1, vm.KindFunction)) }

func checkThread(t *vm.Thread) *vm.Thread { return t.CheckKind(1, vm.KindThread).AsThread() }

func coroutineResume(t *vm.Thread) vm.Result {
	results, failure := checkThread(t).Resume(t.ArgsFrom(2)...)
	if failure != nil {
		return t.Return(vm.False, failure.Value)
	}
	t.Push(vm.True)
	return 1 + t.Return(results...)
}

func coroutineWrap(t *vm.Thread) vm.Result {
	thread := newCoroutine(t)
	return t.Give(t.VM().NewFunction("", func(t *vm.Thread) vm.Result {
		results, failure := thread.Resume(t.ArgsFrom(1)...)
		if failure == nil {
			return t.Return(results...)
		}
		t.Poll() // an abort goes on as an abort
		if text, ok := failure.Value.ToText(); ok {
			return t.Throw(t.VM().NewString(t.Where(1) + text))
		}
		return t.Throw(failure.Value)
	}, thread.Value()))
}

func coroutineClose(t *vm.Thread) vm.Result {
	thread := checkThread(t)
	if status := thread.Status(); status == vm.Running || status == vm.Normal {
		t.Raisef("cannot close %s coroutine", status)
	}
	if failure := thread.Close(); failure != nil {
		return t.Return(vm.False, failure.Value)
	}
	return t.Give(vm.True)
}

func coroutineRunning(t *vm.Thread) vm.Result {
	if t.IsMain {
		return t.Give(vm.Nil)
	}
	return t.Give(t.Value())
}
