module.exports = {
  id: 'shop',
  viewports: [{ label: 'phone', width: 320, height: 200 }],
  scenarios: ['basket', 'checkout', 'payment'].map((label) => ({ label, url: `data:text/html,<h1>${label} ${process.env.PRICE}</h1>` })),
  engineOptions: { executablePath: process.env.CHROMIUM, args: ['--no-sandbox'] },
  asyncCaptureLimit: 1,
  engine: 'puppeteer',
  paths: {},
  report: [],
};
