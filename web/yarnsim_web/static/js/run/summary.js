// How a finished run went.
import { html, saveAs } from "../lib/dom.js";
import { NOTHING, count, duration, percent, plural, resources, sentence, shortName } from "../lib/format.js";
import { depthOf, inTreeOrder } from "../lib/tree.js";
import { Chip, Empty, Icon, Table, Tile } from "../lib/widgets.js";
import { data, explain } from "./session.js";

const seconds = (value) => (value === undefined ? NOTHING : duration(value * 1000));

export const SummaryTiles = ({ summary }) => html`
  <div class="tiles">
    <${Tile} label="Tradeoff" value=${summary.tradeoff.toFixed(2)}><small>Fork the run to change it</small><//>
    <${Tile} label="Finished" value=${count(summary.finished)}><small>of ${plural(summary.apps, "app")}</small><//>
    <${Tile} label="Makespan" value=${summary.finished ? seconds(summary.makespan_s) : NOTHING}><small>to the last finish</small><//>
    ${Object.entries(summary.utilization).map(([kind, part]) => html`<${Tile} label="Mean use of ${kind}" value=${percent(part)} />`)}
    <${Tile} label="Containers" value=${count(summary.containers)}><small>${count(summary.preempted)} preempted</small><//>
    <${Tile} label="Nodes" value=${count(summary.nodes)}><small>${resources(summary.capacity)}</small><//>
  </div>`;

export function Summary({ scene }) {
  const { summary, run, why: { cluster } } = data;
  if (!summary) return html`<div class="card"><${Empty}>${run.status === "finished" ? "Loading…" : "A run has a summary once it has finished."}<//></div>`;
  const columns = [
    ["Queue", ({ name }) => html`
      <div class="name" style=${{ "--depth": depthOf(name) }}><${Chip} colour=${scene.colours[name]} /><span class="label">${shortName(name)}</span></div>`, "clip"],
    ["Apps", (queue) => count(queue.apps), "number"],
    ["Finished", (queue) => count(queue.finished), "number"],
    ...[["Wait", "wait_s"], ["Completion", "completion_s"]].flatMap(([heading, field]) =>
      ["p50", "p95", "max"].map((rank) => [`${heading} ${rank}`, (queue) => seconds(queue[field]?.[rank]), "number"])),
    ["Mean use", (queue) => resources(queue.used), "number"],
    ["Mean fair share", (queue) => resources(queue.fair_share), "number"],
    ["Use ÷ share, at most", (queue) => (queue.use_of_fair_share === null ? NOTHING : percent(queue.use_of_fair_share)), "number"],
  ];
  return html`
    ${summary.problems.length > 0 && html`
      <section class="card flush">
        <header><h2>Apps that did not finish</h2></header>
        <ul class="list">
          ${summary.problems.slice(0, 20).map((problem) => html`
            <li><span class="tag ${problem.state}">${count(problem.apps)} ${problem.state}</span> in ${problem.queue}: ${problem.reason}
              <span class="muted"> (${problem.examples.join(", ")})</span></li>`)}
        </ul>
      </section>`}
    <section class="card flush">
      <header>
        <h2>By queue</h2>
        <span class="spacer"></span>
        <button onClick=${() => saveAs(`run-${run.id}.json`, JSON.stringify(summary, null, 2))}><${Icon} name="download" />JSON</button>
      </header>
      <${Table} id="by-queue" columns=${columns} rows=${inTreeOrder(summary.queues.filter((queue) => queue.apps))} />
    </section>
    <section class="card flush" id="idle">
      <header>
        <h2>Idle capacity</h2>
        <span class="spacer"></span>
        ${!cluster && html`<button disabled=${data.isExplaining} onClick=${() => explain("cluster")}>${data.isExplaining ? "Replaying…" : "Explain it"}</button>`}
      </header>
      ${cluster && html`
        <p class="padded">${cluster.headline}</p>
        <${Table} rows=${[...cluster.idle, ...cluster.rounding]} columns=${[
          ["Idle or wasted because of", (cause) => sentence(cause.text), "wrap"],
          ...Object.keys(cluster.utilization).map((kind) => [kind, (cause) => percent(cause.part[kind] ?? 0), "number"]),
        ]} />`}
    </section>
    ${summary.assumptions.length > 0 && html`
      <section class="card flush">
        <header><h2>Assumed</h2></header>
        <ul class="list muted">${summary.assumptions.map((text) => html`<li>${sentence(text)}</li>`)}</ul>
      </section>`}`;
}
