// Written by `redline init --matcher`. Run that again to update it; edits are then lost.
//
// Playwright Test:  import { test, expect } from './redline.cjs';
// Vitest:           toMatchScreenshot: { comparators: { redline: comparator }, comparatorName: 'redline' }
//
// The redline program gives every verdict. It is found on the PATH, or at $REDLINE_BIN.
'use strict';

// Vite bundles a configuration's imports into an ES module, which has no require.
const loadBuiltIn = (name) => process.getBuiltinModule?.(name) ?? require(name);
const childProcess = loadBuiltIn('node:child_process');
const fs = loadBuiltIn('node:fs/promises');
const os = loadBuiltIn('node:os');
const path = loadBuiltIn('node:path');
const zlib = loadBuiltIn('node:zlib');

// The exit codes of a comparison: a pass or warning, a failure, and a stale baseline.
const verdictExitCodes = [0, 1, 2];

function runRedline(args) {
  const program = process.env.REDLINE_BIN || 'redline';
  return new Promise((resolve, reject) => {
    childProcess.execFile(program, args, { maxBuffer: Infinity, windowsHide: true }, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') {
        reject(new Error(`Redline judges this screenshot, but "${program}" was not found. Install Redline on the PATH, or set REDLINE_BIN to its path.`));
      } else if (error && !(verdictExitCodes.includes(error.code) && stdout)) {
        reject(new Error(`"${program} verdict" failed: ${(stderr + stdout).trim() || error.message}`));
      } else {
        resolve({ pass: !error, message: stdout.trim() });
      }
    });
  });
}

async function withTemporaryDirectory(use) {
  const directory = await fs.mkdtemp(path.join(os.tmpdir(), 'redline-'));
  try {
    return await use(directory);
  } finally {
    await fs.rm(directory, { recursive: true, force: true });
  }
}

// describeSubject runs in the page. It describes the part of it that a screenshot shows.
function describeSubject(element, { isPage, fullPage, clip, style, maskedElements }) {
  // SNAPSHOT_SCRIPT
  const sheet = new CSSStyleSheet(), root = document.documentElement;
  sheet.replaceSync(style ?? '');
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  const box = element.getBoundingClientRect(), x = Math.floor(box.x), y = Math.floor(box.y);
  let area = { x, y, width: Math.ceil(box.right) - x, height: Math.ceil(box.bottom) - y };
  if (isPage) area = { x: 0, y: 0, width: innerWidth, height: innerHeight };
  if (isPage && fullPage) area = { x: -scrollX, y: -scrollY, width: root.scrollWidth, height: root.scrollHeight };
  if (isPage && clip) area = intersectBoxes({ ...clip, x: area.x + clip.x, y: area.y + clip.y }, area);
  try {
    return JSON.stringify(describeDocument({ area, maxElements: MAX_ELEMENTS }, new Set(maskedElements)));
  } finally {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  }
}

// takeDescription returns undefined if the page cannot be described, since pixels work without that.
async function takeDescription(page, { locator, fullPage, clip, style, mask = [], timeout }) {
  let maskedElements = [];
  try {
    maskedElements = (await Promise.all(mask.map((each) => each.elementHandles()))).flat();
    return await (locator ?? page.locator('html').first()).evaluate(describeSubject, { isPage: !locator, fullPage, clip, style, maskedElements }, { timeout });
  } catch {
    return undefined;
  } finally {
    await Promise.allSettled(maskedElements.map((handle) => handle.dispose()));
  }
}

// Assertion is one call of toHaveScreenshot.
class Assertion {
  constructor(page, baselinePath, testInfo) {
    Object.assign(this, { page, baselinePath, testInfo });
  }

  async takeScreenshot(options) {
    this.taken = await this.page._expectScreenshot({ ...options, expected: undefined, isNot: false });
    this.description = this.taken.actual && await takeDescription(this.page, options);
    return this.taken;
  }

  judgeScreenshot(flags) {
    const { configFile } = this.testInfo.config;
    return withTemporaryDirectory(async (directory) => {
      const capturePath = path.join(directory, `capture${path.extname(this.baselinePath)}`), descriptionPath = path.join(directory, 'dom.json');
      const args = ['-C', configFile ? path.dirname(configFile) : process.cwd(), 'verdict', '--tool=Playwright', `--out=${directory}`, ...flags];
      await fs.writeFile(capturePath, this.taken.actual);
      if (this.description) {
        await fs.writeFile(descriptionPath, this.description);
        args.push(`--dom=${descriptionPath}`);
      }
      const verdict = await runRedline([...args, this.baselinePath, capturePath]);
      return { ...verdict, diff: await fs.readFile(path.join(directory, 'diff.png')).catch(() => undefined) };
    });
  }

  // expectScreenshot replaces the step of Playwright's matcher that takes a screenshot and compares it. The rest of that
  // matcher still resolves options and paths, writes attachments and updates baselines. A reply with errorMessage fails.
  async expectScreenshot(options) {
    this.expected = options.expected;
    if (!options.expected) return this.takeScreenshot(options);
    const flags = [];
    if (options.maxDiffPixels !== undefined) flags.push(`--max-diff-pixels=${Math.floor(options.maxDiffPixels)}`);
    if (options.maxDiffPixelRatio !== undefined) flags.push(`--max-diff-ratio=${options.maxDiffPixelRatio}`);
    const takeAndJudge = async (overrides) => (await this.takeScreenshot({ ...options, ...overrides })).actual && this.judgeScreenshot(flags);
    // A page need not be stable to pass, since what moves may be inside an ignore region.
    const withoutWaiting = { maxDiffPixels: undefined, maxDiffPixelRatio: 1 };
    const deadline = Date.now() + (options.timeout || Infinity);
    let verdict = await takeAndJudge(withoutWaiting);
    if (options.isNot) {
      while (verdict?.pass && Date.now() < deadline) verdict = await takeAndJudge(withoutWaiting);
      if (!verdict) return this.taken;
      return verdict.pass ? { errorMessage: verdict.message } : {};
    }
    if (verdict && !verdict.pass) verdict = await takeAndJudge({});
    if (!verdict?.pass) {
      return this.taken.errorMessage ? this.taken : { actual: this.taken.actual, diff: verdict.diff, errorMessage: `Redline: ${verdict.message}` };
    }
    if (!verdict.message.startsWith('identical')) {
      this.testInfo.annotations.push({ type: 'redline', description: `${path.basename(this.baselinePath)}: ${verdict.message}` });
    }
    return {};
  }

  // saveSnapshot gives a baseline that Playwright has just written its DOM snapshot.
  async saveSnapshot() {
    const image = this.taken?.actual;
    if (!this.description || this.expected?.equals(image)) return;
    const baseline = await fs.readFile(this.baselinePath).catch(() => undefined);
    if (baseline?.equals(image)) await this.judgeScreenshot(['--save-dom']);
  }
}

// overrideMethod returns a view of target in which one method is replaced.
function overrideMethod(target, name, method) {
  return new Proxy(target, {
    get(_, key) {
      if (key === name) return method;
      return typeof target[key] === 'function' && key !== 'constructor' ? target[key].bind(target) : target[key];
    },
  });
}

async function toHaveScreenshot(subject, ...args) {
  const isLocator = typeof subject?.page === 'function';
  const page = isLocator ? subject.page() : subject;
  if (typeof page?._expectScreenshot !== 'function') {
    throw new Error('toHaveScreenshot needs a Page or a Locator, of a Playwright version that `redline init --matcher` supports.');
  }
  const testInfo = playwright.test.info();
  const name = typeof args[0] === 'string' || Array.isArray(args[0]) ? args[0] : args[0]?.name;
  const assertion = new Assertion(page, testInfo.snapshotPath(name, { kind: 'screenshot' }), testInfo);
  const judgedPage = overrideMethod(page, '_expectScreenshot', (options) => assertion.expectScreenshot(options));
  const matchers = playwright.expect.configure({ timeout: this.timeout })(isLocator ? overrideMethod(subject, 'page', () => judgedPage) : judgedPage);
  try {
    await (this.isNot ? matchers.not : matchers).toHaveScreenshot(...args);
    await assertion.saveSnapshot();
    return { pass: !this.isNot, message: () => '' };
  } catch (error) {
    if (!error.matcherResult) throw error;
    // Playwright's own matcher has attached the images.
    return { ...error.matcherResult, attachments: undefined, message: () => error.matcherResult.message };
  }
}

function encodePNG({ metadata: { width, height }, data }) {
  const encodeNumber = (value) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
  const encodeChunk = (type, body) => {
    const content = Buffer.concat([Buffer.from(type), body]);
    return Buffer.concat([encodeNumber(body.length), content, encodeNumber(zlib.crc32(content))]);
  };
  // Each row starts with its filter type, which is 0.
  const stride = width * 4, rows = Buffer.alloc((stride + 1) * height);
  for (let y = 0; y < height; y++) rows.set(data.subarray(y * stride, (y + 1) * stride), y * (stride + 1) + 1);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    encodeChunk('IHDR', Buffer.concat([encodeNumber(width), encodeNumber(height), Buffer.from([8, 6, 0, 0, 0])])),
    encodeChunk('IDAT', zlib.deflateSync(rows, { level: 1 })),
    encodeChunk('IEND', Buffer.alloc(0)),
  ]);
}

// comparator is for Vitest, which passes pixels and no path. Redline finds the shot by the reference's pixels.
function comparator(reference, actual) {
  return withTemporaryDirectory(async (directory) => {
    const referencePath = path.join(directory, 'reference.png'), capturePath = path.join(directory, 'capture.png');
    await Promise.all([fs.writeFile(referencePath, encodePNG(reference)), fs.writeFile(capturePath, encodePNG(actual))]);
    const { pass, message } = await runRedline(['verdict', '--tool=Vitest', '--baseline-copy', referencePath, capturePath]);
    return { pass, diff: null, message: pass ? null : `Redline: ${message}` };
  });
}

let playwright;
try {
  playwright = require('@playwright/test');
} catch (error) {
  // A project that uses only the comparator need not have Playwright Test.
  const fail = () => { throw error; };
  playwright = { test: fail, expect: { extend: () => fail } };
}

exports.test = playwright.test;
exports.expect = playwright.expect.extend({ toHaveScreenshot });
exports.comparator = comparator;
