package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"redline/capture/site"
	"redline/internal/shot"
)

func TestPagesSettleDeterministically(t *testing.T) {
	t.Parallel()
	const report = `<p id=out></p><script>const say = (...words) => out.append(words.join(' '), ' ');`
	mux := newPageMux(map[string]string{
		"/time": report + `
			say(new Date().toISOString(), Date(), new Intl.DateTimeFormat().format(), navigator.language, matchMedia('(prefers-reduced-motion)').matches);
			say(new Date(0).getTime(), new (class extends Date {})() instanceof Date, Math.random(), crypto.randomUUID());
			for (const began = Date.now(); Date.now() - began < 20;);
			const since = Date.now();
			(function debounce() { Date.now() - since < 400 ? setTimeout(debounce, 10) : say('debounced') })();
			(function spin() { setTimeout(spin) })();
			setTimeout(() => say('too late'), 5000);
			requestIdleCallback(() => say('idle'));
			document.cookie = 'a=kept; expires=' + new Date(Date.now() + 864e5).toUTCString();
			say(document.cookie);
			indexedDB.open('a').onsuccess = () => setTimeout(say, 100, 'stored');
			navigator.serviceWorker.register('/worker.js').then((worker) => say('worker', worker))</script>`,
		"/network": report + `
			new EventSource('/stream').onmessage = ({ data }) => say(data);
			fetch('/hang?transport=polling');
			setInterval(() => fetch('/time'), 1000);
			setTimeout(() => {
				const limit = new AbortController();
				setTimeout(() => limit.abort(), 50);
				fetch('/slow', limit).then((reply) => reply.text()).then((text) => setTimeout(say, 200, text));
			}, 500)</script>`,
		"/poll": report + `fetch('/hang'); say('shown')</script>`,
		"/motion": `<style>@keyframes a { to { background: #00f } } div { height: 50px; background: #f00 }</style>
			<img src=/moving.gif width=50 height=50 style="display: block"><div style="animation: a 60s forwards"></div><div style="animation: a 1s infinite"></div>
			<svg height=20><rect width=20 height=20><animate attributeName=x to=200 dur=1s repeatCount=indefinite /></svg>
			<marquee>news</marquee><progress></progress><input autofocus><iframe srcdoc="<script>setInterval(() => document.body.append(Math.random()), 900)</script>"></iframe>
			<iframe sandbox srcdoc=plain></iframe><vite-error-overlay style="position: fixed; inset: 0; background: #000">overlay</vite-error-overlay>`,
		"/lazy": `<div style="height: 900px"></div><div id=below style="height: 50px"></div><div style="height: 2000px"></div>
			<div style="content-visibility: auto"><div style="height: 50px; background: #0f0"></div></div>
			<script>new IntersectionObserver(([seen]) => { if (seen.isIntersecting) below.innerHTML ||= '<img src=/moving.gif width=50 height=50>' }).observe(below)</script>`,
		"/narrow": `<style>div { height: 900px; background: #0f0; transition: 9s } @media (width < 100px) or (height > 400px) { div { background: #f00 } }</style><div></div>
			<script>onresize = matchMedia('(width < 100px)').onchange = () => document.body.append('resized')</script>`,
		"/shrunk": `<img src=/noise.jpg width=29><img id=large width=56 height=56 style="visibility: hidden"><script>
			setTimeout(() => { large.src = '/noise.jpg'; large.style = '' }, 500)</script>`,
		"/shrunk-later": `<img id=small width=29 height=29 style="visibility: hidden"><img src=/noise.jpg width=56><script>
			setTimeout(() => { small.src = '/noise.jpg'; small.style = '' }, 500)</script>`,
		"/video": `<video src=/fade.webm autoplay muted loop width=64 height=64></video>`,
		"/endless": `<script>const more = () => document.body.insertAdjacentHTML('beforeend', '<div style="height: 400px">more</div>');
			more(); addEventListener('scroll', () => scrollY + innerHeight > document.body.offsetHeight - 10 && more())</script>`,
	})
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	mux.HandleFunc("/hang", hang)
	mux.Handle("/fade.webm", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprint(w, "data: streamed\n\n")
		_ = http.NewResponseController(w).Flush()
		hang(w, r)
	})
	mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(600 * time.Millisecond)
		_, _ = fmt.Fprint(w, "answered")
	})
	mux.HandleFunc("/moving.gif", func(w http.ResponseWriter, _ *http.Request) {
		var moving gif.GIF
		for shade := range uint8(50) {
			moving.Image = append(moving.Image, image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.RGBA{255, 255, shade, 255}}))
			moving.Delay = append(moving.Delay, 2)
		}
		_ = gif.EncodeAll(w, &moving)
	})
	mux.HandleFunc("/noise.jpg", func(w http.ResponseWriter, _ *http.Request) {
		noise := image.NewGray(image.Rect(0, 0, 128, 128))
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
		_ = jpeg.Encode(w, noise, nil)
	})
	v := openSite(t, parseProfile(t, "url: "+startServer(t, mux)+`
time_zone: Asia/Tokyo
locale: de-DE
now: 2020-05-04 09:00
crawl: false
pages: {poll: /poll, time: /time, network: /network, motion: /motion, lazy: /lazy, endless: /endless, narrow: /narrow,
	shrunk: /shrunk, later: /shrunk-later, video: /video}`))
	shots := takeAllShots(t, v)
	shots.assertText(t, "time", "2020-05-04T00:00:00.000Z Mon May 04 2020 09:00:00 GMT+0900", "4.5.2020 de-DE true 0 true", "a=kept", "debounced", "idle", "stored")
	shots.assertText(t, "network", "streamed answered")
	shots.assertText(t, "poll", "shown")
	size := shots.decodeImage(t, "motion").Bounds().Size()
	shots.assertPixel(t, "motion", size, image.Pt(9, 9), "#ffff00")
	shots.assertPixel(t, "motion", size, image.Pt(9, 59), "#0000ff")
	shots.assertPixel(t, "motion", size, image.Pt(9, 109), "#ff0000")
	shots.assertPixel(t, "lazy", image.Pt(400, 3000), image.Pt(9, 909), "#ffff00")
	shots.assertPixel(t, "lazy", image.Pt(400, 3000), image.Pt(9, 2990), "#00ff00")
	shots.assertPixel(t, "endless", image.Pt(400, 1600), image.Pt(399, 0), "#ffffff")
	shots.assertPixel(t, "narrow", image.Pt(400, 900), image.Pt(9, 9), "#00ff00")
	if !bytes.Equal(shots.getShot(t, "shrunk").PNG, shots.getShot(t, "later").PNG) {
		t.Error("an image's pixels depend on which of its sizes was drawn first")
	}
	if r, g, b, _ := shots.decodeImage(t, "video").At(32, 32).RGBA(); r>>8 < 240 || g>>8 > 40 || b>>8 > 15 {
		t.Errorf("the video shows %d %d %d, and not the red that it starts with", r>>8, g>>8, b>>8)
	}
	again, _ := takeShots(t, v, site.Callbacks{ShouldCapture: func(name shot.Name) bool { return name != "poll@s" && name != "video@s" }})
	if differing := shots.listDiffering(again); differing != nil {
		t.Errorf("%s differ the second time", differing)
	}
}
