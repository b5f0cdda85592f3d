// frameOverflows holds the height of the content that each iframe element hides, as its own document reports it.
const frameOverflows = new Map();
// initialFixed holds the elements that were fixed and visible when the page loaded.
const initialFixed = new WeakSet();

const findFixed = () => queryAllRoots('*').filter((element) => isFixed(element) && element.checkVisibility());

// isFloating reports whether a fixed element belongs at the current scroll offset, as a tooltip does, and not at the top of the page.
function isFloating(element) {
  const edgeMargin = 32, { top, bottom } = getBox(element);
  return !initialFixed.has(element) && top > edgeMargin && bottom < innerHeight - edgeMargin;
}

// canExpand is false for a virtual list, which would stay empty, and for a menu, which would cover the content under it.
function canExpand(scroller) {
  const positioned = listAncestry(scroller).findLast(isOutOfFlow), box = positioned && getBox(positioned);
  return !virtualLists.has(scroller) && (!positioned || positioned.matches(':modal') || box.height * 2 > innerHeight);
}

// pinToDocument keeps fixed and sticky elements where they are with the window scrolled to the top, and floating ones
// where they are at floatingOffset. It returns the function that scrolls the window.
function pinToDocument(floating, floatingOffset, pagedScrollers) {
  const pins = findFixed().map((element) => {
    const box = getBox(element);
    // A closed drawer, or a header that has slid away, would appear outside the viewport.
    if (box.width && box.height && !intersectBoxes(box, getViewportBox())) overrideStyles(element, { opacity: '0' });
    return { element, top: box.top + (floating.includes(element) ? floatingOffset : 0) };
  });
  const stickyBoxes = queryAllRoots('*')
    .filter((element) => getComputedStyle(element).position === 'sticky' && !pagedScrollers.some((scroller) => containsFlat(scroller, element)))
    .map((element) => ({ element, box: getBox(element) }));
  for (const { element, box } of stickyBoxes) {
    overrideStyles(element, { position: 'relative', inset: 'auto', isolation: 'isolate' });
    overrideStyles(element, { top: `${box.top - getBox(element).top}px`, left: `${box.left - getBox(element).left}px` });
  }
  return (top) => {
    scroll({ top, behavior: 'instant' });
    for (const pin of pins) moveDown(pin.element, pin.top - scrollY - getBox(pin.element).top);
  };
}

// arrangePage lays the page out for a screenshot of all of it, or of target. It returns the scroll containers that
// still hide content, and the function that scrolls the window without moving anything in the document.
function arrangePage(target) {
  const isTop = window === top;
  const clipsTarget = (scroller) => containsFlat(scroller, target) &&
    (getBox(target).top < getBox(scroller).top - 1 || getBox(target).bottom > getBox(scroller).bottom + 1);
  const isShown = (scroller) => !target || containsFlat(target, scroller);
  const frames = [...frameOverflows.keys()].filter((frame) => frame.scrolling !== 'no' && isReachable(frame));
  const vertical = [...findScrollers(axes.y), ...frames].filter((scroller) => isShown(scroller) || clipsTarget(scroller));
  const paged = vertical.filter((scroller) => isTop && isShown(scroller) && !frameOverflows.has(scroller) && !canExpand(scroller));
  const expanded = vertical.filter((scroller) => !paged.some((other) => containsFlat(other, scroller)));

  // The content stays under the pointer, so that hover states and tooltips are kept.
  const scrollOffset = isTop ? scrollY + Math.max(0, ...expanded.map((scroller) => scroller.scrollTop)) : 0;
  const isScrolled = scrollX !== 0 || scrollY !== 0;
  const fixedElements = expanded.length || isScrolled ? findFixed() : [], floating = fixedElements.filter(isFloating);
  if (isScrolled) {
    saveScrollOffset(document.scrollingElement);
    scroll({ left: 0, top: 0, behavior: 'instant' });
  }
  expanded.forEach(saveScrollOffset);
  const footers = fixedElements.filter((element) => !floating.includes(element));
  for (const scroller of expanded.toReversed()) {
    const room = Math.floor(maxImageSide / devicePixelRatio) - measureArea(true).height - innerHeight;
    const growth = Math.min(frameOverflows.get(scroller) ?? getOverflow(scroller, axes.y), maxScrollerHeight - scroller.clientHeight, room);
    if (growth <= minOverflow) continue;
    // The document does not grow with a fixed element.
    for (const element of expandScroller(scroller, growth, footers)) {
      const bottom = Math.ceil(getBox(element).bottom + (floating.includes(element) ? scrollOffset : 0));
      if (bottom > measureArea(true).height) overrideStyles(document.documentElement, { 'min-height': `${bottom}px` });
    }
  }

  let scrollPinned;
  const scrollWindow = (offset) => {
    if (!scrollPinned) saveScrollOffset(document.scrollingElement);
    scrollPinned ??= pinToDocument(floating, scrollOffset, paged);
    scrollPinned(offset);
  };
  if (scrollOffset) scrollWindow(scrollOffset);
  const horizontal = isTop ? findScrollers(axes.x).filter(isShown) : [];
  const pagedAxes = [...paged.map((element) => ({ element, axis: axes.y })), ...horizontal.map((element) => ({ element, axis: axes.x }))];
  return { isExpanded: expanded.length > 0, pagedAxes, scrollWindow };
}

// measureFrameOverflow returns the height of the content that a user can scroll to in this frame.
function measureFrameOverflow(isExpanded) {
  const isLocked = [document.documentElement, document.body].some((element) => element && /hidden|clip/.test(getComputedStyle(element).overflowY));
  return isExpanded || !isLocked ? Math.max(0, measureArea(true).height - innerHeight) : 0;
}
