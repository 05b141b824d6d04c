/* "Needs a look" and "Stopped": what went wrong with a run, and what the gate kept from running. */
/* global el, badge, card, capped, command, recordLink, relative, listOf, plural */
/* exported looksOf, looksCard, overviewLooksCard */

const LOOKS_SHOWN = 5;
const OVERVIEW_LOOKS_SHOWN = 8;
const SETBACK_TONES = new Map([['failed', 'bad'], ['died', 'bad'], ['waiting', 'held']]);

function lookAtConcern(session, concern) {
  const isWaiting = concern.fate === 'waiting';
  const isLoss = listOf(concern.rules)[0] === 'work.discarded';
  return {
    session, seq: concern.about, isLoss,
    label: concern.dismissed ? 'dismissed' : isLoss ? 'discarded' : concern.grade,
    tone: concern.grave && !concern.dismissed ? 'bad' : undefined, grave: concern.grave,
    rule: listOf(concern.rules)[0], reason: concern.reason, isProse: Boolean(concern.finding),
    text: (concern.finding && concern.reason) || relative(session, concern.subject),
    note: concern.dismissed ? '' : concern.finding ? 'reviewer' : concern.fate, times: 1,
    next: !concern.dismissed && [isWaiting ? 'To let it run:' : 'To restore it:', concern.command],
    finding: concern.finding && concern.number,
  };
}

function lookAtSetback(session, {kind, label, text, seq}) {
  return {session, seq, label, text, tone: SETBACK_TONES.get(kind) || 'flag', times: 1,
    isProse: ['failed', 'died', 'cut-short'].includes(kind)};
}

function withoutRepeats(looks) {
  const alike = new Map();
  for (const look of looks) {
    const key = [look.label, look.rule, look.note, look.text].join('\n');
    if (alike.has(key)) alike.get(key).times++;
    else alike.set(key, look);
  }
  return [...alike.values()];
}

/* As `status` has them, but that a ticket is listed once: as the held call that it is. */
function looksOf(session) {
  const byNumber = new Map(session.concerns.map((concern) => [concern.number, concern]));
  const look = (number) => lookAtConcern(session, byNumber.get(number));
  const noted = session.noted.map(look);
  const setbacks = session.setbacks.map((setback) =>
    (setback.kind === 'ticket' ? look(String(setback.seq)) : lookAtSetback(session, setback)));
  const hasTicket = setbacks.some(({note}) => note === 'waiting');
  return {
    needed: withoutRepeats([...noted.filter(({grave}) => grave), ...setbacks,
      ...noted.filter(({grave}) => !grave)]),
    stopped: withoutRepeats(session.stopped.map(look)
      .filter(({note}) => !(hasTicket && note === 'waiting'))),
    dismissed: session.concerns.filter(({dismissed}) => dismissed).map(({number}) => look(number)),
  };
}

/* `place` names the session in an overview. Its own page restores lost work under "Changed". */
function lookRow(look, place) {
  const {session} = look;
  const {seq, quote} = (session.firstQuotes && session.firstQuotes.get(look.finding)) || look;
  const notes = [look.rule, look.note, look.times > 1 && plural(look.times, 'time'), place];
  return el('li.look', recordLink(session, seq, [badge(look.label, look.tone),
    el(look.isProse ? 'span.what' : 'code.what', {title: look.reason || ''}, look.text),
    el('span.why', notes.filter(Boolean).join(' · '))], {quote}),
  look.next && (place || !look.isLoss) && command(...look.next));
}

function looksCard(session) {
  const {needed, stopped, dismissed} = looksOf(session);
  const list = (looks) => capped(looks, LOOKS_SHOWN, (look) => lookRow(look));
  return card('flags', 'Needs a look', needed.length > 0 ? list(needed) : el('p.dim', 'Nothing.'),
    stopped.length > 0 && [el('h2', 'Stopped'), list(stopped)],
    dismissed.length > 0 && el('details.fold.dismissed',
      el('summary', `${dismissed.length.toLocaleString('en')} dismissed`), list(dismissed)));
}

/* Each run's own looks, the worst run first, and then the stops by rule. */
function overviewLooksCard(sessions) {
  const all = sessions.map(looksOf);
  const needed = all.flatMap((looks) => looks.needed);
  const rules = new Map();
  for (const look of all.flatMap((looks) => looks.stopped)) {
    const key = `${look.label} ${look.rule}`;
    if (rules.has(key)) rules.get(key).times += look.times;
    else rules.set(key, {...look, note: ''});
  }
  const place = ({session: {prompt, session}}) =>
    (prompt ? `“${prompt.replace(/^(.{28}).{2,}/su, '$1…')}”` : session);
  return card('flags', 'Needs a look', needed.length === 0 ? el('p.dim', 'Nothing.') :
    capped(needed, OVERVIEW_LOOKS_SHOWN, (look) => lookRow(look, place(look))),
  rules.size > 0 && [el('h2', 'Stopped'), capped([...rules.values()]
    .sort((a, b) => b.times - a.times), LOOKS_SHOWN, (look) => lookRow(look))]);
}
