// The charts over time, and the queue tree.
import { fromAxis } from "../lib/chart.js";
import { html } from "../lib/dom.js";
import { shortName } from "../lib/format.js";
import { TimeChart } from "../lib/time-chart.js";
import { QueueTree } from "../lib/tree.js";
import { Segments } from "../lib/widgets.js";
import { spanOf, spansOf } from "./series.js";
import { data, goTo, look, view } from "./session.js";

const MEASURES = [["used", "Used"], ["demand", "Demand"], ["fair_share", "Fair share"]];

function Path() {
  const parts = view.queue.split(".");
  const names = parts.map((_, depth) => parts.slice(0, depth + 1).join("."));
  return names.length > 1 && html`
    <span class="muted">
      ${names.slice(0, -1).map((queue) => html`<button class="plain" onClick=${() => look({ queue })}>${shortName(queue)}</button> › `)}
      ${shortName(view.queue)}
    </span>`;
}

export function Overview({ scene }) {
  const { charts } = data.series;
  const isLeaf = scene.queues.find((queue) => queue.name === view.queue)?.is_leaf;
  const onPoint = ({ x }) => goTo(fromAxis(x));
  return html`
    <div class="columns wide-left">
      <section class="card">
        <header>
          <h2>Shares</h2>
          <${Path} />
          <span class="spacer"></span>
          ${!isLeaf && html`<${Segments} label="Measure" choices=${MEASURES} value=${view.measure} onChange=${(measure) => look({ measure })} />`}
          <${Segments} label="Resource" choices=${Object.keys(scene.capacity).map((kind) => [kind, kind])} value=${view.resource}
            onChange=${(resource) => look({ resource })} />
        </header>
        <${TimeChart} id="shares" label="Each queue's part of the cluster over time" figure=${charts?.shares} onPoint=${onPoint} />
      </section>
      <section class="card">
        <header>
          <h2>Utilization</h2>
          <span class="spacer"></span>
          <${Segments} label="Time shown" choices=${spansOf(data.run, view)} value=${spanOf(data.run, view)} onChange=${(span) => look({ span })} />
        </header>
        <${TimeChart} id="utilization" label="The use of each resource over time" figure=${charts?.utilization} onPoint=${onPoint} />
      </section>
    </div>
    <${QueueTree} queues=${scene.queues} capacity=${scene.capacity} colours=${scene.colours} chosen=${view.queue !== "root" && view.queue}
      onChoose=${(queue) => look({ queue: queue === view.queue ? "root" : queue })} />`;
}
