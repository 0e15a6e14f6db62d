// @ts-check
// The form that turns what was pointed at into an answer. It has a slot for the value or, for a list of rows, one for each cell.

import { byId, make } from '../elements.js';
import * as frame from '../frame.js';
import * as server from './server.js';
import { answer, attempt, state } from './state.js';

/** @typedef {import('../server.js').Choice} Choice */

const form = byId('pick', HTMLFormElement);
const slots = () => [...form.querySelectorAll('#slots input')].filter((input) => input instanceof HTMLInputElement);

const open = {
  /** The question and page that the form is for. */
  on: '',
  /** The slot that the next click fills. @type {HTMLInputElement?} */
  slot: null,
  /** @type {Choice?} */
  choice: null,
};

const here = () => `${state.matter?.id} ${state.page}`;

/** @param {server.Question} question */
function makeSlots(question) {
  const names = question.kind === 'records' ? question.cells ?? [] : [question.field];
  byId('slots', HTMLDivElement).replaceChildren(...names.map((name) => {
    const input = make('input', { name, autocomplete: 'off', readOnly: question.kind === 'list' });
    input.onfocus = () => { open.slot = input; };
    return make('label', {}, name, input);
  }));
  Object.assign(open, { on: here(), slot: slots()[0] });
}

/** @param {server.Question} question @param {Choice} choice */
function suits(question, { label }) {
  if (question.kind === 'list') return Boolean(label.Items ?? label.Text);
  return Boolean(label.Text);
}

/** @param {HTMLInputElement} slot @param {Choice} choice @param {number} node */
function fill(slot, choice, node) {
  open.choice = choice;
  slot.value = choice.label.Items?.join(' · ') ?? choice.label.Text ?? '';
  frame.choose(choice.nodes ?? [node]);
}

/** @param {number} node @param {string} selected a part of its text */
export async function pickAt(node, selected) {
  const { matter, page } = state;
  if (!matter || !('columns' in matter)) return;
  await attempt(async () => {
    const offered = (await server.pickAt(matter.id, page, node)).choices ?? [];
    const choices = offered.filter((choice) => suits(matter, choice));
    if (choices.length === 0) throw new Error('There is no value there: click a text, a link or a picture.');
    if (open.on !== here()) makeSlots(matter);
    const slot = open.slot ?? slots()[0];
    const first = choices.find((choice) => choice.label.Items) ?? choices[0];
    byId('choices', HTMLDivElement).replaceChildren(...choices.map((choice) => make('label', {},
      make('input', { type: 'radio', name: 'choice', checked: choice === first, onchange: () => fill(slot, choice, node) }),
      choice.what, make('small', {}, choice.label.Items?.join(' · ') ?? choice.label.Text ?? ''))));
    fill(slot, first, node);
    if (selected && !slot.readOnly) slot.value = selected;
    form.hidden = false;
    (slots().find((other) => !other.value) ?? slot).focus();
  });
}

/** @param {server.Question} question @param {import('../server.js').Label} label @returns {server.Value} */
function valueOf(question, label) {
  const filled = slots().filter((slot) => slot.value.trim());
  if (question.kind === 'records') return { list: [Object.fromEntries(filled.map((slot) => [slot.name, slot.value.trim()])), '...'] };
  if (question.kind === 'list') return { list: label.Items ?? [label.Text ?? ''], at: label.Items ? label.At : undefined };
  return { text: filled[0]?.value.trim() ?? '', at: label.At };
}

export const isOpen = () => open.on === here();

export function draw() {
  form.hidden = !isOpen();
}

/** @param {() => void} onClose */
export function listen(onClose) {
  form.onsubmit = (event) => {
    event.preventDefault();
    const { matter, page } = state;
    if (matter && 'columns' in matter && open.choice) answer({ page, value: valueOf(matter, open.choice.label) });
  };
  byId('cancel', HTMLButtonElement).onclick = () => {
    open.on = '';
    onClose();
  };
}
