
// splitSelectorList splits at the commas that are outside parentheses and strings.
function splitSelectorList(list) {
  if (!list.includes(',')) return [list];
  const selectors = [];
  let depth = 0, start = 0;
  for (const { 0: token, index } of list.matchAll(/\\.|"(?:\\.|[^"\\])*"|[(),]/g)) {
    depth += { '(': 1, ')': -1 }[token] ?? 0;
    if (token !== ',' || depth) continue;
    selectors.push(list.slice(start, index).trim());
    start = index + 1;
  }
  return [...selectors, list.slice(start).trim()];
}

// computeSpecificity returns a selector's three counts as one number.
function computeSpecificity(selector) {
  const idWeight = 1e6, classWeight = 1e3;
  const sumWeights = (text) => [...text.matchAll(/\{(\d+)\}|(#|::|[.:]|)[\w-]+/g)]
    .reduce((sum, [, known, prefix]) => sum + Number(known ?? { '#': idWeight, '.': classWeight, ':': classWeight }[prefix] ?? 1), 0);
  const weighFunction = (_, name, list) => {
    if (name === 'where') return '{0}';
    return `{${['is', 'not', 'has'].includes(name) ? Math.max(...list.split(',').map(sumWeights)) : classWeight}}`;
  };
  let text = selector.replace(/\\./g, 'x').replace(/\[(?:"[^"]*"|[^\]])*\]/g, `{${classWeight}}`);
  // Each pass replaces the innermost functions with their weights.
  for (let previous; text !== previous;) {
    previous = text;
    text = text.replace(/::?([\w-]+)\(([^()]*)\)/g, weighFunction);
  }
  return sumWeights(text);
}

// listStyleRules returns the rules of a document or shadow root whose conditions hold, in source order.
// openSheet returns a sheet's rules, and its description.
function listStyleRules(root, openSheet) {
  const found = [], layerNames = [];
  const isActive = (owner) => (!owner.media?.mediaText || matchMedia(owner.media.mediaText).matches) &&
    (!(owner instanceof CSSSupportsRule) || CSS.supports(owner.conditionText)) && owner.constructor.name !== 'CSSStartingStyleRule';
  const findLayer = (name) => (layerNames.includes(name) ? layerNames.indexOf(name) : layerNames.push(name) - 1);
  const visitSheet = (styleSheet, layer) => {
    if (!styleSheet || styleSheet.disabled || !isActive(styleSheet)) return;
    const { cssRules, sheet } = openSheet(styleSheet);
    visitRules(cssRules, { sheet, layer, applies: true, counts: new Map() });
  };
  const visitRule = (rule, scope) => {
    const { sheet, layer, applies, counts, parentSelector } = scope;
    if (rule instanceof CSSStyleRule) {
      const { selectorText } = rule, occurrence = counts.get(selectorText) ?? 0;
      const parent = parentSelector?.includes(',') ? `:is(${parentSelector})` : parentSelector;
      const selector = parent ? selectorText.replaceAll('&', () => parent) : selectorText;
      counts.set(selectorText, occurrence + 1);
      if (applies) found.push({ rule, selector, selectorText, occurrence, sheet, layer });
      if (rule.cssRules?.length) visitRules(rule.cssRules, { ...scope, parentSelector: selector });
    } else if (rule instanceof CSSImportRule) {
      if (isActive(rule)) visitSheet(rule.styleSheet, typeof rule.layerName === 'string' ? findLayer(rule.layerName) : layer);
    } else if (rule.nameList) {
      rule.nameList.forEach(findLayer);
    } else if (rule instanceof CSSGroupingRule) {
      const isOutermostLayer = rule.name !== undefined && layer === Infinity;
      visitRules(rule.cssRules, { ...scope, applies: applies && isActive(rule), layer: isOutermostLayer ? findLayer(rule.name) : layer });
    } else if (rule.style && parentSelector && applies && rule.parentRule instanceof CSSConditionRule) {
      found.push({ rule, selector: parentSelector, selectorText: '', occurrence: -1, sheet, layer });
    }
  };
  const visitRules = (rules, scope) => {
    for (const rule of rules) visitRule(rule, scope);
  };
  for (const styleSheet of [...root.styleSheets, ...root.adoptedStyleSheets]) visitSheet(styleSheet, Infinity);
  return found;
}

// createSelectorMatcher returns a function that lists the elements of root that a selector matches.
function createSelectorMatcher(root) {
  const classNames = new Set([...root.querySelectorAll('[class]')].flatMap((element) => [...element.classList]));
  // Most of a framework's rules name a class that the page lacks, which is quicker to see than to query.
  const lacksClass = (selector) => [...selector.replace(/[([].*/, '').matchAll(/(?<!\\)\.([\w-]+)(?![\w\\-]|[^ -~])/g)].some(([, name]) => !classNames.has(name));
  return (selector) => {
    if (selector === ':host') return root.host ? [root.host] : [];
    try {
      return lacksClass(selector) ? [] : root.querySelectorAll(selector);
    } catch {
      return [];
    }
  };
}

// createSheetOpener returns the descriptions of the opened sheets, and the function that opens one.
// foreignSheets has, by URL, the text of sheets whose rules the page may not read.
function createSheetOpener(foreignSheets) {
  const sheets = [];
  const readRules = (styleSheet) => {
    try {
      return styleSheet.cssRules;
    } catch {
      const copy = new CSSStyleSheet();
      copy.replaceSync(foreignSheets?.[styleSheet.href] ?? '');
      return copy.cssRules;
    }
  };
  const openSheet = (styleSheet) => {
    const { href, ownerNode } = styleSheet, text = href ? '' : ownerNode?.textContent ?? '';
    const description = { url: href ?? (text && location.href.split('#')[0]), text, file: ownerNode?.getAttribute?.('data-vite-dev-id') ?? '' };
    return { cssRules: readRules(styleSheet), sheet: sheets.push(description) - 1 };
  };
  return { sheets, openSheet };
}

// describeRules returns the style rules that apply to the keys of matchesByElement, and gives each element's
// list the indexes of its rules, in ascending precedence.
function describeRules(matchesByElement, foreignSheets) {
  const rules = [], { sheets, openSheet } = createSheetOpener(foreignSheets);
  const paintedParts = ['::placeholder', '::marker', '::first-letter', '::first-line', '::file-selector-button', '::backdrop'];
  const hasPart = (element, part) => !part || paintedParts.includes(part) ||
    ['::before', '::after'].includes(part) && getComputedStyle(element, part).content !== 'none';
  const addMatches = ({ rule, layer, ...reference }, matchSelector) => {
    const indexByPart = new Map();
    for (const selector of splitSelectorList(reference.selector)) {
      const [, subject, pseudoElement] = selector.match(/^(.*?)(::[\w-]+)?$/s);
      let specificity;
      for (const element of matchSelector(/(^|\s)$/.test(subject) ? `${subject}*` : subject)) {
        // The shapes of an SVG are parts of its element.
        const matches = matchesByElement.get(element.ownerSVGElement ?? element);
        if (!matches || !hasPart(element, pseudoElement)) continue;
        const part = element.ownerSVGElement ? selector : pseudoElement ?? '';
        if (!indexByPart.has(part)) indexByPart.set(part, rules.push({ ...reference, part, cssText: rule.style.cssText }) - 1);
        specificity ??= computeSpecificity(selector);
        matches.push({ index: indexByPart.get(part), layer, specificity });
      }
    }
  };
  const roots = new Set([...matchesByElement.keys()].map((element) => element.getRootNode()));
  for (const root of roots) {
    const matchSelector = createSelectorMatcher(root);
    for (const found of listStyleRules(root, openSheet)) addMatches(found, matchSelector);
  }
  for (const [element, matches] of matchesByElement) {
    matches.sort((a, b) => (a.layer === b.layer ? a.specificity - b.specificity : a.layer - b.layer));
    const indexes = [...new Set(matches.map(({ index }) => index).reverse())].reverse();
    if (element.style?.length) indexes.push(rules.push({ selector: '', sheet: -1, cssText: element.style.cssText }) - 1);
    matches.splice(0, Infinity, ...indexes);
  }
  return { rules, sheets };
}
