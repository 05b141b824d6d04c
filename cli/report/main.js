/* Addresses and keys. "#2/17" is record 17 of the third session, and "#" the overview. */
/* global readSessions, sessionPage, overviewPage */

const allSessions = readSessions();
const pages = new Map();
let page = null;

function byId(id) {
  return document.getElementById(id);
}

function route() {
  const [, index, seq] = /^#(\d+)(?:\/(\d+))?$/.exec(location.hash) || [];
  const session = allSessions.length === 1 ? allSessions[0] : allSessions[index];
  if (!pages.has(session)) {
    pages.set(session, session ? sessionPage(session) : overviewPage(allSessions));
  }
  if (page !== pages.get(session)) {
    page = pages.get(session);
    byId('view').replaceChildren(page.element);
    byId('to-overview').hidden = !session || allSessions.length === 1;
    document.title = `${page.title} · hooktally`;
    window.scrollTo(0, 0);
  }
  if (seq && page.list) page.list.reveal(Number(seq));
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ?
    root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
}

function clearSearch() {
  const search = byId('search');
  search.value = '';
  search.blur();
  if (page.list) page.list.setFilters({});
  else search.dispatchEvent(new Event('input'));
}

function moveFocus(step, wanted) {
  if (page.list) {
    page.list.move(step, wanted);
    return;
  }
  const links = Array.from(document.querySelectorAll('tr:not([hidden]) a'));
  const next = links[links.indexOf(document.activeElement) + step];
  if (next) next.focus();
}

const hasConcern = (item) => item.concerns.length > 0;
const KEYS = new Map(Object.entries({
  'j': () => moveFocus(1),
  'k': () => moveFocus(-1),
  'n': () => moveFocus(1, hasConcern),
  'p': () => moveFocus(-1, hasConcern),
  '/': () => byId('search').focus(),
  'o': () => (location.hash = ''),
  't': switchTheme,
  '?': () => byId('keys').showModal(),
  'Escape': clearSearch,
}));

document.addEventListener('keydown', (event) => {
  const isTyping = event.target.matches('input, select');
  if (event.ctrlKey || event.metaKey || event.altKey || byId('keys').open) return;
  if (isTyping && event.key === 'Enter') event.target.blur();
  if (!KEYS.has(event.key) || (isTyping && event.key !== 'Escape')) return;
  event.preventDefault();
  KEYS.get(event.key)();
});

// A link to where we already are changes no address, yet should still go there.
document.addEventListener('click', ({target}) => {
  const link = target.closest('a');
  if (link && link.hash && link.hash === location.hash) route();
});

window.addEventListener('hashchange', route);
window.addEventListener('beforeprint', () => {
  document.querySelectorAll('.more').forEach((button) => button.click());
  if (page.list) page.list.prepareToPrint();
});
byId('theme').addEventListener('click', switchTheme);
byId('show-keys').addEventListener('click', KEYS.get('?'));
byId('hide-keys').addEventListener('click', () => byId('keys').close());
route();
