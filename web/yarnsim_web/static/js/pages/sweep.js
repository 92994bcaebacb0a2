import { viewFromAddress } from "../lib/address.js";
import { action, post } from "../lib/api.js";
import { Chart } from "../lib/chart.js";
import { draw, html, page } from "../lib/dom.js";
import { Progress, Sentences, TextTable, watchStudy } from "../lib/study.js";
import { Pill, Segments } from "../lib/widgets.js";

const OBJECTIVES = [["completion", "Completion"], ["makespan", "Makespan"], ["utilization", "Utilization"]];

const key = page.dataset.sweep;
const [view, changeAddress] = viewFromAddress({ objective: "completion", curve: "Utilization" });
let latest;

const open = action(async (point) => location.assign(`/runs/${(await post(`/sweeps/${key}/runs`, { point })).id}`));
const onPoint = ({ customdata }) => customdata !== undefined && open(customdata);

function look(changes) {
  changeAddress(changes);
  redraw();
}

function Result({ findings }) {
  const curves = Object.keys(findings.figures).filter((name) => !OBJECTIVES.some(([objective]) => objective === name));
  const opener = (text, point) => html`<button class="plain link" title="Open its run" onClick=${() => open(point)}>${text}</button>`;
  return html`
    <div class="columns">
      <section class="card">
        <header>
          <h2>Frontier</h2><span class="muted">A point opens its run</span>
          <span class="spacer"></span>
          <${Segments} label="Measure" choices=${OBJECTIVES} value=${view.objective} onChange=${(objective) => look({ objective })} />
        </header>
        <${Chart} id="frontier" kind="tall" label="Efficiency against the jobs slowed" figure=${findings.figures[view.objective]} onPoint=${onPoint} />
      </section>
      <section class="card">
        <header>
          <h2>Along the setting</h2>
          <span class="spacer"></span>
          <select aria-label="Curve" value=${view.curve} onChange=${({ target }) => look({ curve: target.value })}>
            ${curves.map((name) => html`<option value=${name}>${name}</option>`)}
          </select>
        </header>
        <${Chart} id="curve" kind="tall" label=${view.curve} figure=${findings.figures[view.curve]} onPoint=${onPoint} />
      </section>
    </div>
    <${Sentences} findings=${findings} name="sweep" />
    <${TextTable} table=${findings.tables[0]} first=${opener} />`;
}

function redraw() {
  const { study, findings } = latest;
  draw(html`
    <header class="heading"><a class="crumb" href="/runs">Runs</a><h1>Sweep of ${study.title}</h1><${Pill} state=${study.state} /></header>
    ${findings ? html`<${Result} findings=${findings} />` : html`<${Progress} study=${study} />`}`);
}

watchStudy(key, (seen) => {
  latest = seen;
  redraw();
});
