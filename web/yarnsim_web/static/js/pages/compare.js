import { get, poll, post } from "../lib/api.js";
import { Chart } from "../lib/chart.js";
import { draw, html, page } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { Progress, Sentences, TextTable, watchStudy } from "../lib/study.js";
import { TimeChart } from "../lib/time-chart.js";
import { Chip, Pill } from "../lib/widgets.js";

const sides = ["a", "b"].map((side) => ({ letter: side.toUpperCase(), id: Number(page.dataset[side]) }));
let latest;

/** On the same scales, so that the two can be read against each other. */
function onCommonScales(figure) {
  const end = sides.map(({ charts }) => charts?.shares.data[0].x.at(-1) ?? "").sort().at(-1);
  const xaxis = { ...figure.layout.xaxis, range: ["1970-01-01", end] };
  return { data: figure.data, layout: { ...figure.layout, xaxis, yaxis: { ...figure.layout.yaxis, range: [0, 104] } } };
}

const Side = ({ side: { letter, run, charts, figure } }) => html`
  <section class="card" id="side-${letter}">
    <header>
      <span class="tag">${letter}</span><h2><a href="/runs/${run.id}">${run.name}</a></h2><${Pill} state=${run.status} />
      <span class="spacer"></span><span class="muted">Shares of memory</span>
    </header>
    ${run.error && html`<p class="banner error">${run.error}</p>`}
    <${TimeChart} label="The shares of ${run.name}" figure=${figure} />
    ${charts?.marks.slice(-8).map(({ t, description }) => html`<p class="muted">At ${clock(t)}: ${description}</p>`)}
  </section>`;

function Result({ findings }) {
  const colours = { ...sides[1].colours, ...sides[0].colours };
  const first = (text) => html`${Object.hasOwn(colours, text) && html`<${Chip} colour=${colours[text]} />`}${text}`;
  const chart = (name, title, kind) => findings.figures[name].data.some(({ x }) => x.some((value) => value !== null)) &&
    html`<section class="card"><h2>${title}</h2><${Chart} id=${name} kind=${kind} label=${title} figure=${findings.figures[name]} /></section>`;
  return html`
    ${findings.tables.map((table) => html`<${TextTable} table=${table} first=${first} />`)}
    <div class="columns">${chart("wait", "Wait for a first container", "rows")}${chart("completion", "Completion time", "rows")}</div>
    ${chart("completions", "All apps")}`;
}

function redraw() {
  const findings = latest?.findings;
  draw(html`
    <header class="heading">
      <a class="crumb" href="/runs">Runs</a><h1>Compare</h1>
      <span class="spacer"></span>
      <a class="button" href="/compare/${sides[1].id}/${sides[0].id}">Swap A and B</a>
    </header>
    ${findings ? html`<${Sentences} findings=${findings} name="comparison" />` : latest && html`<${Progress} study=${latest.study} />`}
    <div class="columns" key="sides">${sides.map((side) => side.run && html`<${Side} side=${side} />`)}</div>
    ${findings && html`<${Result} findings=${findings} />`}`);
}

poll(async () => {
  await Promise.all(sides.map(async (side) => {
    const run = await get(`/runs/${side.id}`);
    if (run.revision && run.revision !== side.run?.revision) side.charts = await get(`/runs/${side.id}/charts`);
    if (run.revision) side.colours ??= (await get(`/runs/${side.id}/queues`)).colours;
    side.run = run;
  }));
  for (const side of sides) side.figure = side.charts && onCommonScales(side.charts.shares);
  redraw();
  return sides.some(({ run }) => run.is_open) ? 1000 : undefined;
});
poll(async () => {
  watchStudy((await post("/comparisons", { a: sides[0].id, b: sides[1].id })).key, (seen) => {
    latest = seen;
    redraw();
  });
});
