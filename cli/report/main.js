/* Which page is shown, the theme, and keys. */
/* global readSessions, nameSessions, readAddress, sessionPage, overviewPage */

const THEME_KEY = 'hooktally-theme';
const allSessions = readSessions();
const sessionsByName = nameSessions(allSessions);
const pages = new Map();
let page = null;

function byId(id) {
  return document.getElementById(id);
}

function route() {
  const {name, seq, values} = readAddress();
  const named = sessionsByName.get(name);
  const session = allSessions.length === 1 ? allSessions[0] : named;
  if (!pages.has(session)) {
    pages.set(session, session ? sessionPage(session) : overviewPage(allSessions));
  }
  if (page !== pages.get(session)) {
    page = pages.get(session);
    byId('view').replaceChildren(page.element);
    byId('to-overview').hidden = !session || allSessions.length === 1;
    document.title = `${page.title.slice(0, 60)} · hooktally`;
    window.scrollTo(0, 0);
  }
  page.filters.set(values);
  const missing = name && !named ? `session ${name}` :
    named && seq && !named.bySeq.has(seq) && `record ${seq}`;
  byId('missing').hidden = !missing;
  byId('missing').textContent = missing ? `The link is to ${missing}, which is not here.` : '';
  if (named && seq) page.list.reveal(seq, values.quote);
}

/* A browser may refuse a local file its storage, and the theme then lasts as long as the page. */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ?
    root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  withStorage((storage) => storage.setItem(THEME_KEY, root.dataset.theme));
}

function clearSearch() {
  byId('search').blur();
  page.filters.choose({});
}

function moveFocus(step, wanted) {
  if (page.list) {
    page.list.move(step, wanted);
    return;
  }
  const links = Array.from(document.querySelectorAll('#sessions a'));
  const next = links[links.indexOf(document.activeElement) + step];
  if (next) next.focus();
}

const hasConcern = (item) => item.worst;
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
  const isTyping = event.target.matches('input');
  if (event.ctrlKey || event.metaKey || event.altKey || byId('keys').open) return;
  if (isTyping && event.key === 'Enter') event.target.blur();
  if (!KEYS.has(event.key) || (isTyping && event.key !== 'Escape')) return;
  event.preventDefault();
  // A menu that kept the focus would take the letter as a choice.
  if (event.target.matches('select')) event.target.blur();
  KEYS.get(event.key)();
});

// A link to where we already are changes no address, yet should still go there.
document.addEventListener('click', ({target}) => {
  const link = target.closest('a');
  if (link && link.hash && link.hash === location.hash) route();
});

window.addEventListener('hashchange', route);
window.addEventListener('beforeprint', () => {
  document.querySelectorAll('#usage').forEach((details) => (details.open = true));
  document.querySelectorAll('.more').forEach((button) => button.click());
  if (page.list) page.list.prepareToPrint();
});
byId('theme').addEventListener('click', switchTheme);
byId('show-keys').addEventListener('click', KEYS.get('?'));
byId('hide-keys').addEventListener('click', () => byId('keys').close());
withStorage((storage) => {
  const theme = storage.getItem(THEME_KEY);
  if (theme) document.documentElement.dataset.theme = theme;
});
route();
