// @ts-check
// The server's answers, as package review defines them, and the calls that bring them.

import { call } from '../server.js';

/**
 * @typedef {{values: (string[]?)[], nodes: number[][]}} Reading
 * @typedef {{field: string, kind: string, cells?: string[], was: string[], was_on: (string[]?)[]}} Field
 * @typedef {{id: string, set: string, since: string, reason: string, pages: {url: string}[]}} Head
 * @typedef {Head & Field & {columns: (Reading & {id: string, chance: number})[]}} Question
 * @typedef {Field & {before: Reading, after: Reading}} Change
 * @typedef {Head & {revision: number, changes: Change[]}} Repair
 * @typedef {{questions: Question[], repairs: Repair[], trouble: string}} List
 * @typedef {{text: string, at?: string} | {list: (string | Record<string, string>)[], at?: string}} Value
 * @typedef {{column?: string, page?: number, value?: Value, gone?: true, dismiss?: true, accept?: true, reject?: true, field?: string}} Answer
 * @typedef {{id: string, set: string, revision?: number, reason?: string, changes?: Change[]}} Receipt
 */

/** @type {(changedSet: string) => Promise<List>} */
export const list = (changedSet) => call(`list?changed=${encodeURIComponent(changedSet)}`);
/** @type {(id: string, page: number, node: number) => Promise<import('../server.js').Pick>} */
export const pickAt = (id, page, node) => call(`pages/${page}/pick?of=${id}&node=${node}`);
/** @type {(id: string, given: Answer) => Promise<Receipt>} */
export const answer = (id, given) => call('answer', { method: 'POST', body: JSON.stringify({ id, ...given }) });
/** @type {(receipt: Receipt) => Promise<object>} */
export const undo = ({ set, revision }) => call('undo', { method: 'POST', body: JSON.stringify({ set, revision }) });
