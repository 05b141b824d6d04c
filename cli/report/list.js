/* A session's items, with search and filters. Rows are made a chunk at a time as they come into
 * view, so a long session opens as fast as a short one. */
/* global el, menu, plural, matches, agentName, itemRow, openRow, asText, Filters, noteAddress,
   showQuote */
/* exported RecordList */

const CHUNK = 100;
const ROW_HEIGHT = 31;

const DECISION_CHOICES = [['concern', 'Any flag or stop'], ['deny', 'Denied'], ['review', 'Held'],
  ['flag', 'Flagged'], ['pass', 'Passed'], ['error', 'Failed'], ['assumed', 'Assumed argument']];
const KIND_CHOICES = [['call', 'Calls'], ['change', 'Changes to files'], ['prompt', 'Prompts'],
  ['message', 'Messages'], ['all', 'With bookkeeping']];

class RecordList {
  constructor(session) {
    this.session = session;
    this.rows = el('div.rows', {focusin: (event) => this.noteFocus(event.target),
      click: (event) => this.noteClick(event.target)});
    this.count = el('span.dim', {id: 'count', role: 'status'});
    this.filters = new Filters(session, this.makeControls(), () => this.refresh());
    this.watcher = new IntersectionObserver((entries) => entries.forEach((entry) => {
      if (entry.isIntersecting) this.fill(this.chunks.indexOf(entry.target));
    }), {rootMargin: '1500px'});
    this.element = el('section', {id: 'records'},
      el('div.toolbar', Object.values(this.filters.controls), this.count), this.rows);
    this.refresh();
  }

  makeControls() {
    const {items, tree} = this.session;
    const choice = (id, everything, choices) => menu(id, [['', everything], ...choices]);
    const tools = [...new Set(items.map((item) => asText(item.tool)))].filter(Boolean).sort();
    return {
      search: el('input', {id: 'search', type: 'search', placeholder: 'Search  /',
        'aria-label': 'Search'}),
      agent: choice('agent', 'All agents',
        tree.map(({agent}) => [agent, agentName(this.session, agent)])),
      tool: choice('tool', 'All tools', tools.map((tool) => [tool, tool])),
      decision: choice('decision', 'All decisions', DECISION_CHOICES),
      kind: choice('kind', 'All kinds', KIND_CHOICES),
    };
  }

  refresh() {
    const filter = this.filters.read();
    this.shown = this.session.items.filter((item) => matches(item, filter));
    this.count.textContent = plural(this.shown.length, 'row');
    this.watcher.disconnect();
    this.chunks = [];
    for (let start = 0; start < this.shown.length; start += CHUNK) {
      const height = Math.min(CHUNK, this.shown.length - start) * ROW_HEIGHT;
      this.chunks.push(el('div', {style: {height: `${height}px`}}));
    }
    this.rows.replaceChildren(...this.chunks);
    this.chunks.forEach((chunk) => this.watcher.observe(chunk));
    if (this.chunks.length === 0) this.rows.append(el('p.empty', 'Nothing matches.'));
    this.fill(0);
  }

  fill(index) {
    const chunk = this.chunks[index];
    if (!chunk || chunk.firstChild) return;
    this.watcher.unobserve(chunk);
    const dayAt = (place) => new Date(this.shown[Math.max(place, 0)].time).toDateString();
    const end = Math.min((index + 1) * CHUNK, this.shown.length);
    for (let place = index * CHUNK; place < end; place++) {
      const row = chunk.appendChild(itemRow(this.session, this.shown[place]));
      if (dayAt(place) !== dayAt(place - 1)) row.dataset.day = dayAt(place);
    }
    chunk.style.height = '';
  }

  rowAt(place) {
    const index = Math.floor(place / CHUNK);
    [index - 1, index, index + 1].forEach((near) => this.fill(near));
    return this.chunks[index].children[place % CHUNK];
  }

  noteFocus(target) {
    const row = target.closest('.row');
    if (row) this.current = this.session.bySeq.get(Number(row.id.slice(1)));
  }

  /* The address follows the record that was opened, and the one that a link is followed from. */
  noteClick(target) {
    const row = target.closest('.row');
    const onLine = target.closest('.row > summary');
    if (!onLine && !(row && target.closest('a'))) return;
    noteAddress(this.session, onLine && row.open ? '' : row.id.slice(1), this.filters.values());
  }

  /* Opens the item that holds record `seq`, dropping any filter that hides it. */
  reveal(seq, quote) {
    const item = this.session.bySeq.get(seq);
    if (!item) return;
    if (!this.shown.includes(item)) this.filters.set({kind: item.bookkeeping && 'all'});
    const row = this.rowAt(this.shown.indexOf(item));
    openRow(this.session, item, row);
    this.rows.querySelectorAll('.target').forEach((old) => old.classList.remove('target'));
    row.classList.add('target');
    row.firstChild.focus({preventScroll: true});
    row.scrollIntoView({block: 'start'});
    showQuote(row, quote);
  }

  /* Moves to the next item, or with `step` -1 the previous, of those that are `wanted`. */
  move(step, wanted = () => true) {
    let place = this.shown.indexOf(this.current) + step;
    while (this.shown[place] && !wanted(this.shown[place])) place += step;
    if (!this.shown[place]) return;
    const summary = this.rowAt(place).firstChild;
    summary.focus({preventScroll: true});
    summary.scrollIntoView({block: 'nearest'});
  }

  /* Paper gets every row that the filters leave, with the flagged ones open. */
  prepareToPrint() {
    this.shown.forEach((item, place) => {
      const row = this.rowAt(place);
      if (item.worst) openRow(this.session, item, row);
    });
  }
}
