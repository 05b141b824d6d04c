/* report.js chromium|firefox. Run by report.bats, in the folder where it wrote the reports. */
'use strict';
const assert = require('node:assert/strict');
const {test, before, after} = require('node:test');
const {pathToFileURL} = require('node:url');
const {launch} = require('../support/browser');

const BUSY = '3f9c2d10-5a1b-4c2d-8e3f-0a1b2c3d4e5f';
const [PHONE, TABLET, DESK] = [390, 700, 1280];
const HEIGHT = 800;
const isChromium = process.argv[2] === 'chromium';

let browser;
let tab;
const troubles = [];

before(async () => {
  browser = await launch(process.argv[2]);
  tab = await browser.newPage({colorScheme: 'dark'});
  tab.on('request', (request) => /^file:.*\.html/.test(request.url()) ||
    troubles.push(request.url()));
  tab.on('pageerror', (error) => troubles.push(error.message));
  tab.on('console', (message) => troubles.push(message.text()));
});
after(() => browser.close());

/* A new query each time, since going to the same file would not load it again. */
let visits = 0;
const visit = (file, hash = '') => tab.goto(`${pathToFileURL(file).href}?${visits++}${hash}`);

/* Every check also holds the page to making no request, raising no error and fitting its width. */
function check(name, file, steps, widths = [DESK]) {
  for (const width of widths) {
    test(`${name}, at ${width} px`, async () => {
      troubles.length = 0;
      await tab.setViewportSize({width, height: HEIGHT});
      await visit(file);
      await steps(tab);
      const taken = await tab.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(taken <= width, `the page is ${taken} px wide`);
      assert.deepEqual(troubles, []);
    });
  }
}

const checkBoth = (name, file, steps) => check(name, file, steps, [DESK, PHONE]);
const texts = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
const rows = (page) => page.$$eval('.row', (all) => all.map((row) => row.id).join(' '));
const focused = (page) => page.evaluate(() => document.activeElement.closest('.row').id);
const paper = (page) => page.$eval('body', (body) => getComputedStyle(body).backgroundColor);
const hash = (page) => page.evaluate(() => location.hash);
const has = async (page, selector, wanted) => assert.match(await page.innerText(selector), wanted);

async function follow(page, link, row) {
  await page.click(link);
  await page.waitForSelector(`${row}.target[open]`);
  assert.ok(await page.$eval(row, (node) => {
    const {top, bottom} = node.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }), `${row} is out of view`);
}

async function openAll(page) {
  await page.$$eval('details', (all) => all.forEach((details) => (details.open = true)));
  await page.waitForFunction(() =>
    !document.querySelector('.row:not(:has(.inside)), .file:not(:has(.edits))'));
}

async function assertInOrder(page, ...selectors) {
  const tops = await page.evaluate((all) =>
    all.map((selector) => document.querySelector(selector).getBoundingClientRect().top), selectors);
  assert.deepEqual(tops, [...tops].sort((a, b) => a - b));
}

/* That a reader sees both ends of `words`: they are neither hidden, clipped nor cut to dots. */
async function assertLegible(page, selector, words, {scroll = true} = {}) {
  assert.ok(await page.locator(selector, {hasText: words}).first().evaluate((node, wanted) => {
    if (wanted.scroll) node.scrollIntoView({block: 'center'});
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(wanted.words));
    const text = walker.currentNode;
    const start = text.data.indexOf(wanted.words);
    return start >= 0 && [start, start + wanted.words.length - 1].every((at) => {
      const range = new Range();
      range.setStart(text, at);
      range.setEnd(text, at + 1);
      const {x, y, width, height} = range.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === text.parentNode;
    });
  }, {words, scroll}), `"${words}" cannot be read in ${selector}`);
}

checkBoth('it opens with what the run did, and the record is second', 'work.html', async (page) => {
  await assertInOrder(page, '#outcome', '#flags', '#changes', '#verification', '#records');
  await has(page, '#outcome', /Failed\s+rate_limit.*5 files.*Passed.*\$1\.25.*14k tokens/s);
  await has(page, '#outcome', /Last words Half way there\./);
  await has(page, '#flags', /work\.discarded.*failed/s);
  assert.equal(await page.locator('#verification .good').count(), 0);
  await page.click('#usage summary');
  await has(page, '#usage', /large\s+11k\s+500\s+0\s+0\s+\$1\.25.*small\s+2\.5k.*main.*a1/s);
});

checkBoth('changes have real diffs, and lost work comes first', 'work.html', async (page) => {
  await has(page, '#changes .file', /notes\.txt\s+deleted\s+discarded\s+\+0 −20/);
  await assertLegible(page, '#discarded code', 'hooktally undo work --discarded');
  await assertLegible(page, '#changes .path', 'expiry_date.ts');
  await openAll(page);
  assert.deepEqual(await texts(page, '.file:has-text("new.c") :is(ins, del)'),
    ['+first draft\n', '-first draft\n', '+second draft </script><b>\n']);
  await has(page, '#changes', /-note20 notex20/);
  await has(page, '#changes', /\+token = \[REDACTED:/);
  await has(page, '.file:has-text("dos.txt")', /Only line ends changed.*-one\\r\n.*\+one\n/s);
  await page.click('.file:has-text("notes.txt") .cause a');
  await has(page, '.row.target', /\.\/tidy.*What it changed\s+notes\.txt/s);
});

checkBoth('with only named paths it says so, and shows every edit', 'quoted.html', async (page) => {
  await has(page, '#changes', /Only paths that calls named are known/);
  await page.click('#changes summary');
  await page.waitForSelector('#changes .diff');
  const [ends, late, wide] = await texts(page, '#changes .diff');
  assert.match(ends, /-a\\r\n-b\\r\n\+a\n\+b\n$/);
  assert.match(late, /-limit = 1\n\+limit = 2\n$/);
  assert.match(wide, /^-….*size = 1\n\+….*size = 2\n$/);
});

checkBoth('a finding shows its quote, deep in a long result', 'quoted.html', async (page) => {
  await follow(page, '#review .finding a', '#r9');
  await assertLegible(page, '#r9 mark', '3 Tests  FAILED', {scroll: false});
});

checkBoth('a dismissed finding does not look live', 'quoted.html', async (page) => {
  await has(page, '#review .dismissed', /^dismissed scope.*Dismissed by .*: as I asked/s);
  assert.doesNotMatch(await page.innerText('main'), /medium/);
  assert.doesNotMatch(await page.innerText('#flags'), /changed line ends/);
  await has(page, '#r2', /dismissed/);
  assert.equal(await page.locator('#timeline a.tall').count(), 1);
});

checkBoth('a link to a record outlives the report it came from', 'two.html', async (page) => {
  await page.click('#sessions a:has-text("rounding")');
  await page.click('#r8 > summary');
  assert.equal(await hash(page), `#${BUSY}/8`);
  for (const file of ['all.html', 'busy.html']) {
    await visit(file, `#${BUSY}/8`);
    await has(page, '.row.target[open]', /git push --force/);
  }
  await visit('work.html', `#${BUSY}/8`);
  await has(page, '#missing', new RegExp(`${BUSY}, which is not here`));
  assert.equal(await page.locator('.row[open]').count(), 0);
});

checkBoth('back from a source link, the search is still there', 'busy.html', async (page) => {
  await page.fill('#search', 'round(x');
  await page.click('#r11 > summary');
  await page.waitForSelector('#r11 .diff');
  assert.deepEqual(await texts(page, '#r11 :is(del, ins)'), ['-  round(x)\n', '+  round(x, 2)\n']);
  await follow(page, '#r11 .sources a', '#r3');
  await has(page, '#r3 .result', /src\/app\.py/);
  await page.evaluate(() => history.back());
  await page.waitForSelector('#r11.target[open]');
  assert.equal(await page.inputValue('#search'), 'round(x');
  assert.equal(await rows(page), 'r11');
});

checkBoth('the overview counts in words, filters and sorts', 'all.html', async (page) => {
  const titles = async () => (await texts(page, '#sessions a')).map((title) => title.split(' ')[0]);
  await has(page, '#totals', /Denied\s+3\s+Held\s+1.*Flagged\s+2\s+1 ran, but would be stopped/s);
  assert.deepEqual(await texts(page, 'tr:has-text("old server") .tally .badge'), ['1 flagged']);
  assert.deepEqual(await texts(page, 'tr:has-text("rounding") .tally .badge'),
    ['2 denied', '1 held', '2 findings']);
  await has(page, '#activity', /Calls.*Denied.*Held.*Flagged/s);
  await has(page, '#verification', /2 of 5 anchored/);
  await has(page, 'tr:has-text("Tidy")', /not anchored.*failed.*\$1\.25/s);
  await assertLegible(page, '#sessions a', 'Tidy the checkout code and keep the tests green');
  await page.selectOption('#sort', 'cost');
  assert.equal((await titles())[0], 'Tidy');
  await page.selectOption('#show', 'stopped');
  await page.selectOption('#sort', 'denied');
  assert.deepEqual(await titles(), ['Fix', 'Rotate']);
  await page.fill('#search', 'billing');
  await page.click('#sessions a');
  await page.waitForSelector('h1:text("Rotate the keys")');
  await has(page, '#verification', /Intact.*Anchored/s);
  await page.evaluate(() => history.back());
  await page.waitForSelector('#sessions');
  assert.deepEqual(await titles(), ['Rotate']);
});

checkBoth('an imported call ran, and a sub-agent starts first', 'imported.html', async (page) => {
  await has(page, '.row:has-text("rm -rf")', /would be denied\s+flagged/);
  await page.selectOption('#agent', 'a7');
  await has(page, '.row', /Agent\s+start Explore/);
});

check('names and commands stay legible', 'busy.html', async (page) => {
  await assertLegible(page, '.row .agent', 'a2 Plan');
  await assertLegible(page, '.lane button', 'a2 Plan');
  await assertLegible(page, '#flags a', 'git push --force');
  await assertLegible(page, '#flags .next', 'hooktally approve k7m2');
}, [TABLET, PHONE]);

checkBoth('a stop has one word, and leads to its record', 'busy.html', async (page) => {
  await page.fill('#search', 'commit');
  await follow(page, '#flags a:has-text("git.force-push")', '#r8');
  await follow(page, '#timeline a.mark.bad >> nth=-1', '#r7');
  await has(page, '#r7 .marks', /denied\s+high/);
  await openAll(page);
  await has(page, '#r6', /denied git\.reset-hard.*Because of git\.reset-hard/s);
  await has(page, '#r5', /Dismissed by .*: a vendored package/);
  await has(page, '#review .unsupported', /Made up/);
  assert.doesNotMatch(await page.innerText('#flags'), /Made up/);
  assert.doesNotMatch(await page.innerText('main'), /\b(deny|review|queued|asked|blocked)\b(?!\.)/);
});

check('a stop gives one reason, and folds the others away', 'rules.html', async (page) => {
  await follow(page, '#flags a:has-text("denied")', '.row.call');
  assert.equal(await page.locator('.ground:visible').count(), 1);
  await page.click('.row .fold > summary');
  assert.ok(await page.locator('.ground:visible').count() > 1);
}, [PHONE]);

checkBoth('keys work after a menu, and the theme is remembered', 'busy.html', async (page) => {
  await page.focus('#kind');
  await page.selectOption('#kind', 'call');
  await page.keyboard.press('j');
  assert.equal(await focused(page), 'r3');
  assert.equal(await page.inputValue('#kind'), 'call');
  const first = await paper(page);
  await page.click('#theme');
  const second = await paper(page);
  assert.deepEqual([first, second].sort(), ['rgb(21, 23, 26)', 'rgb(248, 247, 244)']);
  await visit('busy.html');
  assert.equal(await paper(page), second);
  await page.keyboard.press('t');
  assert.equal(await paper(page), first);
  await page.evaluate(() => localStorage.clear());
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

// The driver can emulate a printer only in Chromium.
if (isChromium) {
  check('it follows the dark theme, and prints light', 'busy.html', async (page) => {
    assert.equal(await paper(page), 'rgb(21, 23, 26)');
    await page.pdf();
    assert.equal(await page.locator('#r6[open]').count(), 1);
    await page.emulateMedia({media: 'print'});
    assert.equal(await paper(page), 'rgb(255, 255, 255)');
    await page.emulateMedia({media: null});
  });
}

for (const file of ['hostile.html', 'hostile-all.html']) {
  check(`hostile text stays visible text in ${file}`, file, async (page) => {
    await openAll(page);
    const text = await page.innerText('main');
    assert.ok(text.includes('<script>window.pwned=1</script>'));
    assert.ok(text.includes('\\x1b[2J\\u009b31m\\u202egnp.exe'));
    assert.ok(!['\x1b', '\x9b', '\u202e', '\u2066'].some((control) => text.includes(control)));
    assert.equal(await page.locator('img, main script').count(), 0);
    assert.equal(await page.evaluate(() => window.pwned), undefined);
  }, [PHONE]);
}

check('the policy would stop a script that got in', 'busy.html', async (page) => {
  const refused = await page.evaluate(() => new Promise((resolve) => {
    document.addEventListener('securitypolicyviolation', (event) => resolve(event.disposition));
    fetch('data:,x').then(() => resolve('fetched'), () => {});
  }));
  assert.equal(refused, 'enforce');
  await visit('busy.html');
  troubles.length = 0;
});

check('records of unforeseen shapes are shown all the same', 'odd.html', async (page) => {
  await page.selectOption('#kind', 'all');
  await openAll(page);
  assert.equal(await page.locator('.footnote').count(), 71);
  await page.fill('#search', 'edit');
});

check('a tampered session says so first', 'tampered.html', async (page) => {
  assert.match(await page.textContent('#verification'), /^Tampered/);
  await assertInOrder(page, '#verification', '#outcome');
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
