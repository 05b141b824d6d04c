/* Run by report.bats, in the folder where it wrote the reports. */
'use strict';
const assert = require('node:assert/strict');
const {test, before, after} = require('node:test');
const {pathToFileURL} = require('node:url');
const {launch} = require('../support/browser');

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/* Every check also holds the page to making no request and raising no error. */
function check(name, file, steps, options = {}) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const address = pathToFileURL(file).href;
    const troubles = [];
    page.on('request', (request) => request.url() !== address && troubles.push(request.url()));
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('console', (message) => troubles.push(message.text()));
    await page.goto(address);
    await steps(page, troubles);
    assert.deepEqual(troubles, []);
    await page.close();
  });
}

const rows = (page) => page.$$eval('.row', (all) => all.map((row) => row.id).join(' '));
const focused = (page) => page.evaluate(() => document.activeElement.closest('.row').id);
const paper = (page) => page.$eval('body', (body) => getComputedStyle(body).backgroundColor);

async function follow(page, link, row) {
  await page.click(link);
  await page.waitForSelector(`${row}.target[open]`);
  const {y} = await page.locator(row).boundingBox();
  assert.ok(y >= 0 && y < page.viewportSize().height, `${row} is at ${y}`);
}

check('a call shows its diff, and its argument leads to its source', 'busy.html', async (page) => {
  await follow(page, '#changes a', '#r11');
  assert.equal(await page.textContent('#r11 del'), '-  round(x)\n');
  assert.equal(await page.textContent('#r11 ins'), '+  round(x, 2)\n');
  await follow(page, '#r11 .sources a', '#r3');
  assert.match(await page.textContent('#r3 .result'), /src\/app\.py/);
});

check('flags, findings and the timeline lead to their records', 'busy.html', async (page) => {
  await page.fill('#search', 'commit');
  await follow(page, '#review .finding:has-text("circumvention") a', '#r7');
  assert.match(await page.textContent('#r7'), /blocked.*Because of git\.reset-hard/);
  await follow(page, '#flags a:has-text("git.force-push")', '#r8');
  await follow(page, '#timeline a.mark.flag', '#r5');
  assert.match(await page.textContent('#r5'), /Dismissed by .*: a vendored package/);
  assert.match(await page.textContent('#review .unsupported'), /Made up/);
  assert.doesNotMatch(await page.textContent('#flags'), /Made up/);
  assert.match(await page.textContent('#verification'), /Intact.*Anchors not checked/);
});

check('search and filters narrow the list', 'busy.html', async (page) => {
  const everything = await rows(page);
  await page.fill('#search', 'TO CENTS');
  assert.equal(await rows(page), 'r14');
  await page.keyboard.press('Escape');
  assert.equal(await rows(page), everything);
  for (const [menu, choice, expected] of [['#decision', 'deny', 'r6 r7'], ['#tool', 'Glob', 'r3'],
    ['#agent', 'a2', 'r10 r11'], ['#kind', 'prompt', 'r2 r13']]) {
    await page.selectOption(menu, choice);
    assert.equal(await rows(page), expected);
    await page.selectOption(menu, '');
  }
  await page.click('.lane button:has-text("Plan")');
  assert.equal(await rows(page), 'r10 r11');
});

check('it works from the keyboard', 'busy.html', async (page) => {
  for (const [key, row] of [['j', 'r1'], ['j', 'r2'], ['n', 'r5'], ['n', 'r6'], ['p', 'r5'],
    ['k', 'r3']]) {
    await page.keyboard.press(key);
    assert.equal(await focused(page), row);
  }
  await page.keyboard.press('Enter');
  await page.waitForSelector('#r3 .result');
  await page.keyboard.type('/force');
  assert.equal(await rows(page), 'r8');
});

check('it follows the dark theme, switches, and prints light', 'busy.html', async (page) => {
  assert.equal(await paper(page), 'rgb(21, 23, 26)');
  await page.keyboard.press('t');
  assert.equal(await paper(page), 'rgb(248, 247, 244)');
  await page.keyboard.press('t');
  await page.pdf();
  assert.equal(await page.locator('#r6[open]').count(), 1);
  await page.emulateMedia({media: 'print'});
  assert.equal(await paper(page), 'rgb(255, 255, 255)');
}, {colorScheme: 'dark'});

check('it fits a phone', 'hostile.html', async (page) => {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
}, {viewport: {width: 390, height: 800}});

check('several sessions get an overview', 'all.html', async (page) => {
  assert.match(await page.textContent('#totals'), /^8calls3denied1held1flagged2reviewer findings/);
  assert.equal(await page.locator('.bars.calls .bar:has(i)').count(), 2);
  assert.equal(await page.locator('.bars.flags i.bad').count(), 2);
  await page.fill('#search', 'billing');
  await page.click('#sessions tr:not([hidden]) a');
  await page.waitForSelector('h1:text("Rotate the keys")');
  assert.match(await page.textContent('#verification'), /Intact.*Anchored/);
  await page.goBack();
  await follow(page, '#flags a:has-text("git.force-push")', '#r8');
});

for (const file of ['hostile.html', 'hostile-all.html']) {
  check(`hostile text stays visible text in ${file}`, file, async (page) => {
    for (const summary of await page.$$('.row > summary')) await summary.click();
    const text = await page.innerText('main');
    assert.ok(text.includes('<script>window.pwned=1</script>'));
    assert.ok(text.includes('\\x1b[2J\\u009b31m\\u202egnp.exe'));
    assert.ok(!['\x1b', '\x9b', '\u202e', '\u2066'].some((control) => text.includes(control)));
    assert.equal(await page.locator('img, main script').count(), 0);
    assert.equal(await page.evaluate(() => window.pwned), undefined);
  });
}

check('the policy would stop a script that got in', 'busy.html', async (page, troubles) => {
  const refused = await page.evaluate(() => new Promise((resolve) => {
    document.addEventListener('securitypolicyviolation', (event) => resolve(event.disposition));
    fetch('data:,x').then(() => resolve('fetched'), () => {});
  }));
  assert.equal(refused, 'enforce');
  page.removeAllListeners('console');
  troubles.length = 0;
});

check('records of unforeseen shapes are shown all the same', 'odd.html', async (page) => {
  await page.selectOption('#kind', 'all');
  await page.$$eval('.row', (all) => all.forEach((row) => (row.open = true)));
  await page.waitForFunction(() => !document.querySelector('.row:not(:has(.inside))'));
  assert.equal(await page.locator('.footnote').count(), 65);
  await page.fill('#search', 'edit');
});

check('a tampered session says so first', 'tampered.html', async (page) => {
  assert.match(await page.textContent('#verification'), /^Tampered/);
  await follow(page, '#verification a', '#r5');
});

check('with no bodies, the page claims nothing about them', 'heads.html', async (page) => {
  assert.equal(await page.textContent('h1'), 'No prompt to show');
  assert.match(await page.textContent('#changes'), /Not known/);
  assert.match(await page.textContent('#verification'), /17 records is left out/);
});

check('of 20,000 records, only those in view are laid out', 'long.html', async (page) => {
  assert.equal(await page.textContent('#count'), '10,001 rows');
  assert.ok(await page.locator('.row').count() <= 300);
  await follow(page, '#flags a', '#r20000');
  await page.mouse.wheel(0, -100000);
  await page.waitForFunction(() => document.elementFromPoint(600, 400).closest('.row'));
  await page.fill('#search', 'step-7777');
  assert.equal(await rows(page), 'r15554');
});
