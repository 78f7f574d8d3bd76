package state

// ProjectDir returns the folder from which the writer's paths start.
func (w *Writer) ProjectDir() string { return w.dir.project }
