// The nodes as a heat map, by rack.
import { action } from "../lib/api.js";
import { openDialog } from "../lib/dialogs.js";
import { Component, html } from "../lib/dom.js";
import { amount, count, plural, ratio } from "../lib/format.js";
import { Heartbeat } from "../lib/heartbeat.js";
import { Empty, Facts, Icon } from "../lib/widgets.js";
import { applyStep, canSteer, data, explain, look, view } from "./session.js";

const MOST_DRAWN = 2000;

const inUse = (node, kind) => ratio(node.capacity[kind] - node.free[kind], node.capacity[kind]);

function addNode() {
  const { nodes } = data.nodes;
  const like = nodes.at(-1) ?? { rack: "/default-rack", capacity: { memory: 65_536, vcores: 16 } };
  const names = new Set(nodes.map((node) => node.name));
  let number = 1;
  while (names.has(`extra${number}`)) number++;
  const size = Object.entries(like.capacity).map(([kind, value]) => (kind === "memory" ? `${value / 1024} GiB` : `${value} ${kind}`));
  openDialog("add-node", { node: `extra${number}`, rack: like.rack, resources: size.join(", ") }, (fields) =>
    applyStep({ op: "add_node", ...fields }, `Added ${fields.node}.`));
}

function cell(node, kinds, chosen) {
  const parts = kinds.map((kind) => Math.round(100 * inUse(node, kind)));
  const label = `${node.name}: ${kinds.map((kind, at) => `${parts[at]}% of ${kind}`).join(", ")}`;
  const state = node.draining ? "draining" : node.reserved_for === null ? "" : "reserved";
  return html`
    <button key=${node.name} class="cell ${state}" title=${label} aria-pressed=${node.name === chosen} onClick=${() => look({ node: node.name })}>
      ${parts.map((part) => html`<i class="heat-${Math.round(part / 10)}"></i>`)}
    </button>`;
}

class HeatMap extends Component {
  shouldComponentUpdate(next) {
    return ["nodes", "search", "chosen"].some((name) => next[name] !== this.props[name]);
  }

  render({ nodes, kinds, search, chosen }) {
    const found = nodes.filter((node) => `${node.name} ${node.rack}`.toLowerCase().includes(search.trim().toLowerCase()));
    const [size, across] = nodes.length > 400 ? [16, 10] : nodes.length > 100 ? [24, 8] : [46, 4];
    return html`
      <div class="racks" style=${{ "--size": `${size}px`, "--across": across }}>
        ${[...Map.groupBy(found.slice(0, MOST_DRAWN), (node) => node.rack)].map(([rack, members]) => html`
          <div class="rack" key=${rack}><h3>${rack}</h3><div class="cells">${members.map((node) => cell(node, kinds, chosen))}</div></div>`)}
      </div>
      ${found.length > MOST_DRAWN && html`<p class="muted hint">These are the first ${count(MOST_DRAWN)}. Search for a rack to see others.</p>`}
      ${!found.length && html`<${Empty}>${nodes.length ? `No node or rack has “${search}” in its name.` : "The cluster has no nodes at this moment."}<//>`}`;
  }
}

function Details({ node }) {
  if (!node) return html`<${Empty}>Choose a node to see it${canSteer() && ", drain it or kill it"}.<//>`;
  const order = (op, done) => action(() => applyStep({ op, node: node.name }, done));
  const amounts = Object.entries(node.capacity).map(([kind, total]) => [kind, `${amount(kind, total - node.free[kind])} of ${amount(kind, total)}`]);
  return html`
    <div class="stack">
      <h2>${node.name} ${node.draining && html`<span class="tag bad">draining</span>`}</h2>
      <${Facts} facts=${[["Rack", node.rack], ...amounts, ["Containers", count(node.containers)], node.reserved_for && ["Reserved for", node.reserved_for]]} />
      <div class="row">
        <button disabled=${!canSteer() || node.draining} title="It takes nothing new, and leaves once it is empty"
          onClick=${order("drain_node", `${node.name} is draining.`)}>Drain</button>
        <button disabled=${!canSteer()} title="It leaves at once, and its containers are lost"
          onClick=${order("remove_node", `Killed ${node.name}.`)}>Kill</button>
        <button disabled=${data.isExplaining} title="Who gets this node's room at its next heartbeat, and why" onClick=${() => explain("heartbeat", { node: node.name, t: data.nodes.t })}>Explain</button>
      </div>
    </div>`;
}

export function Nodes({ scene }) {
  if (!data.nodes) return html`<div class="card"><${Empty}>Loading…<//></div>`;
  const [{ nodes }, { heartbeat }] = [data.nodes, data.why];
  const kinds = Object.keys(scene.capacity);
  return html`
    <div class="columns with-aside topped">
      <section class="card">
        <header>
          <h2>${plural(nodes.length, "node")}</h2>
          <div class="key">
            <span>A stripe each for ${kinds.join(", ")}</span>
            ${[1, 5, 10].map((tenths) => html`<span><i class="heat heat-${tenths}"></i>${10 * tenths}%</span>`)}
            <span><i class="reserved"></i>reserved</span><span><i class="draining"></i>draining</span>
          </div>
          <span class="spacer"></span>
          <input type="search" placeholder="Node or rack" aria-label="Find a node" value=${view.search} onInput=${({ target }) => look({ search: target.value })} />
          <button disabled=${!canSteer()} onClick=${addNode}><${Icon} name="plus" />Node</button>
        </header>
        <${HeatMap} nodes=${nodes} kinds=${kinds} search=${view.search} chosen=${view.node} />
      </section>
      <section class="card" id="node"><${Details} node=${nodes.find((node) => node.name === view.node)} /></section>
    </div>
    ${heartbeat?.node === view.node && html`
      <section class="card flush" id="heartbeat">
        <header><h2>${heartbeat.headline}</h2></header>
        <${Heartbeat} key=${heartbeat.t} heartbeat=${heartbeat} colours=${scene.colours} />
      </section>`}`;
}
