package browser

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"redline/capture/site"
	"redline/internal/shot"
)

// maxNameLength keeps a name, with its variant and extension, within file systems' limits.
const maxNameLength = 100

func formatOrigin(address *url.URL) string {
	host := strings.ToLower(address.Host)
	return address.Scheme + "://" + strings.TrimSuffix(host, map[string]string{"http": ":80", "https": ":443"}[address.Scheme])
}

// getHashRoute returns the "#/x" of a page that is routed by its fragment, or "".
func getHashRoute(address *url.URL) string {
	route, routed := strings.CutPrefix(strings.TrimPrefix(address.Fragment, "!"), "/")
	route, _, _ = strings.Cut(route, "?")
	route = strings.TrimRight(route, "/")
	if !routed || route == "" {
		return ""
	}
	return "#/" + route
}

// formatRoute returns an address without its origin.
func formatRoute(address *url.URL) string {
	if address.Fragment == "" {
		return address.RequestURI()
	}
	return address.RequestURI() + "#" + address.EscapedFragment()
}

// normalizePath maps /a, /a/, /a.html and /a/index.html to one path.
func normalizePath(address *url.URL) string {
	clean := path.Clean("/" + address.Path)
	for _, suffix := range []string{".html", ".htm", "/index"} {
		clean = strings.TrimSuffix(clean, suffix)
	}
	return path.Clean("/" + clean)
}

// computePageKey identifies a page by its path and hash route, without the query.
func computePageKey(address *url.URL) string { return normalizePath(address) + getHashRoute(address) }

// isSamePage reports whether finalURL is not a redirect from requested. A router may add its first hash route.
func isSamePage(requested, finalURL *url.URL) bool {
	return formatOrigin(requested) == formatOrigin(finalURL) &&
		normalizePath(requested) == normalizePath(finalURL) &&
		(getHashRoute(requested) == "" || getHashRoute(requested) == getHashRoute(finalURL))
}

// buildCrawledName derives a name from key alone, so that no other page can change it. If that loses
// information, such as letter case, a hash of key keeps the name unique.
func buildCrawledName(key string) shot.Name {
	lossless := key != "/index"
	var name strings.Builder
	for _, char := range string(shot.NormalizeName(cmp.Or(strings.TrimPrefix(key[1:], "#"), "index"))) {
		switch lower := unicode.ToLower(char); {
		case char == '/' || char == '#':
			name.WriteByte('_')
		case char == '-' || unicode.IsDigit(char):
			name.WriteRune(char)
		case unicode.IsLetter(char):
			name.WriteRune(lower)
			// Some file systems fold more than case: ß equals ss.
			lossless = lossless && lower == char && (char <= unicode.MaxASCII || unicode.Is(unicode.Lo, char))
		default:
			name.WriteByte('-')
			lossless = false
		}
	}
	_, route, routed := strings.Cut(key, "#")
	lossless = lossless && string(shot.NormalizeName(key)) == key && !strings.Contains(key, "//") &&
		!strings.Contains(route, "#") && routed == strings.HasPrefix(route, "/")
	if lossless && name.Len() <= maxNameLength {
		return shot.Name(site.CrawledPrefix + name.String())
	}
	return appendKeyHash(shot.Name(site.CrawledPrefix+strings.ToValidUTF8(name.String()[:min(name.Len(), maxNameLength)], "")), key)
}

func appendKeyHash(name shot.Name, key string) shot.Name {
	return shot.NormalizeName(fmt.Sprintf("%s~%.4x", name, sha256.Sum256([]byte(key))))
}

var (
	signOutPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^| )(log|sign) ?(me )?(out|off)( |$)|(log|sign)(out|off)|(^| )(end ?session|abmelden|ausloggen|d[ée]connexion|d[ée]connecter|cerrar sesi[oó]n|salir|sair|esci|` +
			`disconnetti|uitloggen|afmelden|logga ut|logg ut|log ud|kirjaudu ulos|wyloguj|odhl[aá]sit|çıkış|выйти|выход|вийти|đăng xuất|keluar)( |$)|ログアウト|サインアウト|退出|登出|注销|로그아웃`)
	})
	camelCasePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\p{Ll})(\p{Lu})`) })
)

func splitWords(text string) []string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	spaced := strings.ToLower(camelCasePattern().ReplaceAllString(text, "$1 $2"))
	return strings.FieldsFunc(spaced, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isSignOut reports whether a URL or a label contains a sign-out keyword.
func isSignOut(text string) bool {
	return signOutPattern().MatchString(strings.Join(splitWords(text), " "))
}

// isDestructive reports whether a URL or a label contains a keyword for an action that the crawler must not trigger.
func isDestructive(text string) bool {
	return isSignOut(text) || slices.ContainsFunc(splitWords(text), func(word string) bool {
		return slices.Contains([]string{"delete", "remove", "destroy", "purge", "erase", "wipe", "unsubscribe", "deactivate", "revoke", "disconnect", "cancel",
			"impersonate", "löschen", "supprimer", "eliminar", "excluir", "удалить", "削除", "删除", "삭제"}, word)
	})
}
