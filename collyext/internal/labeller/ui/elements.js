// @ts-check
// All text reaches the page through these, and so never as markup.

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`#${id} is missing`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Partial<HTMLElementTagNameMap[K]>} properties @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const colours = ['#1f8a5b', '#d9730d', '#7a4fd6', '#0e8fa8', '#d1408a', '#8a7a00', '#3d6fe0', '#c5362f'];
export const colourCount = colours.length;

/** @type {(field: number) => string} */
export const colourOf = (field) => colours[field % colours.length];

/** @template {HTMLElement} T @param {T} element @param {number} field @returns {T} */
export function toned(element, field) {
  element.style.setProperty('--tone', colourOf(field));
  return element;
}

/** Pages mostly differ at the end of their names. @type {(name: string) => string} */
export const shortName = (name) => (name.length > 32 ? `…${name.slice(-31)}` : name);

/** Replaces an element's children. The control that had the focus gets it back, with what was being typed in it.
 * @param {HTMLElement} parent @param {(Node | string)[]} children */
export function refill(parent, children) {
  const controls = () => [...parent.querySelectorAll('button, input')];
  const old = document.activeElement;
  const place = old ? controls().indexOf(old) : -1;
  if (place >= 0 && old instanceof HTMLInputElement) old.onblur = null; // it is replaced, not left
  parent.replaceChildren(...children);
  const now = controls()[place];
  if (now instanceof HTMLElement) now.focus({ preventScroll: true });
  if (old instanceof HTMLInputElement && now instanceof HTMLInputElement && now.defaultValue === old.defaultValue) {
    now.value = old.value;
    now.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}
