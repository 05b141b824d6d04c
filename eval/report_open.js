/* report_open.js REPORT: how long Chromium takes to paint it, and to answer a first search. */
'use strict';
const {pathToFileURL} = require('node:url');
const {launch} = require('../tests/support/browser');

const RUNS = 3;

async function timeOnce(browser) {
  const page = await browser.newPage();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', {timeDomain: 'threadTicks'});
  await page.goto(pathToFileURL(process.argv[2]).href);
  const times = await page.evaluate(async () => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await painted();
    const opened = performance.now();
    const search = document.getElementById('search');
    search.value = 'part-7777';
    search.dispatchEvent(new Event('input'));
    await painted();
    return {opened, searched: performance.now() - opened};
  });
  const {metrics} = await devtools.send('Performance.getMetrics');
  await page.close();
  return {...times, busy: 1000 * metrics.find(({name}) => name === 'ThreadTime').value};
}

(async () => {
  const browser = await launch();
  const runs = [];
  while (runs.length < RUNS) runs.push(await timeOnce(browser));
  const median = (name) => Math.round(runs.map((run) => run[name]).sort((a, b) => a - b)[1]);
  console.log(`Chromium ${browser.version()}, median of ${RUNS}: painted in ${median('opened')}`,
    `ms, first search ${median('searched')} ms;`,
    `both took ${median('busy')} ms of the main thread's CPU time`);
  await browser.close();
})();
