// The page's clock and timers stand still until they are advanced, so that a page is always seen at the
// same moment, however fast the machine is.
function freezeClock(epoch) {
  const frameLength = 32;
  // This many reads without a tick indicate a busy-wait loop.
  const busyWaitReadCount = 200000;
  const RealDate = Date, realNow = Date.now, timers = new Map();
  let now = 0, reads = 0, lastId = 0, depth = 0;

  const elapsed = () => (++reads > busyWaitReadCount ? ++now : now);
  const wall = () => epoch + elapsed();
  // Libraries treat a time of 0 as unset.
  const uptime = () => 100 + elapsed();

  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (target, parts, kind) => Reflect.construct(target, parts.length ? parts : [wall()], kind),
    apply: () => new RealDate(wall()).toString(),
  });
  RealDate.now = wall;
  performance.now = uptime;
  Object.defineProperty(performance, 'timeOrigin', { value: epoch - 100, configurable: true });
  Object.defineProperty(Event.prototype, 'timeStamp', { get: uptime, configurable: true });

  const formats = Intl.DateTimeFormat.prototype, format = Object.getOwnPropertyDescriptor(formats, 'format').get;
  Object.defineProperty(formats, 'format', { get() { return (date = wall()) => format.call(this)(date); } });
  wrapMethod(formats, 'formatToParts', (call, [date = wall()]) => call(date));
  if (window.Temporal) {
    const { Now, Instant } = Temporal;
    Now.instant = () => Instant.fromEpochMilliseconds(wall());
    Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
    for (const kind of ['Date', 'Time', 'DateTime']) {
      Now[`plain${kind}ISO`] = (zone) => Now.zonedDateTimeISO(zone)[`toPlain${kind}`]();
    }
  }

  // The browser judges cookies by the real time, by which one that lasts "until tomorrow" is long gone.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(Document.prototype, 'cookie', {
    ...cookie,
    set(text) {
      cookie.set.call(this, String(text).replace(/(;\s*expires=)([^;]+)/i, (whole, key, date) => {
        const left = RealDate.parse(date) - wall();
        return Number.isNaN(left) ? whole : key + new RealDate(left > 0 ? realNow() + left : 0).toUTCString();
      }));
    },
  });

  // As in browsers, timers that start each other are slowed down, so that time passes.
  const schedule = (timer) => {
    timer.depth = depth + 1;
    timer.at = now + Math.max(timer.delay, depth > 5 ? 4 : 0);
  };
  const add = (work, delay, args, repeats) => {
    const timer = { delay: delay | 0, repeats, run: () => (typeof work === 'function' ? work.apply(window, args()) : (0, eval)(work)) };
    schedule(timer);
    timers.set(++lastId, timer);
    return lastId;
  };
  const untilFrame = () => frameLength - (now % frameLength);
  const deadline = (left) => ({ didTimeout: false, timeRemaining: () => Math.max(left -= 0.05, 0) });
  window.setTimeout = (work, delay, ...args) => add(work, delay, () => args);
  window.setInterval = (work, delay, ...args) => add(work, delay, () => args, true);
  window.requestAnimationFrame = (work) => add(work, untilFrame(), () => [uptime()]);
  window.requestIdleCallback = (work) => add(work, untilFrame(), () => [deadline(50)]);
  window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = window.cancelIdleCallback = (id) => { timers.delete(+id); };

  return {
    now: () => now,
    // tick runs the earliest timer that is due by a time. With none, it moves to that time and returns false.
    tick(until) {
      let id, timer;
      for (const [key, other] of timers) {
        if (other.at <= until && (!timer || other.at < timer.at)) [id, timer] = [key, other];
      }
      now = Math.max(now, timer ? timer.at : until);
      reads = 0;
      depth = timer ? timer.depth : 0;
      if (!timer) return false;
      if (timer.repeats) schedule(timer);
      else timers.delete(id);
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
      return true;
    },
  };
}

// Every page gets the same random sequence. A login keeps real cryptography, which guards a real account.
function seedRandomness(cryptography) {
  const stream = (state) => () => {
    let mixed = (state = (state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (mixed ^ (mixed >>> 16)) >>> 0;
  };
  const numbers = stream(1), bytes = stream(2);
  Math.random = () => numbers() / 2 ** 32;
  if (!cryptography) return;
  wrapMethod(Crypto.prototype, 'getRandomValues', (call, [array]) => {
    call(array);
    const view = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    view.forEach((_, i) => { view[i] = bytes(); });
    return array;
  });
  wrapMethod(Crypto.prototype, 'randomUUID', () =>
    'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (placeholder) => (placeholder === 'x' ? bytes() % 16 : 8 + (bytes() % 4)).toString(16)));
}
