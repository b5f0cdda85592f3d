package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"
)

// Launcher starts Chromium with other text rendering than captures have, for generating test images.
type Launcher struct{ driver *driver }

// StartLauncher starts the driver. The caller must call Close.
func StartLauncher(ctx context.Context) (Launcher, error) {
	started, err := startDriver(ctx, func(string) {})
	return Launcher{started}, err
}

// LaunchChromium starts the installed Chromium, with textFlags in place of the flags that fix how text is drawn.
func (l Launcher) LaunchChromium(textFlags []string, environment map[string]string) (playwright.Browser, error) {
	path, err := findChromium()
	if err != nil {
		return nil, err
	}
	flags := slices.DeleteFunc(chromiumFlags(false), func(flag string) bool {
		return flag == "--disable-lcd-text" || strings.HasPrefix(flag, "--font-render-hinting")
	})
	options := playwright.BrowserTypeLaunchOptions{ExecutablePath: &path, Args: append(flags, textFlags...), Env: environment}
	browser, err := l.driver.Chromium.Launch(options)
	if err != nil {
		return nil, fmt.Errorf("chromium at %q does not start: %w", path, err)
	}
	l.driver.addBrowser(browser)
	return browser, nil
}

// Close stops the driver and its browsers.
func (l Launcher) Close() { l.driver.stopProcess() }
