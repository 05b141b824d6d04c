/* A lane for each agent. Long pauses are shortened, and marks that would overlap become one. */
/* global el, clock, plural, relative, agentName, addressOf */
/* exported timeline */

const SLOTS = 220;
const TICKS = 5;
const LONGEST_PAUSE_MS = 45e3;
const SHAPES = new Map([['denied', 'bad'], ['held', 'held']]);

/* Gives each item's place from 0 to 1. Items of one instant still get a little room each. */
function placesOf(items) {
  const pauses = items.map((item, i) =>
    i && Math.min(item.time - items[i - 1].time, LONGEST_PAUSE_MS));
  const elbowRoom = (pauses.reduce((sum, pause) => sum + pause, 0) + 1) / items.length / 4;
  let position = 0;
  const positions = pauses.map((pause, i) => (position += i && pause + elbowRoom));
  return positions.map((at) => at / (position || 1));
}

function weightOf(item) {
  if (item.worst) return 4 + item.worst.gravity;
  if (item.kind === 'prompt') return 3;
  if (item.status === 'error') return 2;
  return item.kind === 'call' ? 1 : 0;
}

/* For each agent, the weightiest item of each slot and how many share it. */
function slotsByAgent(items, places) {
  const lanes = new Map();
  items.forEach((item, i) => {
    if (!lanes.has(item.agent)) lanes.set(item.agent, new Map());
    const slots = lanes.get(item.agent);
    const number = Math.round(places[i] * SLOTS);
    const slot = slots.get(number) || {item, count: 0};
    if (weightOf(item) > weightOf(slot.item)) slot.item = item;
    slot.count++;
    slots.set(number, slot);
  });
  return lanes;
}

function percent(slot) {
  return `${100 * slot / SLOTS}%`;
}

function mark(session, number, {item, count}) {
  const stop = item.concerns.find(({grade, dismissed}) => !dismissed && SHAPES.has(grade));
  const shape = item.worst ? `tall.${stop ? SHAPES.get(stop.grade) : 'flag'}` :
    ['says', 'call', 'call.faint', 'user'][weightOf(item)];
  const text = relative(session, item.record.text).slice(0, 120);
  return el(`a.mark.${shape}`, {
    href: addressOf(session, item.seq), tabindex: -1, style: {left: percent(number)},
    title: `${clock(item.time)}  ${item.tool || item.kind}  ${text}` +
      (count > 1 ? `\nand ${count - 1} more` : ''),
  });
}

function lane(session, agent, slots, chooseAgent) {
  const numbers = [...slots.keys()];
  const first = numbers[0];
  const last = numbers[numbers.length - 1];
  return el('div.lane',
    el('button.quiet', {
      type: 'button', click: () => chooseAgent(agent.agent),
      title: [agent.agent, agent.type, agent.task, plural(agent.calls, 'call')]
        .filter(Boolean).join('\n'),
      style: {paddingLeft: `${Math.min(agent.depth, 4) * 12}px`},
    }, agentName(session, agent.agent)),
    el('div.track', el('div.life', {style: {left: percent(first), width: percent(last - first)}}),
      numbers.map((number) => mark(session, number, slots.get(number)))));
}

function timeline(session, chooseAgent) {
  // A flag about another record is drawn there.
  const isDrawn = ({worst, kind, record: {head}}) => (worst && !head.of) || kind === 'call' ||
    kind === 'message' || head.origin === 'human';
  const items = session.items.filter((item) => item.agent && isDrawn(item));
  if (items.length === 0) return null;
  const places = placesOf(items);
  const lanes = slotsByAgent(items, places);
  const ticks = Array.from({length: TICKS}, (_, tick) =>
    items[Math.max(0, places.findIndex((place) => place >= tick / (TICKS - 1)))]);
  const key = (shape, name) => el('span', el(`i.mark.${shape}`), name);
  return el('section.card', {id: 'timeline'},
    el('h2', 'Timeline', el('span.legend', key('user', 'prompt'), key('call', 'call'),
      key('tall.flag', 'flagged'), key('tall.held', 'held'), key('tall.bad', 'denied'))),
    el('div.lanes', session.tree.filter(({agent}) => lanes.has(agent))
      .map((agent) => lane(session, agent, lanes.get(agent.agent), chooseAgent))),
    el('div.lane', el('span'), el('div.axis', ticks.map((item) => el('time', clock(item.time))))));
}
