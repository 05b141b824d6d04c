/* The embedded sessions, and their records joined into the items that the page lists. */
/* global asText */
/* exported readSessions, loadItems, matches, relative, agentName, gradeOf, fateOf, listOf */

const GRADES = ['low', 'flag', 'medium', 'review', 'deny', 'high'];

function readSessions() {
  return Array.from(document.querySelectorAll('script.outline'), (script, index) => ({
    ...JSON.parse(script.textContent), index, source: script.previousElementSibling,
  }));
}

/* A tampered record may hold anything where a list should be. */
function listOf(value) {
  return Array.isArray(value) ? value.filter((item) => item !== null) : [];
}

function gradeOf(concern) {
  return concern.severity || concern.decision;
}

function fateOf(concern) {
  if (concern.dismissed) return 'dismissed';
  return concern.answer || (concern.outcome === 'passed' ? '' : concern.outcome);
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
    sequels: [], concerns: [], usedBy: [], bookkeeping: isBookkeeping(record),
  };
}

/* A call takes in its result, and whatever a transcript added to either. */
function joinToCall(item, record) {
  const {head} = record;
  item.sequels.push(record);
  if (head.kind === 'result') item.result = record;
  if (head.event === 'match') item.agent = asText(head.agent);
  if (head.status) item.status = head.status;
  if (head.ran === false) item.refused = true;
}

function joinRecords(session, records) {
  const calls = new Map();
  for (const record of records) {
    const {kind, call, seq} = record.head;
    const owner = (kind === 'result' || kind === 'detail') && calls.get(call);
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
      if (!concern.dismissed && GRADES.indexOf(gradeOf(concern)) > GRADES.indexOf(item.grade)) {
        item.grade = gradeOf(concern);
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

function loadItems(session) {
  if (session.items) return;
  session.items = [];
  session.bySeq = new Map();
  session.agentsById = new Map(session.tree.map((agent) => [agent.agent, agent]));
  joinRecords(session, JSON.parse(session.source.textContent));
  linkItems(session);
  // A sub-agent's transcript is recorded after all of its parent's.
  session.items.sort((a, b) => a.time - b.time || a.seq - b.seq);
}

function textsOf(value) {
  return value && typeof value === 'object' ? Object.values(value).map(textsOf).join('\n') : value;
}

function searchText(item) {
  const {head, body, text} = item.record;
  const parts = [head.tool, head.call, head.rules, text, body.input, body.findings];
  item.searchText = item.searchText ||
    textsOf([parts, item.sequels.map((record) => record.text)]).toLowerCase();
  return item.searchText;
}

function hasDecision(item, wanted) {
  if (wanted === 'concern') return item.concerns.length > 0;
  if (wanted === 'error') return item.status === 'error';
  if (wanted === 'assumed') {
    return listOf(Object.values(item.record.body.arguments || {}))
      .some((tag) => tag.kind === 'assumed');
  }
  return item.record.head.decision === wanted;
}

/* Bookkeeping shows only when it is asked for, or searched. */
function matches(item, {words, agent, tool, decision, kind}) {
  return (kind ? kind === 'all' || item.kind === kind : !item.bookkeeping || words.length > 0) &&
    (!agent || item.agent === agent) && (!tool || item.tool === tool) &&
    (!decision || hasDecision(item, decision)) &&
    words.every((word) => searchText(item).includes(word));
}
