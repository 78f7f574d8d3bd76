package engine

import "math/bits"

// FrameTask is work that a service does in every frame, for as long as it has any.
type FrameTask struct {
	// Signal is the event that Run fires. The task has work while it has listeners.
	Signal *Signal
	// Busy reports whether a task with no Signal has work.
	Busy func() bool
	Run  func(seconds float64)
}

func (task *FrameTask) hasWork() bool {
	if task.Signal != nil {
		return task.Signal.HasListeners()
	}
	return task.Busy()
}

// phaseTasks is what one side does in one phase.
type phaseTasks struct {
	list []FrameTask
	// awake has a bit for each task that is asked for work. Most sides never use most of theirs.
	awake uint64
}

// next returns the first task from an index on that is awake, or -1.
func (tasks *phaseTasks) next(from int) int {
	if rest := tasks.awake >> from; rest != 0 {
		return from + bits.TrailingZeros64(rest)
	}
	return -1
}

// Sleeper is a frame task that costs nothing until it is woken. The zero value is no task.
type Sleeper struct {
	side  *Side
	tasks *phaseTasks
	index int
}

// Wake makes each frame ask the task for work from now on, this one too if its turn is still to come.
func (s Sleeper) Wake() {
	if s.tasks != nil {
		s.tasks.awake |= 1 << s.index
		s.side.wake()
	}
}

// Sleep makes the task cost nothing until it is woken again.
func (s Sleeper) Sleep() {
	if s.tasks != nil {
		s.tasks.awake &^= 1 << s.index
	}
}

// EachFrameOnceWoken adds a task to a phase, after those that it has. A service adds each of its tasks to a side once.
func (s *Side) EachFrameOnceWoken(phase Phase, task FrameTask) Sleeper {
	tasks := &s.frameTasks[phase]
	tasks.list = append(tasks.list, task)
	return Sleeper{s, tasks, len(tasks.list) - 1}
}

// EachFrame adds a task that is awake, or that its Signal's first listener wakes.
func (s *Side) EachFrame(phase Phase, task FrameTask) {
	sleeper := s.EachFrameOnceWoken(phase, task)
	if task.Signal == nil || task.Signal.HasListeners() {
		sleeper.Wake()
	} else {
		task.Signal.task = sleeper
	}
}

// awakeTasks yields the side's tasks that may have work.
func (s *Side) awakeTasks(yield func(*FrameTask) bool) {
	for phase := range phaseCount {
		tasks := &s.frameTasks[phase]
		for i := tasks.next(0); i >= 0; i = tasks.next(i + 1) {
			if !yield(&tasks.list[i]) {
				return
			}
		}
	}
}

// frameTasks yields those of every side.
func (w *World) frameTasks(yield func(*FrameTask) bool) {
	for _, side := range w.sides {
		for task := range side.awakeTasks {
			if !yield(task) {
				return
			}
		}
	}
}
