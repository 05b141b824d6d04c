/* One item of the list: a line, and all that the record says once it is opened. */
/* global el, badge, recordLink, clock, span, relative, agentName, listOf, diffsOf, asText, capital,
   capped, fileChange, fileMarks, pathLabel, lineCounts, sum, plural, markQuotes, isLive,
   command */
/* exported itemRow, openRow, reviewerFinding, labelOf, lineOf */

const LINE_LIMIT = 600;
const USES_SHOWN = 12;
const FILES_SHOWN = 5;

function labelOf({kind, tool, record: {head}}) {
  if (kind === 'call') return asText(tool).replace(/^mcp__/, '').replace('__', ' · ');
  if (kind === 'prompt') return head.origin === 'human' ? 'User' : 'Prompt';
  if (kind === 'message') return head.event === 'reasoning' ? 'Thinks' : 'Says';
  if (kind === 'change' && head.event === 'undo') return 'Undo';
  return kind === 'verdict' ? 'Reviewer' : capital(kind);
}

function lineOf(session, {kind, files, record: {head, body, text = '', erased}}) {
  if (erased)
    return session.verification.bodies_left_out ? '(left out of this bundle)' : '(erased)';
  if (kind === 'call') return relative(session, text);
  if (kind === 'verdict') {
    return asText(body.summary || plural(listOf(body.findings).length, 'finding'));
  }
  if (kind === 'change') return plural(files.length, 'file');
  if (['prompt', 'message', 'result', 'flag'].includes(kind)) return text;
  if (kind === 'agent') return `${head.event === 'stop' ? 'stop' : 'start'} ${asText(body.type)}`;
  const about = kind === 'session' ? body.cause || body.text : body.summary || body.reason || text;
  return [head.event, head.of && `record ${asText(head.of)}`, body.by && `by ${asText(body.by)}`,
    about].filter(Boolean).map(asText).join(' · ');
}

function block(title, text, tone = '') {
  return text && [title && el('h4', title), el(`pre.${tone}`, {tabindex: 0}, asText(text))];
}

function ground(finding, ...label) {
  return el('div.ground',
    el('p', label, ' ', el('code', asText(finding.rule)),
      finding.layer && el('span.dim', ' · ', asText(finding.layer))),
    el('p', asText(finding.reason || '')),
    finding.instead && el('p.dim', 'Instead: ', asText(finding.instead)),
    finding.subject && el('p.dim', 'Matched: ', el('code', asText(finding.subject))),
    finding.detail && el('p.dim', asText(finding.detail)));
}

function dismissal(concern) {
  return concern && concern.dismissed && el('p.dim',
    `Dismissed by ${concern.dismissed_by || 'someone'}`,
    concern.dismissed_because && `: ${concern.dismissed_because}`);
}

function gradeBadge(concern) {
  return concern.dismissed ? badge('dismissed') : badge(concern.grade);
}

function ownConcern(item) {
  return item.concerns.find((concern) => concern.seq === item.seq && !concern.finding);
}

/* One reason for one stop: that of the strictest rule. The others are a click away. */
function grounds(item) {
  const {head, body} = item.record;
  const findings = listOf(body.findings);
  const own = ownConcern(item);
  const first = findings.find(({rule}) => rule === listOf(head.rules)[0]) || findings[0];
  const others = findings.filter((finding) => finding !== first);
  return [
    first && ground(first, own && gradeBadge(own)), dismissal(own),
    own && own.fate === 'waiting' && command('To let it run:', own.command),
    others.length > 0 && el('details.fold',
      el('summary', `${plural(others.length, 'other rule')} matched too`),
      others.map((finding) => ground(finding))),
    listOf(body.excepted).map((finding) => ground(finding, badge('excepted'))),
  ];
}

/* `number` is as `dismiss` takes it, and an unsupported finding has none. */
function reviewerFinding(session, verdict, finding, number) {
  const concern = verdict.concerns.find((each) => each.number === number);
  const source = ({seq, quote}) => {
    const item = !verdict.record.head.subject && session.bySeq.get(seq);
    if (!item) return ['record ', asText(seq)];
    const place = item.quotes.findIndex(({text}) => text === quote);
    return recordLink(session, seq, `record ${seq}`, {quote: place > 0 && place});
  };
  const evidence = (piece) => el('blockquote', el('q', asText(piece.quote)), ' ',
    el('span.dim', source(piece), ' · ',
      piece.file && [relative(session, asText(piece.file)), piece.line && [':', piece.line], ' · '],
      piece.verified ? 'quote verified' : asText(piece.problem || 'quote not found')));
  return el(`div.finding.${concern && concern.dismissed ? 'dismissed' : ''}`,
    el('p', concern ? gradeBadge(concern) : badge(finding.severity, ''), ' ',
      el('strong', asText(finding.category))),
    el('p', asText(finding.explanation)), listOf(finding.evidence).map(evidence),
    dismissal(concern));
}

function changeBlocks(session, {files}) {
  const isLoss = (file) => file.discarded || file.change === 'deleted';
  const row = (file) => el('li.change',
    el('p.file-line', pathLabel(relative(session, file.path)), fileMarks(file)),
    fileChange(file));
  return files.length > 0 && [el('h4', 'What it changed'),
    capped([...files].sort((a, b) => isLoss(b) - isLoss(a)), FILES_SHOWN, row)];
}

/* What a call asked for is not shown beside what it did, unless a finding may quote it. */
function inputBlocks({record, files, quotes}) {
  const {body, text} = record;
  const {fields, blocks} = diffsOf(record);
  const rest = Object.entries(Object(body.input)).filter(([name, value]) =>
    !fields.includes(name) && !(name === 'file_path' && value === text && text.length < 80));
  return [
    rest.length > 0 &&
      el('dl.fields', rest.map(([name, value]) => [el('dt', name), el('dd', asText(value))])),
    (quotes.length > 0 || !files.some(({patch}) => patch)) && blocks, block('Claim', body.claim),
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

/* What other records say of this one. */
function concernNotes(session, item) {
  return item.concerns.filter(({seq}) => seq !== item.seq).map((concern) =>
    el(`div.ground.${isLive(concern) ? '' : 'dismissed'}`,
      el('p', gradeBadge(concern), ' ', recordLink(session, concern.seq, listOf(concern.rules)[0]),
        ' ', concern.reason),
      dismissal(concern)));
}

function footnote(session, item) {
  const {head, hash, body} = item.record;
  const uses = item.usedBy.slice(0, USES_SHOWN)
    .map((user) => [' ', recordLink(session, user.seq, user.seq)]);
  const facts = [head.call, head.outcome === 'ungated' && 'no gate saw it', head.source,
    item.agent && `agent ${item.agent}`,
    body.cut && 'cut when it was recorded'];
  return el('p.footnote', recordLink(session, item.seq, `record ${item.seq}`),
    facts.filter(Boolean).map((fact) => ` · ${asText(fact)}`),
    ' · ', el('span', {title: `SHA-256 ${hash}`}, hash.slice(0, 12)),
    Number.isInteger(head.of) && [' · about ', recordLink(session, head.of, `record ${head.of}`)],
    uses.length > 0 && [' · the source for', uses, item.usedBy.length > USES_SHOWN && ' …']);
}

function contents(session, item) {
  const {body, text} = item.record;
  if (item.kind === 'verdict') {
    return listOf(body.findings)
      .map((finding, i) => reviewerFinding(session, item, finding, `${item.seq}.${i + 1}`));
  }
  if (item.kind === 'call') {
    return [grounds(item), inputBlocks(item), changeBlocks(session, item),
      argumentRows(session, body.arguments), resultBlocks(item)];
  }
  return [grounds(item), changeBlocks(session, item),
    !['flag', 'prompt', 'message'].includes(item.kind) && block('', text)];
}

function openRow(session, item, row) {
  if (row.childElementCount === 1) {
    if (row.classList.contains('prose') && item.record.text) {
      row.querySelector('.line').textContent = item.record.text;
    }
    row.append(el('div.inside',
      concernNotes(session, item), contents(session, item), footnote(session, item)));
    markQuotes(row, item);
  }
  row.open = true;
}

function marksOf(item) {
  const own = ownConcern(item);
  const total = (key) => sum(item.files, (file) => file[key]);
  return [
    lineCounts({lines_added: total('lines_added'), lines_removed: total('lines_removed')}),
    item.status && item.status !== 'ok' && el('span.failed', asText(item.status)),
    own && isLive(own) && own.fate && el('span.dim', own.fate),
    own && isLive(own) && item.worst.finding && badge(own.grade),
    item.worst ? badge(item.worst.grade) : item.concerns.length > 0 && badge('dismissed'),
  ];
}

function rowLine(session, item) {
  const line = lineOf(session, item).slice(0, LINE_LIMIT);
  const {file_path: path} = Object(item.record.body.input);
  return el('span.line', path && path === item.record.text ? pathLabel(line) : line);
}

function itemRow(session, item) {
  const {head} = item.record;
  const isProse = item.kind === 'prompt' || item.kind === 'message';
  const style = item.kind === 'call' ? 'call' :
    head.origin === 'human' ? 'user' : head.event === 'text' || item.worst ? '' : 'aside';
  const row = el(`details.row.${style}.${isProse ? 'prose' : ''}`,
    {id: `r${Number(item.seq)}`, toggle: () => row.open && openRow(session, item, row)},
    el('summary',
      el('time', clock(item.time)),
      el('span.label', {title: item.tool}, labelOf(item)),
      rowLine(session, item),
      el('span.marks',
        item.agent !== 'main' && item.agent && el('span.agent', agentName(session, item.agent)),
        marksOf(item))));
  return row;
}
