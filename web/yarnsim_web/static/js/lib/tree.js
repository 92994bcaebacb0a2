// The queue tree, with a gauge and figures for each resource.
import { Component, html } from "./dom.js";
import { NOTHING, amount, count, rounded, shortName } from "./format.js";
import { Abridged, Chip, Empty, Icon, width } from "./widgets.js";

const UNFOLDED_ROWS = 40; // a larger tree starts with its deeper levels folded
const FIGURES = [["used", "Used"], ["demand", "Demand"], ["fair_share", "Fair share"], ["steady_share", "Steady"], ["min", "Min"], ["max", "Max"]];

export const parentOf = (name) => name.slice(0, Math.max(name.lastIndexOf("."), 0));
export const depthOf = (name) => name.split(".").length - 1;
const collator = new Intl.Collator("en", { numeric: true });

/** Parents before their children, and team2 before team10. Below a queue that is not open, nothing. */
export function inTreeOrder(queues, isOpen = () => true) {
  const children = Map.groupBy(queues, (queue) => parentOf(queue.name));
  const below = (name) =>
    (children.get(name) ?? [])
      .sort((a, b) => collator.compare(a.name, b.name))
      .flatMap((queue) => [queue, ...(isOpen(queue.name) ? below(queue.name) : [])]);
  return below("");
}

/** For each of the queues and their ancestors, how many of the queues it is or holds. */
function tally(queues) {
  const counts = new Map();
  for (const queue of queues) for (let name = queue.name; name; name = parentOf(name)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** What a gauge's width stands for, by parent. In a large tree most queues would be slivers of the cluster. */
function scales(queues, capacity) {
  const widest = (siblings, kind) => siblings.reduce((most, queue) => Math.max(most, queue.used[kind], queue.fair_share[kind]), 0);
  const scale = (siblings) => Object.entries(capacity).map(([kind, total]) =>
    [kind, queues.length > UNFOLDED_ROWS ? Math.min(1.5 * widest(siblings, kind), total) : total]);
  return new Map([...Map.groupBy(queues, ({ name }) => parentOf(name))].map(([parent, siblings]) => [parent, new Map(scale(siblings))]));
}

function unfoldedDepth(queues) {
  const levels = Map.groupBy(queues, (queue) => depthOf(queue.name));
  let [depth, rows] = [1, 1 + (levels.get(1)?.length ?? 0)];
  while (levels.has(depth + 1) && (rows += levels.get(depth + 1).length) <= UNFOLDED_ROWS) depth++;
  return depth;
}

const own = (amounts, kind) => (amounts && Object.hasOwn(amounts, kind) ? amounts[kind] : undefined);

function Gauge({ queue, kind, total }) {
  const at = (field) => width(own(queue[field], kind), total);
  return html`
    <div class="gauge">
      <i class="demand" style=${{ width: at("demand") }}></i>
      <i class="used" style=${{ width: at("used") }}></i>
      ${own(queue.min, kind) > 0 && html`<i class="min" style=${{ left: at("min") }}></i>`}
      ${own(queue.max, kind) < total && html`<i class="max" style=${{ left: at("max") }}></i>`}
      ${queue.fair_share[kind] > 0 && html`<i class="fair" style=${{ left: at("fair_share") }}></i>`}
    </div>`;
}

function figure(queue, field, kind) {
  const value = own(queue[field], kind);
  const isUnset = value === undefined || (value === 0 && field !== "used" && field !== "demand" && field !== "max");
  return isUnset ? NOTHING : amount(kind, value);
}

export class QueueTree extends Component {
  state = { search: "", folds: new Map(), depth: null };

  render({ queues, capacity, colours, chosen, onChoose, brief }, { search, folds, depth }) {
    const wanted = search.trim().toLowerCase();
    const matches = (queue) => queue.name.toLowerCase().includes(wanted) || (wanted === "starved" && queue.starved);
    const found = wanted && tally(queues.filter(matches));
    const openAbove = depth ?? unfoldedDepth(queues);
    const isOpen = (name) => Boolean(wanted) || (folds.get(name) ?? depthOf(name) < openAbove);
    const rows = inTreeOrder(wanted ? queues.filter((queue) => found.has(queue.name)) : queues, isOpen);
    const starvedBelow = tally(queues.filter((queue) => queue.starved));
    const widths = scales(queues, capacity);
    const [kinds, figures] = [Object.keys(capacity), brief ? FIGURES.slice(0, 3) : FIGURES];
    const foldAll = (to) => this.setState({ depth: to, folds: new Map() });

    const row = (queue) => html`
      <div role="row" key=${queue.name} data-queue=${queue.name} class="queue ${queue.name === chosen ? "chosen" : ""}"
        style=${{ "--colour": colours[queue.name] ?? "var(--muted)", "--depth": depthOf(queue.name) }}>
        <div role="rowheader" class="name">
          ${queue.is_leaf ? html`<span class="fold"></span>` : html`
            <button class="quiet fold" aria-expanded=${isOpen(queue.name)} aria-label="Queues under ${queue.name}"
              onClick=${() => this.setState({ folds: folds.set(queue.name, !isOpen(queue.name)) })}>
              <${Icon} name=${isOpen(queue.name) ? "down" : "right"} />
            </button>`}
          <${Chip} colour=${colours[queue.name]} />
          ${onChoose
            ? html`<button class="plain label" title="Chart ${queue.name}" onClick=${() => onChoose(queue.name)}>${shortName(queue.name)}</button>`
            : html`<span class="label" title=${queue.name}>${shortName(queue.name)}</span>`}
          ${!brief && queue.policy && html`<span class="tag">${queue.policy}</span>`}
          ${queue.name !== "root" && queue.weight !== undefined && html`<span class="tag" title="Its weight">×${rounded(queue.weight)}</span>`}
          ${(queue.starved || (starvedBelow.has(queue.name) && !isOpen(queue.name))) &&
            html`<span class="tag bad" title="It wants more, and is below its minimum or far below its fair share">${queue.starved ? "starved" : `${starvedBelow.get(queue.name)} starved`}</span>`}
        </div>
        <div role="cell" class="number lines on-wide">
          ${queue.runnable_apps === undefined ? NOTHING : count(queue.runnable_apps)}
          ${queue.waiting_apps > 0 && html`<div class="warn" title="Held back by a limit on running apps">+${count(queue.waiting_apps)} held</div>`}
        </div>
        <div role="cell" class="number lines muted">${kinds.join("\n")}</div>
        <div role="cell">${kinds.map((kind) => html`<${Gauge} queue=${queue} kind=${kind} total=${widths.get(parentOf(queue.name)).get(kind)} />`)}</div>
        ${figures.map(([field]) => html`
          <div role="cell" data-field=${field} class="number lines ${field === "used" ? "" : "muted"}">
            ${kinds.map((kind) => figure(queue, field, kind)).join("\n")}
          </div>`)}
      </div>`;

    const table = (shown) => html`
      <div class="scroll">
        <div role="table" aria-label="Queues" class="tree ${brief ? "brief" : ""}">
          <div role="row" class="head">
            <div role="columnheader" class="name"><span class="fold"></span>Queue</div>
            <div role="columnheader" class="number on-wide">Apps</div>
            <div role="columnheader" class="number"><span class="unseen">Resource</span></div>
            <div role="columnheader">${queues.length > UNFOLDED_ROWS ? "Among siblings" : "Of the cluster"}</div>
            ${figures.map(([, heading]) => html`<div role="columnheader" class="number">${heading}</div>`)}
          </div>
          ${shown.map(row)}
        </div>
      </div>`;

    return html`
      <section class="card flush">
        <header>
          <h2>Queues</h2>
          <span class="spacer"></span>
          <div class="key on-wide">
            ${[["used", "used"], ["demand", "demand"], ["fair", "fair share"], ["min", "min"], ["max", "max"]].map(
              ([kind, text]) => html`<span><i class=${kind}></i>${text}</span>`)}
          </div>
          <span class="spacer"></span>
          ${queues.length > UNFOLDED_ROWS && html`
            <button onClick=${() => foldAll(Infinity)}>Unfold all</button><button onClick=${() => foldAll(1)}>Fold all</button>`}
          ${!brief && html`
            <input type="search" placeholder="Find a queue" title="A part of its name, or “starved”" aria-label="Find a queue"
              value=${search} onInput=${(event) => this.setState({ search: event.target.value })} />`}
        </header>
        <${Abridged} rows=${rows} show=${table} />
        ${!rows.length && html`<${Empty}>No queue has “${search}” in its name.<//>`}
      </section>`;
  }
}
