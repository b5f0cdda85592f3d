import { expect, test } from 'vitest';
import { page } from 'vitest/browser';

for (const name of ['basket', 'shop/checkout', 'api-reference']) {
  test(name, async () => {
    document.body.innerHTML = `<h1>$${PRICE}</h1>`;
    await expect(page.getByRole('heading')).toMatchScreenshot(name);
  });
}
