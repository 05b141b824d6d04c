/* Making elements, and saying numbers and times. Data only ever becomes text nodes. */
/* exported TONES, el, badge, section, capped, recordLink, plural, clock, dateAndTime, span,
   lastName, asText */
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
  deny: 'bad', high: 'bad', error: 'bad', tampered: 'bad', untrusted: 'bad', review: 'held',
  flag: 'flag', medium: 'flag', low: 'flag', assumed: 'flag', invented: 'flag',
  interrupted: 'flag', unreadable: 'flag', observed: 'good', given: 'good', intact: 'good',
}));

function badge(word, tone = TONES.get(word) || '') {
  return word && el(`span.badge.${tone}`, asText(word));
}

function section(id, title, ...content) {
  return el('section', {id}, el('h2', title), content);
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

function recordLink(session, seq, ...content) {
  return el('a', {href: `#${session.index}/${Number(seq)}`}, content);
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
