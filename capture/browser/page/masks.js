// masked holds the elements that the current screenshot shows as a magenta box.
const masked = new Set();

const isOverlay = (element) => element.matches(overlaySelector);
const listOverlays = (element) => listFlatChildren(element).flatMap((child) => (isOverlay(child) ? [child] : listOverlays(child)));

// createSizeResetter returns a function that undoes the sizes in an element's style attribute that show data, as in a
// progress bar: a percentage, and one that a script set after the element was inserted.
function createSizeResetter() {
  const initialStyles = new WeakMap();
  const saveStyles = (records) => records.forEach(({ target, oldValue }) => initialStyles.has(target) || initialStyles.set(target, oldValue ?? ''));
  new MutationObserver(saveStyles).observe(document, { subtree: true, attributeFilter: ['style'], attributeOldValue: true });
  return (element) => {
    const { style: initial } = document.createElement('div');
    initial.cssText = initialStyles.get(element) ?? element.style.cssText;
    const sides = ['width', 'height'].filter((side) => element.style[side]);
    const selectSize = (side) => (/^[\d.]+%$/.test(initial[side]) ? '100%' : initial[side] || 'auto');
    overrideStyles(element, Object.fromEntries(sides.map((side) => [side, selectSize(side)])));
  };
}

// createMaskPainter returns a function that turns each new element of masked into a box. It changes the element's
// own painting, and creates no stacking context, so whatever is in front of the element stays in front.
function createMaskPainter() {
  const replacedSelector = 'img, svg, video, canvas, iframe, object, embed, input, select, textarea, progress, meter';
  const marker = 'data-redline-mask', color = '#f0f', placeholderWidth = 4;
  const sheet = new CSSStyleSheet(), resetDataSizes = createSizeResetter();
  sheet.replaceSync(['before', 'after', 'marker'].map((part) => `[${marker}]::${part} { content: none !important }`).join(''));

  const hideChildren = (element) => {
    for (const child of listFlatChildren(element)) {
      if (masked.has(child) && isOverlay(child)) continue;
      if (child.style) overrideStyles(child, { visibility: isOverlay(child) ? getComputedStyle(child).visibility : 'hidden' });
      if (!isOverlay(child)) hideChildren(child);
    }
  };
  // getSizeOverrides returns the properties that make the size of element independent of its text.
  const getSizeOverrides = (element) => {
    const { display, fontSize, lineHeight } = getComputedStyle(element), { offsetWidth, offsetHeight } = element;
    if (element.matches(replacedSelector)) {
      // Padding that fills the box leaves no area for the content.
      const { width, height } = offsetWidth === undefined ? getBox(element) : { width: offsetWidth, height: offsetHeight };
      return { 'box-sizing': 'border-box', width: `${width}px`, height: `${height}px`, padding: `${height}px 0 0 ${width}px`, border: '0', appearance: 'none', overflow: 'clip' };
    }
    // Other content is often laid over an image, and would be lost if its wrapper collapsed.
    if (element.querySelector(replacedSelector) && !element.innerText?.trim()) return {};
    if (display === 'table-cell') {
      // Size containment does not apply to table cells.
      for (const child of element.children) if (!isOverlay(child)) overrideStyles(child, { display: 'none' });
      const height = parseFloat(lineHeight) || parseFloat(fontSize);
      return { 'font-size': '0', 'line-height': '0', width: `${placeholderWidth * parseFloat(fontSize)}px`, height: `${height}px` };
    }
    const blockified = { inline: 'inline-block', table: 'block', 'inline-table': 'inline-block' }[display] ?? display;
    return { display: blockified, contain: 'size', 'contain-intrinsic-size': `${placeholderWidth}em 1lh`, overflow: 'clip', 'vertical-align': 'top' };
  };
  const paintElement = (element) => {
    const { display } = getComputedStyle(element);
    if (element.hasAttribute(marker) || display === 'none' || !element.style) return;
    if (element.ownerSVGElement) {
      overrideStyles(element, { opacity: '0' });
      return;
    }
    element.setAttribute(marker, '');
    restorers.push(() => element.removeAttribute(marker));
    if (!element.matches(replacedSelector)) resetDataSizes(element);
    overrideStyles(element, {
      ...getSizeOverrides(element),
      background: color, 'border-color': color, 'border-image': 'none', 'border-radius': '0', 'box-shadow': 'none', outline: 'none',
      color: 'transparent', '-webkit-text-fill-color': 'transparent', '-webkit-text-stroke': '0', 'text-shadow': 'none', 'text-decoration': 'none',
    });
    const hasNoOwnBox = display === 'contents' || /^table-(row|header|footer)/.test(display);
    if (hasNoOwnBox) listFlatChildren(element).forEach(paintElement);
    else hideChildren(element);
    // A dialog would inherit the transparent text.
    for (const [overlay, inherited] of overlayColors) if (containsFlat(element, overlay)) overrideStyles(overlay, inherited);
    const root = element.getRootNode();
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  };

  let overlayColors = [];
  return () => {
    overlayColors = [...masked].flatMap(listOverlays).filter((overlay) => !masked.has(overlay))
      .map((overlay) => [overlay, { color: getComputedStyle(overlay).color, '-webkit-text-fill-color': 'currentcolor' }]);
    masked.forEach(paintElement);
  };
}
