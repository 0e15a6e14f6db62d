// @ts-check
// The table of what the wrappers read: on all pages, or in the rows of one list.

import { aim, edit } from './actions.js';
import { contentOf, quietButton } from './cells.js';
import { byId, make, refill, shortName, toned } from './elements.js';
import { state, update } from './state.js';

/**
 * @typedef {import('./server.js').View} View
 * @typedef {import('./server.js').Cell} Cell
 */

const scroller = byId('scroller', HTMLDivElement);

/** Of a long list, only so many rows around the visible ones are drawn. They are all as high as style.css says. */
const drawnRows = 100;
const rowHeight = 28;

/** @param {Cell} cell @param {() => void} onclick @param {boolean} [isInRow] */
function tableCell(cell, onclick, isInRow) {
  const title = [cell.text, cell.reason, 'Click to correct it.'].filter(Boolean).join('\n');
  return make('td', {}, make('button', { className: 'cell', title, onclick }, ...contentOf(cell, isInRow)));
}

/** @param {View} view */
function pagesTable(view) {
  const fields = view.fields ?? [];
  const rows = view.pages.map((page, p) => {
    const name = make('button', { className: 'cell', title: page.name, onclick: () => aim(p, null) },
      make('span', { className: 'value' }, shortName(page.name)),
      make('span', { className: 'pill fallback', hidden: p !== view.next }, 'label next'));
    const cells = (page.cells ?? []).map((cell, f) => tableCell(cell, () => aim(p, { field: fields[f].name })));
    return make('tr', { className: p === state.page ? 'current' : '' }, make('th', {}, name), ...cells);
  });
  const headings = fields.map((field, i) => toned(make('th', {}, field.name), i));
  return [make('thead', {}, make('tr', {}, make('th', {}, 'Page'), ...headings)), make('tbody', {}, ...rows)];
}

/** It moves in steps, so that most scrolling draws nothing. @param {number} count of all rows */
function firstDrawn(count) {
  const step = drawnRows / 4;
  const wanted = (Math.floor(scroller.scrollTop / rowHeight / step) - 1) * step;
  return Math.max(0, Math.min(wanted, count - drawnRows));
}

/** @param {import('./server.js').Field} list */
function rowsTable(list) {
  const columns = list.columns ?? [];
  const all = state.reading?.rows[list.name] ?? [];
  const first = firstDrawn(all.length);
  const rows = all.slice(first, first + drawnRows).map(({ node, cells }, i) => {
    const place = { field: list.name, row: node };
    const strike = quietButton('Strike out', `Row ${first + i + 1} does not belong`, () => edit({ do: 'strike', ...place }));
    const shown = columns.map((column) => tableCell(cells[column] ?? { text: '', status: '' }, () => aim(state.page, { ...place, column }), true));
    return make('tr', {}, make('td', {}, strike), ...shown);
  });
  const body = make('tbody', {}, ...rows);
  body.style.setProperty('--above', `${first * rowHeight}px`);
  body.style.setProperty('--below', `${(all.length - first - rows.length) * rowHeight}px`);
  return [make('thead', {}, make('tr', {}, make('th', {}), ...columns.map((column) => make('th', {}, column)))), body];
}

/** @param {View} view */
export function draw(view) {
  refill(byId('tabs', HTMLDivElement), ['', ...state.knownLists].map((name) => make('button', {
    ariaPressed: String(name === state.shownList),
    onclick: () => update({ shownList: name }),
  }, name ? `“${name}” on this page` : 'All pages')));
  const list = view.fields?.find((field) => field.name === state.shownList);
  refill(byId('table', HTMLTableElement), list ? rowsTable(list) : pagesTable(view));
}

export function listen() {
  let first = 0;
  scroller.onscroll = () => {
    const wanted = firstDrawn(state.reading?.rows[state.shownList]?.length ?? 0);
    if (wanted !== first && state.view) draw(state.view);
    first = wanted;
  };
}
