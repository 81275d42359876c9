package registry

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/messages"
)

const (
	maxRegistry   = 255
	maxRepository = 255
	maxTag        = 128
)

// parseArtifact reads REGISTRY/PATH:TAG or REGISTRY/PATH@DIGEST.
func parseArtifact(address, cacheRoot string) (Reference, *Problem) {
	text := "br:" + address
	host, path, _ := strings.Cut(address, "/")
	if path == "" || !isHost(host) {
		return Reference{}, problem(messages.BadRegistryReference, text)
	}
	if len(host) > maxRegistry {
		return Reference{}, problem(messages.RegistryTooLong, text)
	}
	r := Reference{Kind: Artifact, Registry: strings.ToLower(host), Repository: path, text: text}
	last, version := strings.LastIndexByte(path, '/')+1, ""
	if end := strings.IndexAny(path[last:], ":@"); end >= 0 {
		r.Repository, version = path[:last+end], path[last+end:]
	}
	if failure := cmp.Or(checkRepository(r.Repository, text), r.setVersion(version)); failure != nil {
		return Reference{}, failure
	}
	r.Dir = artifactDir(cacheRoot, r)
	return r, nil
}

// setVersion takes ":TAG" or "@DIGEST".
func (r *Reference) setVersion(version string) *Problem {
	if len(version) < 2 {
		return problem(messages.MissingTag, r.text)
	}
	value := version[1:]
	if version[0] == '@' {
		if hex, ok := strings.CutPrefix(value, "sha256:"); !ok || len(hex) != 64 || strings.Trim(hex, "0123456789abcdef") != "" {
			return problem(messages.BadDigest, value, r.text)
		}
		r.Digest = value
		return nil
	}
	if len(value) > maxTag {
		return problem(messages.TagTooLong, r.text)
	}
	if !consistsOf(value, "._-") || value[0] == '.' || value[0] == '-' {
		return problem(messages.BadTag, value, r.text)
	}
	r.Tag = value
	return nil
}

// isHost reports whether text is a host name or address with an optional port. It becomes a folder's name, so ".."
// must not pass.
func isHost(text string) bool {
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, ']') {
		if _, err := strconv.ParseUint(text[colon+1:], 10, 16); err != nil {
			return false
		}
		text = text[:colon]
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		return consistsOf(text[1:len(text)-1], ":")
	}
	return consistsOf(text, ".-_") && text[0] != '.' && !strings.Contains(text, "..")
}

func checkRepository(path, reference string) *Problem {
	for segment := range strings.SplitSeq(path, "/") {
		if !isRepositorySegment(segment) {
			return problem(messages.BadRepositorySegment, segment, reference)
		}
	}
	if len(path) > maxRepository {
		return problem(messages.RepositoryTooLong, reference)
	}
	return nil
}

func isRepositorySegment(segment string) bool {
	inWord := false
	for _, r := range segment {
		if !isLowerOrDigit(r) && (!inWord || !strings.ContainsRune("._-", r)) {
			return false
		}
		inWord = isLowerOrDigit(r)
	}
	return inWord
}
