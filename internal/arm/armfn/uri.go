package armfn

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func unreserved(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}

// escapeAt reads the %XX that s starts with.
func escapeAt(s string) (byte, bool) {
	if len(s) < 3 || s[0] != '%' {
		return 0, false
	}
	c, err := strconv.ParseUint(s[1:3], 16, 8)
	return byte(c), err == nil
}

func uriComponent(a args) (ojson.Value, error) {
	return ojson.String(strings.ReplaceAll(url.QueryEscape(a.text(0)), "+", "%20")), nil
}

// uriComponentToString keeps a % that starts no escape, which url.QueryUnescape refuses.
func uriComponentToString(a args) (ojson.Value, error) {
	var out []byte
	for s := strings.ReplaceAll(a.text(0), "+", " "); s != ""; {
		if c, ok := escapeAt(s); ok {
			out, s = append(out, c), s[3:]
		} else {
			out, s = append(out, s[0]), s[1:]
		}
	}
	return validText(string(out)), nil
}

// normalEscapes escapes what a URI cannot hold, and unescapes what needs no escape.
func normalEscapes(s string) string {
	var out []byte
	for s = strings.Trim(s, " \t\r\n"); s != ""; s = s[1:] {
		switch c, escaped := escapeAt(s); {
		case escaped && unreserved(c):
			out, s = append(out, c), s[2:]
		case escaped || unreserved(s[0]) || strings.IndexByte("!#$&'()*+,/:;=?@[]", s[0]) >= 0:
			out = append(out, s[0])
		default:
			out = fmt.Appendf(out, "%%%02X", s[0])
		}
	}
	return string(out)
}

// readURI reads a URI in which, as for ARM, a backslash in the path is a slash.
func readURI(s string) (*url.URL, error) {
	end := strings.IndexAny(s+"?", "?#")
	u, err := url.Parse(normalEscapes(strings.ReplaceAll(s[:end], `\`, "/") + s[end:]))
	if err != nil {
		return nil, fmt.Errorf("%q is not a URI", s)
	}
	return u, nil
}

func readAbsoluteURI(s string) (*url.URL, error) {
	u, err := readURI(s)
	if err == nil && (u.Scheme == "" || u.Host == "") {
		return nil, fmt.Errorf("%q is not an absolute URI with a host", s)
	}
	return u, err
}

func tidyURI(u *url.URL) *url.URL {
	if u.Host == "" {
		return u
	}
	u.Host, u.Path = strings.ToLower(u.Host), cmp.Or(u.Path, "/")
	switch u.Scheme + ":" + u.Port() {
	case "http:80", "https:443", "ws:80", "wss:443", "ftp:21":
		u.Host = strings.TrimSuffix(u.Host, ":"+u.Port())
	}
	return u
}

func resolveURI(a args) (ojson.Value, error) {
	if _, err := url.PathUnescape(a.text(0)); err != nil || strings.ContainsAny(strings.TrimSpace(a.text(0)), " \"<>\\^`{|}") {
		return nil, fmt.Errorf("the base %q has a character that must be escaped", a[0])
	}
	return resolve(a.text(0), a.text(1))
}

func resolve(baseText, relativeText string) (ojson.Value, error) {
	base, err := readAbsoluteURI(baseText)
	if err != nil {
		return nil, err
	}
	relative, err := readURI(relativeText)
	if err != nil {
		return nil, err
	}
	return ojson.String(tidyURI(base.ResolveReference(relative)).String()), nil
}

func parseURI(a args) (ojson.Value, error) {
	u, err := readAbsoluteURI(a.text(0))
	if err != nil {
		return nil, err
	}
	u = tidyURI(u)
	var port ojson.Value = ojson.Null{}
	if n, err := strconv.Atoi(u.Port()); err == nil {
		port = ojson.Int(n)
	}
	query := ""
	if u.RawQuery != "" {
		query = "?" + u.RawQuery
	}
	return ojson.Object{
		{Key: "scheme", Value: ojson.String(u.Scheme)},
		{Key: "host", Value: ojson.String(strings.TrimSuffix(u.Host, ":"+u.Port()))},
		{Key: "port", Value: port},
		{Key: "path", Value: ojson.String(u.EscapedPath())},
		{Key: "query", Value: ojson.String(query)},
	}, nil
}

func buildURI(a args) (ojson.Value, error) {
	var err error
	part := func(key string, want kinds) string {
		v := a.object(0).GetFold(key)
		if v == nil {
			v = ojson.Null{}
		}
		err = cmp.Or(err, expect("the "+key, v, want))
		return plainText(v)
	}
	s := part("scheme", text) + "://" + part("host", text)
	if port := part("port", integer|null); port != "" {
		s += ":" + port
	}
	s += "/" + strings.TrimPrefix(part("path", text|null), "/")
	if query := part("query", text|null); query != "" {
		s += "?" + strings.TrimPrefix(query, "?")
	}
	if err != nil {
		return nil, err
	}
	return resolve(s, "")
}
