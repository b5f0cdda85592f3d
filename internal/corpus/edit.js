// Applies an edit to the page. It returns the boxes that the edit affects, in device pixels, and a
// hash input that changes if a line of text wraps at another word.
({ seed, glyphCount, selector, declarations, isSiteWide }) => {
  // Each character is followed by the one that replaces it. They are chosen to look alike.
  const replacements = "ae ec co oa nu un hb bh il li tf ft rn mn vy yv dq pb sa gq 08 17 27 38 41 56 68 71 83 98 ., ,. " +
    "EF FE OQ CG PR RP ин ни пл ое ас ος αο νυ דר רד בכ הח تن بي رز 未末 日目 大太 人入 天夫";
  const replacementByCharacter = new Map(replacements.split(" ").map((pair) => [...pair]));
  const pickIndex = (count) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
  const toBox = (rect) => [rect.x, rect.y, rect.width, rect.height].map((length) => Math.round(length * devicePixelRatio));
  const measureCharacter = (node, index) => {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + 1);
    return range.getBoundingClientRect();
  };
  const textNodes = [];
  for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    textNodes.push(walker.currentNode);
  }

  const boxes = [];
  if (selector) {
    const matches = [...document.querySelectorAll(selector)];
    const elements = isSiteWide ? matches : matches.splice(pickIndex(matches.length), 1);
    elements.forEach((element) => (element.style.cssText += declarations));
    boxes.push(...elements.map((element) => toBox(element.getBoundingClientRect())));
  }
  const editedCharacters = [];
  for (const unedited = [...textNodes]; editedCharacters.length < glyphCount && unedited.length > 0; ) {
    const [node] = unedited.splice(pickIndex(unedited.length), 1);
    const indexes = [...node.data].flatMap((character, index) => (replacementByCharacter.has(character) ? [index] : []));
    if (indexes.length > 0) {
      const index = indexes[pickIndex(indexes.length)];
      const replacement = replacementByCharacter.get(node.data[index]);
      editedCharacters.push({ node, index, description: node.data[index] + replacement });
      node.replaceData(index, 1, replacement);
    }
  }
  boxes.push(...editedCharacters.map(({ node, index }) => toBox(measureCharacter(node, index))));

  const lineBreaks = textNodes.map((node) => {
    const tops = [...node.data].map((_, index) => measureCharacter(node, index).top);
    return tops.flatMap((top, index) => (top > tops[index - 1] + 8 ? [index] : []));
  });
  const glyphEdits = editedCharacters.map(({ description }) => description);
  return JSON.stringify({ boxes, glyphEdits, lineBreaks: lineBreaks.join(";") });
}
