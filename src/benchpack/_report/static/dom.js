// Builds elements. Strings become text nodes, so nothing from a trial is ever read as markup.
"use strict";

function el(name, attributes = {}, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== undefined && value !== false) element.setAttribute(key, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

// `options` are pairs of a value and its label.
function choice(label, options, chosen, change) {
  const items = options.map(([value, text]) => el("option", { value }, text));
  const select = el("select", { "aria-label": label, change: () => change(select.value) }, items);
  select.value = chosen;
  return select;
}

// Its content is made when it is first opened.
function folded(summary, makeContent) {
  const details = el("details", {}, el("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(makeContent()), { once: true });
  return details;
}

const TONES = {
  pass: "good",
  fail: "bad",
  blocked: "bad",
  error: "odd",
  fault: "warn",
};
const badge = (status) => el("span", { class: `badge ${TONES[status] ?? ""}` }, status);
const counted = (number, noun) =>
  `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;
