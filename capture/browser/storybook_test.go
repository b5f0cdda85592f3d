package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"redline/internal/shot"
)

func TestEveryStoryGetsItsOwnPortableName(t *testing.T) {
	if name := buildStoryName("forms-button--primary"); name != "forms-button/primary" {
		t.Errorf("an ordinary id gives %q", name)
	}
	ids := []string{"ui:button--primary", "ui?button--primary", `back\slash--a`, "aux--primary", "../up--a", "--", "", strings.Repeat("é:", 400)}
	idByName := map[shot.Name]string{}
	for _, id := range ids {
		name := buildStoryName(id)
		if err := cmp.Or(name.Validate(), name.CheckPortable()); err != nil {
			t.Errorf("id %q: %v", id, err)
		}
		if other, found := idByName[name]; found {
			t.Errorf("ids %q and %q both give %q", other, id, name)
		}
		idByName[name] = id
	}
}

// mockPreview has the parts of Storybook's iframe.html that Redline reads.
const mockPreview = `<body class=sb-show-main><h1 id=error-message hidden></h1><div id=storybook-root style="padding: 50px"></div><script>
	const marker = '` + marker + `', root = document.getElementById('storybook-root'), listeners = {};
	const currentRender = { phase: 'finished', story: { parameters: {} } }, { story } = currentRender;
	window.__STORYBOOK_PREVIEW__ = { currentRender };
	window.__STORYBOOK_ADDONS_CHANNEL__ = { on(type, listener) { listeners[type] = listener } };
	({
		slow() { currentRender.phase = 'rendering'; setTimeout(() => { root.innerHTML = marker; currentRender.phase = 'finished' }, 4200) },
		portal() { root.innerHTML = marker; document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; left: 200px; top: 200px">' + marker + '</div>') },
		narrow() { Object.assign(story, { storyGlobals: { viewport: { value: 'mobile1', isRotated: true } } }); root.append(innerWidth + 'x' + innerHeight) },
		disabled() { story.parameters.chromatic = { disableSnapshot: true } },
		broken() { document.body.className = 'sb-show-errordisplay'; document.body.firstChild.textContent = 'no label' },
		played() { listeners.playFunctionThrewException({ message: 'expected \x1b[32m1\x1b[39m\n\nreceived 2' }) },
	})[new URLSearchParams(location.search).get('id').split('--')[1]]()</script>`

func TestARunningStorybookGivesItsStories(t *testing.T) {
	t.Parallel()
	entries := `"a--docs": {"type": "docs"}, "a--untested": {"type": "story", "tags": ["dev"]}`
	for _, id := range strings.Fields("a--slow a--portal a--narrow a--disabled a--broken a--played old--slow") {
		entries += fmt.Sprintf(`, %q: {"type": "story", "tags": ["dev", "test"]}`, id)
	}
	mux := newPageMux(map[string]string{"/sb/": "the manager", "/sb/iframe.html": mockPreview})
	mux.HandleFunc("/sb/index.json", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"v": 5, "entries": {%s}}`, entries)
	})
	shots := takeAllShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, mux)+"/sb/?path=/story/a--slow\ncrawl: {except: old}")))
	shots.assertNames(t, "a/broken a/narrow a/played a/portal a/slow")
	shots.assertSize(t, "a/slow", 52, 52)
	shots.assertMarkers(t, "a/slow", 1)
	shots.assertMarkers(t, "a/portal", 2)
	shots.assertText(t, "a/narrow", "568x320")
	shots.assertError(t, "a/broken", "the story failed: no label")
	shots.assertError(t, "a/played", "the story failed: expected 1\n\nreceived 2")
}

func TestTheStoryIndexSelectsStories(t *testing.T) {
	for index, expected := range map[string]string{
		`{"entries": {"b": {"type": "story", "tags": ["story"]}, "a": {"type": "story", "importPath": "./a.js"}, "c": {"type": "story", "tags": ["!test"]}}}`: "map[a:a.js b:] <nil>",
		`{"entries": {"a": {"type": "story", "tags": ["dev"]}}}`: "map[] it lists no stories, or only stories with the tag !test",
		`{"entries": [1]}`: "map[] it is not Storybook's list of stories",
		`<html>`:           "map[] it is not Storybook's list of stories",
	} {
		if actual := fmt.Sprint(parseStoryIndex(index)); actual != expected {
			t.Errorf("index %s gives %q, expected %q", index, actual, expected)
		}
	}
}
