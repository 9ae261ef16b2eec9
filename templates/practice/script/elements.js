// Finding, copying and filling the elements of the screens.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const total = (values) => Number(values.reduce((a, b) => a + b, 0).toFixed(2));
export const inWords = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
export const topicName = (topic) => (topic === "own" ? "Other questions" : inWords(topic));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const dated = (time) => new Date(time).toLocaleDateString("en-US", { month: "short", day: "numeric" });

/** Shows each data-if="NAME" while NAME holds, and writes each data-text="NAME". */
export function fill(root, values) {
  for (const element of $$("[data-if], [data-text]", root)) {
    const { if: condition, text } = element.dataset;
    if (condition in values) element.hidden = !values[condition];
    if (text in values) element.textContent = values[text];
  }
  return root;
}

export const copy = (name, values = {}) => fill($(`template#${name}`).content.cloneNode(true), values);

/** One item of a list. Its buttons act on `id`. */
export function row(name, values, id, result) {
  const element = copy(name, values).firstElementChild;
  for (const button of [element, ...$$("button", element)]) button.dataset.id = id;
  if (result) element.classList.add(result);
  return element;
}

export function fragment(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return document.importNode(holder.content, true);
}
