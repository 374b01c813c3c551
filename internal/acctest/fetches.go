package acctest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"sync"
)

// WatchFetches puts a proxy in front of the sandbox's buckets. It returns what gives the
// bytes of each object that the CLI has fetched since it was last asked.
func (c *CLI) WatchFetches() func() map[string]int64 {
	endpoint, err := url.Parse(c.h.Getenv("AWS_ENDPOINT_URL"))
	must(c.h.t, err)
	var mu sync.Mutex
	fetched := map[string]int64{}
	count := func(r *http.Response) error {
		mu.Lock()
		defer mu.Unlock()
		if name := path.Base(r.Request.URL.Path); r.Request.Method == http.MethodGet && path.Ext(name) != "" {
			fetched[name] += r.ContentLength
		}
		return nil
	}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(endpoint) }, ModifyResponse: count})
	c.h.t.Cleanup(proxy.Close)
	c.Env = append(c.Env, "AWS_ENDPOINT_URL="+proxy.URL)
	return func() map[string]int64 {
		mu.Lock()
		defer mu.Unlock()
		defer clear(fetched)
		return maps.Clone(fetched)
	}
}
