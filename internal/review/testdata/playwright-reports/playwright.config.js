module.exports = {
  testDir: 'tests',
  retries: 1,
  reporter: [['html', { open: 'never' }], ['blob'], ['dot']],
  use: { viewport: { width: 320, height: 200 }, launchOptions: { executablePath: process.env.CHROMIUM } },
  projects: [{ name: 'wide one' }],
};
