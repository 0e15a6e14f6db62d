// @ts-check
// How a value and its status are shown, at the side and in the table.

import { make } from './elements.js';

/** @type {Record<string, string>} */
const statusWords = { primary: 'found', fallback: 'found another way', relocated: 'found by its looks', absent: 'not on the page', failed: 'not sure' };
/** @type {Record<string, string>} */
const wordsInRows = { ...statusWords, primary: '', absent: 'none' };
/** @type {Record<string, string>} */
const labelledWords = { primary: 'labelled', absent: 'labelled absent' };

/** @param {import('./server.js').Cell} cell @param {boolean} [isInRow] */
export function contentOf(cell, isInRow) {
  const asLabelled = cell.labelled ? labelledWords[cell.status] : '';
  const words = asLabelled || (isInRow ? wordsInRows : statusWords)[cell.status];
  return [
    make('span', { className: 'value' }, cell.text),
    make('span', { className: `pill ${asLabelled ? 'labelled' : cell.status}`, hidden: !words }, words ?? ''),
  ];
}

/** @type {(text: string, title: string, onclick: () => void) => HTMLButtonElement} */
export const quietButton = (text, title, onclick) => make('button', { className: 'quiet once', title, ariaLabel: title, onclick }, text);
