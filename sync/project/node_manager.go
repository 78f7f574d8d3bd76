package project

// NodeManager names the program, such as "npm", that installs the Node packages of the project in a file.
func NodeManager(file string) string {
	l := loader{loadState: newLoadState(RealDir(file), Options{}), part: &part{}}
	return l.nodeManager(".").name
}
