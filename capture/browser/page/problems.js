// trackProblems returns a function that lists the document's uncaught errors, and its images that could not be decoded.
function trackProblems() {
  const maxErrorCount = 100;
  const errors = [], failedImages = new WeakSet();
  const addError = (reason) => {
    if (errors.length < maxErrorCount) errors.push(reason?.message ? `${reason.name ?? 'Error'}: ${reason.message}` : String(reason));
  };
  addListener(window, 'error', (event) => {
    if (event.target !== window) failedImages.add(event.target);
    // Browsers report a deferred resize notification as an error, although nothing has failed.
    else if (!event.message?.startsWith('ResizeObserver loop')) addError(event.error ?? event.message);
  }, true);
  addListener(window, 'unhandledrejection', (event) => addError(event.reason), true);

  // Service workers are blocked. A page that reads its registration must not fail because of that.
  if (navigator.serviceWorker) {
    const registration = { scope: location.origin, installing: null, waiting: null, active: null, update: async () => {}, unregister: async () => true };
    navigator.serviceWorker.register = async () => Object.assign(new EventTarget(), registration);
  }
  return () => ({
    errors,
    brokenImages: [...document.images].filter((image) => failedImages.has(image) && image.currentSrc && !image.naturalWidth && image.checkVisibility())
      .map((image) => image.currentSrc),
  });
}
