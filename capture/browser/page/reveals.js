// createRevealTracker finds the sections that a scroll listener shows in the viewport and hides again outside it, so
// that a full-page screenshot shows each as a user saw it.
function createRevealTracker() {
  const maxSampledDescendants = 20;
  // Each state has the names of the element's changed attributes, and samples of it when shown and when hidden.
  const states = new Map();
  const changes = new MutationObserver((records) => {
    for (const { target, attributeName } of records) {
      if (!states.has(target)) states.set(target, { names: new Set(), isConfirmed: false });
      states.get(target).names.add(attributeName);
    }
  });
  const isInViewport = (element) => Boolean(intersectBoxes(getBox(element), getViewportBox()));
  const measureOpacity = (element) => [element, ...[...element.querySelectorAll('*')].slice(0, maxSampledDescendants)]
    .reduce((sum, part) => sum + (isRendered(part) ? Number(getComputedStyle(part).opacity) : 0), 0);
  const readSample = (element) => ({ opacity: measureOpacity(element), attributes: new Map([...element.attributes].map(({ name, value }) => [name, value])) });
  const setAttributes = (element, names, { attributes }) => {
    for (const name of names) {
      // A content security policy may forbid the style attribute, but not its object.
      if (name === 'style') element.style.cssText = attributes.get(name) ?? '';
      else if (attributes.has(name)) element.setAttribute(name, attributes.get(name));
      else element.removeAttribute(name);
    }
  };

  return {
    watch: () => changes.observe(document, { subtree: true, attributes: true }),
    stopWatching: () => changes.disconnect(),
    takeSamples() {
      for (const [element, state] of states) {
        const sample = readSample(element);
        if (!isInViewport(element)) {
          if (sample.opacity < (state.shown?.opacity ?? Infinity)) state.hidden = sample;
        } else if (sample.opacity >= (state.shown?.opacity ?? 0) && !listAncestry(element).some(isFixed)) {
          // A spinner or a message also disappears, but it does not return with the viewport.
          state.isConfirmed ||= sample.opacity > state.hidden?.opacity && Boolean(state.shown || !scrollY);
          state.shown = sample;
        }
      }
    },
    // listUnconfirmed returns the elements that were shown in the viewport once, and are hidden now.
    listUnconfirmed: () => [...states].filter(([element, state]) => !state.isConfirmed && measureOpacity(element) < state.shown?.opacity &&
      element.isConnected && !isInViewport(element)).map(([element]) => element),
    // showSections gives each confirmed section that is hidden its shown attributes, for the current screenshot only.
    showSections() {
      for (const [element, { names, isConfirmed, shown, hidden }] of states) {
        const current = isConfirmed && readSample(element);
        if (!current || current.opacity >= shown.opacity || [...names].some((name) => current.attributes.get(name) !== hidden.attributes.get(name))) continue;
        setAttributes(element, names, shown);
        restorers.push(() => setAttributes(element, names, current));
      }
    },
  };
}
