/* Several sessions at once: totals, activity and flags over time, and a row for each. */
/* global el, badge, section, capped, plural, dateAndTime, lastName, gradeOf, listOf, concernRow,
   TONES, GRADES */
/* exported overviewPage */

const HOUR_MS = 3600e3;
const MOST_BARS = 90;
const STEPS = [[0.25, 'quarter hour'], [1, 'hour'], [24, 'day'], [24 * 7, 'week'],
  [24 * 28, 'four weeks'], [24 * 364, 'year']]
  .map(([hours, name]) => ({ms: hours * HOUR_MS, name}));

function totals(sessions) {
  const sum = (field) => sessions.reduce((total, session) => total + session[field], 0);
  const deleted = document.getElementById('deleted');
  const broken = sessions.filter(({verification}) => verification.state !== 'intact').length +
    (deleted ? Number(deleted.dataset.count) : 0);
  const tile = (count, name, tone) => el(`div.tile.${count ? tone : ''}`,
    el('strong', count.toLocaleString('en')), el('span.dim', name));
  return el('div.tiles', {id: 'totals'},
    tile(sum('calls'), 'calls', ''), tile(sum('denied'), 'denied', 'bad'),
    tile(sum('held'), 'held', 'held'), tile(sum('flagged'), 'flagged', 'flag'),
    tile(sum('findings'), 'reviewer findings', 'flag'),
    broken ? tile(broken, 'not intact', 'bad') : tile(sessions.length, 'intact', 'good'));
}

/* Events are {time, tone, count}. The periods begin at the reader's own midnight. */
function periodsOf(events) {
  const first = events.reduce((least, {time}) => Math.min(least, time), Infinity);
  const last = events.reduce((most, {time}) => Math.max(most, time), 0);
  const step = STEPS.find(({ms}) => (last - first) / ms < MOST_BARS) || STEPS[STEPS.length - 1];
  const midnight = new Date(first).setHours(0, 0, 0, 0);
  const start = first - (first - midnight) % step.ms;
  const periods = Array.from({length: Math.floor((last - start) / step.ms) + 1},
    (_, i) => ({time: start + i * step.ms, call: 0, flag: 0, held: 0, bad: 0}));
  for (const {time, tone, count} of events) {
    periods[Math.floor((time - start) / step.ms)][tone] += count;
  }
  return {periods, step};
}

function chart(periods, tones, noun) {
  const total = (period) => tones.reduce((sum, tone) => sum + period[tone], 0);
  const most = Math.max(...periods.map(total));
  const bar = (period) => el('div.bar',
    {title: `${dateAndTime(period.time)}: ${plural(total(period), noun)}`},
    tones.map((tone) => period[tone] > 0 &&
      el(`i.${tone}`, {style: {height: `${100 * period[tone] / most}%`}})));
  return el('div.lane', el('span.dim', `${noun}s, up to ${most.toLocaleString('en')}`),
    el(`div.bars.${noun}s`, {role: 'img', 'aria-label': `${noun}s over time`}, periods.map(bar)));
}

function activityCard(sessions) {
  const events = sessions.flatMap((session) => [
    ...Object.entries(session.activity)
      .map(([time, count]) => ({time: +time, tone: 'call', count})),
    ...session.concerns.map((concern) =>
      ({time: Date.parse(concern.ts), tone: TONES.get(gradeOf(concern)) || 'flag', count: 1})),
  ]).filter(({time}) => time > 0);
  if (events.length === 0) return null;
  const {periods, step} = periodsOf(events);
  const ends = [periods[0].time, periods[periods.length - 1].time + step.ms];
  return el('div.card', section('activity', `Activity by ${step.name}`,
    chart(periods, ['call'], 'call'), chart(periods, ['bad', 'held', 'flag'], 'flag'),
    el('div.lane', el('span'), el('div.axis', ends.map((time) => el('time', dateAndTime(time)))))));
}

function rulesCard(sessions) {
  const groups = new Map();
  for (const session of sessions) {
    for (const concern of session.concerns.filter(({dismissed}) => !dismissed)) {
      const key = `${gradeOf(concern)} ${listOf(concern.rules)[0]}`;
      if (!groups.has(key)) groups.set(key, {session, concern, count: 0});
      groups.get(key).count++;
    }
  }
  const rank = ({concern}) => GRADES.indexOf(gradeOf(concern));
  const worstFirst = [...groups.values()].sort((a, b) => rank(b) - rank(a) || b.count - a.count);
  return groups.size > 0 && el('div.card', section('flags', 'Needs a look', capped(worstFirst, 8,
    ({session, concern, count}) => concernRow(session, concern, plural(count, 'time')))));
}

function sessionRow(session) {
  const count = (number, tone) => number > 0 && badge(String(number), tone);
  const {state} = session.verification;
  return el('tr',
    el('td.dim', dateAndTime(session.ended)),
    el('td.wide', el('a', {href: `#${session.index}`}, session.prompt || session.session)),
    el('td', lastName(session.project)), el('td.dim', session.user),
    el('td.number', session.calls.toLocaleString('en')),
    el('td.number', state !== 'intact' && badge(state), count(session.denied, 'bad'),
      count(session.held, 'held'), count(session.flagged + session.findings, 'flag')));
}

function sessionsTable(sessions) {
  const rows = sessions.map(sessionRow);
  const texts = sessions.map((session) => [session.session, session.prompt, session.project,
    session.branch, session.user, session.host, session.concerns.map(({rules}) => rules)]
    .join(' ').toLowerCase());
  const input = ({target}) => {
    const words = target.value.toLowerCase().split(/\s+/);
    rows.forEach((row, i) => (row.hidden = !words.every((word) => texts[i].includes(word))));
  };
  return el('section', {id: 'sessions'},
    el('div.toolbar', el('input', {id: 'search', type: 'search', 'aria-label': 'Search', input,
      placeholder: 'Search by prompt, project, person, branch or rule  /'})),
    el('table', el('thead', el('tr', ['Active', 'Session', 'Project', 'User'].map((name) =>
      el('th', name)), el('th.number', 'Calls'), el('th.number', 'Flags'))), el('tbody', rows)));
}

function overviewPage(sessions) {
  const distinct = (field) =>
    plural(new Set(sessions.map((session) => session[field])).size, field);
  const title = plural(sessions.length, 'session');
  const element = el('div',
    el('div.heading', el('h1', title), el('p.dim', `${distinct('project')} · ${distinct('user')}`)),
    totals(sessions), activityCard(sessions), rulesCard(sessions), sessionsTable(sessions));
  return {element, title};
}
