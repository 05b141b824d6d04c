/* screenshot.js REPORT PNG: the top of a report, with its first edit open. */
/* eslint-env node */
'use strict';
const {pathToFileURL} = require('node:url');
const {launch} = require('../tests/support/browser');

(async () => {
  const browser = await launch();
  const page = await browser.newPage({viewport: {width: 1120, height: 1090}});
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.$eval('.row.call:has([title=Edit])', (row) => (row.open = true));
  await page.waitForSelector('.diff');
  await page.screenshot({path: process.argv[3]});
  await browser.close();
})();
