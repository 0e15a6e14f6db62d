// @ts-check
// The search box, which finds texts and what a page states only in its data.

import { attempt } from './actions.js';
import { byId, make } from './elements.js';
import * as frame from './frame.js';
import * as picker from './picker.js';
import * as server from './server.js';
import { state } from './state.js';

const box = byId('search', HTMLInputElement);
const hits = byId('hits', HTMLUListElement);

export const focus = () => box.focus();

export function close() {
  hits.hidden = true;
}

/** @param {server.Hit} hit */
function take(hit) {
  close();
  frame.reveal(hit.node);
  if (hit.node) picker.pickAt(hit.node);
  else picker.open({ node: 0, wider: 0, list: '', row: 0, choices: [hit] });
}

/** @param {server.Hits} found */
function noteOn(found) {
  if (found.more) return 'There is more: type on.';
  if (found.hits) return '';
  return box.value ? 'Nothing has that.' : 'Type a few letters of the value.';
}

async function find() {
  const words = box.value;
  const found = await server.search(state.page, words);
  if (words !== box.value || document.activeElement !== box) return;
  const buttons = (found.hits ?? []).map((hit) => make('button', { onclick: () => take(hit) }, make('b', {}, picker.preview(hit)), make('small', {}, hit.what)));
  hits.replaceChildren(...[...buttons, make('small', {}, noteOn(found))].map((item) => make('li', {}, item)));
  hits.dataset.words = words;
  hits.hidden = false;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const buttons = [...hits.querySelectorAll('button')];
  const at = buttons.findIndex((button) => button === event.target);
  if (event.key === 'Enter' && at < 0) buttons[0]?.click();
  else if (event.key === 'ArrowDown') buttons[at + 1]?.focus();
  else if (event.key === 'ArrowUp') (buttons[at - 1] ?? box).focus();
  else return;
  event.preventDefault();
}

export function listen() {
  box.oninput = () => attempt(find);
  box.onfocus = () => {
    box.select();
    attempt(find);
  };
  box.onkeydown = hits.onkeydown = onKey;
}
