import { viewFromAddress } from "../lib/address.js";
import { action, get, poll, post } from "../lib/api.js";
import { confirmDeletion, renameRun } from "../lib/dialogs.js";
import { draw, html } from "../lib/dom.js";
import { count, duration, ratio, when } from "../lib/format.js";
import { Empty, Icon, IconButton, Meter, Pill, Table } from "../lib/widgets.js";

const PER_PAGE = 50;

const [view, changeAddress] = viewFromAddress({ offset: 0 });
let runs = [];
let sweeps = [];
let chosen = []; // the last two that were ticked

async function refresh() {
  [runs, sweeps] = await Promise.all([get("/runs", { offset: view.offset, limit: PER_PAGE + 1 }), get("/sweeps")]);
  redraw();
}

const turnPage = action((by) => {
  changeAddress({ offset: Math.max(view.offset + by * PER_PAGE, 0) });
  return refresh();
});
const order = action((run, what) => post(`/runs/${run.id}/${what}`).then(refresh));

function choose(run, isChosen) {
  chosen = [...chosen.filter((id) => id !== run.id), ...(isChosen ? [run.id] : [])].slice(-2);
  redraw();
}

const Actions = ({ run }) => html`
  ${run.is_open && html`<${IconButton} icon="stop" label="Cancel" onClick=${() => order(run, "cancel")} />`}
  ${!run.is_open && ["cancelled", "interrupted"].includes(run.status) && html`<${IconButton} icon="play" label="Resume" onClick=${() => order(run, "resume")} />`}
  <a class="button quiet square" download href="/api/runs/${run.id}/script" aria-label="Export as a script" title="Export as a script"><${Icon} name="download" /></a>
  <${IconButton} icon="edit" label="Rename" onClick=${() => renameRun(run, refresh)} />
  <${IconButton} icon="trash" label="Delete" onClick=${() => confirmDeletion(`/runs/${run.id}`, run.name, () => (choose(run, false), refresh()))} />`;

const COLUMNS = [
  ["", (run) => html`
    <input type="checkbox" aria-label="Compare ${run.name}" checked=${chosen.includes(run.id)} onChange=${({ target }) => choose(run, target.checked)} />`],
  ["", (run) => run.id, "number muted on-wide"],
  ["Run", (run) => html`<a href="/runs/${run.id}" title=${run.name}>${run.name}</a>`, "clip"],
  ["Status", (run) => html`<span title=${run.error}><${Pill} state=${run.status} /></span>`],
  ["Progress", (run) => html`<${Meter} part=${run.progress} />`],
  ["Simulated", (run) => duration(run.now), "number"],
  ["Tradeoff", (run) => run.tradeoff.toFixed(2), "number"],
  ["Apps finished", (run) => `${count(run.finished)} of ${count(run.apps)}`, "number"],
  ["Containers", (run) => count(run.containers), "number"],
  ["Started", (run) => when(run.created), "muted"],
  ["", (run) => html`<${Actions} run=${run} />`, "number actions"],
];

const SWEEP_COLUMNS = [
  ["Sweep", (sweep) => html`<a href="/sweeps/${sweep.key}">${sweep.title}</a>`, "clip"],
  ["Status", (sweep) => html`<${Pill} state=${sweep.state} />`],
  ["Progress", (sweep) => html`<${Meter} part=${ratio(sweep.done, sweep.total)} />`],
  ["Runs", (sweep) => count(sweep.total), "number"],
  ["Started", (sweep) => when(sweep.created), "muted"],
  ["", (sweep) => html`<${IconButton} icon="trash" label="Delete the sweep" onClick=${() => confirmDeletion(`/studies/${sweep.key}`, sweep.title, refresh)} />`, "number actions"],
];

function redraw() {
  const start = html`<a class="button primary" href="/runs/new"><${Icon} name="plus" />New run</a>`;
  draw(html`
    <header class="heading">
      <h1>Runs</h1>
      <span class="spacer"></span>
      <span class="muted on-wide">${chosen.length < 2 && runs.length > 1 && "Tick two runs to compare them"}</span>
      <button disabled=${chosen.length < 2} onClick=${() => location.assign(`/compare/${chosen.toSorted((a, b) => a - b).join("/")}`)}>Compare</button>
      ${start}
    </header>
    <section class="card flush">
      ${runs.length
        ? html`<${Table} id="runs" columns=${COLUMNS} rows=${runs.slice(0, PER_PAGE)} rowKey=${(run) => run.id} />`
        : html`<${Empty} title="No runs yet">Start one from an example or from your own trace. <code>yarnsim run --save</code> also puts one here.${start}<//>`}
      ${(view.offset > 0 || runs.length > PER_PAGE) && html`
        <footer class="row">
          <button disabled=${!view.offset} onClick=${() => turnPage(-1)}>Newer</button>
          <button disabled=${runs.length <= PER_PAGE} onClick=${() => turnPage(1)}>Older</button>
        </footer>`}
    </section>
    ${sweeps.length > 0 && html`<section class="card flush"><${Table} id="sweeps" columns=${SWEEP_COLUMNS} rows=${sweeps} rowKey=${(sweep) => sweep.key} /></section>`}`);
}

poll(async () => {
  await refresh();
  return runs.some((run) => run.is_open) ? 700 : 3000;
});
