// This script takes a DOM snapshot. Redline's browser and the matcher both run it, so it uses nothing else.

// intersectBoxes returns undefined if either box is undefined, or if they do not overlap.
function intersectBoxes(a, b) {
  if (!a || !b) return undefined;
  const x = Math.max(a.x, b.x), y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x, height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

// A dialog or popover is in front of a mask, even if it is inside the masked element.
const overlaySelector = 'dialog[open], :popover-open, [role=dialog], [role=alertdialog]';

// Generated names and state classes differ between builds, or over time.
const unstableNamePattern = /\d{3}|^(css|sc|jsx|svelte|astro|ng|ember|radix|headlessui|mui|is|has)[-\d]|^(active|show|open|hover|focus|selected|loaded)$|[_-](?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{5,}$/i;
const isStableName = (name) => /^[a-z][\w-]{0,40}$/i.test(name) && !unstableNamePattern.test(name);

// createSelectorBuilder returns a function that builds a unique selector for an element.
function createSelectorBuilder() {
  const names = (element) => {
    const id = element.getAttribute('id'), test = element.getAttribute('data-testid'), field = element.getAttribute('name');
    return [
      id && isStableName(id) && `#${id}`,
      test && /^[\w .:/-]{1,60}$/.test(test) && `[data-testid="${test}"]`,
      ...[...element.classList].filter(isStableName).map((name) => `.${name}`),
      field && isStableName(field) && `[name="${field}"]`,
      CSS.escape(element.localName),
    ].filter(Boolean);
  };
  // Playwright's selectors reach into shadow roots, and in quirks mode they ignore case.
  const owners = new Map(), known = new Map();
  const listElements = (root) => [...root.querySelectorAll('*')].flatMap((element) => (element.shadowRoot ? [element, ...listElements(element.shadowRoot)] : element));
  for (const element of listElements(document)) {
    for (const name of new Set(names(element).map((each) => each.toLowerCase()))) {
      if (owners.has(name)) owners.get(name).push(element);
      else owners.set(name, [element]);
    }
  }
  const isUnique = (name) => owners.get(name.toLowerCase()).length === 1;
  const getParent = (element) => element.parentElement ?? element.getRootNode().host;
  const find = (element) => {
    const own = names(element), parent = getParent(element);
    if (own.some(isUnique) || !parent) return own.find(isUnique) ?? ':root';
    let anchor = parent;
    while (getParent(anchor) && !names(anchor).some(isUnique)) anchor = getParent(anchor);
    const inside = (other) => other && (other === anchor || inside(getParent(other)));
    const single = own.find((name) => {
      const others = owners.get(name.toLowerCase());
      return others.length <= 100 && !others.some((other) => other !== element && inside(getParent(other)));
    });
    if (single) return `${getSelector(anchor)} ${single}`;
    let position = 1;
    for (let other = element; (other = other.previousElementSibling);) if (other.localName === element.localName) position++;
    return `${getSelector(parent)} > ${own.at(-1)}:nth-of-type(${position})`;
  };
  const getSelector = (element) => known.get(element) ?? known.set(element, find(element)).get(element);
  return getSelector;
}

// createStyleTable returns the distinct rows of painting properties, and the function that finds or adds a style's row.
function createStyleTable() {
  const maxValueLength = 300;
  const properties = `display position visibility color background-color background-image opacity font-family font-size font-weight font-style
    line-height letter-spacing text-align text-decoration-line text-transform text-shadow margin padding gap border-width border-style
    border-color border-radius outline box-shadow transform filter fill stroke`.split(/\s+/);
  const rows = [], indexes = new Map();
  // A URL's credentials and query may hold a token, and its origin differs between deployments.
  const shortenURL = (_, address) => `url(${address.startsWith('data:') ? 'data:' : address.replace(/^\w+:\/\/[^/]*|[?#].*$/g, '')})`;
  const addStyle = (style) => {
    const row = properties.map((name) => style.getPropertyValue(name).replace(/url\("((?:[^"\\]|\\.)*)"\)/g, shortenURL).slice(0, maxValueLength));
    const key = row.join('\n');
    if (!indexes.has(key)) indexes.set(key, rows.push(row) - 1);
    return indexes.get(key);
  };
  return { properties, rows, addStyle };
}

// readVisibleText returns the part of a text node that is inside clip. fullText is set if that is not all of it.
function readVisibleText(node, clip, fontSize) {
  const maxClippedLength = 5000, range = document.createRange();
  range.selectNodeContents(node);
  const whole = range.getBoundingClientRect(), box = intersectBoxes(whole, clip);
  if (!box) return undefined;
  if (box.width > whole.width - 1 && box.height > whole.height - fontSize / 2) return { text: node.data, box };
  let text = '', offset = 0;
  for (const character of [...node.data.slice(0, maxClippedLength)]) {
    range.setStart(node, offset);
    offset += character.length;
    range.setEnd(node, offset);
    const glyph = range.getBoundingClientRect(), visible = intersectBoxes(glyph, clip);
    if (!character.trim() || visible && visible.width * visible.height * 2 >= glyph.width * glyph.height) text += character;
  }
  return { text, box, fullText: text === node.data ? undefined : node.data };
}

// computeDigest returns an FNV-1a hash of what element shows besides text and styles, or undefined if that is nothing.
function computeDigest(element) {
  const readShapes = () => [...element.querySelectorAll('*')].map((shape) => [...shape.attributes].map(({ value }) => value).join());
  const readState = {
    svg: () => [element.getAttribute('viewBox'), readShapes()],
    img: () => [element.currentSrc.replace(/^\w+:\/\/[^/]*/, ''), element.naturalWidth, element.naturalHeight],
    input: () => [element.type, element.checked, element.indeterminate, element.disabled, ['range', 'color'].includes(element.type) && element.value],
    progress: () => [element.position],
    meter: () => [element.value],
  }[element.localName];
  if (!readState) return undefined;
  let hash = 0x811c9dc5;
  for (const character of readState().join()) hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}

// describeElements completes the entries that describeDocument has collected, with their styles and rules.
function describeElements(entries, masked, foreignSheets) {
  const maxClassCount = 3, styles = createStyleTable(), getSelector = createSelectorBuilder(), matchesByElement = new Map();
  const elements = entries.map(({ element, style, box, ...rest }) => {
    const name = [element.localName, ...[...element.classList].filter(isStableName).slice(0, maxClassCount)].join('.');
    const description = { ...rest, name, style: styles.addStyle(style), rules: [] };
    if (!masked.has(element)) matchesByElement.set(element, description.rules);
    if (box) Object.assign(description, { box, selector: getSelector(element), digest: masked.has(element) ? undefined : computeDigest(element) });
    return description;
  });
  return { elements, properties: styles.properties, styles: styles.rows, ...describeRules(matchesByElement, foreignSheets) };
}

// describeDocument returns the elements and the text that are visible in area, which is relative to the viewport.
// An element in the set masked gives only its box.
function describeDocument({ area, maxElements, foreignSheets }, masked) {
  // The root of a subtree that is not shown is recorded too, since a rule may have hidden it or pushed it out.
  const maxHiddenCount = 300, entries = [], texts = [];
  let hiddenCount = 0;
  let separator = '';
  const addSeparator = (next) => { separator = separator === '\n' ? separator : next || separator; };
  const addText = (run, element) => {
    if (!run?.text) return;
    if (/^\s/.test(run.text)) addSeparator(' ');
    const text = run.text.replace(/\s+/g, ' ').trim();
    if (!text && !run.fullText) return;
    texts.push({ ...run, text, separator, element });
    separator = /\s$/.test(run.text) ? ' ' : '';
  };
  const getControlText = (element) => {
    if (element.localName === 'select') return [...(element.multiple || element.size > 1 ? element.options : element.selectedOptions)].map((option) => option.label).join(' ');
    if (element.localName === 'img') return element.naturalWidth ? '' : element.alt;
    if (!element.matches('textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file], [type=image])')) return '';
    return (element.type !== 'password' && element.value) || (element.value ? '' : element.placeholder);
  };
  const getGeneratedText = (element, part) => {
    const style = getComputedStyle(element, part), text = style.content.match(/^"(.*[\p{L}\p{N}].*)"$/u)?.[1];
    return text && style.display !== 'none' && style.visibility === 'visible' && style.opacity !== '0' ? text : '';
  };
  const isLegible = (style) => style.visibility === 'visible' && (style.webkitTextSecurity ?? 'none') === 'none' &&
    (!/^rgba\(.*, 0\)$/.test(style.webkitTextFillColor) || style.backgroundClip.includes('text'));
  const listChildren = (element) => {
    if (element.matches('select, textarea, iframe, canvas, video, noscript')) return [];
    if (element.matches('details:not([open])')) return element.querySelectorAll(':scope > summary');
    const assigned = element.assignedNodes?.();
    return assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes;
  };

  const visitElement = (element, parent, parentClip) => {
    if (element.matches('head, script, style, link, template')) return;
    const style = getComputedStyle(element), isHidden = style.display === 'none' || style.opacity === '0';
    // These may lie outside an ancestor that cuts off its other content.
    const clip = style.position === 'fixed' || style.position === 'absolute' ? area : parentClip;
    const whole = element.getBoundingClientRect(), box = !isHidden && style.visibility === 'visible' && intersectBoxes(whole, clip);
    const clipped = box && box.width * box.height < whole.width * whole.height - 1 || undefined;
    const isRecorded = entries.length < maxElements && !element.ownerSVGElement && element.localName !== 'br';
    const index = isRecorded ? entries.push({ element, style, box, clipped, parent }) - 1 : parent;
    const earlier = { textCount: texts.length, hiddenCount };
    if (!isHidden) visitContent({ element, style, whole, box, index }, clip);
    if (!isRecorded || box || texts.length > earlier.textCount || entries.slice(index).some((entry) => entry.box)) return;
    hiddenCount = earlier.hiddenCount + 1;
    entries.length = hiddenCount <= maxHiddenCount ? index + 1 : index;
  };
  const visitContent = ({ element, style, whole, box, index }, clip) => {
    if (masked.has(element)) {
      for (const overlay of element.querySelectorAll(overlaySelector)) if (!overlay.parentElement.closest(overlaySelector)) visitElement(overlay, index, clip);
      return;
    }
    if (/blur\((?![01]\b)/.test(style.filter) || style.contentVisibility === 'hidden' || /^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return;
    const isInline = style.display === 'inline' && element.localName !== 'br' || style.display === 'contents';
    const gap = isInline ? '' : style.display.startsWith('inline') ? ' ' : '\n', showsText = isLegible(style);
    if (style.overflowX !== 'visible' && style.overflowY !== 'visible' && gap && !element.matches('html, body')) clip = intersectBoxes(whole, clip);
    addSeparator(gap);
    const ownLines = box && showsText ? (getGeneratedText(element, '::before') + getControlText(element)).split('\n') : [];
    ownLines.forEach((text, lineIndex) => {
      if (lineIndex > 0) addSeparator('\n');
      addText({ text, box }, index);
    });
    for (const child of listChildren(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) visitElement(child, index, clip);
      if (child.nodeType !== Node.TEXT_NODE || !showsText || !clip) continue;
      addText(child.data.trim() ? readVisibleText(child, clip, parseFloat(style.fontSize)) : { text: child.data }, index);
    }
    if (box && showsText) addText({ text: getGeneratedText(element, '::after'), box }, index);
    addSeparator(gap);
  };
  visitElement(document.documentElement, -1, area);
  return { area, texts, ...(maxElements && describeElements(entries, masked, foreignSheets)) };
}
