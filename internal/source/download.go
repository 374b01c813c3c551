package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	// resumes is how often in a row a broken download is taken up again where it stopped.
	resumes    = 3
	firstPause = 50 * time.Millisecond
	// stallLimit is how long a download may bring nothing before it counts as broken.
	stallLimit = time.Minute
)

// bucketObject is a file in a bucket, as it was listed.
type bucketObject struct {
	name   string
	bucket Bucket
	Object
	kept *Kept
}

func (o *bucketObject) open(ctx context.Context) (io.ReadCloser, error) {
	whole := &download{ctx: ctx, object: o, copy: o.kept.copyOf(o.name, o.Version), end: o.Size}
	if o.Size > partsAhead*partSize {
		return &largeDownload{download: whole}, nil
	}
	return whole, nil
}

// download reads a range of an object. It fetches nothing before the first Read, and ends
// cleanly only after every byte of the version that was listed.
type download struct {
	ctx         context.Context
	object      *bucketObject
	copy        *keptCopy
	offset, end int64

	body   io.ReadCloser
	cancel context.CancelFunc // of body
}

func (d *download) Read(p []byte) (int, error) {
	if d.offset >= d.end {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), d.end-d.offset)]
	if d.body == nil {
		if n, _ := d.copy.read(p, d.offset); n > 0 { // what cannot be read there is fetched
			d.offset += int64(n)
			return n, nil
		}
	}
	for breaks := 0; len(p) > 0; breaks++ {
		if err := d.connect(); err != nil {
			return 0, fmt.Errorf("%s: %w", d.object.name, err)
		}
		stall := time.AfterFunc(stallLimit, d.cancel)
		n, err := d.body.Read(p)
		stall.Stop()
		d.copy.add(p[:n], d.offset)
		d.offset += int64(n)
		if err != nil {
			_ = d.Close()
		}
		if n > 0 || err == nil {
			return n, nil
		}
		if breaks == resumes {
			// Not wrapped, or a reader would take io.ErrUnexpectedEOF for the file's own end.
			return 0, fmt.Errorf("%s: the download keeps breaking off, at byte %d of %d (%s); check the connection and run again",
				d.object.name, d.offset, d.object.Size, err.Error())
		}
		select {
		case <-d.ctx.Done():
			return 0, fmt.Errorf("%s: %w", d.object.name, d.ctx.Err())
		case <-time.After(firstPause << breaks):
		}
	}
	return 0, nil
}

func (d *download) connect() error {
	if d.body != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(d.ctx)
	stall := time.AfterFunc(stallLimit, cancel)
	body, now, err := d.object.bucket.Read(ctx, d.object.Key, d.offset, d.end-d.offset)
	if inTime := stall.Stop(); err != nil {
		cancel()
		switch {
		case !inTime:
			return errors.New("the storage service does not answer; check the connection and run again")
		case errors.Is(err, ErrMissing):
			return fmt.Errorf("it was removed after it was listed, so %w", ErrMissing)
		}
		return err
	}
	d.body, d.cancel = body, cancel
	if now.Size != d.object.Size || now.Version != d.object.Version && now.Version != "" && d.object.Version != "" {
		_ = d.Close()
		return ErrChanged
	}
	return nil
}

// ReadAt fetches just the bytes asked for. It is safe for concurrent use.
func (d *download) ReadAt(p []byte, offset int64) (int, error) {
	part := download{ctx: d.ctx, object: d.object, copy: d.copy, offset: offset, end: min(offset+int64(len(p)), d.object.Size)}
	defer part.Close()
	n, err := io.ReadFull(&part, p[:max(part.end-offset, 0)])
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (d *download) Close() error {
	if d.body == nil {
		return nil
	}
	defer d.cancel()
	body := d.body
	d.body = nil
	return body.Close()
}
