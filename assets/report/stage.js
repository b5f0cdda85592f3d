// The stage displays one shot, in one or two panes that scroll together.
const stage = { shot: null, chosenViewId: null, regionIndex: 0 };

// A narrower shot opens side by side, because the divider could hide its whole change.
const maxSmallWidth = 480;
// The divider opens left of a change that is narrower than this many screen pixels, and otherwise through it.
const minSplitChangeWidth = 56;

const isPair = (shot) => Boolean(shot.baseline && shot.capture);
const listPanes = () => [...getById("stage").querySelectorAll(".pane")];

function measureImages(images) {
  return { width: Math.max(...images.map((image) => image.width)), height: Math.max(...images.map((image) => image.height)) };
}

function createLayer(image, caption, frameWidth) {
  const img = createElement("img", { src: image.file, alt: caption, draggable: false });
  img.onerror = () => (img.alt = `${image.file} is missing, or this browser cannot show its format.`);
  img.style.width = formatPercent(image.width, frameWidth);
  return createElement("div", { className: "layer" }, img);
}

function createOutline(box, size) {
  const outline = createElement("div", { className: "box" });
  Object.assign(outline.style, {
    left: formatPercent(box.x, size.width),
    top: formatPercent(box.y, size.height),
    width: formatPercent(box.width, size.width),
    height: formatPercent(box.height, size.height),
  });
  return outline;
}

// createFigure stacks images in a frame of size, with boxes outlined. The captions are outside the scrolling pane.
function createFigure(captions, images, boxes, size = measureImages(images)) {
  const layers = images.map((image, index) => createLayer(image, captions[index], size.width));
  const frame = createElement("div", { className: "frame" }, ...layers, ...boxes.map((box) => createOutline(box, size)));
  frame.style.aspectRatio = `${size.width} / ${size.height}`;
  frame.style.setProperty("--width", `${size.width}px`);
  const pane = createElement("div", { className: "pane", tabIndex: 0, onscroll: () => copyScrollPosition(pane) }, frame);
  const caption = createElement("figcaption", {}, ...captions.map((text) => createElement("span", {}, text)));
  return createElement("figure", {}, caption, pane);
}

function copyScrollPosition(source) {
  // A pane that a new view has replaced still gets its pending event, and reports the position 0, 0.
  if (!source.isConnected) return;
  // The event of a pane that only followed another arrives late, and would undo that one's further scrolling.
  if (source.copiedPosition === `${source.scrollLeft},${source.scrollTop}`) return;
  source.copiedPosition = null;
  for (const pane of listPanes().filter((other) => other !== source)) {
    pane.scrollTo(source.scrollLeft, source.scrollTop);
    pane.copiedPosition = `${pane.scrollLeft},${pane.scrollTop}`;
  }
}

function setSplit(frame, percent) {
  const split = clamp(percent, 0, 100);
  frame.style.setProperty("--split", `${split}%`);
  frame.querySelector(".divider").ariaValueNow = split;
}

// A mouse drags the divider from anywhere on the image. A finger drags only its handle, and elsewhere pans.
function addDivider(frame) {
  const divider = createElement("div", { className: "divider", role: "slider", tabIndex: 0, ariaLabel: "Divider" },
    createElement("span", { className: "handle" }, "‹ ›"));
  frame.append(divider);
  frame.classList.add("split");
  setSplit(frame, 50);
  const moveToPointer = (event) => {
    const bounds = frame.getBoundingClientRect();
    setSplit(frame, (100 * (event.clientX - bounds.left)) / bounds.width);
  };
  frame.onpointerdown = (event) => {
    if (event.button !== 0 || (event.pointerType !== "mouse" && !event.target.matches(".handle"))) return;
    frame.setPointerCapture(event.pointerId);
    frame.onpointermove = moveToPointer;
    moveToPointer(event);
  };
  frame.onlostpointercapture = (event) => event.target === frame && (frame.onpointermove = null);
  divider.onkeydown = (event) => {
    const step = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
    if (!step) return;
    event.preventDefault();
    setSplit(frame, Number(divider.ariaValueNow) + step);
  };
}

function createSliderView(shot) {
  const figure = createFigure(shot.sides, [shot.baseline, shot.capture], shot.changes);
  addDivider(figure.querySelector(".frame"));
  return [figure];
}

// Both frames have one size, so that equal scroll positions show the same spot.
function createSideBySideView(shot) {
  const size = measureImages([shot.baseline, shot.capture].filter(Boolean));
  return [
    shot.baseline && createFigure([shot.sides[0]], [shot.baseline], shot.changes.map((change) => change.baseline_box), size),
    shot.capture && createFigure([shot.sides[1]], [shot.capture], shot.changes, size),
  ].filter(Boolean);
}

const createDiffView = (shot) => [createFigure(["Changes are red, moves amber and ignore regions blue"], [shot.diff], shot.changes)];

const views = [
  { id: "slider", title: "Slider", supports: isPair, draw: createSliderView },
  { id: "side", title: "Side by side", supports: isPair, draw: createSideBySideView },
  { id: "diff", title: "Diff", supports: (shot) => Boolean(shot.diff), draw: createDiffView },
];

function drawStage() {
  const { shot } = stage;
  const supportedViews = views.filter((view) => view.supports(shot));
  const viewId = stage.chosenViewId ?? (shot.capture?.width <= maxSmallWidth ? "side" : "slider");
  const current = supportedViews.find((view) => view.id === viewId) ?? supportedViews[0];
  for (const view of views) {
    getById(view.id).hidden = !supportedViews.includes(view);
    setPressed(getById(view.id), view === current);
  }
  getById("stage").replaceChildren(...(current?.draw ?? createSideBySideView)(shot));
  revealChange(stage.regionIndex);
}

// revealChange selects the shot's change at index, and scrolls every pane to it.
function revealChange(index) {
  stage.regionIndex = index;
  document.querySelectorAll(".region").forEach((button, buttonIndex) => setPressed(button, buttonIndex === index));
  const panes = listPanes();
  for (const pane of panes) {
    pane.querySelectorAll(".box").forEach((box, boxIndex) => box.classList.toggle("selected", boxIndex === index));
  }
  const pane = panes.at(-1);
  const box = pane?.querySelector(".box.selected");
  if (!box) return;
  const frame = box.parentElement;
  // A change that is larger than the pane is shown from its start.
  const findOffset = (start, length, paneLength) => start - Math.max((paneLength - length) / 2, 16);
  const left = findOffset(frame.offsetLeft + box.offsetLeft, box.offsetWidth, pane.clientWidth);
  const top = findOffset(frame.offsetTop + box.offsetTop, box.offsetHeight, pane.clientHeight);
  for (const scrolled of panes) scrolled.scrollTo(left, top);
  if (frame.matches(".split")) {
    const offset = box.offsetWidth < minSplitChangeWidth ? -24 : Math.min(box.offsetWidth, pane.clientWidth) / 2;
    setSplit(frame, (100 * (box.offsetLeft + offset)) / frame.offsetWidth);
  }
}

function stepChange(direction) {
  const count = stage.shot.changes.length;
  if (count) revealChange((stage.regionIndex + direction + count) % count);
}

function setActualSize(isActualSize) {
  getById("stage").classList.toggle("actual", isActualSize);
  setPressed(getById("actual"), isActualSize);
  setPressed(getById("fit"), !isActualSize);
  revealChange(stage.regionIndex);
}

function buildStageControls() {
  for (const view of views) {
    const onclick = () => {
      stage.chosenViewId = view.id;
      drawStage();
    };
    getById("views").append(createElement("button", { id: view.id, onclick }, view.title));
  }
  getById("outlines").onclick = () => setPressed(getById("outlines"), !getById("stage").classList.toggle("plain"));
  getById("actual").onclick = () => setActualSize(true);
  getById("fit").onclick = () => setActualSize(false);
  // A phone's height changes as its toolbar hides, which must not move the image.
  let previousWidth = innerWidth;
  window.onresize = () => {
    if (innerWidth !== previousWidth) revealChange(stage.regionIndex);
    previousWidth = innerWidth;
  };
}
