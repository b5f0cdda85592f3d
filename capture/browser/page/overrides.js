// restorers undoes, in reverse order, what was changed for the current screenshot.
const restorers = [];

// overrideStyles sets properties for the current screenshot only, and returns the function that restores them.
function overrideStyles(element, properties) {
  const before = element.style.cssText;
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value, 'important');
  restorers.push(() => { element.style.cssText = before; });
  return restorers.at(-1);
}

// saveScrollOffset restores the current offset of container after the screenshot.
function saveScrollOffset(container) {
  const { scrollLeft: left, scrollTop: top } = container;
  restorers.push(() => container.scroll({ left, top, behavior: 'instant' }));
}

// moveDown moves a fixed or absolute element by distance, and keeps its height.
function moveDown(element, distance) {
  if (Math.abs(distance) < 0.01) return;
  const { top, height, marginTop } = getComputedStyle(element);
  overrideStyles(element, { top: `${parseFloat(top) + distance}px`, bottom: 'auto', height, 'margin-top': marginTop });
}
