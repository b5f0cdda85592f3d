package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"redline/internal/fileretry"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"
)

const (
	// driverVersion is the Playwright version that go.mod's playwright-go requires.
	driverVersion = "1.64.1"
	// nodeVariable gives playwright-go the path of an installed Node.
	nodeVariable = "PLAYWRIGHT_NODEJS_PATH"
	// stopTimeout is how long the driver may take to exit before it is killed, along with its browsers.
	stopTimeout = 5 * time.Second
)

// playwright-go keeps its logger in a global, which it sets whenever it is given options.
var optionsMutex sync.Mutex

// driver is the Node process that runs the browsers.
type driver struct {
	*playwright.Playwright
	cli      *playwright.PlaywrightDriver
	mutex    sync.Mutex
	browsers []playwright.Browser
	stopOnce sync.Once
}

func runWithoutLogs[T any](directory string, use func(...*playwright.RunOptions) (T, error)) (T, error) {
	optionsMutex.Lock()
	defer optionsMutex.Unlock()
	return use(&playwright.RunOptions{DriverDirectory: directory, Stdout: io.Discard, Stderr: io.Discard, Logger: slog.New(slog.DiscardHandler)})
}

func startDriver(ctx context.Context, report func(string)) (*driver, error) {
	directory, err := getDriverDirectory(ctx)
	if err == nil {
		err = installDriver(ctx, directory, report)
	}
	if err != nil {
		return nil, fmt.Errorf("the browser driver could not be set up: %w", err)
	}
	d := &driver{}
	d.cli, err = runWithoutLogs(directory, playwright.NewDriver)
	if err == nil {
		d.Playwright, err = runWithoutLogs(directory, playwright.Run)
	}
	if err != nil {
		return nil, fmt.Errorf("the browser driver does not start; delete %s to have it set up again (%w)", directory, err)
	}
	return d, nil
}

// getDriverDirectory also selects the Node to use. A driver that bundles Node has a separate directory.
func getDriverDirectory(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	directory := filepath.Join(cache, "redline", "playwright-"+driverVersion)
	if os.Getenv(nodeVariable) != "" {
		return directory, nil
	}
	if node := findNode(ctx); node != "" {
		return directory, os.Setenv(nodeVariable, node)
	}
	return directory + "-node", ctx.Err()
}

// installDriver creates directory atomically.
func installDriver(ctx context.Context, directory string, report func(string)) error {
	if pathExists(directory) {
		return nil
	}
	report("Setting up the browser driver")
	if err := os.MkdirAll(filepath.Dir(directory), 0o755); err != nil {
		return err
	}
	lock := flock.New(directory + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	// A download cannot be cancelled, so it holds the lock until it ends, even after ctx is done.
	done := make(chan error, 1)
	go func() { done <- errors.Join(downloadDriver(directory), lock.Unlock()) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func downloadDriver(directory string) error {
	if pathExists(directory) {
		return nil
	}
	partial := directory + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	tool, err := runWithoutLogs(partial, playwright.NewDriver)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(partial, 0o755), tool.DownloadDriver()); err != nil {
		return err
	}
	return fileretry.Rename(partial, directory)
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// downloadBrowser downloads Playwright's own build of a browser.
func (d *driver) downloadBrowser(ctx context.Context, engine string) error {
	// Other Playwright versions share the directory, so their builds must not be garbage-collected.
	cmd := d.cli.Command("install", "--no-shell", engine)
	cmd.Env = append(os.Environ(), "PLAYWRIGHT_SKIP_BROWSER_GC=1")
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	return cmd.Wait()
}

func (d *driver) addBrowser(browser playwright.Browser) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.browsers = append(d.browsers, browser)
}

func (d *driver) hasDisconnectedBrowser() bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.ContainsFunc(d.browsers, func(browser playwright.Browser) bool { return !browser.IsConnected() })
}

// stopProcess returns once the driver has exited. Errors from closing are ignored, since stopTimeout kills it.
func (d *driver) stopProcess() {
	d.stopOnce.Do(func() {
		if process, err := os.FindProcess(d.Pid()); err == nil {
			defer time.AfterFunc(stopTimeout, func() { _ = process.Kill() }).Stop()
		}
		d.mutex.Lock()
		defer d.mutex.Unlock()
		for _, browser := range d.browsers {
			_ = browser.Close()
		}
		_ = d.Stop()
	})
}
