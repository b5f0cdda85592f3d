// Package testsite is a small shop for tests to capture. It has the usual sources of nondeterministic
// screenshots, and two releases with a few known differences.
package testsite

import (
	"crypto/rand"
	_ "embed" // for the pages
	"html/template"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"redline/assets/fonts"
	"redline/capture/site"
	"redline/internal/config"
	"redline/internal/shot"
)

// Release is a version of the site.
type Release int

// New differs from Stable in the shots below, and has moved /pricing to /plans.
const (
	Stable Release = iota
	New
)

// The shots that differ between the releases.
const (
	// Repriced has $29 in Stable and $39 in New, in the element #price.
	Repriced shot.Name = "pricing@desktop"
	// Padded has 4 px more to the left of the text in the element #team.
	Padded  shot.Name = "auto_about@desktop"
	Added   shot.Name = "auto_gift-cards@desktop"
	Removed shot.Name = "auto_summer-sale@desktop"
)

// A test sets PasswordVariable to Password.
const (
	PasswordVariable = "SHOP_PASSWORD"
	Password         = "c0rrect horse&staple"
)

// responseDelay is longer than a page takes to be drawn.
const responseDelay = 150 * time.Millisecond

// ListShots returns the sorted names of all that the profile captures in a release.
func ListShots(release Release) []shot.Name {
	exclusive := map[Release]shot.Name{Stable: Removed, New: Added}[release]
	return []shot.Name{Padded, exclusive, "home@desktop", "login@desktop", "order/details@desktop", "order/note@desktop", Repriced}
}

// YAML returns a redline.yaml for the site at an address. More of the site key's lines can be appended.
func YAML(address string) string {
	return `site:
  url: ` + address + `
  login:
    route: /login
    steps:
      - fill: {"#user": robin, "#password": "{{secrets.` + PasswordVariable + `}}"}
      - click: button
    token_js: localStorage.getItem("token")
  seed:
    - name: order
      post: /api/orders
      body: {title: Two teapots, gift: true}
      find: {path: /api/orders, where: {title: Two teapots}}
      drop_on_422: [gift]
  after_seed:
    - name: job
      post: /api/orders/{{order.id}}/invoice
      until: {path: "/api/jobs/{{job.id}}", where: {status: done}}
  pages:
    home: /
    pricing: [/pricing, /plans]
    login: {route: /login, signed_out: true}
    order:
      route: /orders/{{order.id}}
      steps:
        - screenshot: details
        - click: "#add-note"
        - fill: {"#note": Ring twice}
        - screenshot: note
`
}

// NewProfile returns the profile that YAML describes.
func NewProfile(address string) site.Profile { return ParseProfile(YAML(address)) }

// ParseProfile returns the profile in a test's redline.yaml, and panics if it is invalid.
func ParseProfile(text string) site.Profile {
	parsed, err := config.Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return parsed.Site
}

//go:embed pages.html
var pageTemplates string

// Site is one running release, with data of its own.
type Site struct {
	http.Handler
	// Token is the API's bearer token, which a login puts in local storage.
	Token string

	release Release
	pages   *template.Template
	mutex   sync.Mutex
	session string
	orders  []*order
	hits    map[string]int
}

// NewSite returns a release with no orders.
func NewSite(release Release) *Site {
	s := &Site{
		Token:   rand.Text(),
		release: release,
		session: rand.Text(),
		pages:   template.Must(template.New("").Parse(pageTemplates)),
		hits:    map[string]int{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { s.renderPage(w, "login", "") })
	mux.HandleFunc("POST /login", s.handleLogin)
	mux.HandleFunc("GET /leave", s.handleLogout)
	mux.HandleFunc("GET /font.otf", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(responseDelay)
		_, _ = w.Write(fonts.SemiBold)
	})
	mux.HandleFunc("GET /photo.png", handlePhoto)
	routes := map[string]string{"/{$}": "home", "/about": "about", "/orders/{id}": "order", "/pricing": "pricing", "/summer-sale": "sale"}
	if release == New {
		maps.Copy(routes, map[string]string{"/plans": "pricing", "/gift-cards": "gifts"})
		delete(routes, "/pricing")
		delete(routes, "/summer-sale")
		mux.Handle("GET /pricing", http.RedirectHandler("/plans", http.StatusMovedPermanently))
	}
	for route, page := range routes {
		mux.HandleFunc("GET "+route, func(w http.ResponseWriter, r *http.Request) {
			if !s.hasSession(r) {
				http.Redirect(w, r, "/login", http.StatusFound)
				return
			}
			s.renderPage(w, page, r.PathValue("id"))
		})
	}
	s.registerAPI(mux)
	s.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.hits[r.Method+" "+r.URL.Path]++
		s.mutex.Unlock()
		mux.ServeHTTP(w, r)
	})
	return s
}

// CountRequests counts the requests of one kind, such as "POST /login" or "GET /leave", which signs out.
func (s *Site) CountRequests(request string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.hits[request]
}

func (s *Site) renderPage(w http.ResponseWriter, page, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = s.pages.ExecuteTemplate(w, page, struct {
		New  bool
		Text string
	}{s.release == New, text})
}

func (s *Site) handleLogin(w http.ResponseWriter, r *http.Request) {
	if strings.TrimSpace(r.FormValue("user")) == "" || r.FormValue("password") != Password {
		s.renderPage(w, "login", "That is not the password.")
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	http.SetCookie(w, &http.Cookie{Name: "session", Value: s.session, HttpOnly: true})
	s.renderPage(w, "welcome", s.Token)
}

func (s *Site) hasSession(r *http.Request) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	cookie, err := r.Cookie("session")
	return err == nil && cookie.Value == s.session
}

func (s *Site) handleLogout(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.session = rand.Text()
	http.Redirect(w, r, "/login", http.StatusFound)
}

func handlePhoto(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(responseDelay)
	img := image.NewRGBA(image.Rect(0, 0, 240, 120))
	draw.Draw(img, img.Rect, image.NewUniform(color.RGBA{0x2a, 0x9d, 0x8f, 0xff}), image.Point{}, draw.Src)
	_ = png.Encode(w, img)
}
