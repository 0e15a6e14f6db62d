// @ts-check
// What the user can do, whichever control it is done with.

import * as server from './server.js';
import { state, update } from './state.js';

/** Does some work, shows that it is under way, and shows why if it fails.
 * @param {() => Promise<void>} work @returns {Promise<boolean>} whether it was done */
export async function attempt(work) {
  update({ waiting: state.waiting + 1 });
  const refusal = await work().then(() => '', (/** @type {Error} */ error) => error.message);
  update({ waiting: state.waiting - 1, refusal });
  return !refusal;
}

/** Sends an edit of the present page, after any that are under way. @param {server.Edit} change */
export function edit(change) {
  const { page, editing, picking } = state;
  const done = attempt(async () => {
    await editing;
    try {
      await server.edit({ page, ...change });
    } catch (error) {
      if (picking && error instanceof server.Clash) picking.asksToReplace = true;
      throw error;
    }
    update({ target: null });
  });
  update({ editing: done });
  return done;
}

/** Goes to a page, there to correct a target if there is one. @param {number} page @param {import('./state.js').Target?} target */
export function aim(page, target) {
  const isOther = page !== state.page && Boolean(state.view?.pages[page]);
  update({ target, reveals: Boolean(target), picking: null, ...(isOther ? { page, reading: null } : {}) });
  if (isOther) {
    history.replaceState(null, '', `#${page}`);
    watch();
  }
}

/** Keeps the state in step with the server, until the page is changed. */
export async function watch() {
  state.watching.abort();
  const watching = new AbortController();
  update({ watching });
  try {
    for (let version = -1; ;) {
      const view = await server.nextView(state.page, version, state.reading?.trial ?? -1, watching.signal);
      if (watching.signal.aborted) return;
      version = view.version;
      update({ view, reading: view.reading ?? state.reading, ...listsOf(view) });
    }
  } catch (error) {
    if (!watching.signal.aborted) attempt(() => Promise.reject(error));
  }
}

/** The table turns to a list when that is new. @param {server.View} view */
function listsOf(view) {
  const lists = (view.fields ?? []).filter((field) => field.kind === 'records').map((field) => field.name);
  const shownList = lists.find((name) => !state.knownLists.has(name)) ?? lists.find((name) => name === state.shownList) ?? '';
  return { shownList, knownLists: new Set(lists) };
}
