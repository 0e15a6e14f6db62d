// @ts-check
// The scraped page: what the user points at in it, and what is marked on it. It runs no script of its own.

import { byId, colourCount, colourOf } from './elements.js';

const frame = byId('frame', HTMLIFrameElement);

/** The frame's elements by their numbers, and what has been drawn on them. This is no state: it all follows from that. */
const shown = {
  /** @type {Map<number, Element>} */
  elements: new Map(),
  /** @type {Element[]} */
  chosen: [],
};

const handlers = {
  /** @type {(node: number, selected: string) => void} */
  onPoint: () => {},
  /** @type {(event: KeyboardEvent) => void} */
  onKey: () => {},
  onReady: () => {},
};

const markStyles = [
  '* { cursor: crosshair !important; user-select: text !important; pointer-events: auto !important; } html, body { overflow: auto !important; }',
  ...Array.from({ length: colourCount }, (_, i) => `[data-collyheal-value="${i}"] { outline: 2px solid ${colourOf(i)} !important; background-color: ${colourOf(i)}22 !important; }
    [data-collyheal-row="${i}"] { outline: 1px dashed ${colourOf(i)} !important; }`),
  '[data-collyheal-hidden] { display: none !important; }',
  '[data-collyheal]:not(html, body):hover:not(:has(:hover)) { outline: 2px dotted #1f5fb0 !important; }',
  '[data-collyheal][data-collyheal-chosen] { outline: 3px solid #1f5fb0 !important; background-color: #1f5fb01c !important; }',
].join('\n');

/** @type {(element: Element | null | undefined) => number} */
const numberOf = (element) => Number(element?.closest('[data-collyheal]')?.getAttribute('data-collyheal') ?? 0);

/** @param {Partial<typeof handlers>} wanted */
export const listen = (wanted) => Object.assign(handlers, wanted);

/** Goes to a page, unless that is shown already. @param {string} address @returns {boolean} whether it can be used yet */
export function show(address) {
  if (frame.dataset.wanted !== address) load(address);
  return Boolean(frame.dataset.ready);
}

/** A page can be used as soon as it is parsed, while its pictures still load. @param {string} address */
function load(address) {
  const old = frame.contentDocument;
  Object.assign(shown, { elements: new Map(), chosen: [] });
  Object.assign(frame.dataset, { ready: '', wanted: address });
  frame.contentWindow?.location.replace(new URL(address, location.href));
  const poll = () => {
    const page = frame.contentDocument;
    if (frame.dataset.wanted !== address) return;
    if (page && page !== old && page.readyState !== 'loading' && page.URL.endsWith(address)) attach(page, address);
    else setTimeout(poll, 15);
  };
  setTimeout(poll);
}

/** @param {Document} page @param {string} address */
function attach(page, address) {
  shown.elements = new Map([...page.querySelectorAll('[data-collyheal]')].map((element) => [numberOf(element), element]));
  page.documentElement.append(Object.assign(page.createElement('style'), { textContent: markStyles }));
  for (const kind of ['click', 'auxclick', 'submit', 'dragstart']) page.addEventListener(kind, (event) => event.preventDefault(), true);
  page.addEventListener('click', (event) => point(page, beneath(page, event)), true);
  page.addEventListener('keydown', handlers.onKey, true);
  frame.dataset.ready = address;
  handlers.onReady();
}

/** Looks through the blank layers that cover many a card. @param {Document} page @param {MouseEvent} event @returns {Element} */
function beneath(page, event) {
  const holds = (/** @type {Element} */ element) => element.tagName === 'IMG' || Boolean(element.textContent?.trim());
  const target = /** @type {Element} */ (event.target);
  return holds(target) ? target : page.elementsFromPoint(event.clientX, event.clientY).find((element) => holds(element) && !element.contains(target)) ?? target;
}

/** Returns the banner that an element is part of, which a script would have closed. @param {number} node @returns {Element?} */
export function bannerOf(node) {
  for (let at = shown.elements.get(node) ?? null; at; at = at.parentElement) {
    if (frame.contentWindow?.getComputedStyle(at).position === 'fixed') return at;
  }
  return null;
}

/** @param {Document} page @param {Element} target */
function point(page, target) {
  const selection = page.getSelection();
  const selected = selection?.toString().replace(/\s+/g, ' ').trim() ?? '';
  const around = selected ? selection?.getRangeAt(0).commonAncestorContainer : target;
  handlers.onPoint(numberOf(around?.nodeType === Node.ELEMENT_NODE ? /** @type {Element} */ (around) : around?.parentElement), selected);
}

/** @param {number[]?} nodes @param {string} attribute @param {string} value @returns {Element[]} */
export function setOn(nodes, attribute, value) {
  const elements = (nodes ?? []).flatMap((node) => shown.elements.get(node) ?? []);
  for (const element of elements) element.setAttribute(attribute, value);
  return elements;
}

/** Outlines some elements, in the place of any others. @param {number[]} nodes */
export function choose(nodes) {
  for (const element of shown.chosen) element.removeAttribute('data-collyheal-chosen');
  shown.chosen = setOn(nodes, 'data-collyheal-chosen', '');
}

/** @param {number} node */
export function reveal(node) {
  shown.elements.get(node)?.scrollIntoView({ block: 'center' });
}
