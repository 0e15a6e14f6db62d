// @ts-check
// All that the window remembers, and what the user can do to it. The work itself is in the store.

import * as server from './server.js';

export const state = {
  /** @type {server.List?} */
  list: null,
  /** The question or repair that is shown. @type {server.Question | server.Repair | null} */
  matter: null,
  page: 0,
  /** The values that are marked on the page. @type {server.Reading?} */
  marked: null,
  /** What has come of the latest answer. @type {(server.Receipt & {canUndo: boolean})?} */
  receipt: null,
  /** Why the last thing that the user did was refused. */
  refusal: '',
  isBusy: false,
};

const changes = new EventTarget();

/** Changes the state, and has the window drawn anew. @param {Partial<typeof state>} parts */
export function update(parts) {
  Object.assign(state, parts);
  changes.dispatchEvent(new Event('change'));
}

/** @param {() => void} listener */
export const onUpdate = (listener) => changes.addEventListener('change', listener);

/** Questions come first, since their fields have no values. */
export const allMatters = () => [...state.list?.questions ?? [], ...state.list?.repairs ?? []];

/** @param {server.Question | server.Repair | undefined} matter */
export function show(matter) {
  const marked = matter && ('columns' in matter ? matter.columns[0] : matter.changes[0]?.after);
  update({ matter: matter ?? null, page: 0, marked: marked ?? null });
}

/** Does one piece of work at a time, and shows why if it fails. @param {() => Promise<void>} work */
export async function attempt(work) {
  if (state.isBusy) return;
  update({ isBusy: true });
  const refusal = await work().then(() => '', (/** @type {Error} */ error) => error.message);
  update({ isBusy: false, refusal });
}

/** Gets what is open, and stays on a receipt's matter if that still is. @param {server.Receipt} [after] */
export async function refresh(after) {
  state.list = await server.list(after?.set ?? '');
  const all = allMatters();
  show(all.find((matter) => matter.id === after?.id) ?? all[0]);
}

/** Settles the matter that is shown. @param {server.Answer} given */
export function answer(given) {
  const { matter } = state;
  return matter && attempt(async () => {
    const receipt = await server.answer(matter.id, given);
    state.receipt = { ...receipt, canUndo: Boolean(receipt.revision) && !given.reject };
    await refresh(receipt);
  });
}

export function undo() {
  const { receipt } = state;
  return receipt && attempt(async () => {
    await server.undo(receipt);
    state.receipt = null;
    await refresh(receipt);
  });
}
