/* "Changed": each file that a run left different, with every change that was made to it. */
/* global el, card, capped, command, recordLink, relative, pathLabel, fileMarks, plural,
   clock, diffsOf, fileChange, labelOf, lineOf, agentName */
/* exported changesCard */

const CHANGED_SHOWN = 8;
const EDITS_SHOWN = 10;
/* The page opens with about this many changed lines on show. */
const LINES_AT_FIRST = 12;

/* For each path, the items that changed it, in order, each with its `file` if copies were kept. */
function editsByPath(session) {
  const edits = new Map(session.changed.map(({path}) => [path, new Map()]));
  const add = (path, item, file) => item && edits.has(path) && edits.get(path)
    .set(item, (edits.get(path).get(item) || []).concat(file || []));
  session.named.forEach(({path, seq}) => add(path, session.bySeq.get(seq)));
  session.items.forEach((item) => item.files.forEach((file) => add(file.path, item, file)));
  return edits;
}

function editRow(session, path, [item, files]) {
  const line = lineOf(session, item);
  const asked = files.some(({patch}) => patch) ? [] : diffsOf(item.record).blocks;
  return el('li.change',
    el('p.cause', el('time', clock(item.time)),
      recordLink(session, item.seq, [labelOf(item), ` · record ${Number(item.seq)}`]),
      item.agent && item.agent !== 'main' && el('span.agent', agentName(session, item.agent)),
      line !== relative(session, path) && el('code.cut', line.slice(0, 200))),
    files.map(fileChange),
    asked.length > 0 && [files.length > 0 && el('p.dim', 'What the call asked for:'), asked]);
}

function fileRow(session, file, edits, isOpen) {
  const fill = () => row.childElementCount === 1 && row.append(el('div.edits',
    capped([...edits].sort(([a], [b]) => a.seq - b.seq), EDITS_SHOWN,
      (edit) => editRow(session, file.path, edit))));
  const row = el('details.file', {toggle: fill},
    el('summary.file-line', pathLabel(relative(session, file.path)), fileMarks(file)));
  row.open = isOpen;
  if (isOpen) fill();
  return el('li', row);
}

/* What the list may lack. */
function coverage(session) {
  if (session.calls_emptied) {
    return `Not known for ${plural(session.calls_emptied, 'call')}, whose text was erased or ` +
      'left out.';
  }
  if (session.changed_basis === 'named') {
    return 'Only paths that calls named are known. What a script or a build changed is missing.';
  }
  if (session.changed_basis === 'partial') {
    return 'For some calls, only the paths that they named are known.';
  }
  return session.changed.length === 0 && 'Nothing.';
}

function discardedNotice(session, edits) {
  const lost = session.changed.filter(({discarded, path}) => discarded &&
    [...edits.get(path).values()].flat().some((file) => file.discarded && file.unkept)).length;
  return session.discarded > 0 && el('div.notice.bad', {id: 'discarded'},
    el('strong', `Uncommitted work in ${plural(session.discarded, 'file')} was discarded.`),
    lost > 0 && el('p', `No copy is left of ${plural(lost, 'file')}.`),
    lost < session.discarded && (command('To restore it:', session.restore) ||
      el('p', 'It can be restored only on the machine where it ran.')));
}

function changesCard(session) {
  const edits = editsByPath(session);
  let room = LINES_AT_FIRST;
  const row = (file) => {
    const lines = file.lines_added + file.lines_removed || file.times * LINES_AT_FIRST / 2;
    const fits = lines <= room && file.access !== 'delete';
    room -= fits ? lines + LINES_AT_FIRST / 2 : 0;
    return fileRow(session, file, edits.get(file.path), fits);
  };
  const commit = ({commit: id, title, seq}) => el('li.commit',
    recordLink(session, seq, [el('code.dim', id.slice(0, 7)), ' ', title || 'a commit']));
  return card('changes', 'Changed', discardedNotice(session, edits),
    coverage(session) && el('p.dim', coverage(session)),
    capped(session.changed, CHANGED_SHOWN, row),
    session.commits.length > 0 &&
      [el('h2', 'Committed'), capped(session.commits, CHANGED_SHOWN, commit)]);
}
