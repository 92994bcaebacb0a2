// What a comparison and a sweep have in common: progress, findings in sentences, and tables of text.
import { action, get, poll, post } from "./api.js";
import { html, saveAs } from "./dom.js";
import { count, ratio, sentence } from "./format.js";
import { Empty, Icon, Meter, Table } from "./widgets.js";

const isOpen = (study) => study.state === "queued" || study.state === "running";

/** Calls `show` with {study, findings} until the study has finished. */
export function watchStudy(key, show) {
  poll(async () => {
    const view = await get(`/studies/${key}`);
    show(view);
    return view.findings ? undefined : isOpen(view.study) ? 400 : 1000;
  });
}

export function Progress({ study }) {
  const order = (what) => action(() => post(`/studies/${study.key}/${what}`));
  if (!isOpen(study)) {
    return html`
      <p class="banner ${study.error ? "error" : "warning"}" role="alert">
        ${sentence(study.error || "it was cancelled.")}<span class="spacer"></span><button onClick=${order("retry")}>Start again</button>
      </p>`;
  }
  return html`
    <div class="card">
      <${Empty} title=${study.state === "queued" ? "Waiting for its turn" : `${count(study.done)} of ${study.total ? count(study.total) : "its"} runs done`}>
        <div class="progress"><${Meter} part=${ratio(study.done, study.total)} /></div>
        <button onClick=${order("cancel")}>Cancel</button>
      <//>
    </div>`;
}

export const Sentences = ({ findings, name }) => html`
  <section class="card flush" id="findings">
    <header>
      <h2>Findings</h2>
      <span class="spacer"></span>
      <button onClick=${() => saveAs(`${name}.json`, JSON.stringify(findings.result, null, 2))}><${Icon} name="download" />JSON</button>
    </header>
    <ul class="list">${findings.sentences.map((text) => html`<li>${text}</li>`)}</ul>
  </section>`;

const TONES = new Map([["gains", "good"], ["best", "good"], ["loses", "bad"], ["mixed", "warn"]]);
const marked = (text) => (TONES.has(text) ? html`<span class="tag ${TONES.get(text)}">${text}</span>` : text);

/** `first` may wrap the first cell of each row. */
export function TextTable({ table: { title, headings, rows, note }, first = (text) => text }) {
  const columns = headings.map((heading, at) => [heading, (row) => (at ? marked(row[at]) : first(row[0], rows.indexOf(row))), at ? "number" : "clip"]);
  return html`
    <section class="card flush">
      <header><h2>${title}</h2></header>
      <${Table} columns=${columns} rows=${rows} />
      ${note && html`<footer class="muted">${note}</footer>`}
    </section>`;
}
