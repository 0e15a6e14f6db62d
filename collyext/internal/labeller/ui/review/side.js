// @ts-check
// The side: what has just been done, the matter at hand, and all the others.

import { byId, make, refill } from '../elements.js';
import { allMatters, answer, show, state, undo } from './state.js';

/** @typedef {import('./server.js').Question} Question @typedef {import('./server.js').Repair} Repair */

/** @type {(matter: Question | Repair) => string} */
const titleOf = (matter) => ('columns' in matter ? `Where is “${matter.field}”?` : `Revision ${matter.revision}: is it right?`);

/** @type {(id: string, text: string, given: import('./server.js').Answer, isMain?: boolean) => HTMLButtonElement} */
const button = (id, text, given, isMain) => make('button', { id, className: isMain ? 'main once' : 'once', onclick: () => answer(given) }, text);

/** @param {Question} question */
function aboutQuestion(question) {
  const target = question.kind === 'records' ? 'the cells of one row' : 'the value';
  return [
    make('p', { hidden: question.was.length === 0 }, 'It used to be like ', make('b', { className: 'was' }, question.was.join(', '))),
    make('p', {}, question.columns.length ? `Choose below, or click ${target} on the page.` : `Click ${target} on the page.`),
    make('div', { className: 'row' }, button('gone', 'It is gone', { gone: true }), button('dismiss', 'Don’t ask', { dismiss: true })),
  ];
}

const aboutRepair = () => [
  make('p', {}, 'It is in use. Look at its values below.'),
  make('div', { className: 'row' }, button('accept', 'Accept', { accept: true }, true), button('reject', 'Reject all', { reject: true })),
];

function receiptNote() {
  const { receipt } = state;
  if (!receipt?.revision) return [];
  const values = receipt.changes?.flatMap((change) => change.after.values.flatMap((texts) => texts?.slice(0, 1) ?? [])) ?? [];
  return [
    `Revision ${receipt.revision} of “${receipt.set}”: ${receipt.reason}. `,
    make('small', { className: 'value' }, values.join(' · ')),
    make('button', { id: 'undo', className: 'once', hidden: !receipt.canUndo, onclick: undo }, 'Undo'),
  ];
}

export function draw() {
  const { list, matter } = state;
  const trouble = byId('trouble', HTMLParagraphElement);
  trouble.textContent = [state.refusal, list?.trouble].filter(Boolean).join(' ');
  trouble.hidden = !trouble.textContent;
  refill(byId('receipt', HTMLParagraphElement), receiptNote());
  refill(byId('matter', HTMLDivElement), matter ? [
    make('h2', {}, titleOf(matter)),
    make('small', {}, `${matter.set} · since ${new Date(matter.since).toLocaleDateString()} · ${matter.reason}`),
    ...('columns' in matter ? aboutQuestion(matter) : aboutRepair()),
  ] : [make('h2', {}, list ? 'Nothing is open.' : 'Reading the store…')]);
  refill(byId('matters', HTMLUListElement), allMatters().map((other) => make('li', {},
    make('button', { ariaPressed: String(other === matter), onclick: () => show(other) }, titleOf(other), make('small', {}, other.set)))));
}
