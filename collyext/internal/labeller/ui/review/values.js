// @ts-check
// The table of values on the kept pages: a question's columns, or a repair's fields before and after.

import { byId, make, refill, shortName } from '../elements.js';
import { answer, state, update } from './state.js';

/** @typedef {import('./server.js').Reading} Reading */

/** @param {string[]?} texts */
function contentOf(texts) {
  if (texts?.length) return make('span', { className: 'value' }, texts.join(' · '));
  return make('span', { className: texts ? 'pill' : 'pill failed' }, texts ? 'none' : 'not found');
}

/** A click on a value shows it on its page. @param {Node | string} head @param {Reading} reading */
function row(head, reading) {
  const cells = reading.values.map((texts, page) => make('td', {},
    make('button', { className: 'cell', title: texts?.join('\n') ?? '', onclick: () => update({ page, marked: reading }) }, contentOf(texts))));
  return make('tr', { className: reading === state.marked ? 'current' : '' }, make('th', {}, head), ...cells);
}

/** The values that a field had at the pages' addresses, if any are known. @param {string} head @param {import('./server.js').Field} field */
function oldRow(head, field) {
  const cells = field.was_on.map((texts) => make('td', {}, make('span', { className: 'value old' }, texts?.join(' · ') ?? '')));
  return field.was_on.some(Boolean) ? [make('tr', {}, make('th', { className: 'old' }, head), ...cells)] : [];
}

/** @param {import('./server.js').Question} question */
const questionRows = (question) => [
  ...oldRow('It was', question),
  ...question.columns.map((column) => row(make('button', { className: 'use once', onclick: () => answer({ column: column.id }) }, 'Use this'), column)),
];

/** @param {import('./server.js').Repair} repair */
const repairRows = (repair) => repair.changes.flatMap((change) => [
  row(make('span', { className: 'row' }, change.field,
    make('button', { className: 'quiet once', title: `Reject the repair of ${change.field}`, onclick: () => answer({ reject: true, field: change.field }) }, 'Reject')),
  change.after),
  row(make('span', { className: 'old' }, 'before the repair'), change.before),
  ...oldRow('before the change', change),
]);

export function draw() {
  const { matter } = state;
  const headings = matter?.pages.map((page, i) => make('th', { title: page.url }, shortName(page.url) || `Page ${i + 1}`)) ?? [];
  refill(byId('table', HTMLTableElement), matter ? [
    make('thead', {}, make('tr', {}, make('th', {}), ...headings)),
    make('tbody', {}, ...('columns' in matter ? questionRows(matter) : repairRows(matter))),
  ] : []);
}
