const { maxImageSide } = setup;
try {
  restoreStorage(setup.storage);
} catch {
  // A sandboxed frame has no storage.
}
seedRandomness(!setup.signingIn);
const work = trackPendingWork();
const stopMotion = createMotionStopper(work);
const freezer = createFreezer(stopMotion);
// A frozen frame still learns that it is on the screen, since many embeds render only then.
const visibility = createVisibilityHolder(() => freezer.isFrozen() && window === top);
const revealTracker = createRevealTracker();
const paintMasks = createMaskPainter();
const listProblems = trackProblems();
const clock = freezeClock(setup.now);
const { stringify, parse } = JSON;

// After clearSession, unload handlers must not store anything.
let leaving = false;
for (const type of ['beforeunload', 'pagehide', 'visibilitychange', 'unload']) {
  addListener(window, type, (event) => leaving && event.stopImmediatePropagation(), true);
}

// target is the element of an element shot, and tiles generates the rest of the current screenshot.
let target, tiles;

const commands = {
  settle: createSettler(clock, work, stopMotion, visibility, revealTracker),
  async freeze({ fullPage, cropsToContent }) {
    if (setup.chromium) await waitAtMost(isolateJpegSizes(), window === top ? 15000 : 3000);
    freezer.setFrozen(true);
    if (fullPage) revealTracker.showSections();
    paintMasks();
    const arrangement = fullPage && arrangePage(target), page = measureArea(fullPage);
    const content = target ? getBox(target) : cropsToContent && measurePaintedBox();
    const clip = content ? intersectBoxes(roundBoxOut(content), page) : page;
    tiles = arrangement && clip && generateTiles(arrangement, clip);
    return { page, clip, frameOverflow: arrangement ? measureFrameOverflow(arrangement.isExpanded) : 0, ...listProblems() };
  },
  async nextTile() {
    const tile = tiles?.next?.().value;
    if (tile) await waitForFrame();
    return tile && { ...tile, page: measureArea(true) };
  },
  // A frame that has just come on the screen is laid out in its first frames, and painted after those.
  async waitForPaint() {
    for (let round = 0; round < 2; round++) await waitForFrame(2000);
  },
  async unfreeze() {
    const hasChanges = restorers.length > 0;
    while (restorers.length) restorers.pop()();
    masked.clear();
    frameOverflows.clear();
    target = undefined;
    // The scroll events of the restored offsets are dispatched in the next frame.
    if (hasChanges) await waitForFrame();
    freezer.setFrozen(false);
  },
  scroll: scrollMainContainer,
  clearSession() {
    leaving = true;
    window.name = '';
    sessionStorage.clear();
    sessionStorage.removeItem(restoredKey);
  },
  describe: (options) => describeDocument(options, masked),
  links,
  sessionStorage: () => Object.entries(sessionStorage).filter(([name]) => name !== restoredKey).map(([name, value]) => ({ name, value })),
  hasDatabase: async () => (await indexedDB.databases()).length > 0,
  story: setup.stories && createStoryReader(),
};

Object.defineProperty(window, '__redline', {
  value: {
    run: async (name, argument) => stringify((await commands[name](parse(argument))) ?? null),
    mask(elements) {
      elements.forEach((element) => masked.add(element));
      if (freezer.isFrozen()) paintMasks();
    },
    hide: (elements) => elements.forEach((element) => overrideStyles(element, { opacity: '0' })),
    setTarget(element) { target = element; },
    setFrameOverflow: (frame, overflow) => { frameOverflows.set(frame, overflow); },
    addClosedRoot(root) {
      closedRoots.set(root.host, root);
      stopMotion();
    },
    shows: (element) => isRendered(element) && ![...masked].some((mask) => mask.contains(element)),
  },
});
