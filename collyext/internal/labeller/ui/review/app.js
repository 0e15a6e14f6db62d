// @ts-check
// Starts the window of "collyheal review". Each part draws itself from the state.

import { ignoreDoubleClicks, unlessPressed } from '../clicks.js';
import { byId, shortName } from '../elements.js';
import * as frame from '../frame.js';
import * as pointer from './pointer.js';
import * as side from './side.js';
import { allMatters, attempt, onUpdate, refresh, state, update } from './state.js';
import * as values from './values.js';

const pages = byId('pages', HTMLSelectElement);
const loads = byId('loads', HTMLInputElement);

function drawHeader() {
  const all = state.matter?.pages ?? [];
  pages.replaceChildren(...all.map((page, i) => new Option(`${i + 1} of ${all.length} · ${shortName(page.url)}`)));
  pages.selectedIndex = state.page;
  byId('progress', HTMLParagraphElement).textContent = state.isBusy ? 'Working…' : `${allMatters().length} open`;
  document.body.ariaBusy = String(state.isBusy);
}

/** Reports whether the page is there to be pointed at. */
function drawPage() {
  const { matter, page, marked } = state;
  document.body.classList.toggle('empty', !matter);
  if (!matter) return true;
  const isReady = frame.show(`pages/${page}/frame?of=${matter.id}&loads=${loads.checked}`);
  if (isReady && !pointer.isOpen()) {
    const nodes = marked?.nodes[page] ?? [];
    frame.choose(nodes);
    frame.reveal(nodes[0] ?? 0);
  }
  return isReady;
}

function draw() {
  drawHeader();
  side.draw();
  values.draw();
  pointer.draw();
  const isSettled = drawPage() && state.list && !state.isBusy;
  document.body.dataset.shown = isSettled ? `${state.matter?.id} ${state.page} ${state.receipt?.revision}` : '';
}

pages.onchange = () => update({ page: pages.selectedIndex });
loads.onchange = () => update({});
ignoreDoubleClicks();
onUpdate(unlessPressed(draw));
frame.listen({ onPoint: pointer.pickAt, onReady: () => update({}) });
pointer.listen(() => update({}));
attempt(() => refresh());
