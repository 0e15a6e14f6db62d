// @ts-check
// The notes at the side: what went wrong, and what to do next.

import { aim, edit } from './actions.js';
import { byId, make, refill, shortName } from './elements.js';
import { state } from './state.js';

export function draw() {
  const trouble = byId('trouble', HTMLParagraphElement);
  trouble.textContent = [state.refusal, ...(state.view?.troubles ?? [])].filter(Boolean).join(' ');
  trouble.hidden = !trouble.textContent;
  refill(byId('hint', HTMLParagraphElement), hint());
  drawNext();
}

/** @returns {(Node | string)[]} */
function hint() {
  const { target, view } = state;
  if (target) {
    const none = { do: target.column ? 'cell' : 'label', ...target, label: {}, replace: true };
    return [`Click the right “${target.column ?? target.field}” on the page. `, make('button', { className: 'once', onclick: () => edit(none) }, 'There is none')];
  }
  if (!view?.fields) return ['Click a value on the page, or select a part of a text. For a list, click anything in one of its rows.'];
  const hasUnlabelled = view.pages[state.page].cells?.some((cell) => !cell.labelled && cell.status && cell.status !== 'failed');
  const confirm = make('button', { id: 'confirm', className: 'once', onclick: () => edit({ do: 'confirm' }) }, 'Yes, keep them');
  return hasUnlabelled ? ['Are the values on this page right? ', confirm] : [];
}

function drawNext() {
  const { view } = state;
  const next = byId('next', HTMLDivElement);
  next.hidden = !view || view.next < 0;
  if (!view || view.next < 0) return;
  const isThis = view.next === state.page;
  refill(next, [
    make('div', {}, isThis ? 'This is the page most worth labelling:' : 'Most worth labelling next:'),
    make('button', { hidden: isThis, onclick: () => aim(view.next, null) }, shortName(view.pages[view.next].name)),
    ...(view.why ?? []).slice(0, 3).map((reason) => make('small', {}, reason)),
  ]);
}
