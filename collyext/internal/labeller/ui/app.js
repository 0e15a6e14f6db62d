// @ts-check
// Starts the window. Each part draws itself from the state, and changes it only through actions.

import { aim, edit, watch } from './actions.js';
import { ignoreDoubleClicks, unlessPressed } from './clicks.js';
import * as fields from './fields.js';
import * as finder from './finder.js';
import * as frame from './frame.js';
import * as header from './header.js';
import * as marks from './marks.js';
import * as notes from './notes.js';
import * as picker from './picker.js';
import * as saving from './saving.js';
import { onUpdate, state, update } from './state.js';
import * as table from './table.js';

function draw() {
  const { view } = state;
  notes.draw();
  if (!view) return;
  header.draw(view);
  fields.draw(view);
  table.draw(view);
  marks.draw(view);
  picker.draw();
  const isSettled = state.reading && !view.progress && !state.waiting;
  document.body.dataset.shown = isSettled ? `${state.page} ${view.version}` : '';
}

/** @type {Record<string, () => void>} */
const keysAnywhere = {
  'Ctrl+s': saving.save,
  escape: () => { finder.close(); aim(state.page, null); },
};

/** @type {Record<string, () => void>} */
const keysOutsideInputs = {
  'Ctrl+z': () => edit({ do: 'undo' }),
  'Ctrl+Shift+z': () => edit({ do: 'redo' }),
  '/': finder.focus,
  '[': () => aim(state.page - 1, null),
  ']': () => aim(state.page + 1, null),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target } = event;
  const isTyping = target instanceof HTMLInputElement && ['text', 'search'].includes(target.type) && target.checkVisibility();
  const letter = event.key.toLowerCase();
  const key = (event.ctrlKey || event.metaKey ? 'Ctrl+' : '') + (event.shiftKey && letter === 'z' ? 'Shift+' : '') + letter;
  const keys = isTyping ? keysAnywhere : { ...keysAnywhere, ...keysOutsideInputs };
  if (Object.hasOwn(keys, key) && !saving.isShown()) {
    event.preventDefault();
    keys[key]();
  }
}

document.onkeydown = onKey;
ignoreDoubleClicks();
onUpdate(unlessPressed(draw));
frame.listen({ onPoint: (node, selected) => { finder.close(); picker.pickAt(node, selected); }, onKey, onReady: () => update({}) });
for (const part of [header, picker, finder, saving, table]) part.listen();
watch();
