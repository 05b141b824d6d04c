/* Marking a finding's quote in the record that it cites. */
/* global el */
/* exported markQuotes, showQuote */

const QUOTABLE = 'pre, .fields dd, .prose .line, .ground';
const MOST_QUOTED_WORDS = 200;

/* The reviewer's quotes are forgiven their case, spacing and punctuation, so they are here too. */
function findQuote(text, quote) {
  const at = text.indexOf(quote);
  if (at >= 0) return [at, at + quote.length];
  const find = (spelling) => {
    const words = (spelling.match(/[\p{L}\p{N}]+/gu) || []).slice(0, MOST_QUOTED_WORDS);
    return words.length > 0 && new RegExp(words.join('[^\\p{L}\\p{N}]*'), 'iu').exec(text);
  };
  const found = find(quote) || find(quote.replace(/\\[nrt]/g, ' '));
  return found && [found.index, found.index + found[0].length];
}

function markRange(block, [start, end], makeMark) {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let at = 0;
  for (const node of nodes) {
    const {data} = node;
    const [from, to] = [Math.max(start - at, 0), Math.min(end - at, data.length)];
    at += data.length;
    if (from >= to) continue;
    node.replaceWith(data.slice(0, from), makeMark(data.slice(from, to)), data.slice(to));
  }
}

function markQuotes(row, item) {
  if (item.quotes.length > 0) row.querySelectorAll('.more').forEach((more) => more.click());
  item.quotes.forEach(({text, number}, place) => {
    const isDismissed = item.concerns.some((each) => each.number === number && each.dismissed);
    const makeMark = (part) =>
      el(`mark.${isDismissed ? 'dismissed' : ''}`, {'data-quote': place}, part);
    const mark = (piece) => Array.from(row.querySelectorAll(QUOTABLE)).some((block) => {
      const range = findQuote(block.textContent, piece);
      if (range) markRange(block, range, makeMark);
      return range;
    });
    // Dots may stand for words that the reviewer left out.
    if (!mark(text)) text.split(/\.\.\.|…/).map((piece) => piece.trim()).forEach(mark);
  });
}

function showQuote(row, place) {
  const mark = row.querySelector(`mark[data-quote="${Number(place) || 0}"]`);
  if (!mark) return;
  const block = mark.closest(QUOTABLE);
  block.scrollTop += mark.getBoundingClientRect().top - block.getBoundingClientRect().top -
    block.clientHeight / 2;
  mark.scrollIntoView({block: 'nearest'});
}
