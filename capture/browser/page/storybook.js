// createStoryReader returns a function that reads the state of the story in Storybook's preview.
function createStoryReader() {
  let channel, failure = '';
  // Storybook reports a failed play function only on its channel.
  Object.defineProperty(window, '__STORYBOOK_ADDONS_CHANNEL__', {
    configurable: true,
    get: () => channel,
    set(value) {
      channel = value;
      for (const type of ['playFunctionThrewException', 'storyThrewException']) {
        channel?.on(type, (error) => { failure ||= error?.message || 'its play function failed'; });
      }
    },
  });

  const builtInViewports = { mobile1: [320, 568], mobile2: [414, 896], tablet: [834, 1112], desktop: [1280, 1024] };
  const readViewport = ({ parameters: { viewport = {} } = {}, storyGlobals = {} }) => {
    const selected = storyGlobals.viewport ?? viewport.defaultViewport, name = selected?.value ?? selected;
    if (typeof name !== 'string' || viewport.disable || viewport.disabled) return undefined;
    const styles = (viewport.options ?? viewport.viewports)?.[name]?.styles;
    const lengths = styles ? [styles.width, styles.height] : builtInViewports[name] ?? name.match(/^(\d+(?:px)?)-(\d+(?:px)?)$/)?.slice(1) ?? [];
    const [width, height] = lengths.map((length) => (/^[\d.]+(px)?$/.test(length) ? Math.round(parseFloat(length)) : 0));
    const isRotated = selected.isRotated ?? storyGlobals.viewportRotated ?? viewport.defaultOrientation === 'landscape';
    return isRotated ? { width: height, height: width } : { width, height };
  };

  return () => {
    const isShown = (name) => document.body.classList.contains(`sb-show-${name}`);
    const { phase, story = {} } = window.__STORYBOOK_PREVIEW__?.currentRender ?? {}, chromatic = story.parameters?.chromatic;
    const displayedError = isShown('errordisplay') && (document.getElementById('error-message')?.textContent || 'it could not be rendered');
    return {
      isDisabled: Boolean(chromatic?.disableSnapshot || chromatic?.disable),
      viewport: readViewport(story),
      error: failure || displayedError || (isShown('nopreview') ? 'Storybook has no such story' : ''),
      isDone: isShown('main') && [undefined, 'completed', 'finished', 'errored'].includes(phase),
    };
  };
}

// measurePaintedBox returns the bounds of all that the body's descendants paint, with a margin.
function measurePaintedBox() {
  const margin = 16, range = document.createRange(), boxes = [];
  const inflate = ({ x, y, width, height }, by) => ({ x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by });
  const isTransparent = (color) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(color);
  const paintsBox = (element, style) => element.matches('img, svg, canvas, video, iframe, object, embed, input, select, textarea, button, progress, meter') ||
    !isTransparent(style.backgroundColor) || style.backgroundImage !== 'none' || style.boxShadow !== 'none' || style.outlineStyle !== 'none' ||
    /[1-9]/.test(style.borderWidth) || style.display === 'list-item' || ['::before', '::after'].some((part) => getComputedStyle(element, part).content !== 'none');
  // The sum of a shadow's offsets, blur and spread bounds its reach.
  const measureShadow = (style) => Math.max(...`${style.boxShadow},${style.filter}`.replace(/\([^()]*,[^()]*\)/g, '').split(',')
    .map((shadow) => (shadow.match(/[\d.]+(?=px)/g) ?? []).reduce((sum, length) => sum + Number(length), 0)));

  const page = measureArea(true);
  const visitElement = (element, parentClip) => {
    const style = getComputedStyle(element), box = getBox(element), isVisible = style.visibility === 'visible';
    if (style.display === 'none' || style.opacity === '0') return;
    const clip = isOutOfFlow(element) ? page : parentClip, isBody = element === document.body;
    // A box of one pixel holds text for screen readers only.
    if (box.width <= 1 && box.height <= 1 && style.overflow !== 'visible') return;
    if (isVisible && !isBody && paintsBox(element, style)) boxes.push(intersectBoxes(inflate(box, measureShadow(style)), clip));
    const childClip = style.overflow === 'visible' || isBody ? clip : intersectBoxes(box, clip);
    for (const node of [...element.childNodes, ...getShadowRoot(element)?.childNodes ?? []]) {
      if (!isVisible || node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      range.selectNodeContents(node);
      boxes.push(intersectBoxes(range.getBoundingClientRect(), childClip));
    }
    for (const child of listFlatChildren(element)) visitElement(child, childClip);
  };
  visitElement(document.body, page);
  const painted = boxes.filter(Boolean);
  return painted.length ? inflate(painted.reduce(unionBoxes), margin) : { ...page, width: 2 * margin, height: 2 * margin };
}
