/** A new element with these properties, and these children inside it.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Partial<HTMLElementTagNameMap[T]>} properties @param {(Node | string)[]} children */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[T]} */ (element);
}

/** A button that looks like those of ipywidgets. @param {string} text */
export const makeButton = (text) => make("button", { className: "jupyter-button" }, text);

/** Leaves the page alone if the text is the same. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
