// createSettler returns the function that settles a page. It yields whenever the page may have started a
// request, and is called again once the network is idle, so that requests take no time on the page's clock.
function createSettler(clock, work, stopMotion, visibility, revealTracker) {
  // Time for loaders and charts to finish, but not for a carousel's next slide or a message's fading.
  const loadDuration = 3500;
  // A page that grows this often as it is scrolled is endless.
  const maxGrowthCount = 3;
  // A page that starts more requests than this is polling, and its clock no longer waits for it.
  const maxNetworkWaits = 60;
  const maxMissedTargets = 30, maxContainerSteps = 40, maxRevealedSections = 100;
  // frameInterval lets a requestAnimationFrame callback run.
  const frameInterval = 32;
  // throttleInterval lets a throttled scroll listener run.
  const throttleInterval = 120;
  const scrolledContainers = new WeakSet();
  let loaded = false, scrolledRoute, round, generator, networkWaitCount;

  async function* waitForIdle() {
    for (let turns = 0; turns < 8; turns++) {
      work.changed = false;
      stopMotion();
      await waitForFrame();
      await work.done();
      if (!work.changed) break;
    }
    document.documentElement?.getBoundingClientRect(); // forces layout, which requests the fonts
    yield;
  }

  async function* advanceClockTo(time) {
    let ran = false;
    for (work.requestStarted = false; clock.tick(time); ran = true) {
      await work.done();
      if (work.requestStarted && networkWaitCount++ < maxNetworkWaits) {
        yield;
        await work.done();
        work.requestStarted = false;
      }
    }
    if (ran) yield* waitForIdle();
  }

  async function* scrollAndWait(container, top, pause) {
    container.scroll({ top, behavior: 'instant' });
    yield* waitForIdle();
    yield* advanceClockTo(clock.now() + pause);
  }

  const centerAndWait = (target, pause) => scrollAndWait(document.scrollingElement, scrollY + getBox(target).top + (getBox(target).height - innerHeight) / 2, pause);

  // scrollToEnd scrolls container to its end, for what scripts load or reveal on sight.
  async function* scrollToEnd(container, scrollStep, maxHeight, duration) {
    const pause = Math.min(250, Math.floor(duration * scrollStep / container.scrollHeight));
    for (let at = 0, growthCount = 0; at + container.clientHeight < container.scrollHeight && at < maxHeight && growthCount < maxGrowthCount;) {
      const before = container.scrollHeight;
      at += scrollStep;
      yield* scrollAndWait(container, at, pause);
      if (container === document.scrollingElement) revealTracker.takeSamples();
      if (at + container.clientHeight + minOverflow >= before && container.scrollHeight > before + scrollStep / 2) growthCount++;
    }
  }

  async function* scrollThroughPage(duration) {
    const page = document.scrollingElement, from = scrollY;
    if (!work.watchesScroll || !page || page.scrollHeight <= innerHeight || page.scrollHeight > maxImageSide) return;
    const initiallyUnseen = new Set(visibility.listUnseen()), initialHeight = page.scrollHeight;
    revealTracker.watch();
    yield* scrollToEnd(page, Math.ceil(innerHeight * 0.8), maxImageSide, duration);
    // An observer with a high threshold or a negative margin may need its target in the middle of the viewport.
    const missed = visibility.listUnseen().filter((target) => initiallyUnseen.has(target) && getBox(target).bottom + scrollY <= initialHeight && isReachable(target));
    for (const target of missed.slice(0, maxMissedTargets)) yield* centerAndWait(target, 0);
    yield* scrollAndWait(page, from, 0);
  }

  // confirmReveals scrolls again to each section that has been hidden since it was in the viewport.
  async function* confirmReveals() {
    const from = scrollY;
    revealTracker.takeSamples();
    const sections = revealTracker.listUnconfirmed().slice(0, maxRevealedSections);
    for (const section of sections) {
      if (!revealTracker.listUnconfirmed().includes(section)) continue;
      yield* centerAndWait(section, throttleInterval);
      revealTracker.takeSamples();
    }
    if (sections.length) {
      yield* scrollAndWait(document.scrollingElement, from, throttleInterval);
      revealTracker.takeSamples();
    }
    revealTracker.stopWatching();
  }

  async function* scrollThroughContainers(duration) {
    const isWatched = (scroller) => work.watchesScroll || work.watchesInnerScroll || scroller.onscroll;
    const scrollers = findScrollers(axes.y).filter((scroller) => isWatched(scroller) && !scrolledContainers.has(scroller));
    for (const scroller of scrollers) {
      scrolledContainers.add(scroller);
      const from = scroller.scrollTop, pageFrom = scrollY, isTextReplaced = watchTextRemoval(scroller);
      const height = Math.min(scroller.scrollHeight, maxScrollerHeight);
      if (!intersectBoxes(getBox(scroller), getViewportBox())) scrollBy({ top: getBox(scroller).top, behavior: 'instant' });
      yield* scrollToEnd(scroller, Math.ceil(Math.max(scroller.clientHeight * 0.8, height / maxContainerSteps)), maxScrollerHeight, duration / scrollers.length);
      // A list that started at its end, as a chat does, is back there now.
      if (Math.abs(scroller.scrollTop - from) < scroller.clientHeight) yield* scrollAndWait(scroller, from ? 0 : scroller.scrollHeight, frameInterval);
      if (isTextReplaced()) virtualLists.add(scroller);
      scroll({ top: pageFrom, behavior: 'instant' });
      yield* scrollAndWait(scroller, from, frameInterval);
    }
  }

  // The browser would follow a refresh by the real clock.
  function followMetaRefresh() {
    const [, delay, address] = document.querySelector('meta[http-equiv=refresh i]')?.content.match(/^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i) ?? [];
    if (address && delay * 1000 <= loadDuration) location.replace(address);
  }

  async function* settle({ duration, fullPage, reveals }) {
    visibility.setHolding(reveals);
    const start = clock.now(), fresh = !loaded;
    if (fresh) {
      loaded = true;
      duration = loadDuration;
      if (document.readyState !== 'complete') await waitAtMost(waitForEvent(window, 'load'), 1000);
      work.watch();
      followMetaRefresh();
    }
    yield* waitForIdle();
    // What a timer starts needs a real frame, so the clock runs in stages.
    for (const share of [0.02, 0.15]) yield* advanceClockTo(start + Math.ceil(duration * share));
    const scrollsPage = fullPage && window === top && scrolledRoute !== location.pathname + location.hash;
    if (scrollsPage) {
      scrolledRoute = location.pathname + location.hash;
      disableContentVisibility();
      yield* scrollThroughPage(duration * 0.25);
    }
    if (reveals && window === top) yield* scrollThroughContainers(duration * 0.2);
    for (const share of [0.45, 0.7, 1]) yield* advanceClockTo(start + Math.ceil(duration * share));
    if (scrollsPage) yield* confirmReveals();
    // A response that arrived last may need a zero-delay timer to render.
    yield* advanceClockTo(clock.now());
    if (document.fonts.status === 'loading') {
      await waitAtMost(document.fonts.ready, 5000);
      yield* waitForIdle();
    }
    if (fresh && fullPage) findFixed().filter(isRendered).forEach((element) => initialFixed.add(element));
  }

  return async (options) => {
    if (round !== options.round) {
      round = options.round;
      generator = settle(options);
      networkWaitCount = 0;
    }
    return (await generator.next()).done;
  };
}
