/* Several sessions at once: totals, what needs a look, a row for each, and their records' state. */
/* global el, badge, card, tile, menu, plural, dateAndTime, lastName, sum, liveCount, looksOf,
   overviewLooksCard, activityCard, addressOf, Filters, lineCounts, costOf, tokensOf, shortNumber,
   costTile, changedTile, property, TONES */
/* exported overviewPage */

const COUNTED = ['denied', 'held', 'flagged', 'finding'];

/* Each is [value, name, the number to go by]. One menu keeps the sessions for which that is not 0,
 * and the other puts the highest first. */
const BY_COUNT = COUNTED.map((kind) =>
  [kind, kind === 'finding' ? 'findings' : kind, (session) => liveCount(session, kind)]);
const SHOW_CHOICES = [
  ['', 'All sessions', () => 1],
  ['look', 'Needs a look', (session) => looksOf(session).needed.length],
  ['stopped', 'With stops', (session) => liveCount(session, 'denied') + liveCount(session, 'held')],
  ...BY_COUNT.map(([kind, name, count]) =>
    [kind, kind === 'finding' ? 'With findings' : `With ${name} calls`, count]),
  ['discarded', 'With discarded work', (session) => session.discarded],
];
const SORT_CHOICES = [
  ['', 'Worst first', ({gravity, verification: {state}}) => (state === 'intact' ? gravity : 99)],
  ['latest', 'Latest first', () => 0],
  ...BY_COUNT.map(([kind, name, count]) => [kind, `Most ${name}`, count]),
  ['cost', 'Highest cost', ({usage}) => usage && (usage.cost_microusd || tokensOf(usage) / 1e9)],
  ['lines', 'Most lines changed', (session) => session.lines_added + session.lines_removed],
];

function measureOf(choices, value) {
  const [, , measure] = choices.find(([each]) => each === value) || choices[0];
  return (session) => measure(session) || 0;
}

function sortedSessions(sessions, value) {
  const measure = measureOf(SORT_CHOICES, value);
  return sessions.map((session) => [measure(session), Date.parse(session.ended) || 0, session])
    .sort((a, b) => b[0] - a[0] || b[1] - a[1]).map(([, , session]) => session);
}

function totals(sessions) {
  const total = (key) => sum(sessions, (session) => session[key]);
  const count = (kind, name, detail) => {
    const number = sum(sessions, (session) => liveCount(session, kind));
    return tile(number ? TONES.get(kind) || 'flag' : '', name, number.toLocaleString('en'), detail);
  };
  const unenforced = sum(sessions, ({concerns}) =>
    concerns.filter(({fate}) => fate.startsWith('would be')).length);
  const waiting = sum(sessions, ({tickets}) => tickets.length);
  return el('section.card', {id: 'totals'}, el('div.tiles',
    changedTile(sum(sessions, ({changed}) => changed.length),
      Object.fromEntries(['lines_added', 'lines_removed', 'discarded'].map((k) => [k, total(k)])),
      sessions.every((session) => session.changed_basis === 'observed' && !session.calls_emptied)),
    costTile(sessions), count('denied', 'Denied'),
    count('held', 'Held', waiting > 0 && `${waiting} waiting`),
    count('flagged', 'Flagged', unenforced > 0 && `${unenforced} ran, but would be stopped`),
    count('finding', 'Findings')));
}

function overviewAnchors(checks) {
  if (checks.every((check) => check.records_anchored === undefined)) {
    return property('', 'Anchors not checked', 'Their owners could have rewritten them');
  }
  const anchored = checks.filter((check) => check.records_anchored >= check.records).length;
  const partly = checks.filter((check) => check.records_anchored > 0).length - anchored;
  return anchored === checks.length ? property('sound', 'Anchored', 'Under self-asserted keys') :
    property('flag', `${anchored} of ${checks.length} anchored`,
      `${partly} partly, ${checks.length - anchored - partly} not at all`);
}

function recordsCard(sessions, broken) {
  const checks = sessions.map(({verification}) => verification);
  return card('record', 'The records', el('div.checks', {id: 'verification'},
    broken ? property('bad', `${broken} not intact`, 'Tampered, deleted or unreadable') :
      property('sound', 'Intact', plural(sum(checks, ({records}) => records), 'record')),
    overviewAnchors(checks)));
}

function sessionRow(session) {
  const count = (kind) => {
    const number = liveCount(session, kind);
    return number > 0 && badge(kind === 'finding' ? plural(number, kind) : `${number} ${kind}`,
      TONES.get(kind) || 'flag');
  };
  const {verification: {state, records, records_anchored: anchored}, usage, changed} = session;
  const facts = [[lastName(session.project), session.branch].filter(Boolean).join(' on '),
    session.user, dateAndTime(session.ended), plural(session.calls, 'call'),
    anchored < records && (anchored ? 'partly anchored' : 'not anchored')];
  return el('tr',
    el('td.wide', el('a', {href: addressOf(session)}, session.prompt || session.session),
      el('p.dim', facts.filter(Boolean).join(' · '))),
    el('td', badge(session.ending)),
    el('td.number', lineCounts(session) || (changed.length > 0 && plural(changed.length, 'file'))),
    el('td.number', usage && (costOf([usage]) || `${shortNumber(tokensOf(usage))} tokens`)),
    el('td.tally', state !== 'intact' && badge(state),
      session.discarded > 0 && badge(`${session.discarded} discarded`, 'bad'), COUNTED.map(count)));
}

function sessionsTable(sessions) {
  const rows = new Map(sessions.map((session) => [session, sessionRow(session)]));
  const textOf = (session) => [session.session, session.prompt, session.project, session.branch,
    session.user, session.host, session.ending, session.concerns.map(({rules}) => rules)]
    .join(' ').toLowerCase();
  const body = el('tbody');
  const count = el('span.dim', {id: 'count', role: 'status'});
  const filters = new Filters(null, {
    search: el('input', {id: 'search', type: 'search', 'aria-label': 'Search',
      placeholder: 'Search by prompt, project, person or rule  /'}),
    show: menu('show', SHOW_CHOICES), sort: menu('sort', SORT_CHOICES),
  }, () => {
    const {words, show, sort} = filters.read();
    const shown = sessions.filter(measureOf(SHOW_CHOICES, show))
      .filter((session) => words.every((word) => textOf(session).includes(word)));
    body.replaceChildren(...sortedSessions(shown, sort).map((session) => rows.get(session)));
    count.textContent = plural(shown.length, 'session');
  });
  filters.refresh();
  return {filters, element: el('section', {id: 'sessions'},
    el('div.toolbar', Object.values(filters.controls), count),
    el('table', el('thead', el('tr.titles', el('th', 'Session'), el('th', 'Ending'),
      el('th.number', 'Changed'), el('th.number', 'Cost'), el('th', 'Stops and flags'))), body))};
}

function overviewPage(sessions) {
  const distinct = (field) =>
    plural(new Set(sessions.map((session) => session[field])).size, field);
  const deleted = document.getElementById('deleted');
  const broken = sessions.filter(({verification}) => verification.state !== 'intact').length +
    (deleted ? Number(deleted.dataset.count) : 0);
  const title = plural(sessions.length, 'session');
  const table = sessionsTable(sessions);
  const element = el('div',
    el('div.heading', el('h1', title), el('p.dim', [distinct('project'), distinct('user'),
      plural(sum(sessions, ({calls}) => calls), 'call')].join(' · '))),
    broken > 0 && recordsCard(sessions, broken), totals(sessions),
    overviewLooksCard(sortedSessions(sessions, '')), table.element,
    !broken && recordsCard(sessions, broken), activityCard(sessions));
  return {element, title, filters: table.filters};
}
