module.exports = {
  testDir: 'tests',
  retries: 1,
  expect: { timeout: 3000 },
  use: { viewport: { width: 320, height: 200 }, launchOptions: { executablePath: process.env.CHROMIUM } },
  projects: [{ name: 'light' }, { name: 'wide one' }],
};
