import { playwright } from '@vitest/browser-playwright';

export default {
  define: { PRICE: process.env.PRICE },
  test: {
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      provider: playwright({ launchOptions: { executablePath: process.env.CHROMIUM } }),
      instances: [{ browser: 'chromium' }],
    },
  },
};
