// @ts-check
// The bar at the top: which page is shown, and what is being done.

import { aim, edit } from './actions.js';
import { byId, shortName } from './elements.js';
import { mayLoad } from './marks.js';
import { state, update } from './state.js';

const pages = byId('pages', HTMLSelectElement);
const loads = byId('loads', HTMLInputElement);

/** @param {import('./server.js').View} view */
function progressOf(view) {
  if (view.progress) return `${view.progress}…`;
  if (state.waiting) return 'Working…';
  if (view.unsaved) return 'Not saved yet';
  return view.fields ? 'Saved' : '';
}

/** @param {import('./server.js').View} view */
export function draw(view) {
  if (pages.length === 0) pages.append(...view.pages.map((page, i) => new Option(`${i + 1} of ${view.pages.length} · ${shortName(page.name)}`)));
  pages.selectedIndex = state.page;
  document.title = `${view.unsaved ? '• ' : ''}${view.file} – collyheal label`;
  byId('progress', HTMLParagraphElement).textContent = progressOf(view);
  document.body.ariaBusy = String(Boolean(view.progress || state.waiting));
  byId('undo', HTMLButtonElement).disabled = !view.canUndo;
  byId('redo', HTMLButtonElement).disabled = !view.canRedo;
  loads.disabled = !view.pages[state.page].located;
  loads.checked = mayLoad(view);
  byId('loads-label', HTMLLabelElement).title = loads.disabled ? 'The page’s address is not known: give it with --url.' : 'This asks the site for them.';
}

export function listen() {
  pages.onchange = () => aim(pages.selectedIndex, null);
  loads.onchange = () => update({ wantsLoads: loads.checked });
  byId('previous', HTMLButtonElement).onclick = () => aim(state.page - 1, null);
  byId('following', HTMLButtonElement).onclick = () => aim(state.page + 1, null);
  byId('undo', HTMLButtonElement).onclick = () => edit({ do: 'undo' });
  byId('redo', HTMLButtonElement).onclick = () => edit({ do: 'redo' });
}
