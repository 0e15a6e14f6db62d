// @ts-check
// Saving, and the dialog that says what was saved.

import { attempt } from './actions.js';
import { byId } from './elements.js';
import * as picker from './picker.js';
import * as server from './server.js';
import { state } from './state.js';

const dialog = byId('saved', HTMLDialogElement);
const code = byId('code', HTMLPreElement);
const copy = byId('copy', HTMLButtonElement);

export const isShown = () => dialog.open;

/** Whatever is being typed is added first. If that is refused, nothing is saved, and the refusal stays in view. */
export async function save() {
  const earlier = state.editing;
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur(); // which sends a field's new name
  const isRenamed = await state.editing;
  if (state.editing !== earlier && !isRenamed) return;
  if (state.picking?.isTyped && !await picker.add()) return;
  await attempt(async () => show(await server.save()));
}

/** @param {server.Receipt} receipt */
function show(receipt) {
  const pending = state.picking ? ['What you have picked is not among them, since you have not added it.'] : [];
  byId('files', HTMLParagraphElement).textContent = receipt.files.join(', ');
  byId('warning', HTMLParagraphElement).textContent = [...pending, ...(receipt.warnings ?? [])].join(' ');
  Object.assign(code, { textContent: receipt.code, hidden: !receipt.code });
  Object.assign(copy, { textContent: 'Copy the crawler', hidden: !receipt.code });
  dialog.showModal();
}

export function listen() {
  byId('save', HTMLButtonElement).onclick = save;
  copy.onclick = () => attempt(async () => {
    await navigator.clipboard.writeText(code.textContent ?? '');
    copy.textContent = 'Copied';
  });
}
