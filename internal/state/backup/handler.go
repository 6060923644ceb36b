package backup

import (
	"io"
	"net/http"
	"time"

	"github.com/coracle-k8s/coracle/internal/state/store"
)

// Path is where a server offers its backup.
const Path = "/backup"

// stallTimeout ends the download of a client that has stopped reading, and so lets go of its snapshot.
const stallTimeout = time.Minute

// Handler streams a backup of every write acknowledged before the request. It holds up no writer.
// It checks no permission, and the backup holds every Secret. It answers an error of the Store
// through fail.
func Handler(s *store.Store, fail func(http.ResponseWriter, *http.Request, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		snapshot, err := s.Sync(r.Context())
		if err != nil {
			fail(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Cache-Control", "no-store")
		out := deadlineWriter{w, http.NewResponseController(w)}
		_ = WriteSnapshot(out, snapshot, s.Cipher())  // the client has gone, or finds the end missing
		_ = out.control.SetWriteDeadline(time.Time{}) // the connection may serve another request
	})
}

// deadlineWriter gives each write a deadline of its own.
type deadlineWriter struct {
	io.Writer
	control *http.ResponseController
}

func (w deadlineWriter) Write(p []byte) (int, error) {
	_ = w.control.SetWriteDeadline(time.Now().Add(stallTimeout)) // not every writer has deadlines
	return w.Writer.Write(p)
}
