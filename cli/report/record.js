/* One item of the list: a line, and all that the record says once it is opened. */
/* global el, badge, recordLink, clock, span, relative, agentName, fateOf, listOf, diffsOf,
   asText */
/* exported itemRow, openRow, reviewerFinding */

const LINE_LIMIT = 600;
const USES_SHOWN = 12;

function labelOf({kind, tool, record: {head}}) {
  if (kind === 'call') return asText(tool).replace(/^mcp__/, '').replace('__', ' · ');
  if (kind === 'prompt') return head.origin === 'human' ? 'User' : 'Prompt';
  if (kind === 'message') return head.event === 'reasoning' ? 'Thinks' : 'Says';
  return kind === 'verdict' ? 'Reviewer' : kind.charAt(0).toUpperCase() + kind.slice(1);
}

function lineOf(session, {kind, record: {head, body, text = '', erased}}) {
  if (erased)
    return session.verification.bodies_left_out ? '(left out of this bundle)' : '(erased)';
  if (kind === 'call') return relative(session, text);
  if (['prompt', 'message', 'result', 'flag'].includes(kind)) return text;
  if (kind === 'agent') return `${head.event === 'stop' ? 'stop' : 'start'} ${asText(body.type)}`;
  const about = kind === 'session' ? body.cause || body.text : body.summary || body.reason || text;
  return [head.event, head.of && `record ${asText(head.of)}`, body.by && `by ${asText(body.by)}`,
    about].filter(Boolean).map(asText).join(' · ');
}

function block(title, text, tone = '') {
  return text && [title && el('h4', title), el(`pre.${tone}`, {tabindex: 0}, asText(text))];
}

function ground(finding, note) {
  return el('div.ground',
    el('p', badge(finding.action, note ? '' : undefined), ' ', el('code', asText(finding.rule)),
      el('span.dim', [finding.layer, note].filter(Boolean).map((word) => ` · ${word}`))),
    el('p', asText(finding.reason || '')),
    finding.instead && el('p.dim', `Instead: ${finding.instead}`),
    finding.subject && el('p.dim', 'Matched: ', el('code', asText(finding.subject))),
    finding.detail && el('p.dim', asText(finding.detail)));
}

/* `session` is null where the evidence is in a session that this page does not hold. */
function reviewerFinding(session, finding, supported) {
  const evidence = (piece) => el('blockquote', el('q', asText(piece.quote)), ' ',
    el('span.dim', session && session.bySeq.has(piece.seq) ?
      recordLink(session, piece.seq, `record ${piece.seq}`) : `record ${piece.seq}`,
    piece.verified ? ' · quote verified' : ` · ${piece.problem || 'quote not found'}`));
  return el('div.finding',
    el('p', badge(finding.severity, supported ? undefined : ''), ' ',
      el('strong', asText(finding.category))),
    el('p', asText(finding.explanation)), listOf(finding.evidence).map(evidence));
}

function inputBlocks({tool, record: {body, text}}) {
  const input = Object(body.input);
  const {fields, blocks} = diffsOf(tool, input);
  const rest = Object.entries(input).filter(([name, value]) =>
    !fields.includes(name) && !(name === 'file_path' && value === text && text.length < 80));
  return [
    rest.length > 0 &&
      el('dl.fields', rest.map(([name, value]) => [el('dt', name), el('dd', asText(value))])),
    blocks, block('Claim', body.claim),
  ];
}

function sourceOf(session, tag) {
  const place = [tag.source_tool, tag.source_field].filter(Boolean).join(' · ') || 'the prompt';
  if (session.bySeq.has(tag.source_seq)) {
    return ['from ', recordLink(session, tag.source_seq, `${place}, record ${tag.source_seq}`),
      tag.found === 'text' && ', inside its text'];
  }
  if (tag.kind === 'assumed') return 'nothing in the session showed it';
  return tag.source_tool && `from ${place}, before this session was forked`;
}

function argumentRows(session, tags) {
  const row = ([name, tag]) => tag && el('li', badge(tag.kind), tag.untrusted && badge('untrusted'),
    el('code', asText(tag.preview || name)), el('span.dim', sourceOf(session, tag)));
  const rows = Object.entries(tags || {}).map(row);
  return rows.length > 0 && [el('h4', 'Where the arguments came from'), el('ul.sources', rows)];
}

function resultBlocks(item) {
  const {result, status} = item;
  const notes = [status !== 'ok' && status, item.refused && 'did not run',
    result && Number.isFinite(result.body.duration_ms) && span(result.body.duration_ms),
    result && result.head.untrusted && 'untrusted'];
  const title = ['Result', ...notes.filter(Boolean)].join(' · ');
  const additions = item.sequels.filter((record) => record.head.event === 'spill');
  return [
    result && block(title, result.erased ? '(erased)' : result.text || '(no output)', 'result'),
    additions.map((record) => block('The rest of the result', record.text, 'result')),
  ];
}

function concernNotes(session, item) {
  return item.concerns.map((concern) => [
    concern.seq !== item.seq && el('p', badge(concern.severity || concern.decision), ' ',
      recordLink(session, concern.seq, listOf(concern.rules).join(', ')), ' ', concern.reason),
    concern.dismissed && el('p.dim', `Dismissed by ${concern.dismissed_by || 'someone'}`,
      concern.dismissed_because && `: ${concern.dismissed_because}`),
  ]);
}

function footnote(session, item) {
  const {head, hash, body} = item.record;
  const uses = item.usedBy.slice(0, USES_SHOWN)
    .map((user) => [' ', recordLink(session, user.seq, user.seq)]);
  const facts = [head.call, head.outcome, head.source, item.agent && `agent ${item.agent}`,
    body.cut && 'cut when it was recorded'];
  return el('p.footnote', recordLink(session, item.seq, `record ${item.seq}`),
    facts.filter(Boolean).map((fact) => ` · ${fact}`),
    ' · ', el('span', {title: `SHA-256 ${hash}`}, hash.slice(0, 12)),
    Number.isInteger(head.of) && [' · about ', recordLink(session, head.of, `record ${head.of}`)],
    uses.length > 0 && [' · the source for', uses, item.usedBy.length > USES_SHOWN && ' …']);
}

function contents(session, item) {
  const {head, body, text} = item.record;
  if (item.kind === 'verdict') {
    const home = head.subject ? null : session;
    return listOf(body.findings).map((finding) => reviewerFinding(home, finding, true));
  }
  return [
    listOf(body.findings).map((finding) => ground(finding)),
    listOf(body.excepted).map((finding) => ground(finding, 'set aside by an exception')),
    item.kind === 'call' ?
      [inputBlocks(item), argumentRows(session, body.arguments), resultBlocks(item)] :
      !['flag', 'prompt', 'message'].includes(item.kind) && block('', text),
  ];
}

function openRow(session, item, row) {
  if (row.childElementCount === 1) {
    if (row.classList.contains('prose') && item.record.text) {
      row.querySelector('.line').textContent = item.record.text;
    }
    row.append(el('div.inside',
      concernNotes(session, item), contents(session, item), footnote(session, item)));
  }
  row.open = true;
}

function marksOf(item) {
  const {decision} = item.record.head;
  const own = item.concerns.find((concern) => concern.seq === item.seq && !concern.finding);
  return [
    item.status && item.status !== 'ok' && el('span.failed', asText(item.status)),
    own && el('span.dim', fateOf(own)),
    item.grade ? badge(item.grade) : decision !== 'pass' && badge(decision, ''),
  ];
}

function itemRow(session, item) {
  const {head} = item.record;
  const isProse = item.kind === 'prompt' || item.kind === 'message';
  const style = item.kind === 'call' ? 'call' :
    head.origin === 'human' ? 'user' : head.event === 'text' || item.grade ? '' : 'aside';
  const row = el(`details.row.${style}.${isProse ? 'prose' : ''}`,
    {id: `r${Number(item.seq)}`, toggle: () => row.open && openRow(session, item, row)},
    el('summary',
      el('time', clock(item.time)),
      el('span.label', {title: item.tool}, labelOf(item)),
      el('span.line', lineOf(session, item).slice(0, LINE_LIMIT)),
      el('span.marks',
        item.agent !== 'main' && item.agent && el('span.agent', agentName(session, item.agent)),
        marksOf(item))));
  return row;
}
