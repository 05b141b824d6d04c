/* What a call changes in a file, line by line. */
/* global el, listOf, asText */
/* exported diffsOf */

/* Past this many pairs of lines, the old text is simply shown above the new. */
const MOST_PAIRS = 1e6;

function linesOf(text) {
  return text ? asText(text).replace(/\n$/, '').split('\n') : [];
}

/* common[i][j] is how many lines old[i..] and fresh[j..] have in common. */
function commonLengths(old, fresh) {
  const common = Array.from({length: old.length + 1}, () => new Uint16Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      common[i][j] = old[i] === fresh[j] ?
        common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  return common;
}

function compare(oldText, newText) {
  const old = linesOf(oldText);
  const fresh = linesOf(newText);
  const common = old.length * fresh.length <= MOST_PAIRS && commonLengths(old, fresh);
  const lines = [];
  let i = 0;
  let j = 0;
  while (common && i < old.length && j < fresh.length) {
    if (old[i] === fresh[j]) {
      lines.push(` ${old[i++]}`);
      j++;
    } else {
      lines.push(common[i + 1][j] >= common[i][j + 1] ? `-${old[i++]}` : `+${fresh[j++]}`);
    }
  }
  const rest = (side, from, sign) => side.slice(from).map((line) => sign + line);
  return lines.concat(rest(old, i, '-'), rest(fresh, j, '+'));
}

function diffBlock(lines) {
  const tagOf = (line) => ({'+': 'ins', '-': 'del'})[line[0]] || 'span';
  return el('pre.diff', lines.map((line) => el(tagOf(line), `${line}\n`)));
}

/* The blocks that show a call's input as a change, and the fields that they stand for. */
function diffsOf(tool, input) {
  const editBlock = (edit) => diffBlock(compare(edit.old_string, edit.new_string));
  const isPatch = (value) => typeof value === 'string' && value.startsWith('*** Begin Patch');
  const patch = Object.keys(input).find((key) => isPatch(input[key]));
  if (patch) return {fields: [patch], blocks: [diffBlock(linesOf(input[patch]))]};
  if (tool === 'Edit' && 'new_string' in input) {
    return {fields: ['old_string', 'new_string'], blocks: [editBlock(input)]};
  }
  if (tool === 'MultiEdit') return {fields: ['edits'], blocks: listOf(input.edits).map(editBlock)};
  if (tool === 'Write' && 'content' in input) {
    return {fields: ['content'], blocks: [diffBlock(compare('', input.content))]};
  }
  return {fields: [], blocks: []};
}
