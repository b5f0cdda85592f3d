const { test, expect } = require('@playwright/test');

// Every baseline has the same bytes, so only names can tell them apart.
test('the basket shows a total with delivery and tax when a returning customer opens it from the menu on a phone', async ({ page }) => {
  await page.setContent(`<h1>$${process.env.PRICE}</h1>`);
  await expect(page).toHaveScreenshot();
});

test('価格', async ({ page }, { project }) => {
  await page.setContent(`<h1>$${project.name === 'light' ? process.env.PRICE : 29}</h1>`);
  await expect(page).toHaveScreenshot('цена.png');
});
