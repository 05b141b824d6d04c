/* Making elements, and saying numbers and times. Data only ever becomes text nodes. */
/* exported TONES, el, badge, card, capped, menu, command, tile, pathLabel, lineCounts, plural,
   clock, dateAndTime, span, lastName, asText, sum, costOf, tokensOf, shortNumber, capital */
'use strict';

/* String() would throw on an object with a member named toString, which an agent can write. */
function asText(value = '') {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}

/* el('a.quiet', {href}, child, ...). The attributes may be left out. A child may be an array, and
 * null, undefined, false and '' are skipped. */
function el(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.className = classes.filter(Boolean).join(' ');
  const hasAttributes = rest[0] && Object.getPrototypeOf(rest[0]) === Object.prototype;
  for (const [name, value] of Object.entries(hasAttributes ? rest.shift() : {})) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (name === 'style') Object.assign(node.style, value);
    else node.setAttribute(name, value);
  }
  for (const child of rest.flat(Infinity)) {
    if (child || child === 0) node.append(child instanceof Node ? child : asText(child));
  }
  return node;
}

const TONES = new Map(Object.entries({
  bad: 'denied high error tampered untrusted failed died deleted discarded',
  held: 'held waiting',
  flag: 'flagged medium low assumed invented interrupted unreadable',
  good: 'observed given added',
}).flatMap(([tone, words]) => words.split(' ').map((word) => [word, tone])));

function badge(word, tone = TONES.get(word) || '') {
  return word && el(`span.badge.${tone}`, asText(word));
}

function card(id, title, ...content) {
  return el('section.card', {id}, el('h2', title), content);
}

function tile(tone, name, value, ...detail) {
  return el(`div.tile.${tone}`, el('span.dim', name), el('strong', value), el('span.dim', detail));
}

/* `choices` are [value, name]. */
function menu(id, choices) {
  return el('select', {id, 'aria-label': id},
    choices.map(([value, name]) => el('option', {value}, name)));
}

/* Something to paste into a terminal. One click selects it. */
function command(purpose, text) {
  return text && el('p.next', el('span.dim', purpose), ' ', el('code', text));
}

/* Where there is no room for all of it, the folders give way and the file's name stays. */
function pathLabel(path) {
  const name = lastName(path);
  return el('code.path', {title: path},
    el('span.folders', path.slice(0, Math.max(0, path.length - name.length - 1))),
    el('span.name', path.slice(-name.length - 1)));
}

function lineCounts({lines_added: added, lines_removed: removed}) {
  return added + removed > 0 && el('span.counts',
    el('span.good', `+${added.toLocaleString('en')}`), ' ',
    el('span.bad', `−${removed.toLocaleString('en')}`));
}

/* A list that shows its first few rows, and the rest when asked. */
function capped(items, shown, makeRow) {
  const list = el('ul.plain', items.slice(0, shown).map(makeRow));
  const more = el('button.quiet.more', {type: 'button', click: () => {
    items.slice(shown).forEach((item) => list.append(makeRow(item)));
    more.remove();
  }}, `Show ${(items.length - shown).toLocaleString('en')} more`);
  return [list, items.length > shown && more];
}

function capital(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function sum(items, numberOf) {
  return items.reduce((total, item) => total + (numberOf(item) || 0), 0);
}

function shortNumber(count) {
  return count.toLocaleString('en', {notation: 'compact'}).replace('K', 'k');
}

/* Of a list of usages: "$1.20", or "$1.20+" if some tokens have no price, or '' if none has. */
function costOf(usages) {
  const priced = usages.filter((usage) => 'cost_microusd' in usage);
  if (priced.length === 0) return '';
  const microdollars = sum(priced, (usage) => usage.cost_microusd);
  const cents = Math.round(microdollars / 1e4);
  const isPartial = priced.length < usages.length || priced.some((usage) => usage.cost_is_partial);
  if (cents === 0 && microdollars > 0 && !isPartial) return '<$0.01';
  return `$${(cents / 100).toFixed(2)}${isPartial ? '+' : ''}`;
}

function tokensOf(usage) {
  return sum(Object.keys(usage).filter((key) => key.endsWith('_tokens')), (key) => usage[key]);
}

function plural(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function clock(time) {
  return new Date(time).toTimeString().slice(0, 8);
}

const DATE_FORMAT = new Intl.DateTimeFormat('en-GB', {dateStyle: 'medium', timeStyle: 'short'});

function dateAndTime(time) {
  return time ? DATE_FORMAT.format(new Date(time)) : '';
}

function span(ms) {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60e3) return `${Math.round(ms / 1000)} s`;
  const minutes = Math.round(ms / 60e3);
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return plural(Math.round(minutes / 60 / 24), 'day');
}

function lastName(path = '') {
  return path.slice(path.lastIndexOf('/') + 1);
}
