/* screenshot.js REPORT PNG: the top of a report, down to its timeline. */
/* eslint-env node */
'use strict';
const {pathToFileURL} = require('node:url');
const {launch} = require('../tests/support/browser');

(async () => {
  const browser = await launch();
  const page = await browser.newPage({viewport: {width: 1120, height: 1090}});
  await page.goto(pathToFileURL(process.argv[2]).href);
  const {y} = await page.locator('#records').boundingBox();
  await page.screenshot({path: process.argv[3], fullPage: true,
    clip: {x: 0, y: 0, width: page.viewportSize().width, height: y}});
  await browser.close();
})();
