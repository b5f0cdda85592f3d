const report = JSON.parse(getById("data").textContent);
const shotsByName = new Map(report.shots.map((shot) => [shot.name, shot]));
const filter = { labels: new Set(), card: null, visibleShots: report.shots };
// One search adds one entry to the history, however many shots it opens while it is typed.
let hasSearchNavigated = false;

function createRegionButton(change, index) {
  const position = createElement("small", {}, `${change.width} × ${change.height} at ${change.x}, ${change.y}`);
  const onclick = () => {
    revealChange(index);
    getById("stage").scrollIntoView({ block: "nearest" });
  };
  return createElement("button", { className: "region", onclick },
    createElement("span", {}, change.sentence), position, createCropPair(change, stage.shot.sides));
}

function createAssertionRows(shot) {
  if (!shot.assertions) return [];
  const rows = shot.assertions.map((assertion) =>
    createElement("div", { className: "assertion" },
      createBadge(assertion.verdict === "fail" ? "assertion failed" : assertion.verdict, assertion.outcome),
      createElement("span", {}, assertion.text), createElement("small", {}, assertion.reason ?? "")));
  return [createElement("small", {}, `Assertions. ${shot.evidence ?? ""}`), ...rows];
}

// scrollRowIntoView scrolls only the list. Element.scrollIntoView would also scroll a phone's page.
function scrollRowIntoView(row) {
  const list = getById("list");
  list.scrollTop = clamp(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight, row.offsetTop);
}

// Only the open shot's images are ever loaded, which is what keeps a large report quick.
function showShot(shot) {
  shot.row.ariaCurrent = "true";
  scrollRowIntoView(shot.row);
  Object.assign(getById("name"), { textContent: shot.short_name, title: shot.name });
  setBadge(getById("label"), shot.label, shot.label);
  getById("summary").textContent = [shot.summary, shot.pixels].filter(Boolean).join(" · ");
  getById("regions").replaceChildren(...createAssertionRows(shot), ...shot.changes.map(createRegionButton));
  const cardIndex = shot.changes.findIndex((change) => change.card === filter.card?.id);
  stage.regionIndex = cardIndex >= 0 ? cardIndex : (shot.main_change ?? 0);
  drawStage();
}

// showPage displays shot or, without one, the overview. unknownName is a linked shot that the report lacks.
function showPage(shot, unknownName) {
  stage.shot?.row.removeAttribute("aria-current");
  stage.shot = shot;
  getById("shot").hidden = !shot;
  getById("overview").hidden = Boolean(shot);
  setPressed(getById("home"), !shot);
  getById("notice").textContent = unknownName === undefined ? "" : `This report has no shot named “${unknownName}”.`;
  document.title = `${shot?.short_name ?? report.title}: ${shot?.label ?? report.verdict_text} · Redline`;
  if (shot) showShot(shot);
}

function followAddress() {
  const names = listLinkedNames(location.hash);
  const shot = names.map((name) => shotsByName.get(name)).find(Boolean) ?? null;
  if (shot && shot === stage.shot) return;
  if (!shot || shot.row.hidden) clearFilters();
  showPage(shot, shot ? undefined : names[0]);
}

function openShot(shot, replacesHistoryEntry = false) {
  if (!shot || shot === stage.shot) return;
  showPage(shot);
  if (replacesHistoryEntry) location.replace(formatShotFragment(shot.name));
  else location.assign(formatShotFragment(shot.name));
}

// On a phone the list is below the shot, which a tap must bring into view.
function openAndRevealShot(shot) {
  openShot(shot);
  document.querySelector("main").scrollIntoView();
}

function openOverview() {
  if (!listLinkedNames(location.hash).length) return;
  location.assign("#overview");
  followAddress();
}

function openCard(card) {
  filter.card = card;
  updateList();
  openAndRevealShot(shotsByName.get(card.example_shot));
  if (card.example_change !== undefined) revealChange(card.example_change);
}

const stepShot = (direction) => openShot(filter.visibleShots[filter.visibleShots.indexOf(stage.shot) + direction]);

function updateList() {
  const words = getById("search").value.normalize().toLowerCase().split(/\s+/);
  const cardShots = filter.card && new Set(filter.card.shots);
  filter.visibleShots = report.shots.filter((shot) => {
    const hasLabel = !filter.labels.size || filter.labels.has(shot.label);
    const hasWords = words.every((word) => shot.name.toLowerCase().includes(word));
    shot.row.hidden = !hasLabel || !hasWords || (cardShots?.has(shot.name) === false);
    return !shot.row.hidden;
  });
  for (const chip of getById("chips").children) setPressed(chip, filter.labels.has(chip.dataset.tone));
  getById("cause").hidden = !filter.card;
  getById("cause").firstElementChild.textContent = filter.card?.summary ?? "";
  getById("no-match").hidden = filter.visibleShots.length > 0 || !report.shots.length;
}

function clearFilters() {
  filter.labels.clear();
  filter.card = null;
  getById("search").value = "";
  updateList();
}

// applyFilters opens the first match, unless the open shot is one. It reports whether it opened a shot.
function applyFilters(replacesHistoryEntry = false) {
  updateList();
  if (!filter.visibleShots.length || filter.visibleShots.includes(stage.shot)) return false;
  openShot(filter.visibleShots[0], replacesHistoryEntry);
  return true;
}

function buildHeader() {
  getById("project").textContent = report.title;
  setBadge(getById("verdict"), report.verdict, report.verdict_text);
  getById("metadata").textContent = report.metadata.join(" · ");
  getById("caveats").textContent = report.caveats.join(" ");
  const counts = new Map();
  for (const shot of report.shots) counts.set(shot.label, (counts.get(shot.label) ?? 0) + 1);
  for (const [label, count] of counts) {
    const chip = getById("chips").appendChild(setBadge(createElement("button"), label, `${count.toLocaleString("en")} ${label}`));
    chip.onclick = () => {
      if (!filter.labels.delete(label)) filter.labels.add(label);
      applyFilters();
    };
  }
}

function buildOverview() {
  getById("headline").textContent = report.headline;
  for (const card of report.cards) getById("cards").append(createCard(card, shotsByName.get(card.example_shot), openCard));
  getById("home").onclick = getById("back").onclick = openOverview;
  getById("cause").onclick = () => {
    filter.card = null;
    updateList();
  };
}

function buildList() {
  for (const shot of report.shots) {
    shot.changes ??= [];
    shot.row = createElement("button", { className: "row", title: shot.name, onclick: () => openAndRevealShot(shot) },
      createElement("b", {}, createElement("bdi", {}, shot.row_title)), createBadge(shot.label, shot.label),
      createElement("small", {}, [shot.directory, shot.summary].filter(Boolean).join(" · ")));
    getById("list").append(shot.row);
  }
  const search = getById("search");
  search.onfocus = () => (hasSearchNavigated = false);
  search.oninput = () => (hasSearchNavigated = applyFilters(hasSearchNavigated) || hasSearchNavigated);
  getById("previous").onclick = () => stepShot(-1);
  getById("next").onclick = () => stepShot(1);
}

function createKeyHandlers() {
  const whileShotIsOpen = (handler) => () => stage.shot && handler();
  const createClickHandler = (id) => whileShotIsOpen(() => getById(id).hidden || getById(id).click());
  return new Map([
    ["j", () => stepShot(1)],
    ["ArrowDown", () => stepShot(1)],
    ["k", () => stepShot(-1)],
    ["ArrowUp", () => stepShot(-1)],
    ["n", whileShotIsOpen(() => stepChange(1))],
    ["p", whileShotIsOpen(() => stepChange(-1))],
    ["o", createClickHandler("outlines")],
    ["z", whileShotIsOpen(() => setActualSize(!getById("stage").matches(".actual")))],
    ["/", () => getById("search").focus()],
    ["Escape", openOverview],
    ...views.map((view, index) => [String(index + 1), createClickHandler(view.id)]),
  ]);
}

function handleSearchKey(event) {
  if (event.key !== "Enter" && event.key !== "Escape") return;
  event.preventDefault();
  event.target.blur();
  if (event.key === "Escape") {
    event.target.value = "";
    updateList();
  }
}

function installKeyHandlers() {
  const handlers = createKeyHandlers();
  document.onkeydown = (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const isArrow = event.key.startsWith("Arrow");
    if (event.target === getById("search") && !isArrow) return handleSearchKey(event);
    // Arrows scroll the overview, and the image while that has the focus.
    if (isArrow && event.target !== getById("search") && (!stage.shot || getById("stage").contains(event.target))) return;
    const handler = handlers.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
    if (!handler) return;
    event.preventDefault();
    handler();
  };
}

buildHeader();
buildList();
buildOverview();
buildStageControls();
installKeyHandlers();
updateList();
window.onhashchange = followAddress;
followAddress();
