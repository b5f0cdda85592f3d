// createVisibilityHolder wraps IntersectionObserver. While it holds, a target that has been in the viewport is not
// reported as leaving it, so that a full-page screenshot shows each section as a user saw it.
function createVisibilityHolder(isSuppressed) {
  // A small target that new content pushes down is the sentinel of an endless list, which would load for ever if held.
  const maxSentinelHeight = 150, minSentinelShift = 40;
  const subscriptions = new Map();
  let isHolding = false;

  const rankEntry = (observer, entry) => (entry.isIntersecting ? 1 + observer.thresholds.filter((ratio) => ratio <= entry.intersectionRatio).length : 0);
  const getLayoutTop = (element) => (element ? (element.offsetTop ?? 0) + getLayoutTop(element.offsetParent) : 0);

  // selectEntry returns the entry that the page should have last received for a target.
  const selectEntry = (state) => {
    const { target, boundingClientRect } = state.best;
    const isPushed = state.best !== state.latest && boundingClientRect.height <= maxSentinelHeight && getLayoutTop(target) - state.layoutTop > minSentinelShift;
    if (isPushed || !target.isConnected) state.best = state.latest;
    return isHolding ? state.best : state.latest;
  };
  const takeUndelivered = (state) => {
    const entry = selectEntry(state);
    if (entry === state.delivered) return [];
    state.delivered = entry;
    return [entry];
  };
  const deliverPending = () => {
    if (isSuppressed()) return;
    for (const [observer, { callback, states }] of subscriptions) {
      const entries = [...states.values()].flatMap(takeUndelivered);
      try {
        if (entries.length) callback.call(observer, entries, observer);
      } catch (error) {
        reportError(error);
      }
    }
  };
  const receiveEntries = (callback, entries, observer) => {
    if (isSuppressed()) return;
    if (!subscriptions.has(observer)) subscriptions.set(observer, { callback, states: new Map() });
    const { states } = subscriptions.get(observer);
    const passed = entries.flatMap((entry) => {
      const state = states.get(entry.target) ?? { best: entry };
      states.set(entry.target, state);
      state.latest = entry;
      if (rankEntry(observer, entry) >= rankEntry(observer, state.best)) Object.assign(state, { best: entry, layoutTop: getLayoutTop(entry.target) });
      return takeUndelivered(state);
    });
    if (passed.length) callback.call(observer, passed, observer);
  };

  wrapMethod(IntersectionObserver.prototype, 'unobserve', (call, [target], observer) => {
    subscriptions.get(observer)?.states.delete(target);
    call(target);
  });
  wrapMethod(IntersectionObserver.prototype, 'disconnect', (call, _, observer) => {
    subscriptions.delete(observer);
    call();
  });
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct: (target, [callback, ...rest], kind) => Reflect.construct(target, [receiveEntries.bind(null, callback), ...rest], kind),
  });
  const insertions = new MutationObserver(deliverPending);

  return {
    setHolding(value) {
      isHolding = value;
      if (isHolding) insertions.observe(document, { subtree: true, childList: true });
      else insertions.disconnect();
      deliverPending();
    },
    // listUnseen returns the observed elements that have never been reported as intersecting.
    listUnseen: () => [...subscriptions.values()].flatMap(({ states }) => [...states.values()])
      .filter((state) => !state.best.isIntersecting).map((state) => state.best.target),
  };
}
