/** Add an element of the class `rhythmlab-NAME` to `parent`.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {string} name @param {HTMLElement} parent */
export function addElement(tag, name, parent) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = `rhythmlab-${name}`;
  return element;
}

/** The picture's size in Python's units. */
export const [WIDTH, HEIGHT] = [800, 450];
