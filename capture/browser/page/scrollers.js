// Rounding of line heights gives many containers an overflow of a few pixels.
const minOverflow = 4;
// maxScrollerHeight limits, in CSS pixels, how much of one scroll container a screenshot shows.
const maxScrollerHeight = 20000;
// virtualLists holds the scroll containers that replace their rows as they are scrolled.
const virtualLists = new WeakSet();

const axes = {
  x: { overflow: 'overflowX', content: 'scrollWidth', client: 'clientWidth', offset: 'scrollLeft', start: 'left', end: 'right', size: 'width' },
  y: { overflow: 'overflowY', content: 'scrollHeight', client: 'clientHeight', offset: 'scrollTop', start: 'top', end: 'bottom', size: 'height' },
};
const getOverflow = (element, axis) => element[axis.content] - element[axis.client];

// The elements that listen to the wheel, and those on which a framework listens to every event.
const wheelTargets = new WeakSet(), delegatingRoots = new WeakSet();
wrapMethod(EventTarget.prototype, 'addEventListener', (call, args, target) => {
  if (target instanceof Element && ['wheel', 'mousewheel'].includes(args[0])) wheelTargets.add(target);
  if (target instanceof Element && args[0] === 'compositionstart') delegatingRoots.add(target);
  return call(...args);
});

// createHiddenScrollerTest returns a function that reports whether a user can scroll an element that has
// overflow-y: hidden, since a script follows the wheel or a rule lets it scroll under the pointer.
function createHiddenScrollerTest() {
  let hoverSelectors;
  const listHoverSelectors = () => listStyleRules(document, createSheetOpener().openSheet)
    .filter(({ rule, selector }) => selector.includes(':hover') && /auto|scroll/.test(rule.style.overflowY))
    .map(({ selector }) => selector.replaceAll(':hover', ':is(*)'));
  return (element) => {
    // A map also follows the wheel, but its overflow is positioned.
    const isInFlow = listFlatChildren(element).some((child) => !isOutOfFlow(child) && getBox(child).bottom > getBox(element).bottom + minOverflow);
    if (!isInFlow) return false;
    if ((wheelTargets.has(element) || element.onwheel) && !delegatingRoots.has(element)) return true;
    hoverSelectors ??= listHoverSelectors();
    return hoverSelectors.some((selector) => element.matches(selector));
  };
}

// findScrollers returns, in document order, the elements that a user can scroll along axis.
function findScrollers(axis) {
  // The body's overflow property applies to the viewport, unless the root has its own.
  const isViewport = (element) => element === document.documentElement || element === document.scrollingElement ||
    element === document.body && getComputedStyle(document.documentElement).overflow === 'visible';
  const isHiddenScroller = createHiddenScrollerTest();
  const canScroll = (element) => {
    const overflow = getComputedStyle(element)[axis.overflow];
    return /auto|scroll/.test(overflow) || overflow === 'hidden' && axis === axes.y && isHiddenScroller(element);
  };
  return queryAllRoots('*').filter((element) => getOverflow(element, axis) > minOverflow && element[axis.client] > 0 &&
    canScroll(element) && !isViewport(element) && isReachable(element));
}

// scrollMainContainer scrolls an open dialog or, in an app shell, the largest scroll container. Otherwise it scrolls the window.
function scrollMainContainer(top) {
  const getArea = (element) => {
    const box = intersectBoxes(getBox(element), getViewportBox());
    return box ? box.width * box.height : 0;
  };
  const scrollers = findScrollers(axes.y).filter(getArea).sort((a, b) => getArea(b) - getArea(a));
  const inDialog = scrollers.find((element) => listAncestry(element).some((ancestor) => ancestor.matches(':modal, [aria-modal=true]')));
  const [largest] = scrollers, pageOverflow = measureArea(true).height - innerHeight;
  const isShell = largest && (pageOverflow <= minOverflow ||
    getArea(largest) * 2 >= innerWidth * innerHeight && getOverflow(largest, axes.y) > pageOverflow);
  (inDialog ?? (isShell ? largest : window)).scroll({ top, behavior: 'instant' });
}

// watchTextRemoval returns a function that reports whether most of the current text in element has been replaced.
function watchTextRemoval(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) if (walker.currentNode.data.trim()) texts.push([walker.currentNode, walker.currentNode.data]);
  return () => {
    const isSameText = texts.length && element.textContent.includes(texts.map(([, data]) => data).join(''));
    return !isSameText && texts.filter(([node, data]) => !node.isConnected || node.data !== data).length * 2 > texts.length;
  };
}
