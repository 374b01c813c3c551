//go:build !unix

package source

import "io"

func (d diskFile) openSmall() (io.ReadCloser, error) { return d.openAny() }
