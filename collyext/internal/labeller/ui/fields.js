// @ts-check
// The cards at the side, one for each field.

import { edit } from './actions.js';
import { contentOf, quietButton } from './cells.js';
import { byId, make, refill, toned } from './elements.js';
import { state } from './state.js';

/** @param {import('./server.js').Field} field @param {string} [column] */
function nameLine(field, column) {
  const name = column ?? field.name;
  const input = make('input', { defaultValue: name, ariaLabel: `Name of ${name}`, spellcheck: false });
  const rename = () => {
    const typed = input.value;
    if (typed === name) return;
    input.value = name; // until the server has taken the new one
    edit({ do: 'rename', field: field.name, column, name: typed });
  };
  // Text that a redraw has carried over makes no change event.
  input.onblur = rename;
  input.onkeydown = (event) => {
    if (event.key === 'Enter' && !event.isComposing) rename();
  };
  return make('div', { className: column ? 'title column' : 'title' }, input,
    quietButton('✕', `Drop ${name}`, () => edit({ do: 'drop', field: field.name, column })));
}

/** @param {import('./server.js').Field} field @param {import('./server.js').Cell | undefined} cell */
function card(field, cell) {
  const line = nameLine(field);
  line.lastChild?.before(cell?.labelled
    ? quietButton('Unlabel', `Take back the label of ${field.name} on this page`, () => edit({ do: 'forget', field: field.name }))
    : quietButton('Not on this page', `${field.name} is not on this page`, () => edit({ do: 'label', field: field.name, label: {} })));
  return make('div', { className: 'field' }, line,
    make('div', { className: 'row' }, ...(cell ? contentOf(cell) : [])),
    make('code', { title: field.selector }, field.selector),
    ...(field.faults ?? []).map((fault) => make('small', { className: 'fault' }, fault)),
    ...(field.columns ?? []).map((column) => nameLine(field, column)),
    ...(field.advice ?? []).map((advice) => make('small', {}, `${advice[0].toUpperCase()}${advice.slice(1)}.`)));
}

/** @param {import('./server.js').View} view */
export function draw(view) {
  const { cells } = view.pages[state.page];
  refill(byId('fields', HTMLDivElement), (view.fields ?? []).map((field, i) => toned(card(field, cells?.[i]), i)));
}
