package event

// Attachment is a file for a run's artifacts, such as a picture or the game's
// state at a failure. Only the artifact writer receives it.
type Attachment struct {
	// Case is the ID of the test that it belongs to, or empty for the whole run.
	Case string
	// Title says what it shows.
	Title string
	// Name is a name for the file. Its extension says how the page shows it: .png,
	// .jpg and .svg as a picture, .txt as text, and any other as a link. TimelineFile is a timeline.
	Name string
	Data []byte
}

// Kind implements Event.
func (Attachment) Kind() string { return "attachment" }

// TimelineFile is the Name of an attachment that is a timeline's page.
const TimelineFile = "timeline.html"

// Timeline names a page that shows what happened in one scenario or playtest.
type Timeline struct {
	// Case is the ID of a test, the Scenario of a Finding, or empty for a playtest.
	Case  string `json:"case,omitempty"`
	Title string `json:"title"`
	File  string `json:"file"`
}
