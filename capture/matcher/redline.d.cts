// Written by `redline init --matcher`. Run that again to update it; edits are then lost.

/** Playwright Test's own `test`. */
export declare const test: typeof import('@playwright/test').test;

/** Playwright Test's `expect`, whose `toHaveScreenshot` gets its verdict from Redline. */
export declare const expect: typeof import('@playwright/test').expect;

/** An image as RGBA pixels. */
export interface Pixels {
  metadata: { width: number; height: number };
  data: Uint8Array | Uint8ClampedArray;
}

/** A comparator for Vitest's `toMatchScreenshot`, which gets its verdict from Redline. */
export declare function comparator(reference: Pixels, actual: Pixels): Promise<{ pass: boolean; diff: null; message: string | null }>;

declare module 'vitest/browser' {
  interface ScreenshotComparatorRegistry {
    redline: Record<string, never>;
  }
}
