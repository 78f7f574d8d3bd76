// Every text reaches the page through these, as a text node and never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {(Node | string)[]} children
 */
export function button(className, onClick, ...children) {
  const made = make("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Returns the first index below a length for which a test holds, or else that length. It must hold for all later ones.
 * @param {number} length
 * @param {(index: number) => boolean} holds
 */
export function firstWhere(length, holds) {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/**
 * Shortens a name in its middle, since a game's stores often begin alike.
 * @param {string} name
 * @param {number} length
 */
export function cutMiddle(name, length) {
  return name.length > length ? `${name.slice(0, 3)}…${name.slice(4 - length)}` : name;
}
