package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/site"
)

const (
	// stepSettleTime is how far the page's clock runs after a step: past a debounce and an animation, but
	// not until a message fades.
	stepSettleTime = 1500 * time.Millisecond
	// While a condition is polled, the page's clock advances by clockStep every pollInterval of real time.
	clockStep    = 500 * time.Millisecond
	pollInterval = 100 * time.Millisecond
)

// wrapStepError adds the failed step and its line in redline.yaml to err.
func wrapStepError(step site.Step, err error) error {
	return fmt.Errorf("the step %q on line %d failed: %w", strings.TrimSpace(string(step.Action)+" "+step.Target), step.Line, err)
}

// runStep runs any step except a screenshot, and lets the page settle.
// reveals is set if a screenshot of more than the viewport follows.
func (t *tab) runStep(step site.Step, reveals bool) error {
	duration := stepSettleTime
	if step.Action == site.Wait && step.Target == "" {
		duration = step.Pause
	}
	t.reveals = false
	err := t.performAction(step)
	t.reveals = reveals
	if err == nil {
		err = t.settlePage(duration)
	}
	if err != nil {
		return wrapStepError(step, err)
	}
	return nil
}

func (t *tab) performAction(step site.Step) error {
	target, errTarget := t.replies.Fill(step.Target)
	text, errText := t.replies.Fill(step.Text)
	switch {
	case errTarget != nil || errText != nil:
		return errors.Join(errTarget, errText)
	case step.Action == site.Press:
		defer t.startWatchdog()()
		return t.simplifyError(t.page.Keyboard().Press(target))
	case step.Action == site.Wait && target == "":
		return t.sleepFor(step.Pause)
	case step.Action == site.Scroll && target == "":
		_, err := runCommand[struct{}](t, t.page.MainFrame(), "scroll", step.Offset)
		return t.simplifyError(err)
	}
	element, err := t.waitForVisible(target)
	if err != nil || step.Action == site.Wait {
		return err
	}
	return t.runWithClock(func() (err error) {
		switch step.Action {
		case site.Click:
			return element.Click()
		case site.Hover:
			return element.Hover()
		case site.Fill:
			return fillElement(element, text)
		case site.Scroll:
			_, err = element.Evaluate(`element => element.scrollIntoView({behavior: 'instant'})`, nil)
			return err
		}
		return fmt.Errorf("%q is not a step", step.Action)
	})
}

func fillElement(element playwright.Locator, text string) error {
	isSelect, err := element.Evaluate(`element => (element.control ?? element).localName === 'select'`, nil)
	if err != nil {
		return err
	}
	if isSelect != true {
		return element.Fill(text)
	}
	_, err = element.SelectOption(playwright.SelectOptionValues{ValuesOrLabels: &[]string{text}})
	return err
}

func (t *tab) locateVisible(selector string) playwright.Locator {
	return t.page.Locator(selector).Filter(playwright.LocatorFilterOptions{Visible: new(true)}).First()
}

// waitForVisible waits for the first visible match of selector.
func (t *tab) waitForVisible(selector string) (playwright.Locator, error) {
	element := t.locateVisible(selector)
	found, err := t.waitUntil(t.Profile.Timeout, func() (bool, error) { return element.IsVisible() })
	if err == nil && !found {
		err = fmt.Errorf("nothing visible matched it in %s", t.Profile.Timeout)
	}
	return element, err
}

// waitUntil advances the page's clock until condition is true, and returns false after timeout.
func (t *tab) waitUntil(timeout time.Duration, condition func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(timeout); ; {
		stop := t.startWatchdog()
		satisfied, err := condition()
		stop()
		if satisfied || err != nil && !isNavigationError(err) {
			return satisfied, t.simplifyError(err)
		}
		if time.Now().After(deadline) {
			return false, nil
		}
		if err := t.sleepFor(pollInterval); err != nil {
			return false, err
		}
		if err := t.settlePage(clockStep); err != nil {
			return false, err
		}
	}
}

// runWithClock advances the page's clock while action blocks, as a click does on a button that a timer enables.
func (t *tab) runWithClock(action func() error) error {
	done := make(chan error, 1)
	go func() { done <- action() }()
	// The clock must not move merely because the machine is busy.
	for wait := min(longPollTimeout, t.Profile.Timeout/2); ; wait = pollInterval {
		select {
		case err := <-done:
			if errors.Is(err, playwright.ErrTimeout) {
				return fmt.Errorf("it stayed covered, disabled or without that choice for %s", t.Profile.Timeout)
			}
			return t.simplifyError(err)
		case <-time.After(wait):
			if err := t.settlePage(clockStep); err != nil {
				return err
			}
		}
	}
}

func (t *tab) sleepFor(duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}
