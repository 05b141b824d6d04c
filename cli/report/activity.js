/* The overview's chart of calls, stops and flags over time. */
/* global el, card, dateAndTime, isLive */
/* exported activityCard */

const HOUR_MS = 3600e3;
const MOST_BARS = 90;
const STEPS = [[0.25, 'quarter hour'], [1, 'hour'], [24, 'day'], [24 * 7, 'week'],
  [24 * 28, 'four weeks'], [24 * 364, 'year']]
  .map(([hours, name]) => ({ms: hours * HOUR_MS, name}));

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

function chart(periods, [tone, name]) {
  const most = Math.max(...periods.map((period) => period[tone]));
  const bar = (period) => el('div.bar',
    {title: `${dateAndTime(period.time)}: ${period[tone].toLocaleString('en')}`},
    period[tone] > 0 && el(`i.${tone}`, {style: {height: `${100 * period[tone] / most}%`}}));
  return most > 0 && el('div.lane', el('span.dim', `${name}, up to ${most.toLocaleString('en')}`),
    el(`div.bars.${tone === 'call' ? 'calls' : 'flags'}`,
      {role: 'img', 'aria-label': `${name} over time`}, periods.map(bar)));
}

function activityCard(sessions) {
  const toneOf = ({grade}) => (grade === 'denied' ? 'bad' : grade === 'held' ? 'held' : 'flag');
  const events = sessions.flatMap((session) => [
    ...Object.entries(session.activity)
      .map(([time, count]) => ({time: +time, tone: 'call', count})),
    ...session.concerns.filter(isLive)
      .map((concern) => ({time: Date.parse(concern.ts), tone: toneOf(concern), count: 1})),
  ]).filter(({time}) => time > 0);
  if (events.length === 0) return null;
  const {periods, step} = periodsOf(events);
  const ends = [periods[0].time, periods[periods.length - 1].time + step.ms];
  const lanes = [['call', 'Calls'], ['bad', 'Denied'], ['held', 'Held'], ['flag', 'Flagged']];
  return card('activity', `Activity by ${step.name}`, lanes.map((each) => chart(periods, each)),
    el('div.lane', el('span'), el('div.axis', ends.map((time) => el('time', dateAndTime(time))))));
}
