// Saved versions, and how the text differs from one.
import { action } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { Empty } from "../lib/widgets.js";
import { compareWith, data, restore } from "./session.js";

const KINDS = { "+": "added", "-": "removed", "@": "muted" };

export function Diff() {
  const { version, lines } = data.diff;
  return html`
    <section class="card flush" id="diff">
      <header><h2>From ${version === null ? "the file on disk" : `version ${version}`} to the editor</h2></header>
      ${lines.length
        ? html`<pre class="diff" tabindex="0">${lines.map((line) => html`<span class=${KINDS[line[0]]}>${line}</span>`)}</pre>`
        : html`<${Empty}>They are the same.<//>`}
    </section>`;
}

export const History = () => html`
  ${data.diff && html`<${Diff} />`}
  <section class="card flush" id="versions">
    <header><h2>Versions</h2><span class="spacer"></span><button onClick=${action(() => compareWith(null))}>Unsaved changes</button></header>
    <ul class="list">
      ${data.versions.map(({ id, created, note }) => html`
        <li class="row ${data.diff?.version === id ? "chosen" : ""}" key=${id}>
          <strong>${id}</strong>${note}<span class="muted">${when(created)}</span>
          <span class="spacer"></span>
          <button class="quiet" onClick=${action(() => compareWith(id))}>Diff</button>
          <button class="quiet" onClick=${() => restore(id)}>Restore</button>
        </li>`)}
    </ul>
    ${!data.versions.length && html`<${Empty}>Each save keeps a version here, beginning with the file as it is now.<//>`}
  </section>`;
