// trackPendingWork follows what a page does outside its timers, so that the clock does not run ahead of it.
function trackPendingWork() {
  // Work that takes longer than this is not waited for again.
  const defaultTimeout = 2000;
  const pending = new Set();
  const work = { requestStarted: false, changed: false, watchesScroll: false, watchesInnerScroll: false };
  let messages = 0;

  const track = (promise, limit = defaultTimeout) => {
    const finished = waitAtMost(promise, limit).then(() => pending.delete(finished));
    pending.add(finished);
  };
  const promised = [
    [Response.prototype, 'json', 'text', 'blob', 'arrayBuffer'],
    [Blob.prototype, 'text', 'arrayBuffer'],
    [HTMLImageElement.prototype, 'decode'],
    [window, 'createImageBitmap'],
    [window.WebAssembly, 'compile', 'instantiate', 'compileStreaming', 'instantiateStreaming'],
    [window.SubtleCrypto?.prototype, 'digest', 'importKey', 'deriveKey', 'encrypt', 'decrypt', 'sign', 'verify'],
  ];
  const trackCalls = (owner, name, end, limit) => wrapMethod(owner, name, (call, args, self) => {
    const result = call(...args);
    track(end(result, self), limit);
    return result;
  });
  for (const [owner, ...names] of promised) names.forEach((name) => trackCalls(owner, name, (promise) => promise));
  trackCalls(IDBFactory.prototype, 'open', (request) => waitForEvent(request, 'success', 'error', 'blocked'));
  trackCalls(IDBDatabase.prototype, 'transaction', (transaction) => waitForEvent(transaction, 'complete', 'abort'));
  trackCalls(FileReader.prototype, 'readAsDataURL', (_, reader) => waitForEvent(reader, 'loadend'));

  // A worker is waited for until it has once left a message unanswered.
  const unresponsive = new WeakSet();
  trackCalls(Worker.prototype, 'postMessage', (_, worker) => {
    if (unresponsive.has(worker)) return undefined;
    unresponsive.add(worker);
    return waitForEvent(worker, 'message', 'error').then(() => unresponsive.delete(worker));
  });

  const observeCalls = (owner, name, callback) => wrapMethod(owner, name, (call, args, self) => {
    callback(args, self);
    return call(...args);
  });
  observeCalls(window, 'fetch', () => { work.requestStarted = true; });
  observeCalls(XMLHttpRequest.prototype, 'send', () => { work.requestStarted = true; });
  // Frameworks render in slices, with a message between them.
  observeCalls(MessagePort.prototype, 'postMessage', () => { messages++; });
  observeCalls(IntersectionObserver.prototype, 'observe', () => { work.watchesScroll = true; });
  observeCalls(EventTarget.prototype, 'addEventListener', ([type]) => { work.watchesInnerScroll ||= type === 'scroll'; });
  for (const target of [window, document]) {
    target.addEventListener = function (type, ...rest) {
      work.watchesScroll ||= type === 'scroll';
      return EventTarget.prototype.addEventListener.call(this ?? target, type, ...rest);
    };
  }

  const loads = 'script[src], link, img, iframe';
  const changes = new MutationObserver((records) => {
    work.changed = true;
    work.requestStarted ||= records.some((record) => record.attributeName === 'src' ||
      [...record.addedNodes].some((node) => node.matches?.(loads) || node.querySelector?.(loads)));
  });
  work.watch = () => changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  work.track = track;
  work.done = async () => {
    for (let rounds = 0, seen = -1; rounds < 100 && (pending.size || seen !== messages); rounds++) {
      seen = messages;
      await Promise.all(pending);
      await flushTasks();
    }
  };
  return work;
}
