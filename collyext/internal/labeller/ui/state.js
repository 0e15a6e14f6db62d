// @ts-check
// All that the window remembers. The work itself is on the server.

/**
 * A target is the field, or the cell, that the user has set out to correct. A row is known by its first element.
 * @typedef {{field: string, column?: string, row?: number}} Target
 * A picking is the open form: what was pointed at, which choice is made, and whether anything has been typed in it.
 * @typedef {{pick: import('./server.js').Pick, choice: import('./server.js').Choice, isTyped: boolean, asksToReplace: boolean}} Picking
 */

export const state = {
  page: Number(location.hash.slice(1)) || 0,
  /** @type {import('./server.js').View?} */
  view: null,
  /** What is read on this page, once that is known. @type {import('./server.js').Reading?} */
  reading: null,
  /** @type {Target?} */
  target: null,
  /** Whether the page is still to scroll to the target. */
  reveals: false,
  /** @type {Picking?} */
  picking: null,

  /** Why the last thing that the user did was refused. */
  refusal: '',
  /** How many requests the user is waiting for. */
  waiting: 0,
  /** The latest edit, which the next one and a save must wait for. @type {Promise<unknown>} */
  editing: Promise.resolve(),
  /** Ends the wait for the next view. */
  watching: new AbortController(),

  /** Whether the user wants styles and pictures, once they have said. @type {boolean?} */
  wantsLoads: null,
  /** The list whose rows the table shows, or '' for all pages. */
  shownList: '',
  /** @type {Set<string>} */
  knownLists: new Set(),
};

const changes = new EventTarget();

/** Changes the state, and has the window drawn anew. @param {Partial<typeof state>} parts */
export function update(parts) {
  Object.assign(state, parts);
  changes.dispatchEvent(new Event('change'));
}

/** @param {() => void} listener */
export const onUpdate = (listener) => changes.addEventListener('change', listener);
