package spool

import (
	"crypto/rand"
	"os"
)

// NamelessFile returns a temporary file that is gone once it is closed, however the process ends.
func NamelessFile() (*os.File, error) {
	folder, err := os.OpenRoot(os.TempDir()) // only through a root does Windows remove an open file
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	name := "inferred-spool-" + rand.Text()
	file, err := folder.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := folder.Remove(name); err != nil {
		_ = file.Close() // it is empty
		return nil, err
	}
	return file, nil
}
