// @ts-check
// The form that turns what was pointed at, or found by a search, into a label.

import { attempt, edit } from './actions.js';
import { byId, make } from './elements.js';
import * as frame from './frame.js';
import * as server from './server.js';
import { state, update } from './state.js';

/** @typedef {import('./state.js').Picking} Picking */

const form = byId('pick', HTMLFormElement);
const name = byId('name', HTMLInputElement);
const value = byId('value', HTMLInputElement);
const asColumn = byId('as-column', HTMLInputElement);

/** @type {(choice: server.Choice) => string} */
export const preview = (choice) => choice.columns?.join(', ') ?? choice.label.Items?.join(' · ') ?? choice.label.Text ?? '';

/** @param {server.Choice} choice */
function kindOf(choice) {
  if (choice.label.Rows) return 'records';
  return choice.label.Items ? 'list' : 'text';
}

/** @param {number} node @param {string} [selected] a part of its text */
export function pickAt(node, selected) {
  return attempt(async () => {
    const { page } = state;
    const pick = await server.pickAt(page, node);
    pick.choices ??= [];
    const whole = pick.choices.find((choice) => choice.what === 'Text');
    if (whole && selected && selected !== whole.label.Text) {
      const unnamed = { name: '', own: false };
      const label = { ...whole.label, Text: selected };
      pick.choices.unshift({ ...whole, what: 'Selected text', label, ...(whole.asField.own ? { asField: unnamed } : {}), ...(whole.asColumn.own ? { asColumn: unnamed } : {}) });
    }
    if (pick.choices.length === 0) throw new Error('There is no value there: click a text, a link or a picture.');
    if (page === state.page) open(pick);
  });
}

/** Returns the choice that is read as the target is, or else the first. @param {server.Choice[]} choices */
function likeliest(choices) {
  const { target, view } = state;
  const field = view?.fields?.find((one) => one.name === target?.field);
  if (!target || !field) return choices[0];
  const ofKind = choices.filter((choice) => kindOf(choice) === (target.column ? 'text' : field.kind));
  const attr = field.attrs[target.column ?? ''] ?? '';
  const isPicture = attr !== '' && attr !== 'href'; // a picture's attribute differs from one to the next
  return ofKind.find((choice) => choice.attr === attr) ?? ofKind.find((choice) => isPicture && choice.what === 'Picture') ?? ofKind[0] ?? choices[0];
}

/** The list of which the picked value may be a cell. @param {Picking} picking */
const listOf = (picking) => (state.target?.column ? state.target.field : picking.pick.list);

/** @param {Picking} picking */
const isCell = (picking) => kindOf(picking.choice) === 'text' && Boolean(listOf(picking)) && asColumn.checked;

/** A target's name is its own. @param {Picking} picking @returns {server.Proposal} */
function proposalOf(picking) {
  const { target } = state;
  const targetName = isCell(picking) ? target?.column : target?.field;
  if (targetName) return { name: targetName, own: true };
  return isCell(picking) ? picking.choice.asColumn : picking.choice.asField;
}

/** @param {server.Pick} pick */
export function open(pick) {
  const choices = pick.choices ?? [];
  const picking = { pick, choice: likeliest(choices), isTyped: false, asksToReplace: false };
  byId('choices', HTMLDivElement).replaceChildren(...choices.map((choice) => make('label', {},
    make('input', { type: 'radio', name: 'choice', checked: choice === picking.choice, onchange: () => choose(picking, choice) }),
    choice.what, make('small', {}, preview(choice)))));
  const known = (state.view?.fields ?? []).flatMap((field) => [field.name, ...(field.columns ?? [])]);
  byId('names', HTMLDataListElement).replaceChildren(...known.map((one) => make('option', { value: one })));
  byId('column-text', HTMLSpanElement).textContent = `It is a cell in this row of “${listOf(picking)}”`;
  asColumn.checked = !state.target || Boolean(state.target.column);
  choose(picking, picking.choice);
  draw(); // at once, since a hidden control takes no focus
  form.scrollIntoView({ block: 'nearest' });
  name.focus();
  name.select();
}

/** Fills the form for a choice, but keeps a name that has been typed. @param {Picking} picking @param {server.Choice} choice */
function choose(picking, choice) {
  Object.assign(picking, { choice, asksToReplace: false });
  const isNameTyped = picking.isTyped && name.value !== name.defaultValue;
  value.value = choice.label.Text ?? '';
  if (!isNameTyped) name.value = name.defaultValue = proposalOf(picking).name;
  update({ picking });
}

export function draw() {
  const { picking } = state;
  form.hidden = !picking;
  frame.choose(picking ? picking.choice.nodes ?? [picking.pick.node] : []);
  if (!picking) return;
  const isText = kindOf(picking.choice) === 'text';
  byId('value-label', HTMLLabelElement).hidden = !isText;
  byId('column-label', HTMLLabelElement).hidden = !isText || !listOf(picking);
  byId('wider', HTMLButtonElement).hidden = !picking.pick.wider;
  byId('hide', HTMLButtonElement).hidden = !frame.bannerOf(picking.pick.node);
  byId('replace', HTMLButtonElement).hidden = !picking.asksToReplace;
}

/** Adds what the form has. @param {boolean} [replaces] whether the user has agreed to that @returns {Promise<boolean>} */
export async function add(replaces) {
  const { picking, target } = state;
  if (!picking) return true;
  const { choice, pick } = picking;
  const proposal = proposalOf(picking);
  const replace = Boolean(replaces) || (proposal.own && proposal.name === name.value.trim());
  const label = kindOf(choice) === 'text' ? { ...choice.label, Text: value.value.trim() } : choice.label;
  const list = listOf(picking);
  const isDone = await edit(isCell(picking)
    ? { do: 'cell', field: list, row: pick.list === list ? pick.row : target?.row, column: name.value, label, replace }
    : { do: 'label', field: name.value, label, columns: choice.columns, replace });
  if (isDone && state.picking === picking) update({ picking: null });
  return isDone;
}

export function listen() {
  form.onsubmit = (event) => {
    event.preventDefault();
    add();
  };
  name.oninput = value.oninput = () => state.picking && update({ picking: Object.assign(state.picking, { isTyped: true, asksToReplace: false }) });
  asColumn.onchange = () => state.picking && choose(state.picking, state.picking.choice);
  byId('replace', HTMLButtonElement).onclick = () => add(true);
  byId('cancel', HTMLButtonElement).onclick = () => update({ picking: null });
  byId('wider', HTMLButtonElement).onclick = () => state.picking && pickAt(state.picking.pick.wider);
  byId('hide', HTMLButtonElement).onclick = () => {
    frame.bannerOf(state.picking?.pick.node ?? 0)?.setAttribute('data-collyheal-hidden', '');
    update({ picking: null });
  };
}
