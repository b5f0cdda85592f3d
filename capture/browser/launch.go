package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/site"
)

// blockedURL is a URL that Chromium refuses to open, for services that no flag disables.
const blockedURL = "http://127.0.0.1:1"

// chromiumFlags returns the flags of a browser for devices with a touch screen, or for those with a mouse.
func chromiumFlags(hasTouch bool) []string {
	// A full-page screenshot resets touch emulation to these settings while it is taken.
	pointerSettings := "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
	if hasTouch {
		pointerSettings = "primaryHoverType=1,availableHoverTypes=1,primaryPointerType=2,availablePointerTypes=2,maxTouchPoints=1"
	}
	// A second --disable-features replaces Playwright's, so the first two lines repeat that.
	features := []string{
		"AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,DialMediaRouteProvider,GlobalMediaControls,HttpsUpgrades,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning",
		"BlockOriginHeaderModificationOnRedirect,AvoidCorsURLLoaderRestartOnRedirect,Translate,AutoDeElevate,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,msForceBrowserSignIn,msEdgeUpdateLaunchServicesPreferredVersion",
		// Each tab would otherwise start processes for the address bar, and a spare renderer.
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument",
		"AutofillServerCommunication,PreconnectToSearch",
	}
	return []string{
		"--disable-features=" + strings.Join(features, ","),
		// The pixels must depend neither on the graphics card nor on what was drawn before.
		"--disable-gpu", "--disable-gpu-rasterization", "--disable-lcd-text", "--disable-partial-raster", "--font-render-hinting=none",
		"--disable-checker-imaging", "--disable-threaded-animation", "--disable-smooth-scrolling",
		// Animated images keep their first frame. This replaces Playwright's own flag.
		"--blink-settings=imageAnimationPolicy=2," + pointerSettings,
		"--no-pings", "--disable-domain-reliability",
		"--gaia-url=" + blockedURL, "--gcm-checkin-url=" + blockedURL, "--component-updater=url-source=" + blockedURL,
	}
}

// browserKind is what two variants must have in common to share a browser.
type browserKind struct {
	engine   site.Engine
	hasTouch bool
}

// launchBrowsers starts the browsers of each kind that a variant uses.
func (v *visit) launchBrowsers(ctx context.Context) error {
	for _, variant := range v.Profile.Variants {
		l, err := newBrowserVariant(variant, v.driver.Devices)
		if err != nil {
			return err
		}
		v.variants = append(v.variants, l)
	}
	// A third of a page's work is on its browser's one main thread, so a browser keeps three cores busy.
	browserCount := min((runtime.GOMAXPROCS(0)+2)/3, maxTabs/2)
	if v.Profile.Server != "" {
		browserCount = 1
	}
	running := map[browserKind][]playwright.Browser{}
	for i, l := range v.variants {
		kind := browserKind{engine: l.Engine, hasTouch: l.Engine == site.Chromium && l.device.HasTouch}
		for len(running[kind]) < browserCount {
			browser, err := v.startBrowser(ctx, kind)
			if err != nil {
				return err
			}
			v.driver.addBrowser(browser)
			running[kind] = append(running[kind], browser)
		}
		v.variants[i].browsers = running[kind]
	}
	return nil
}

func (v *visit) startBrowser(ctx context.Context, kind browserKind) (playwright.Browser, error) {
	// The driver receives SIGINT too, but Redline closes the browser itself.
	options := playwright.BrowserTypeLaunchOptions{HandleSIGINT: new(false)}
	browserType := v.driver.Chromium
	hint := "check the connection"
	switch kind.engine {
	case site.Firefox:
		browserType = v.driver.Firefox
		options.FirefoxUserPrefs = map[string]any{"image.animation_mode": "none"}
	case site.WebKit:
		browserType = v.driver.WebKit
	default:
		options.Args = chromiumFlags(kind.hasTouch)
		hint = "install Chrome, Edge or Chromium, or name one in REDLINE_BROWSER"
		// Containers, and several Linux distributions, do not allow the sandbox.
		options.ChromiumSandbox = new(runtime.GOOS != "linux")
	}
	if v.Profile.Server != "" {
		return v.connectToServer(browserType, options.Args)
	}
	path := browserType.ExecutablePath()
	if browserType == v.driver.Chromium {
		installed, err := findChromium()
		if err != nil {
			return nil, err
		}
		if installed != "" {
			path = installed
		}
		options.ExecutablePath = &path
	}
	if !pathExists(path) {
		v.ReportStatus("Downloading " + browserType.Name())
		if err := v.driver.downloadBrowser(ctx, browserType.Name()); err != nil {
			return nil, fmt.Errorf("%s is not installed and could not be downloaded; %s", browserType.Name(), hint)
		}
	}
	browser, err := browserType.Launch(options)
	if err != nil && strings.Contains(err.Error(), "missing dependencies") {
		return nil, fmt.Errorf("%s needs system libraries; install them with: npx playwright@%s install-deps %[1]s",
			browserType.Name(), driverVersion)
	} else if err != nil {
		return nil, fmt.Errorf("the browser at %s does not start", path)
	}
	return browser, nil
}

func (v *visit) connectToServer(browserType playwright.BrowserType, flags []string) (playwright.Browser, error) {
	server, err := v.replies.Fill(v.Profile.Server)
	if err != nil {
		return nil, err
	}
	launch, _ := json.Marshal(map[string][]string{"args": append([]string{}, flags...)})
	options := playwright.BrowserTypeConnectOptions{
		Timeout: toMilliseconds(v.Profile.Timeout),
		Headers: map[string]string{"x-playwright-launch-options": string(launch)},
	}
	if isLoopback(v.base) {
		// The server's browser may reach this site on this machine, and nothing else here.
		options.ExposeNetwork = &v.base.Host
	}
	browser, err := browserType.Connect(server, options)
	if err == nil {
		return browser, nil
	}
	// Hosted services put their API key in the query.
	server, _, _ = strings.Cut(server, "?")
	if strings.Contains(err.Error(), "version mismatch") {
		return nil, fmt.Errorf("the Playwright server at %s must be version %s", server, driverVersion)
	}
	return nil, fmt.Errorf("the Playwright server at %s cannot be reached: %s", server, v.describeError(err))
}
