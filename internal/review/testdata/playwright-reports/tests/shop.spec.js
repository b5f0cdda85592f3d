const { test, expect } = require('@playwright/test');

for (const name of ['cap.webp', ['forms', 'hat.png'], 'missing.png', 'flaky.png']) {
  test(String(name), async ({ page }, { retry }) => {
    const price = name === 'flaky.png' && retry > 0 ? 29 : process.env.PRICE;
    await page.setContent(`<h1>${name} $${price}</h1>`);
    await expect(page).toHaveScreenshot(name);
  });
}
