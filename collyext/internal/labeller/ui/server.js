// @ts-check
// The server's answers, as view.go, pick.go and save.go define them, and the calls that bring them.

/**
 * @typedef {{Text?: string, Items?: string[]?, Rows?: Record<string, Label>[]?, Partial?: boolean, At?: string, Without?: string[]?}} Label
 * @typedef {{name: string, own: boolean}} Proposal
 * @typedef {{what: string, label: Label, attr: string, asField: Proposal, asColumn: Proposal, columns?: string[], nodes?: number[]}} Choice
 * @typedef {{node: number, wider: number, choices: Choice[]?, list: string, row: number}} Pick
 * @typedef {Choice & {node: number}} Hit
 * @typedef {{hits: Hit[]?, more: boolean}} Hits
 * @typedef {{text: string, status: string, reason?: string, labelled?: boolean}} Cell
 * @typedef {{name: string, kind: string, columns: string[]?, selector: string, attrs: Record<string, string>, faults: string[]?, advice: string[]?}} Field
 * @typedef {{name: string, fetched: boolean, located: boolean, cells: Cell[]?}} Page
 * @typedef {{trial: number, marks: Record<string, {values: number[]?, rows: number[]?}>,
 *   rows: Record<string, {node: number, cells: Record<string, Cell>}[]>}} Reading
 * @typedef {{version: number, file: string, progress: string, troubles: string[]?, unsaved: boolean, canUndo: boolean, canRedo: boolean,
 *   fields: Field[]?, pages: Page[], next: number, why: string[]?, reading: Reading?}} View
 * @typedef {{do: string, page?: number, field?: string, column?: string, row?: number, name?: string, label?: Label, columns?: string[], replace?: boolean}} Edit
 * @typedef {{files: string[], warnings: string[]?, code: string}} Receipt
 */

/** A name has a value already, which the user may want to replace. */
export class Clash extends Error {}

/** @template T @param {string} path @param {RequestInit} [init] @returns {Promise<T>} */
export async function call(path, init) {
  const response = await fetch(path, init).catch((/** @type {Error} */ error) => {
    throw error.name === 'AbortError' ? error : new Error('The command has ended. Run it again: your work will be there.');
  });
  if (!response.ok) {
    const text = (await response.text()).trim();
    const sentence = `${text[0].toUpperCase()}${text.slice(1)}.`;
    throw response.status === 409 ? new Clash(sentence) : new Error(sentence);
  }
  return response.json();
}

/** @type {(page: number, has: number, trial: number, signal: AbortSignal) => Promise<View>} */
export const nextView = (page, has, trial, signal) => call(`pages/${page}/view?has=${has}&trial=${trial}`, { signal });
/** @type {(page: number, node: number) => Promise<Pick>} */
export const pickAt = (page, node) => call(`pages/${page}/pick?node=${node}`);
/** @type {(page: number, words: string) => Promise<Hits>} */
export const search = (page, words) => call(`pages/${page}/search?words=${encodeURIComponent(words)}`);
/** @type {(change: Edit) => Promise<object>} */
export const edit = (change) => call('edit', { method: 'POST', body: JSON.stringify(change) });
/** @type {() => Promise<Receipt>} */
export const save = () => call('save', { method: 'POST' });
