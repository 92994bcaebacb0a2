// The top of the run page: its name and actions, the transport bar, and the tiles.
import { withQuery } from "../lib/api.js";
import { confirmDeletion, openDialog, renameRun } from "../lib/dialogs.js";
import { html, page } from "../lib/dom.js";
import { NOTHING, amount, clock, count, percent, plural, ratio, sentence } from "../lib/format.js";
import { KeysButton } from "../lib/shortcuts.js";
import { Icon, IconButton, Meter, Pill, Tile } from "../lib/widgets.js";
import * as session from "./session.js";

const { data, view } = session;
const SPEEDS = page.dataset.speeds.split(" ").map(Number);

const leaves = () => data.queues.queues.filter((queue) => queue.is_leaf).map((queue) => queue.name);

function submitJob() {
  const queue = leaves().includes(view.queue) ? view.queue : (leaves()[0] ?? "default");
  openDialog("submit-job", { app: `job-${data.run.apps + 1}`, queue }, ({ count: tasks, resources, duration, am, ...rest }) => {
    const stages = [{ count: Number(tasks), resources, duration }];
    return session.applyStep({ op: "submit", ...rest, am: am.trim() || null, stages }, `Submitted ${rest.app}.`);
  });
}

export function Heading() {
  const { run } = data;
  const forkAt = view.t ?? (run.status === "finished" ? 0 : null); // from its end there would be nothing left to play
  return html`
    <header class="heading">
      <h1>${run.name}</h1>
      <${Pill} state=${run.status} />
      ${run.forked_from && html`<a class="muted" href="/runs/${run.forked_from}">forked from run ${run.forked_from}</a>`}
      ${run.forked_from && html`<a href="/compare/${run.forked_from}/${run.id}">compare</a>`}
      <span class="spacer"></span>
      ${run.is_open && html`
        <button disabled=${!session.canSteer() || !data.queues} onClick=${submitJob}><${Icon} name="plus" />Job</button>
        <a class="button" href="/queues?run=${run.id}"><${Icon} name="tree" /><span class="caption">Queues</span></a>`}
      <button disabled=${!run.revision} title="A new run that carries on from ${forkAt === 0 ? "the start" : "the moment shown"}" onClick=${() => session.fork(forkAt, true)}>
        <${Icon} name="fork" /><span class="caption">Fork</span>
      </button>
      <a class="button" download href=${withQuery(`/api${session.path}/script`, { t: view.t })} title="Download what has happened, as a script that replays exactly">
        <${Icon} name="download" /><span class="caption">Script</span>
      </a>
      <span class="together">
        <${IconButton} icon="edit" label="Rename" onClick=${() => renameRun(run, session.refresh)} />
        ${run.is_open && html`<${IconButton} icon="stop" label="Cancel the run" onClick=${session.cancel} />`}
        <${IconButton} icon="trash" label="Delete" onClick=${() => confirmDeletion(session.path, run.name, () => location.assign("/runs"))} />
      </span>
      <datalist id="leaves">${data.queues && leaves().slice(0, 200).map((name) => html`<option value=${name} />`)}</datalist>
    </header>`;
}

export function Notices() {
  const { run, problem } = data;
  const resume = html`<span class="spacer"></span><button onClick=${session.resume}>Resume</button>`;
  return html`
    ${run.status === "failed" && html`<p class="banner error" role="alert">The run failed at ${clock(run.now)}: ${run.error}</p>`}
    ${run.status === "cancelled" && html`<p class="banner warning">The run was cancelled at ${clock(run.now)}.${resume}</p>`}
    ${run.status === "interrupted" && html`
      <p class="banner warning">The run was interrupted at ${clock(run.now)}${run.is_open ? ", and will resume by itself." : html`: ${run.error}.${resume}`}</p>`}
    ${run.status === "finished" && run.is_demo && html`
      <p class="banner">The demo has come to its end.<span class="spacer"></span><button onClick=${() => session.fork(0, false)}>Play it again</button></p>`}
    ${problem && html`<p class="banner error" role="alert">${sentence(problem)}</p>`}`;
}

export function Transport() {
  const { run, drag } = data;
  const t = drag?.t ?? view.t ?? run.now;
  const speeds = [...new Set([...SPEEDS, run.speed ?? 1])].sort((a, b) => a - b);
  const chooseSpeed = ({ target }) => session.steer({ speed: Number(target.value) || null });
  return html`
    <div class="card transport" aria-busy=${session.isBehind()}>
      ${run.is_open && html`
        <button class="primary square" aria-label=${run.paused ? "Play" : "Pause"} title="${run.paused ? "Play" : "Pause"} (space)"
          onClick=${() => session.steer({ paused: !run.paused })}><${Icon} name=${run.paused ? "play" : "pause"} /></button>
        <button class="square" aria-label="Step one heartbeat" title="Step one heartbeat (.)" disabled=${!session.canSteer()}
          onClick=${session.stepOneHeartbeat}><${Icon} name="step" /></button>
        <select aria-label="Speed" onChange=${chooseSpeed} key=${run.speed}>
          ${speeds.map((speed) => html`<option value=${speed} defaultSelected=${speed === run.speed}>${speed}×</option>`)}
          <option value="0" defaultSelected=${run.speed === null}>Max</option>
        </select>`}
      <span class="clock" id="clock">${clock(t, run.status === "paused")}</span>
      <input type="range" aria-label="Time" aria-valuetext=${clock(t)} min="0" max=${drag?.max ?? run.now} step="any" value=${t}
        disabled=${!run.revision} onInput=${({ target }) => session.dragTo(Math.round(target.value))}
        onChange=${({ target }) => session.goTo(Math.round(target.value))} />
      ${run.is_open && run.speed === null && html`<span class="muted">${percent(run.progress)} done</span>`}
      <button disabled=${session.isFollowing()} title="Follow the run again (n)" onClick=${() => session.goTo(null)}>${run.is_open ? "Now" : "End"}</button>
      <${KeysButton} />
    </div>`;
}

function Knob({ tradeoff }) {
  const value = data.knob ?? tradeoff;
  const meaning = value === 1 ? "Fair order, exactly as Hadoop decides" : value === 0 ? "Always the best fit for the node" : "Between the best fit and fair order";
  return html`
    <div class="card tile knob">
      <h3>Tradeoff</h3>
      <div class="row">
        <strong>${value.toFixed(2)}</strong>
        <small>Pack</small>
        <input type="range" aria-label="Tradeoff" min="0" max="1" step="0.05" value=${value} disabled=${!session.canSteer()}
          onInput=${({ target }) => session.turnKnob(Number(target.value))} onChange=${session.setTradeoff} />
        <small>Fair</small>
      </div>
      <small>${session.canSteer() ? meaning : "Fork the run to change it from here"}</small>
    </div>`;
}

export function Tiles({ scene }) {
  const root = scene.queues.find((queue) => queue.name === "root");
  const known = (number) => (number === undefined ? NOTHING : count(number));
  return html`
    <div class="tiles">
      <${Knob} tradeoff=${scene.tradeoff} />
      ${Object.entries(scene.capacity).map(([kind, total]) => html`
        <${Tile} label="${kind === "vcores" ? "Vcores" : kind === "memory" ? "Memory" : kind} in use" data-resource=${kind} value=${percent(ratio(root.used[kind], total))}>
          <${Meter} part=${ratio(root.used[kind], total)} />
          <small>${amount(kind, root.used[kind])} of ${amount(kind, total)}</small>
        <//>`)}
      <${Tile} label="Apps running" value=${known(scene.running_apps)}><small>${known(scene.waiting_apps)} not started yet</small><//>
      <${Tile} label="Containers" value=${known(root.containers)}>
        <small>${scene.nodes !== undefined && `on ${plural(scene.nodes, "node")}`}</small>
      <//>
      <${Tile} label="Preempted" value=${known(scene.preempted)}><small>${scene.granted !== undefined && `of ${count(scene.granted)} so far`}</small><//>
    </div>`;
}
