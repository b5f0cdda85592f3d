// These files run as one script, in every frame, before the page's own. This one saves the native timers.
const realTimeout = setTimeout.bind(window), realFrame = requestAnimationFrame.bind(window), realFetch = fetch.bind(window);
const addListener = Function.call.bind(EventTarget.prototype.addEventListener);
const { Promise } = window;

const waitForEvent = (target, ...types) => new Promise((done) => types.forEach((type) => addListener(target, type, done, { once: true })));
const waitAtMost = (promise, limit) => new Promise((done) => {
  Promise.resolve(promise).then(() => done(), () => done());
  realTimeout(done, limit);
});

// flushTasks lets everything that is already queued run.
const flushTasks = (() => {
  const { port1, port2 } = new MessageChannel(), post = port2.postMessage.bind(port2), waiting = [];
  port1.onmessage = () => waiting.shift()();
  return () => new Promise((done) => { waiting.push(done); post(0); });
})();

// waitForFrame lets the browser lay the page out and tell its observers. It draws no frames in a hidden iframe.
const waitForFrame = (timeout = window === top ? 5000 : 100) => waitAtMost(new Promise((done) => realFrame(() => realFrame(done))), timeout);

// wrapMethod puts a function around a method, if this browser has the method.
function wrapMethod(owner, name, around) {
  const method = owner?.[name];
  if (method) owner[name] = function (...args) { return around((...given) => method.apply(this, given), args, this); };
}

// closedRoots holds the closed shadow roots, by their hosts.
const closedRoots = new WeakMap();
wrapMethod(Element.prototype, 'attachShadow', (call, args, host) => closedRoots.set(host, call(...args)).get(host));
const getShadowRoot = (element) => element.shadowRoot ?? closedRoots.get(element);

// listRoots returns the document and the shadow roots in it.
function listRoots(root = document, found = []) {
  found.push(root);
  for (const element of root.querySelectorAll('*')) if (getShadowRoot(element)) listRoots(getShadowRoot(element), found);
  return found;
}
const queryAllRoots = (selector, among = listRoots()) => among.flatMap((root) => [...root.querySelectorAll(selector)]);

const restoredKey = '__redline';

// restoreStorage gives a new tab what the login left in storage, once.
function restoreStorage(origins) {
  const saved = origins?.find(({ origin }) => origin === location.origin);
  if (!saved) return;
  wrapMethod(Storage.prototype, 'clear', (clear) => {
    clear();
    sessionStorage.setItem(restoredKey, '1');
  });
  if (sessionStorage.getItem(restoredKey)) return;
  for (const kind of ['localStorage', 'sessionStorage']) saved[kind]?.forEach(({ name, value }) => window[kind].setItem(name, value));
  sessionStorage.setItem(restoredKey, '1');
}
