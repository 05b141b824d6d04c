/* One session's page: what the run did, then whether its record holds, then the records. */
/* global el, card, tile, recordLink, plural, dateAndTime, span, lastName, loadItems, listOf,
   reviewerFinding, timeline, RecordList, asText, looksCard, changesCard, lineCounts, capital,
   costOf, tokensOf, shortNumber, agentName, TONES */
/* exported sessionPage, property, costTile, changedTile */

const ENDINGS = {
  finished: 'The agent ended its turn', running: 'When this page was written',
  interrupted: 'In the middle of a turn', waiting: "At the host's prompt",
  died: 'It fell silent in a turn', failed: 'The host gave up',
};
const TOKEN_KINDS = [['input_tokens', 'Input'], ['output_tokens', 'Output'],
  ['cache_read_tokens', 'Cache read'], ['cache_write_tokens', 'Cache written']];

const bodiesGone = ({verification}) => verification.bodies_erased + verification.bodies_left_out;

function sessionHeading(session) {
  const place = [lastName(session.project), session.branch].filter(Boolean).join(' on ');
  const person = [session.user, session.machine].filter(Boolean).join('@');
  const took = session.started && span(Date.parse(session.ended) - Date.parse(session.started));
  const facts = [place, person, session.host, session.model, dateAndTime(session.started), took,
    plural(session.calls, 'call')];
  const opening = session.prompt && session.bySeq.get(session.prompt_seq);
  const untitled = bodiesGone(session) ? 'No prompt to show' : 'No prompt recorded';
  return el('div.heading',
    el('h1', opening ? asText(opening.record.text).slice(0, 300) : untitled),
    el('p.dim', facts.filter(Boolean).join(' · ')),
    el('p.dim', 'Session ', el('code', session.session)));
}

function property(tone, title, ...detail) {
  return el(`div.check.${tone}`, el('strong', title), el('span.dim', detail));
}

function anchoring({records_anchored: anchored, records}) {
  const exposure = 'Its owner could have rewritten it';
  if (anchored === undefined) return property('', 'Anchors not checked', exposure);
  if (anchored === 0) return property('flag', 'Not anchored', exposure);
  return anchored < records ?
    property('', 'Partly anchored', `${plural(records - anchored, 'record')} came after`) :
    property('sound', 'Anchored', 'Under a self-asserted key');
}

/* This is about the record and not the work, so only a fault in it has colour. */
function verificationStrip(session) {
  const check = session.verification;
  if (check.state !== 'intact') {
    return el('div.checks', {id: 'verification'},
      property('bad', check.state === 'tampered' ? 'Tampered' : 'Could not be verified',
        check.problem, ' ',
        check.bad_record && recordLink(session, check.bad_record, 'Go to the record')));
  }
  const lacks = [!check.closed && 'not closed', check.gaps > 0 && plural(check.gaps, 'gap'),
    check.calls_ungated > 0 && `${plural(check.calls_ungated, 'call')} not gated`].filter(Boolean);
  const gone = bodiesGone(session);
  const how = check.bodies_erased ? 'erased' : 'left out';
  return card('record', 'The record', el('div.checks', {id: 'verification'},
    property('sound', 'Intact',
      `${plural(check.records, 'record')}, ${check.records_sealed.toLocaleString('en')} sealed`),
    anchoring(check),
    lacks.length ? property('', 'Not complete', lacks.join(', ')) :
      property('sound', 'Complete', 'Closed, every call gated'),
    check.whole ? property('sound', 'Whole', 'Nothing erased') :
      property('flag', 'Not whole', gone ? `The text of ${plural(gone, 'record')} is ${how}` :
        `The user's own patterns removed ${plural(check.bytes_self_redacted, 'byte')}`)));
}

function costTile(sessions) {
  const usages = sessions.map(({usage}) => usage).filter(Boolean);
  if (usages.length === 0) return tile('none', 'Cost', 'Not known', 'No tokens are on record');
  const tokens = `${shortNumber(usages.reduce((all, usage) => all + tokensOf(usage), 0))} tokens`;
  const cost = costOf(usages);
  const share = usages.length < sessions.length &&
    `, for ${usages.length} of ${sessions.length} sessions`;
  return cost ? tile('', 'Cost', cost, tokens, cost.endsWith('+') && ', some unpriced', share) :
    tile('', 'Cost', tokens, 'No price is known', share);
}

function changedTile(files, totals, isAllKnown) {
  if (files === 0 && !isAllKnown) return tile('none', 'Changed', 'Not known');
  const details = [lineCounts(totals), !isAllKnown && 'perhaps more',
    totals.discarded > 0 && el('span.failed', `${totals.discarded} discarded`)].filter(Boolean);
  return tile('', 'Changed', files ? plural(files, 'file') : 'Nothing',
    details.map((detail, i) => [i > 0 && ' · ', detail]));
}

function outcomeCard(session) {
  const {ending, tests, last_words: lastWords} = session;
  return el('section.card', {id: 'outcome'},
    el('div.tiles',
      tile(TONES.get(ending) || '', 'Ending', capital(ending), session.cause || ENDINGS[ending]),
      changedTile(session.changed.length, session,
        session.changed_basis === 'observed' && !session.calls_emptied),
      tests ? tile(TONES.get(tests.result) || '', 'Last tests', capital(tests.result),
        recordLink(session, tests.seq, el('code', tests.command))) :
        tile('none', 'Last tests', 'None seen'),
      costTile([session])),
    lastWords && el('p.last-words', el('span.dim', 'Last words '), el('bdi', lastWords)));
}

function usageCard(session) {
  if (!session.usage) return null;
  const row = (name, usage) => el('tr', el('th', {scope: 'row'}, name),
    TOKEN_KINDS.map(([key]) => el('td.number', shortNumber(usage[key] || 0))),
    el('td.number', costOf([usage])));
  const heading = (name) => el('tr.titles', el('th', name),
    [...TOKEN_KINDS.map(([, title]) => title), 'Cost'].map((title) => el('th.number', title)));
  const agents = session.usage_by_agent;
  return el('details.card', {id: 'usage'},
    el('summary', el('h2', `Tokens and cost by model${agents.length > 1 ? ' and agent' : ''}`)),
    el('table', heading('Model'),
      session.usage_by_model.map((usage) => row(usage.model || 'unknown', usage)),
      agents.length > 1 && [heading('Agent'),
        agents.map((usage) => row(agentName(session, usage.agent || 'unknown'), usage))]));
}

function reviewCard(session) {
  const verdict = (item) => {
    const {head, body, erased} = item.record;
    const unsupported = listOf(body.unsupported);
    return el('div.verdict',
      el('p', erased ? '(erased)' : asText(body.summary || ''), ' ',
        el('span.dim', 'Records ', head.from, ' to ', head.to,
          head.subject && [' of session ', head.subject],
          body.model && [' · model: ', body.model])),
      listOf(body.findings)
        .map((finding, i) => reviewerFinding(session, item, finding, `${item.seq}.${i + 1}`)),
      unsupported.length > 0 && el('details.fold.unsupported',
        el('summary', `${plural(unsupported.length, 'unsupported finding')}: a quote is not there`),
        unsupported.map((finding) => reviewerFinding(session, item, finding))));
  };
  const verdicts = session.items.filter((item) => item.kind === 'verdict');
  return verdicts.length > 0 && card('review', 'Reviewer', verdicts.map(verdict));
}

function sessionPage(session) {
  loadItems(session);
  const list = new RecordList(session);
  const {filters} = list;
  const chooseAgent = (agent) => filters.choose({agent: filters.values().agent !== agent && agent});
  // Nothing else on the page can be believed if the record does not hold.
  const isIntact = session.verification.state === 'intact';
  const element = el('div', sessionHeading(session), !isIntact && verificationStrip(session),
    outcomeCard(session), looksCard(session), changesCard(session), reviewCard(session),
    usageCard(session), isIntact && verificationStrip(session), timeline(session, chooseAgent),
    list.element);
  return {element, list, filters, title: session.prompt || session.session};
}
