package browser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/mxschmitt/playwright-go"

	"redline/capture/site"
)

// browserVariant is a variant with its device and browsers.
type browserVariant struct {
	site.Variant
	device   playwright.DeviceDescriptor
	browsers []playwright.Browser
}

func newBrowserVariant(variant site.Variant, presets map[string]*playwright.DeviceDescriptor) (browserVariant, error) {
	handheld := func(preset string, width, height int) *playwright.DeviceDescriptor {
		return &playwright.DeviceDescriptor{
			UserAgent:         presets[preset].UserAgent,
			Viewport:          &playwright.Size{Width: width, Height: height},
			DeviceScaleFactor: 2,
			IsMobile:          true,
			HasTouch:          true,
		}
	}
	devices := maps.Clone(presets)
	devices[site.Desktop] = &playwright.DeviceDescriptor{Viewport: &playwright.Size{Width: 1280, Height: 800}, DeviceScaleFactor: 1}
	devices[site.Tablet] = handheld("Galaxy Tab S4", 820, 1180)
	devices[site.Phone] = handheld("Pixel 7", 390, 844)

	// "iphone-15" is the iPhone 15.
	separatorRemover := strings.NewReplacer(" ", "", "-", "", "_", "")
	requested := separatorRemover.Replace(strings.ToLower(cmp.Or(variant.Device, site.Desktop)))
	distance := func(name string) int {
		return levenshtein.ComputeDistance(requested, separatorRemover.Replace(strings.ToLower(name)))
	}
	names := slices.SortedFunc(maps.Keys(devices), func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) })
	if distance(names[0]) > 0 {
		return browserVariant{}, fmt.Errorf(
			"there is no device %q; the nearest names are %q, %q and %q, and there are also desktop, tablet and phone",
			variant.Device, names[0], names[1], names[2])
	}
	device := *devices[names[0]]
	if variant.Width != 0 || variant.Height != 0 {
		device.Viewport = &playwright.Size{Width: cmp.Or(variant.Width, device.Viewport.Width), Height: cmp.Or(variant.Height, device.Viewport.Height)}
		device.Screen = nil
	}
	device.DeviceScaleFactor = cmp.Or(variant.Scale, device.DeviceScaleFactor)
	// Firefox has no mobile layout.
	device.IsMobile = device.IsMobile && variant.Engine != site.Firefox
	return browserVariant{Variant: variant, device: device}, nil
}

func (l browserVariant) buildContextOptions(profile site.Profile) playwright.BrowserNewContextOptions {
	options := playwright.BrowserNewContextOptions{
		Viewport:          l.device.Viewport,
		Screen:            l.device.Screen,
		DeviceScaleFactor: &l.device.DeviceScaleFactor,
		IsMobile:          &l.device.IsMobile,
		HasTouch:          &l.device.HasTouch,
		ColorScheme:       new(playwright.ColorScheme(cmp.Or(l.Scheme, site.Light))),
		Locale:            &profile.Locale,
		TimezoneId:        &profile.TimeZone,
		ReducedMotion:     playwright.ReducedMotionReduce,
		ServiceWorkers:    playwright.ServiceWorkerPolicyBlock,
		AcceptDownloads:   new(false),
	}
	if l.device.UserAgent != "" {
		options.UserAgent = &l.device.UserAgent
	}
	return options
}
