// The flat tree, and geometry in it.
const getFlatParent = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;
const listFlatChildren = (element) => {
  const assigned = element.assignedElements?.();
  return assigned?.length ? assigned : [...(getShadowRoot(element) ?? element).children];
};
const containsFlat = (ancestor, element) => Boolean(element) && (element === ancestor || containsFlat(ancestor, getFlatParent(element)));
const getBox = (element) => element.getBoundingClientRect();
const isFixed = (element) => getComputedStyle(element).position === 'fixed';
const isOutOfFlow = (element) => ['fixed', 'absolute'].includes(getComputedStyle(element).position);
const isRendered = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
const getViewportBox = () => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

// listAncestry returns element and the ancestors that lay it out, up to a fixed one or the body.
function listAncestry(element) {
  const parent = getFlatParent(element);
  return !parent || parent === document.documentElement || isFixed(element) ? [element] : [element, ...listAncestry(parent)];
}

function unionBoxes(a, b) {
  const x = Math.min(a.x, b.x), y = Math.min(a.y, b.y);
  return { x, y, width: Math.max(a.x + a.width, b.x + b.width) - x, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

// roundBoxOut returns the smallest box of whole pixels that contains box.
function roundBoxOut(box) {
  const x = Math.floor(box.x), y = Math.floor(box.y);
  return { x, y, width: Math.ceil(box.x + box.width) - x, height: Math.ceil(box.y + box.height) - y };
}

// measureArea returns the area of a screenshot, measured as getBoundingClientRect does.
function measureArea(fullPage) {
  const parts = [document.documentElement, document.body ?? document.documentElement];
  const maxExtent = (side) => Math.max(...parts.flatMap((part) => ['scroll', 'offset', 'client'].map((kind) => part[kind + side] ?? 0)));
  const { offsetLeft: x, offsetTop: y, width, height } = visualViewport;
  return fullPage ? { x: -scrollX, y: -scrollY, width: maxExtent('Width'), height: maxExtent('Height') } : { x, y, width, height };
}

// isReachable reports whether a user can scroll to some part of element, unlike one in a closed drawer or accordion.
function isReachable(element) {
  if (!isRendered(element)) return false;
  const ancestry = listAncestry(element);
  let box = getBox(element), isAbsolute = isOutOfFlow(element);
  for (const ancestor of ancestry.slice(1)) {
    const style = getComputedStyle(ancestor);
    if (!box || isAbsolute && style.position === 'static') continue;
    isAbsolute = isOutOfFlow(ancestor);
    if (/auto|scroll/.test(style.overflowY)) box = getBox(ancestor);
    else if (style.overflowY !== 'visible' && ancestor !== document.body) box = intersectBoxes(box, getBox(ancestor));
  }
  return Boolean(intersectBoxes(box, isFixed(ancestry.at(-1)) ? getViewportBox() : measureArea(true)));
}
