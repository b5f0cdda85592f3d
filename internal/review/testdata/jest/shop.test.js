const { PNG } = require('pngjs');
expect.extend({ toMatchImageSnapshot: require('jest-image-snapshot').toMatchImageSnapshot });

for (const title of ['basket', 'checkout', 'цена']) {
  test(title, () => {
    const image = new PNG({ width: 40, height: 40 });
    image.data.fill(3 * process.env.PRICE);
    expect(PNG.sync.write(image)).toMatchImageSnapshot({ storeReceivedOnFailure: true });
  });
}
