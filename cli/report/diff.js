/* Diffs on the page. They come ready made, but for those that a call's input spells out. */
/* global el, badge, lineCounts, plural, listOf, asText */
/* exported diffsOf, fileChange, fileMarks */

function linesOf(text) {
  return text ? asText(text).replace(/\n$/, '').split('\n') : [];
}

/* A line with the part that is not in `other` marked, if that is only a part. */
function withDifference(line, other) {
  const most = Math.min(line.length, other.length) - 1;
  let start = 0;
  let end = 0;
  while (start < most && line[start + 1] === other[start + 1]) start++;
  while (end < most - start && line[line.length - 1 - end] === other[other.length - 1 - end]) end++;
  const parts = [line.slice(0, start + 1), line.slice(start + 1, line.length - end),
    line.slice(line.length - end)];
  const splitsCharacter = parts.some((part) => /^[\udc00-\udfff]/.test(part));
  return splitsCharacter || start + end < most / 2 ? line : [parts[0], el('b', parts[1]), parts[2]];
}

function diffLine(line, i, lines) {
  const signs = [-2, -1, 0, 1, 2].map((step) => (/^[+-]/.exec(lines[i + step] || '') || ' ')[0]);
  const isLoneRemoval = /^.[^-]-\+[^+]$/.test(signs.join(''));
  const isLoneAddition = /^[^-]-\+[^+].$/.test(signs.join(''));
  const other = (isLoneRemoval && lines[i + 1]) || (isLoneAddition && lines[i - 1]);
  const tag = {'+': 'ins', '-': 'del', ' ': 'span'}[line[0]] || 'span.dim';
  return el(tag, other ? withDifference(line, other) : line.replace(/^\\ /, ''), '\n');
}

function diffBlock(lines) {
  return el('pre.diff', {tabindex: 0}, lines.map(diffLine));
}

/* An edit is of part of a file, so the numbers of its lines mean nothing. */
function editBlock({patch}) {
  const lines = linesOf(patch).map((line) => (line.startsWith('@@') ? '⋯' : line));
  return diffBlock(patch ? lines.filter((line, i) => i > 1 || line !== '⋯') : ['No difference.']);
}

/* The blocks that show a call's input as a change, and the fields that they stand for. */
function diffsOf({head, body, edits}) {
  const input = Object(body.input);
  const isPatch = (value) => typeof value === 'string' && value.startsWith('*** Begin Patch');
  const patch = Object.keys(input).find((key) => isPatch(input[key]));
  if (patch) return {fields: [patch], blocks: [diffBlock(linesOf(input[patch]))]};
  if (edits) {
    return {fields: ['old_string', 'new_string', 'edits'], blocks: listOf(edits).map(editBlock)};
  }
  if (head.tool === 'Write' && 'content' in input) {
    return {fields: ['content'], blocks: [diffBlock(linesOf(input.content).map((l) => `+${l}`))]};
  }
  return {fields: [], blocks: []};
}

function fileMarks(file) {
  const fate = file.change || (file.access === 'delete' && 'deleted');
  return el('span.marks', file.times > 1 && el('span.dim', plural(file.times, 'change')),
    fate !== 'modified' && badge(fate), file.discarded && badge('discarded'), lineCounts(file));
}

/* What one call did to one file, by the kept copies. */
function fileChange(file) {
  return [
    file.doubt && el('p.dim', `This call may not be the cause: ${file.doubt}.`),
    file.unkept ? el('p.dim', `What it held before cannot be restored: ${file.unkept}.`) :
      file.no_patch && el('p.dim', `No diff: ${file.no_patch}.`),
    file.patch && diffBlock(linesOf(file.patch)),
  ];
}
