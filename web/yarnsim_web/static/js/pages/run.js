import { poll } from "../lib/api.js";
import { draw, html } from "../lib/dom.js";
import { shortcuts } from "../lib/shortcuts.js";
import { Empty, Segments } from "../lib/widgets.js";
import { Apps } from "../run/apps.js";
import { Heading, Notices, Tiles, Transport } from "../run/controls.js";
import { Nodes } from "../run/nodes.js";
import { Overview } from "../run/overview.js";
import * as session from "../run/session.js";
import { Summary, SummaryTiles } from "../run/summary.js";

const { data, view } = session;
const TABS = { overview: ["Overview", Overview], apps: ["Apps", Apps], nodes: ["Nodes", Nodes], summary: ["Summary", Summary] };

/** A sample has only use, demand and fair share, so the rest stays blank until the moment has been replayed. */
function currentScene() {
  const { queues: exact, sample } = data;
  if (!sample) return exact;
  const queues = exact.queues.filter(({ name }) => sample.queues[name]).map(({ name, is_leaf }) => ({ name, is_leaf, ...sample.queues[name] }));
  return { queues, capacity: sample.capacity, colours: exact.colours, tradeoff: exact.tradeoff };
}

function Body() {
  const { run } = data;
  if (!data.queues) {
    const state = run.status === "queued" ? "It waits for its turn." : run.is_open ? "It is starting…" : "It stopped before it had anything to show.";
    return html`<div class="card"><${Empty}>${session.isBehind() ? "Replaying the run to that moment…" : run.revision ? "Loading…" : state}<//></div>`;
  }
  const tabs = Object.entries(TABS).filter(([tab]) => tab !== "summary" || run.status === "finished");
  const [scene, [, Tab]] = [currentScene(), TABS[view.tab]];
  return html`
    ${data.summary && session.isFollowing() ? html`<${SummaryTiles} summary=${data.summary} />` : html`<${Tiles} scene=${scene} />`}
    <${Segments} kind="tabs" label="View" choices=${tabs.map(([tab, [text]]) => [tab, text])} value=${view.tab} onChange=${openTab} />
    <${Tab} scene=${scene} />`;
}

const openTab = (tab) => session.look({ tab, search: "", offset: 0 });
const nudge = (part) => () => session.goTo(Math.max(Math.round((view.t ?? data.run.now) + part * data.run.now), 0));

session.onChange(() => draw(html`<${Heading} /><${Notices} /><${Transport} /><${Body} />`));
shortcuts([
  [" ", "Play or pause", () => data.run.is_open && session.steer({ paused: !data.run.paused })],
  [".", "Step one heartbeat", () => session.canSteer() && session.stepOneHeartbeat()],
  ["[", "Go back in time", nudge(-0.02)],
  ["]", "Go forward in time", nudge(0.02)],
  ["n", "Follow the run again", () => session.goTo(null)],
  ...Object.entries(TABS).map(([tab, [text]], index) => [String(index + 1), text, () => openTab(tab)]),
]);
poll(async () => {
  await session.refresh();
  return data.run.is_open ? 400 : 3000;
});
