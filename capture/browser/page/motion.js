// createMotionStopper returns a function that stops all that moves by itself, and starts all that loads lazily.
function createMotionStopper(work) {
  const overlays = `vite-error-overlay, vite-plugin-checker-error-overlay, nextjs-portal, #__next-build-watcher, astro-dev-toolbar,
    #webpack-dev-server-client-overlay, #react-refresh-overlay, #nuxt-devtools-container, #__vue-devtools-container__,
    .tsqd-parent-container, vercel-live-feedback, #__bs_notify__, #djDebug, .sf-toolbar, .phpdebugbar, .profiler-results`;
  // An adopted sheet adds no element that could break hydration, and no content security policy blocks it.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${overlays} { display: none !important }
    * { caret-color: transparent !important; scrollbar-width: none !important; scroll-behavior: auto !important }
    progress:indeterminate { appearance: none }`);
  const rewound = new WeakSet();

  const stopAnimations = (animations) => {
    for (const animation of animations) {
      // One that follows the scroll position has no end in milliseconds, and stands still already.
      const end = animation.effect?.getComputedTiming().endTime;
      if (typeof end !== 'number' || !animation.playbackRate) continue;
      if (end === Infinity) animation.cancel();
      else if (animation.playState === 'running') animation.finish();
    }
  };
  const stopVideo = (video) => {
    const started = video.autoplay || !video.paused || video.played.length;
    if (rewound.has(video) && video.paused && !video.currentTime) return;
    if (!started && (video.poster || video.preload === 'none')) return;
    rewound.add(video);
    video.pause();
    if (video.error || video.networkState === video.NETWORK_EMPTY || video.networkState === video.NETWORK_NO_SOURCE) return;
    work.track((async () => {
      if (video.readyState < video.HAVE_METADATA) await waitForEvent(video, 'loadedmetadata', 'error');
      video.currentTime = 0;
      if (video.seeking) await waitForEvent(video, 'seeked', 'error');
    })(), 5000);
  };
  addListener(window, 'play', ({ target }) => target.pause?.(), true);

  return () => {
    const all = listRoots();
    for (const root of all) {
      if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
      stopAnimations(root.getAnimations());
    }
    for (const element of queryAllRoots('[loading=lazy i], img[decoding=async i], video, marquee, svg:has(animate, animateTransform, animateMotion, set), :focus', all)) {
      if (element.loading === 'lazy') element.loading = 'eager';
      if (element.decoding === 'async') element.decoding = 'sync';
      if (element.localName === 'video') stopVideo(element);
      if (element.localName === 'marquee' && element.scrollAmount) element.replaceWith(Object.assign(element.cloneNode(true), { scrollAmount: 0 }));
      if (element.spellcheck && element.matches(':read-write')) element.spellcheck = false;
      element.pauseAnimations?.();
      element.setCurrentTime?.(0);
    }
  };
}

// createFreezer returns the object that freezes the page for a screenshot. For a full-page screenshot, the page is
// rearranged and Chromium resizes the window for a moment, which neither scripts nor transitions must react to.
function createFreezer(stopMotion) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('*, ::before, ::after { transition-duration: 0s !important; transition-delay: 0s !important; overflow-anchor: none !important }');
  let frozen = false;
  const suppressEvent = (change) => frozen && change.stopImmediatePropagation();
  addListener(window, 'resize', suppressEvent, true);
  addListener(visualViewport, 'resize', suppressEvent, true);
  for (const type of ['scroll', 'scrollend']) addListener(window, type, (event) => virtualLists.has(event.target) || suppressEvent(event), true);
  addListener(window, 'animationstart', () => frozen && stopMotion(), true);
  wrapMethod(window, 'matchMedia', (call, args) => {
    const query = call(...args);
    if (query) addListener(query, 'change', suppressEvent);
    return query;
  });
  window.ResizeObserver = new Proxy(ResizeObserver, {
    construct: (target, [callback], kind) => Reflect.construct(target, [function (...args) { if (!frozen) callback.apply(this, args); }], kind),
  });
  return {
    isFrozen: () => frozen,
    setFrozen(freeze) {
      stopMotion();
      frozen = freeze;
      for (const root of listRoots()) root.adoptedStyleSheets = [...root.adoptedStyleSheets.filter((other) => other !== sheet), ...(freeze ? [sheet] : [])];
    },
  };
}

// Chromium shrinks a JPEG from a larger drawing of it if it happens to have made one already, and otherwise
// from the file, with other results. So each smaller size of one is shown from a copy of its own.
async function isolateJpegSizes() {
  const halvings = (image) => Math.max(0, Math.floor(Math.log2(image.naturalWidth / (image.width * devicePixelRatio))));
  const shown = queryAllRoots('img').filter((image) => image.width && image.naturalWidth && image.checkVisibility()), fewest = new Map();
  for (const image of shown) fewest.set(image.currentSrc, Math.min(fewest.get(image.currentSrc) ?? Infinity, halvings(image)));
  await Promise.allSettled(shown.filter((image) => halvings(image) > fewest.get(image.currentSrc)).map(async (image) => {
    const { width, height } = image, copy = new Image();
    const file = await (await realFetch(image.currentSrc, { cache: 'force-cache' })).blob();
    if (file.type !== 'image/jpeg') return;
    copy.src = URL.createObjectURL(file);
    // decode() would make a full-size drawing of the copy, which Chromium then keeps for an unknown time.
    await waitForEvent(copy, 'load', 'error');
    if (!copy.naturalWidth) return;
    const undo = overrideStyles(image, { content: `url(${copy.src})` });
    if (image.width !== width || image.height !== height) undo();
  }));
}

// disableContentVisibility undoes content-visibility: auto, which leaves blank what is off the screen.
function disableContentVisibility() {
  for (const element of queryAllRoots('*')) {
    if (getComputedStyle(element).contentVisibility !== 'auto') continue;
    element.style.setProperty('content-visibility', 'visible', 'important');
    element.style.setProperty('contain', 'layout style paint');
  }
}
