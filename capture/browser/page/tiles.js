// maxScrollerPages limits the further pages that are taken of a scroll container that is not expanded.
const maxScrollerPages = 20;

// listForeignFrames returns the frame elements under root that show, or contain, a document of another origin.
function listForeignFrames(root) {
  return queryAllRoots('iframe, frame', listRoots(root)).filter((frame) => !frame.contentDocument || listForeignFrames(frame.contentDocument).length);
}

// generateFrameTiles scrolls to each cross-origin frame, since Chromium paints those only inside the viewport.
function* generateFrameTiles(getClip, scrollWindow) {
  const getBoxes = () => listForeignFrames(document).filter(isReachable).map((frame) => intersectBoxes(roundBoxOut(getBox(frame)), getClip()))
    .filter((box) => box && box.width > 1 && box.height > 1);
  if (getBoxes().every((box) => box.y >= 0 && box.y + box.height <= innerHeight)) return;
  for (let doneUntil = 0; ;) {
    const remaining = getBoxes().filter((box) => box.y + box.height + scrollY > doneUntil + 1);
    if (!remaining.length) return;
    const bandTop = Math.max(doneUntil, Math.min(...remaining.map((box) => box.y + scrollY)));
    scrollWindow(bandTop);
    const band = { ...getClip(), y: bandTop - scrollY, height: innerHeight };
    doneUntil = bandTop + innerHeight;
    yield { settles: 'frames', pieces: getBoxes().map((box) => intersectBoxes(box, band)).filter(Boolean).map((box) => ({ box, isPatch: true })) };
  }
}

// generateScrollerPages scrolls element to its end, and yields the box of the content that each step reveals.
function* generateScrollerPages({ element, axis }) {
  const isReversed = axis === axes.x && getComputedStyle(element).direction === 'rtl', sign = isReversed ? -1 : 1;
  const getInnerBox = () => ({ x: getBox(element).x + element.clientLeft, y: getBox(element).y + element.clientTop, width: element.clientWidth, height: element.clientHeight });
  // measureStickyInset returns how far sticky headers or columns reach in from the start or end edge.
  const measureStickyInset = (edge) => Math.min(element[axis.client] * 0.45, Math.max(0, ...[...element.querySelectorAll('*')]
    .filter((child) => getComputedStyle(child).position === 'sticky' && getComputedStyle(child)[edge] !== 'auto')
    .map((child) => parseFloat(getComputedStyle(child)[edge]) + getBox(child)[axis.size])));
  const leadingInset = measureStickyInset(isReversed ? axis.end : axis.start), trailingInset = measureStickyInset(isReversed ? axis.start : axis.end);
  const step = Math.floor(element[axis.client] - leadingInset - trailingInset);

  overrideStyles(element, { 'scroll-snap-type': 'none' });
  saveScrollOffset(element);
  if (element[axis.offset]) {
    element[axis.offset] = 0;
    yield getInnerBox();
  }
  for (let pageCount = 0; pageCount < maxScrollerPages; pageCount++) {
    const before = element[axis.offset];
    element[axis.offset] = before + sign * step;
    const length = Math.abs(element[axis.offset] - before) + trailingInset;
    if (length < trailingInset + 1) return;
    const box = getInnerBox(), origin = axis === axes.x ? 'x' : 'y';
    yield { ...box, [origin]: box[origin] + (isReversed ? 0 : box[axis.size] - length), [axis.size]: length };
  }
}

// generateTiles yields the further screenshots that complete the first. Each piece replaces the same area of the
// first screenshot if isPatch is set, and is appended to it otherwise.
function* generateTiles({ pagedAxes, scrollWindow }, clip) {
  const documentTop = clip.y + scrollY, getClip = () => ({ ...clip, y: documentTop - scrollY });
  yield* generateFrameTiles(getClip, scrollWindow);
  // Containers advance together, except one that is inside another.
  const isNested = (paged, index) => pagedAxes.slice(0, index).some(({ element }) => containsFlat(element, paged.element) || containsFlat(paged.element, element));
  const outer = pagedAxes.filter((paged, index) => !isNested(paged, index));
  for (const batch of [outer, pagedAxes.filter(isNested)]) {
    const settles = batch.some(({ element }) => virtualLists.has(element)) ? 'page' : '';
    const generators = batch.map(generateScrollerPages), offsets = batch.map(({ element, axis }) => element[axis.offset]);
    for (;;) {
      const pieces = generators.map((generator, index) => ({ box: generator.next().value, group: pagedAxes.indexOf(batch[index]) }))
        .map(({ box, group }) => ({ box: intersectBoxes(box && roundBoxOut(box), getClip()), group }))
        .filter(({ box }) => box);
      if (!pieces.length) break;
      yield { settles, pieces };
    }
    batch.forEach(({ element, axis }, index) => { element[axis.offset] = offsets[index]; });
  }
}
