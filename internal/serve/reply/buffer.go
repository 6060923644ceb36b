package reply

import "io"

// A Buffer gathers a reply, and sends it on whenever it has Limit bytes. What readers share and is that
// large by itself goes out from where it lies, so a slow reader holds little more than Limit, whatever it reads.
type Buffer struct {
	Data  []byte // has not been sent
	Limit int
	Out   io.Writer

	err error // the first that Out has returned
}

// add appends shared bytes.
func (b *Buffer) add(shared []byte) {
	if len(shared) < b.Limit {
		b.Data = append(b.Data, shared...)
	} else if b.Flush() == nil {
		_, b.err = b.Out.Write(shared)
	}
}

// spill flushes the buffer if it is full.
func (b *Buffer) spill() error {
	if len(b.Data) >= b.Limit {
		return b.Flush()
	}
	return b.err
}

// Flush sends what has been gathered.
func (b *Buffer) Flush() error {
	if b.err == nil && len(b.Data) > 0 {
		_, b.err = b.Out.Write(b.Data)
	}
	b.Data = b.Data[:0]
	return b.err
}
