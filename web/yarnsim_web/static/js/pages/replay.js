import { viewFromAddress } from "../lib/address.js";
import { action, get, oneAtATime, poll, withQuery } from "../lib/api.js";
import { draw, html, page } from "../lib/dom.js";
import { NOTHING, clock, count, plural, resources, sentence } from "../lib/format.js";
import { Heartbeat } from "../lib/heartbeat.js";
import { KeysButton, shortcuts } from "../lib/shortcuts.js";
import { QueueTree } from "../lib/tree.js";
import { Chip, Empty, Icon, Pill, Table } from "../lib/widgets.js";

const FRAMES_AT_A_TIME = 25;
const STEPS_AROUND = 150; // of a long script, only those near the current one are listed

const path = `/scripts/${page.dataset.key}`;
const [view, changeAddress] = viewFromAddress({ frame: 0 });
const answers = new Map();
let outline;
let frame;
let heartbeat;

/** Each is fetched once, unless that fails. */
function remembered(part, query) {
  const address = withQuery(`${path}/${part}`, query);
  if (!answers.has(address)) {
    answers.set(address, get(address));
    answers.get(address).catch(() => answers.delete(address));
  }
  return answers.get(address);
}

async function frameAt(index) {
  const start = index - (index % FRAMES_AT_A_TIME);
  const found = (await remembered("frames", { start, count: FRAMES_AT_A_TIME }))[index - start];
  return [found, found?.node && (await remembered("heartbeat", { step: found.step, t: found.t, node: found.node }))];
}

const load = oneAtATime(async () => {
  [frame, heartbeat] = await frameAt(view.frame);
  redraw();
  action(frameAt)(view.frame + 1); // ready for the next click
  const [list, current] = [page.querySelector(".steps"), page.querySelector(".steps [aria-current=true]")];
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
});

const goTo = action((index) => {
  changeAddress({ frame: Math.max(Math.min(index, outline.frames - 1), 0) });
  if (frame) redraw();
  return load();
});
const nextStep = () => goTo(outline.steps.find((step) => step.first_frame > view.frame)?.first_frame ?? Infinity);
const previousStep = () => goTo(outline.steps.findLast((step) => step.first_frame < view.frame)?.first_frame ?? 0);

function Steps() {
  const first = Math.max(frame.step - STEPS_AROUND, 0);
  return html`
    <section class="card flush">
      <header><h2>${plural(outline.steps.length, "step")}</h2></header>
      <div class="steps">
        ${outline.steps.slice(first, frame.step + STEPS_AROUND).map((step, index) => html`
          <button key=${first + index} aria-current=${first + index === frame.step} onClick=${() => goTo(step.first_frame)}>
            <span class="number muted" title="Its line">${step.line}</span>
            <span class=${{ true: "good", false: "bad" }[step.passed]}>${step.text}</span>
            ${step.passed !== null && html`
              <span class=${step.passed ? "good" : "bad"} role="img" aria-label=${step.passed ? "met" : "not met"}><${Icon} name=${step.passed ? "check" : "cross"} /></span>`}
          </button>`)}
      </div>
    </section>`;
}

function Happened() {
  const step = outline.steps[frame.step];
  return html`
    <section class="card flush" id="happened">
      <header><h2>${heartbeat ? heartbeat.headline : step.text}</h2></header>
      ${step.passed !== null && html`<div class="padded"><p class="banner ${step.passed ? "passed" : "error"}">${step.verdict}</p></div>`}
      ${heartbeat && html`<${Heartbeat} key=${frame.index} heartbeat=${heartbeat} colours=${outline.colours} />`}
      <ul class="list">
        ${frame.events.map(({ kind, text }) => html`<li><span class="tag ${kind === "granted" ? "good" : kind}">${kind}</span> ${text}</li>`)}
        ${frame.more_events > 0 && html`<li class="muted">and ${plural(frame.more_events, "more event")}</li>`}
        ${!frame.events.length && step.passed === null && html`<li class="muted">No events.</li>`}
      </ul>
    </section>`;
}

function Apps() {
  const columns = [
    ["App", (app) => app.name, "clip"],
    ["Queue", (app) => html`<${Chip} colour=${outline.colours[app.queue]} />${app.queue}`, "clip"],
    ["State", (app) => html`<${Pill} state=${app.phase} />`],
    ["Containers", (app) => count(app.containers), "number"],
    ["Holds", (app) => resources(app.used), "number"],
    ["Asks for", (app) => (app.pending ? count(app.pending) : NOTHING), "number"],
  ];
  return frame.apps.length > 0 && html`<section class="card flush"><${Table} columns=${columns} rows=${frame.apps} /></section>`;
}

function redraw() {
  const checks = outline.steps.filter((step) => step.passed !== null);
  const unmet = checks.filter((step) => !step.passed).length;
  const button = (label, key, icon, onClick, isAtEnd, kind = "") =>
    html`<button class="square ${kind}" aria-label=${label} title="${label} (${key})" disabled=${isAtEnd} onClick=${onClick}><${Icon} name=${icon} /></button>`;
  const [isFirst, isLast] = [view.frame === 0, view.frame === outline.frames - 1];
  draw(html`
    <header class="heading">
      <a class="crumb" href="/replays">Replays</a>
      <h1>${page.dataset.name}</h1>
      ${checks.length > 0 && html`<span class="pill ${unmet ? "bad" : "good"}">${checks.length - unmet} of ${plural(checks.length, "expectation")} met</span>`}
      <span class="spacer"></span>
      <a class="button" href="/replays?from=${page.dataset.key}"><${Icon} name="edit" />Edit</a>
    </header>
    ${!frame ? html`<div class="card"><${Empty}>The script has no steps.<//></div>` : html`
      <div class="card transport" aria-busy=${frame.index !== view.frame}>
        ${button("Previous step", "[", "step-back", previousStep, isFirst)}
        ${button("Back", "←", "left", () => goTo(view.frame - 1), isFirst)}
        ${button("Forward", "→", "right", () => goTo(view.frame + 1), isLast, "primary")}
        ${button("Next step", "]", "step", nextStep, isLast)}
        <span class="clock" id="clock">${clock(frame.t, true)}</span>
        <input type="range" aria-label="Position" min="0" max=${outline.frames - 1} value=${view.frame} onInput=${({ target }) => goTo(Number(target.value))} />
        <span class="muted" id="position" title="Heartbeats at which nothing can happen are skipped">${count(frame.index + 1)} of ${count(outline.frames)}</span>
        <${KeysButton} />
      </div>
      <div class="columns wide-right topped">
        <${Steps} />
        <div class="stack">
          <${Happened} />
          <${QueueTree} brief queues=${frame.queues} capacity=${frame.capacity} colours=${outline.colours} />
          <${Apps} />
        </div>
      </div>`}
    ${outline.notes.map((note) => html`<p class="muted">${sentence(note)}</p>`)}`);
}

poll(async () => {
  outline = await get(`${path}/outline`);
  await goTo(view.frame);
  shortcuts([
    ["ArrowRight", "Forward", () => goTo(view.frame + 1)],
    ["ArrowLeft", "Back", () => goTo(view.frame - 1)],
    ["]", "Next step", nextStep],
    ["[", "Previous step", previousStep],
  ]);
});
