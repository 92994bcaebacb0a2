// Templates. What is put into one is always text or a node, never markup, so names cannot inject anything.
import htm from "../../vendor/htm/htm.js";
import { Component, h, render } from "../../vendor/preact/preact.js";

export { Component, render };
export const html = htm.bind(h);
export const page = document.getElementById("page");

let isTakenOver = false;

export function draw(content) {
  if (!isTakenOver) page.replaceChildren();
  isTakenOver = true;
  render(content, page);
}

export function toast(message, tone = "") {
  const note = Object.assign(document.createElement("p"), { className: `banner ${tone}`, textContent: message });
  document.getElementById("toasts").append(note);
  setTimeout(() => note.remove(), tone ? 9000 : 3500);
}

export function saveAs(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
