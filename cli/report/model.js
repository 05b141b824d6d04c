/* The embedded sessions, and their records joined into the items that the page lists. */
/* global asText */
/* exported readSessions, loadItems, matches, relative, agentName, listOf, liveCount, isLive */

function readSessions() {
  return Array.from(document.querySelectorAll('script.outline'), (script) => ({
    ...JSON.parse(script.textContent), source: script.previousElementSibling,
  }));
}

/* A tampered record may hold anything where a list should be. */
function listOf(value) {
  return Array.isArray(value) ? value.filter((item) => item !== null) : [];
}

function isLive(concern) {
  return !concern.dismissed;
}

/* `kind` is "denied", "held", "flagged" or "finding". A call that ran was not denied, whatever
 * the rules say of it now, so this goes by grade and not by decision. */
function liveCount(session, kind) {
  return session.concerns.filter((concern) =>
    isLive(concern) && (concern.finding ? 'finding' : concern.grade) === kind).length;
}

function relative(session, path = '') {
  const inside = session.folder && path.startsWith(`${session.folder}/`);
  return inside ? path.slice(session.folder.length + 1) : path;
}

function agentName(session, id) {
  const agent = session.agentsById.get(id);
  if (!agent || id === 'main' || id === 'unknown') return id;
  const role = agent.task || agent.type;
  return role ? `${id.slice(0, 4)} ${role.slice(0, 60)}` : id.slice(0, 8);
}

function isBookkeeping({head, body, text}) {
  if (head.kind === 'detail') return !['summary', 'corrupt'].includes(head.event);
  return head.kind === 'session' && head.event === 'stop' && !text && !body.head;
}

function newItem(record) {
  const {head} = record;
  return {
    record, seq: head.seq, kind: asText(head.kind), time: Date.parse(head.ts) || 0,
    agent: head.source === 'cli' ? '' : asText(head.agent), tool: head.tool || '',
    order: head.seq, sequels: [], concerns: [], usedBy: [], quotes: [], files: listOf(record.files),
    bookkeeping: isBookkeeping(record),
  };
}

/* A call takes in its result, its changes, and whatever a transcript added. */
function joinToCall(item, record) {
  const {head} = record;
  item.sequels.push(record);
  item.files = item.files.concat(listOf(record.files));
  if (head.kind === 'result') item.result = record;
  if (head.event === 'match') item.agent = asText(head.agent);
  if (head.status) item.status = head.status;
  if (head.ran === false) item.refused = true;
}

function joinRecords(session, records) {
  const calls = new Map();
  for (const record of records) {
    const {kind, call, seq, of} = record.head;
    const owner = kind === 'change' ? session.bySeq.get(of) :
      (kind === 'result' || kind === 'detail') && calls.get(call);
    const item = owner || newItem(record);
    if (owner) joinToCall(owner, record);
    else session.items.push(item);
    if (kind === 'call' && call) calls.set(call, item);
    session.bySeq.set(seq, item);
  }
}

function linkItems(session) {
  for (const concern of session.concerns) {
    for (const seq of new Set([concern.seq, concern.about])) {
      const item = session.bySeq.get(seq);
      if (!item) continue;
      item.concerns.push(concern);
      item.bookkeeping = false;
      if (isLive(concern) && !(item.worst && item.worst.gravity >= concern.gravity)) {
        item.worst = concern;
      }
    }
  }
  for (const item of session.items) {
    for (const tag of listOf(Object.values(item.record.body.arguments || {}))) {
      const source = session.bySeq.get(tag.source_seq);
      if (source && source.usedBy[source.usedBy.length - 1] !== item) source.usedBy.push(item);
    }
  }
}

function linkQuotes(session, {seq, record: {head, body}}) {
  listOf(head.subject ? [] : body.findings).forEach((finding, i) => {
    for (const piece of listOf(finding.evidence)) {
      const item = piece.verified && session.bySeq.get(piece.seq);
      const number = `${seq}.${i + 1}`;
      if (!item) continue;
      if (!session.firstQuotes.has(number)) {
        session.firstQuotes.set(number, {seq: piece.seq, quote: item.quotes.length});
      }
      item.quotes.push({text: asText(piece.quote), number});
    }
  });
}

/* A transcript may tell who started a sub-agent only once that has finished. */
function placeStarts(items) {
  const firsts = new Map();
  const started = new Set();
  for (const item of items) {
    if (!firsts.has(item.agent)) firsts.set(item.agent, item);
    if (item.kind !== 'agent' || item.record.head.event === 'stop') continue;
    const first = firsts.get(item.agent);
    if (item.record.head.event === 'link' && started.has(item.agent)) item.bookkeeping = true;
    else if (!started.has(item.agent) && first !== item) {
      Object.assign(item, {time: first.time, order: first.order - 0.5});
    }
    started.add(item.agent);
  }
}

function loadItems(session) {
  if (session.items) return;
  session.items = [];
  session.bySeq = new Map();
  session.firstQuotes = new Map();
  session.agentsById = new Map(session.tree.map((agent) => [agent.agent, agent]));
  joinRecords(session, JSON.parse(session.source.textContent));
  linkItems(session);
  session.items.filter(({kind}) => kind === 'verdict').forEach((item) => linkQuotes(session, item));
  // A sub-agent's transcript is recorded after all of its parent's.
  const byTime = (a, b) => a.time - b.time || a.order - b.order;
  placeStarts(session.items.sort(byTime));
  session.items.sort(byTime);
}

function textsOf(value) {
  return value && typeof value === 'object' ? Object.values(value).map(textsOf).join('\n') : value;
}

function searchText(item) {
  const {head, body, text} = item.record;
  const parts = [head.tool, head.call, head.rules, text, body.input, body.findings,
    item.files.map(({path, patch}) => [path, patch])];
  item.searchText = item.searchText ||
    textsOf([parts, item.sequels.map((record) => record.text)]).toLowerCase();
  return item.searchText;
}

function hasDecision(item, wanted) {
  if (wanted === 'concern') return Boolean(item.worst);
  if (wanted === 'error') return item.status === 'error';
  if (wanted === 'assumed') {
    return listOf(Object.values(item.record.body.arguments || {}))
      .some((tag) => tag.kind === 'assumed');
  }
  if (wanted === 'pass') return item.record.head.decision === wanted;
  const grade = {deny: 'denied', review: 'held', flag: 'flagged'}[wanted];
  return item.concerns.some((concern) => isLive(concern) && concern.grade === grade);
}

/* Bookkeeping shows only when it is asked for, or searched. */
function matches(item, {words, agent, tool, decision, kind}) {
  const isOfKind = kind === 'all' || item.kind === kind ||
    (kind === 'change' && item.files.length > 0);
  return (kind ? isOfKind : !item.bookkeeping || words.length > 0) &&
    (!agent || item.agent === agent) && (!tool || item.tool === tool) &&
    (!decision || hasDecision(item, decision)) &&
    words.every((word) => searchText(item).includes(word));
}
