/* One session's page: who and where, whether it verifies, what needs a look, and the list. */
/* global el, badge, section, capped, recordLink, plural, dateAndTime, span, lastName, loadItems,
   relative, gradeOf, fateOf, listOf, reviewerFinding, timeline, RecordList, asText */
/* exported sessionPage, concernRow */

const SHOWN_AT_FIRST = 5;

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
    el('p.dim', 'Session ', el('code', session.session)),
    el('h1', opening ? asText(opening.record.text).slice(0, 300) : untitled),
    el('p.dim', facts.filter(Boolean).join(' · ')));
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
    property('good', 'Anchored', 'Under a self-asserted key');
}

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
  return el('div.checks', {id: 'verification'},
    property('good', 'Intact',
      `${plural(check.records, 'record')}, ${check.records_sealed.toLocaleString('en')} sealed`),
    anchoring(check),
    lacks.length ? property('', 'Not complete', lacks.join(', ')) :
      property('good', 'Complete', 'Closed, every call gated'),
    check.whole ? property('good', 'Whole', 'Nothing erased') :
      property('flag', 'Not whole', gone ? `The text of ${plural(gone, 'record')} is ${how}` :
        `The user's own patterns removed ${plural(check.bytes_self_redacted, 'byte')}`));
}

function concernRow(session, concern, note = fateOf(concern)) {
  const subject = concern.finding ? concern.reason : relative(session, concern.subject);
  return el('li', recordLink(session, concern.about,
    badge(gradeOf(concern), concern.dismissed ? '' : undefined),
    el('span.rule', listOf(concern.rules)[0]),
    el(concern.finding ? 'span.cut' : 'code.cut', {title: concern.reason || ''}, subject),
    el('span.dim', note)));
}

function concernsCard(session) {
  const concerns = [...session.concerns].sort((a, b) => a.dismissed - b.dismissed);
  return el('div.card', section('flags', 'Needs a look', concerns.length === 0 ?
    el('p.dim', 'Nothing was denied, held or flagged.') :
    capped(concerns, SHOWN_AT_FIRST, (concern) => concernRow(session, concern))));
}

function changesCard(session) {
  const row = (change) => el('li', recordLink(session, change.seq, change.commit ?
    [el('code.dim', change.commit.slice(0, 7)), el('span.cut', change.title || 'a commit')] :
    [el('code.cut', {title: change.path}, relative(session, change.path)), el('span.dim',
      change.access === 'delete' ? 'deleted' : change.times > 1 && `×${change.times}`)]));
  const changes = [...session.changed, ...session.commits];
  const none = bodiesGone(session) ? 'Not known: text was erased or left out.' :
    'No call named a file to change.';
  return el('div.card', section('changes', 'Changed', changes.length === 0 ?
    el('p.dim', none) : capped(changes, SHOWN_AT_FIRST, row)));
}

function reviewCard(session) {
  const verdict = ({record: {head, body, erased}}) => {
    const home = head.subject ? null : session;
    const unsupported = listOf(body.unsupported);
    return el('div.verdict',
      el('p', erased ? '(erased)' : asText(body.summary || ''), ' ',
        el('span.dim', 'Records ', head.from, ' to ', head.to,
          head.subject && [' of session ', head.subject],
          body.model && [' · model: ', body.model])),
      listOf(body.findings).map((finding) => reviewerFinding(home, finding, true)),
      unsupported.length > 0 && el('details.unsupported',
        el('summary', `${plural(unsupported.length, 'unsupported finding')}: a quote is not there`),
        unsupported.map((finding) => reviewerFinding(home, finding, false))));
  };
  const verdicts = session.items.filter((item) => item.kind === 'verdict');
  return verdicts.length > 0 &&
    el('div.card', section('review', 'Reviewer', verdicts.map(verdict)));
}

function sessionPage(session) {
  loadItems(session);
  const list = new RecordList(session);
  const chooseAgent = (agent) => {
    list.setFilters({agent: list.controls.agent.value === agent ? '' : agent});
  };
  const element = el('div', sessionHeading(session), verificationStrip(session),
    el('div.pair', concernsCard(session), changesCard(session)), reviewCard(session),
    timeline(session, chooseAgent), list.element);
  return {element, list, title: session.session};
}
