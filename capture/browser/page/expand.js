// expandScroller makes scroller taller by growth, together with each ancestor that would constrain it. It returns
// the fixed elements whose bottom edge it has moved.
function expandScroller(scroller, growth, fixedElements) {
  const measure = (element) => {
    const { height, display, gridTemplateRows, rowGap, paddingTop } = getComputedStyle(element);
    return {
      element,
      box: getBox(element),
      cssHeight: parseFloat(height),
      overflow: getOverflow(element, axes.y),
      gridRows: display.endsWith('grid') && gridTemplateRows.match(/[\d.]+(?=px)/g)?.map(Number),
      gridGap: parseFloat(rowGap) || 0,
      contentTop: getBox(element).top + element.clientTop + parseFloat(paddingTop) - element.scrollTop,
      children: listFlatChildren(element).map((child) => ({ element: child, box: getBox(child), height: getComputedStyle(child).height })),
    };
  };
  const growBox = ({ element, cssHeight }) => overrideStyles(element, { 'min-height': `${cssHeight + growth}px` });
  const getGrowth = ({ element, box }) => getBox(element).height - box.height;
  // A box whose height is a percentage would grow with its parent, and use up the new space.
  const holdHeights = (children) => {
    for (const { element, height } of children.filter((child) => getGrowth(child) > 1 && child.element.style)) {
      overrideStyles(element, { 'min-height': height, 'max-height': height });
    }
  };
  const growGridRow = (parent, child) => {
    let rowEnd = parent.contentTop - parent.gridGap, isGrown = false;
    const rows = parent.gridRows.map((height) => {
      rowEnd += parent.gridGap + height;
      if (isGrown || rowEnd < child.box.bottom - 1) return `${height}px`;
      isGrown = true;
      return `${height + Math.max(0, child.box.bottom + getGrowth(child) - rowEnd)}px`;
    });
    overrideStyles(parent.element, { 'grid-template-rows': rows.join(' ') });
  };

  const chain = listAncestry(scroller).map(measure).filter(({ cssHeight }) => cssHeight >= 0), [own] = chain;
  const isInChain = (element) => containsFlat(element, scroller) || containsFlat(scroller, element);
  const isBelow = (box, top) => box.top >= top - 1 && box.left < own.box.right && box.right > own.box.left;
  // These would otherwise stay where they are, and cover the new content.
  const footers = [
    ...fixedElements.map((element) => ({ element, box: getBox(element) })).filter(({ box }) => own.box.top < box.top && isBelow(box, innerHeight / 2)),
    ...chain.slice(1).flatMap(({ children }) => children)
      .filter(({ element, box }) => isBelow(box, own.box.bottom) && getComputedStyle(element).position === 'absolute'),
  ].filter(({ element }) => !isInChain(element));

  growBox(own);
  holdHeights(own.children);
  chain.slice(1).forEach((parent, index) => {
    const child = chain[index];
    if (parent.gridRows && !isOutOfFlow(child.element)) growGridRow(parent, child);
    const isConstrained = getOverflow(parent.element, axes.y) > parent.overflow + 1 || parent.children.some((sibling) => getGrowth(sibling) < -1) ||
      getBox(child.element).top - getBox(parent.element).top < Math.min(0, child.box.top - parent.box.top) - 1;
    if (!isConstrained) return;
    growBox(parent);
    holdHeights(parent.children.filter(({ box }) => box.bottom <= child.box.top + 1 || box.top >= child.box.bottom - 1));
  });
  // A box that is centred, or anchored at its bottom, has grown upwards.
  for (const { element, box } of chain.toReversed()) if (isOutOfFlow(element)) moveDown(element, Math.max(0, box.top - getBox(element).top));
  for (const { element, box } of footers) moveDown(element, box.top + growth - getBox(element).top);
  return [chain.at(-1), ...footers].map(({ element }) => element).filter(isFixed);
}
