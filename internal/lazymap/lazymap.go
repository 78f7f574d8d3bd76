// Package lazymap fills maps that stay nil until they have an entry.
package lazymap

// Set stores a value, and first makes the map if it is nil.
func Set[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}
