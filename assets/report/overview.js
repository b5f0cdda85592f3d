// A crop is enlarged by at most this factor, and with sharp pixels if it is at most maxPixelatedWidth wide.
const maxCropZoom = 4;
const maxPixelatedWidth = 120;

function createCrop(caption, image) {
  const img = createElement("img", { loading: "lazy", src: image.file, alt: caption });
  img.classList.toggle("pixelated", image.width <= maxPixelatedWidth);
  img.style.setProperty("--width", `${maxCropZoom * image.width}px`);
  img.style.setProperty("--ratio", image.width / image.height);
  return createElement("span", { className: "crop" }, createElement("small", {}, caption), createElement("span", {}, img));
}

// createCropPair displays those of subject.before and subject.after that exist.
function createCropPair(subject, sides) {
  const crops = [subject.before, subject.after].map((image, side) => image && createCrop(sides[side], image));
  return createElement("span", { className: "crops" }, ...crops.filter(Boolean));
}

function createSwatch(color) {
  const swatch = createElement("i", { role: "img", ariaLabel: color });
  swatch.style.background = color;
  return swatch;
}

function createSwatches(colors) {
  const pairs = colors.map(([before, after]) =>
    createElement("span", { title: `${before} became ${after}` }, createSwatch(before), "→", createSwatch(after)));
  return createElement("span", { className: "swatches" }, ...pairs);
}

function createCard(card, exampleShot, onOpen) {
  const heading = createElement("span", { className: "heading" }, createElement("b", {}, card.summary));
  if (card.state) heading.append(createBadge(card.state, card.state));
  const details = createElement("span", { className: "heading" },
    createElement("small", { dir: "auto" }, card.extent), createSwatches(card.colors ?? []));
  const link = createElement("a", { className: "card", href: formatShotFragment(exampleShot.name), title: exampleShot.name },
    createCropPair(card, exampleShot.sides), heading, details);
  link.onclick = (event) => {
    // With a modifier, the browser opens the link in another tab or window.
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onOpen(card);
  };
  return link;
}
