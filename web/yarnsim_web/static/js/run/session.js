// All that the run page knows, and all that it can ask of the server.
import { viewFromAddress } from "../lib/address.js";
import { Failure, action, get, oneAtATime, post, send } from "../lib/api.js";
import { page, toast } from "../lib/dom.js";
import { Series } from "./series.js";

export const APPS_PER_PAGE = 40;

let served = JSON.parse(page.dataset.run); // with the page, which saves the first refresh a request

export const path = `/runs/${served.id}`;
export const [view, changeAddress] = viewFromAddress(
  // `t` is a moment in the past, or null to follow the run. `span` is the charts' width in minutes; 0 is all.
  { tab: "overview", t: null, span: null, queue: "root", resource: "memory", measure: "used", show: "", search: "", offset: 0, node: "" },
  { tab: ["overview", "apps", "nodes", "summary"], measure: ["used", "demand", "fair_share"], show: ["all", "live", "waiting", "ended"] },
);
export const data = {
  run: served,
  queues: null,
  apps: null,
  nodes: null,
  summary: null,
  why: {}, // the last explanation of each kind that was asked for
  isExplaining: false,
  series: new Series(path),
  drag: null, // while the time slider is held: {t, max}
  sample: null, // what stands in for `queues` until the moment has been replayed
  knob: null, // the tradeoff slider's value, until the run has taken it
  problem: "",
};

let redraw;
let loadedFor = "";
let loadedTime = null;

export function onChange(listener) {
  redraw = listener;
}

export const isFollowing = () => view.t === null && !data.drag;
/** While the moment that was asked for is being replayed. */
export const isBehind = () => view.t !== null && view.t !== loadedTime;
export const canSteer = () => data.run.is_open && isFollowing();
export const shownApps = () => view.show || (data.run.is_open || view.t !== null ? "live" : "all");

export const refresh = oneAtATime(async () => {
  const run = (data.run = served ?? (await get(path)));
  served = null;
  const wanted = { ...view };
  const key = JSON.stringify([wanted, wanted.t === null && run.revision, run.status]);
  const loads = [];
  if (run.revision && wanted.tab === "overview") loads.push(data.series.update(run, wanted));
  if (run.revision && key !== loadedFor) loads.push(loadMoment(run, wanted).then(() => (loadedFor = key)));
  await Promise.all(loads);
  redraw();
});

async function loadMoment(run, { tab, t, search, offset }) {
  const parts = { queues: get(`${path}/queues`, { t }) };
  if (tab === "nodes") parts.nodes = get(`${path}/nodes`, { t });
  if (tab === "apps") parts.apps = get(`${path}/apps`, { t, search, offset, show: shownApps(), limit: APPS_PER_PAGE });
  if (run.status === "finished" && !data.summary) parts.summary = get(`${path}/summary`);
  try {
    await Promise.all(Object.entries(parts).map(async ([name, answer]) => (data[name] = await answer)));
    data.problem = "";
    if (!data.drag && t === view.t) data.sample = null;
  } catch (error) {
    if (!(error instanceof Failure) || error.status !== 400) throw error;
    data.problem = error.message; // the moment cannot be replayed, but its sample can be shown
    data.queues ??= await get(`${path}/queues`);
    data.sample = await get(`${path}/sample`, { t });
  }
  loadedTime = t;
}

export const look = action(async (changes) => {
  changeAddress(changes);
  redraw();
  await refresh();
});

const loadSample = oneAtATime(async () => {
  const sample = data.drag && (await get(`${path}/sample`, { t: data.drag.t }));
  if (data.drag) data.sample = sample;
  redraw();
});

export const dragTo = action(async (t) => {
  data.drag = { t, max: data.drag?.max ?? data.run.now };
  redraw();
  await loadSample();
});

export function goTo(t) {
  const end = data.drag?.max ?? data.run.now;
  data.drag = null;
  return look({ t: t === null || t >= end ? null : t, offset: 0 });
}

/** Does something to the run, and shows how it is afterwards. */
const order = (request) => action(async (...args) => {
  try {
    await request(...args);
  } finally {
    await refresh();
  }
});

export const steer = order((controls) => send("PATCH", path, controls));
export const stepOneHeartbeat = order(() => post(`${path}/heartbeat`));
export const cancel = order(() => post(`${path}/cancel`));
export const resume = order(() => post(`${path}/resume`));

export const fork = action(async (t, paused) => {
  location.assign(`/runs/${(await post(`${path}/fork`, { t, paused })).id}`);
});

export async function applyStep(step, done) {
  const { state } = await post(`${path}/steps`, step);
  if (state === "pending") toast("The run is waiting for its turn, and will then apply this.");
  else if (done) toast(done);
  await refresh();
}

export const explain = action(async (subject, query) => {
  data.isExplaining = true;
  redraw();
  try {
    data.why[subject] = await get(`${path}/why/${subject}`, query);
  } finally {
    data.isExplaining = false;
    redraw();
  }
});

export function turnKnob(value) {
  data.knob = value;
  redraw();
}

export const setTradeoff = action(oneAtATime(async () => {
  const value = data.knob;
  try {
    if (value !== null) await applyStep({ op: "tradeoff", value });
  } finally {
    if (data.knob === value) turnKnob(null);
  }
}));
