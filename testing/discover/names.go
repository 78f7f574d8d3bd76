package discover

// These are for readers of other languages, in which specs call the same functions.

// Declares returns the block or test that a call of a function declares, or nil.
func Declares(function string) *Node {
	declared, ok := declarations[function]
	if !ok {
		return nil
	}
	return &Node{Kind: declared.kind, Modifier: declared.modifier}
}

// Marker returns what a call such as SKIP() does to the block that it is in.
func Marker(function string) (Modifier, bool) {
	modifier, ok := markers[function]
	return modifier, ok
}

// JestVariant returns what a name such as the `only` of `it.only` does to a test.
func JestVariant(name string) (Modifier, bool) {
	modifier, ok := jestVariants[name]
	return modifier, ok
}
