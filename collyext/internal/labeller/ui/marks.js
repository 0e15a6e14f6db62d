// @ts-check
// Which page the frame shows, and the marks on what the wrappers read there.

import { colourCount } from './elements.js';
import * as frame from './frame.js';
import { state } from './state.js';

/** What has been drawn on the frame. This is no state: it all follows from that. */
const drawn = {
  /** @type {import('./server.js').Reading?} */
  reading: null,
  /** @type {Element[]} */
  marked: [],
};

/** Reports whether the page's styles and pictures are to be loaded. @param {import('./server.js').View} view */
export function mayLoad(view) {
  const page = view.pages[state.page];
  return page.located && (state.wantsLoads ?? page.fetched);
}

/** @param {import('./server.js').View} view */
export function draw(view) {
  const isReady = frame.show(`pages/${state.page}/frame?loads=${mayLoad(view)}`);
  const { reading, target } = state;
  if (!isReady) drawn.reading = null;
  if (!isReady || !reading) return;
  if (drawn.reading !== reading) mark(view, reading);
  if (state.reveals && target) {
    const marks = reading.marks[target.field];
    state.reveals = false;
    frame.reveal(target.row ?? marks?.rows?.[0] ?? marks?.values?.[0] ?? 0);
  }
}

/** @param {import('./server.js').View} view @param {import('./server.js').Reading} reading */
function mark(view, reading) {
  for (const element of drawn.marked) {
    element.removeAttribute('data-collyheal-value');
    element.removeAttribute('data-collyheal-row');
  }
  drawn.reading = reading;
  drawn.marked = (view.fields ?? []).flatMap((field, i) => {
    const { values, rows } = reading.marks[field.name] ?? { values: null, rows: null };
    const colour = String(i % colourCount);
    return [...frame.setOn(values, 'data-collyheal-value', colour), ...frame.setOn(rows, 'data-collyheal-row', colour)];
  });
}
