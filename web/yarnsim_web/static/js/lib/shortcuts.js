// Single keys, for when nothing that takes keys has the focus.
import { html, render } from "./dom.js";
import { Facts, IconButton } from "./widgets.js";

const NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };
const dialog = document.body.appendChild(document.createElement("dialog"));

const takes = (key) =>
  `select, textarea, dialog, input${key.startsWith("Arrow") ? "" : ":not([type=range])"}${key === " " ? ", button, a, summary" : ""}`;

export const KeysButton = () => html`<span class="on-wide"><${IconButton} icon="keyboard" label="Keys (?)" onClick=${() => dialog.showModal()} /></span>`;

/** Each is [key, what it does, its action]. */
export function shortcuts(own) {
  const all = [...own, ["?", "Show these keys", () => dialog.showModal()]];
  dialog.ariaLabel = "Keys";
  render(html`
    <form method="dialog" class="fields">
      <h2>Keys</h2>
      <${Facts} facts=${all.map(([key, text]) => [html`<kbd>${NAMES[key] ?? key}</kbd>`, text])} />
      <footer><button>Close</button></footer>
    </form>`, dialog);
  document.addEventListener("keydown", (event) => {
    const shortcut = all.find(([key]) => key === event.key);
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || event.target.closest(takes(event.key))) return;
    event.preventDefault();
    shortcut[2]();
  });
}
