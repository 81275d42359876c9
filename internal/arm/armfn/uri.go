package armfn

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const (
	delimiters = "!#$&'()*+,/:;=?@[]"
	blanks     = " \t\r\n"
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
	for s = strings.Trim(s, blanks); s != ""; s = s[1:] {
		switch c, escaped := escapeAt(s); {
		case escaped && unreserved(c):
			out, s = append(out, c), s[2:]
		case escaped || unreserved(s[0]) || strings.IndexByte(delimiters, s[0]) >= 0:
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
	if err == nil && u.Port() != "" {
		_, err = strconv.ParseUint(u.Port(), 10, 16)
	}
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
	address, err := resolve(a.text(0), a.text(1))
	return ojson.String(address), err
}

func resolve(baseText, relativeText string) (string, error) {
	base, err := readAbsoluteURI(baseText)
	if err != nil {
		return "", err
	}
	relative, err := readURI(relativeText)
	if err != nil {
		return "", err
	}
	return tidyURI(base.ResolveReference(relative)).String(), nil
}

func parseURI(a args) (ojson.Value, error) {
	u, err := readAbsoluteURI(a.text(0))
	if err != nil {
		return nil, err
	}
	u = tidyURI(u.ResolveReference(u))
	var port ojson.Value = ojson.Null{}
	if n, err := strconv.Atoi(u.Port()); err == nil {
		port = ojson.Int(n)
	}
	parts := ojson.Object{
		{Key: "scheme", Value: ojson.String(u.Scheme)},
		{Key: "host", Value: ojson.String(strings.TrimSuffix(u.Host, ":"+u.Port()))},
		{Key: "port", Value: port},
	}
	if u.Path != "/" {
		parts = parts.With("path", ojson.String(u.EscapedPath()))
	}
	if u.RawQuery != "" || u.ForceQuery {
		parts = parts.With("query", ojson.String("?"+u.RawQuery))
	}
	return parts, nil
}

func buildURI(a args) (ojson.Value, error) {
	var err error
	part := func(key string, want kinds) string {
		v := a.object(0).GetFold(key)
		if v == nil {
			return ""
		}
		err = cmp.Or(err, expect("the "+key, v, want))
		return plainText(v)
	}
	scheme, _, _ := strings.Cut(part("scheme", text), ":")
	host, port, path, query := part("host", text), part("port", integer|null), part("path", text), part("query", text)
	if err != nil {
		return nil, err
	}
	if strings.Contains(host, ":") && host[0] != '[' {
		host = "[" + host + "]"
	}
	if port != "" && port != "-1" {
		host += ":" + port
	}
	if query != "" {
		query = "?" + strings.TrimPrefix(strings.TrimRight(query, blanks), "?")
	}
	path = strings.NewReplacer("?", "%3F", "#", "%23").Replace(strings.TrimPrefix(path, "/"))
	address, err := resolve(scheme+"://"+host+"/"+path+"#", "") // the empty fragment keeps the path's last blanks
	return validText(readable(address + query)), err
}

// readable undoes the escapes that make no difference to what a URI means.
func readable(s string) string {
	var out []byte
	for ; s != ""; s = s[1:] {
		switch c, escaped := escapeAt(s); {
		case escaped && c >= ' ' && strings.IndexByte(delimiters+`%\`, c) < 0:
			out, s = append(out, c), s[2:]
		case !escaped && s[0] == '%':
			out = append(out, "%25"...)
		default:
			out = append(out, s[0])
		}
	}
	return string(out)
}

func tenantResourceID(a args) (ojson.Value, error)    { return resourceID("tenantResourceId", a) }
func extensionResourceID(a args) (ojson.Value, error) { return resourceID("extensionResourceId", a) }

func resourceID(function string, a args) (ojson.Value, error) {
	id, err := armid.Call(function, armid.Scope{}, a.texts())
	return ojson.String(id), err
}
