// The two charts over time. While a run plays, only the samples after the cursor are fetched.
import { get } from "../lib/api.js";
import { toAxis } from "../lib/chart.js";

const POINTS = 300;
const LIVE_SPAN_SECONDS = 80; // of watching
const LEAST_POINTS = 10;
const SPANS = [[5, "5m"], [15, "15m"], [60, "1h"], [360, "6h"], [0, "All"]];

/** In minutes, with 0 for the whole run. */
export function spanOf(run, view) {
  const suitsSpeed = ([minutes]) => minutes * 60 >= run.speed * LIVE_SPAN_SECONDS;
  return view.span ?? (run.is_open && run.speed ? (SPANS.find(suitsSpeed)?.[0] ?? 0) : 0);
}

/** A run that was played at full speed has only so many samples, so a short span of it would be a straight line. */
export function spansOf(run, view) {
  const isTelling = (ms) => run.speed !== null || (ms < run.now && ms >= (run.now * LEAST_POINTS) / POINTS);
  return SPANS.filter(([minutes]) => !minutes || minutes === view.span || isTelling(minutes * 60_000));
}

const traceNames = (figure) => JSON.stringify(figure.data.map((trace) => trace.name));

function extended(old, more, since) {
  const data = more.data.map((trace, position) => {
    const before = old.data[position];
    const firstKept = Math.max(before.x.findLastIndex((x) => x <= since), 0);
    const firstNew = trace.x.findLastIndex((x) => x <= before.x.at(-1)) + 1;
    const joined = (field) => before[field] && [...before[field].slice(firstKept), ...trace[field].slice(firstNew)];
    const mode = trace.mode === "markers" ? "markers" : "lines";
    return { ...trace, mode, x: joined("x"), y: joined("y"), text: joined("text") };
  });
  return { data, layout: more.layout };
}

export class Series {
  charts = null;

  constructor(path) {
    this.path = `${path}/charts`;
  }

  async update(run, view) {
    const { queue, resource, measure, t } = view;
    const span = spanOf(run, view) * 60_000;
    const until = span && t !== null ? Math.min(Math.max(t + span / 2, span), run.now) : run.now;
    const since = span ? Math.max(until - span, 0) : 0;
    const subject = JSON.stringify([queue, resource, measure, span, span && t]);
    const state = JSON.stringify([subject, t, until, t === null && run.revision]);
    if (state === this.state) return;

    const fetchFrom = (start) => get(this.path, { queue, resource, measure, since: start, until, points: POINTS });
    const old = subject === this.subject && this.charts.shares.data[0].x.length < 2 * POINTS && this.charts;
    let charts = await fetchFrom(old ? old.cursor : since);
    if (old && traceNames(old.shares) !== traceNames(charts.shares)) charts = await fetchFrom(since);
    else if (old) for (const name of ["shares", "utilization"]) charts[name] = extended(old[name], charts[name], toAxis(since));

    for (const { layout } of [charts.shares, charts.utilization]) {
      layout.uirevision = subject;
      Object.assign(layout.xaxis, { range: [toAxis(since), toAxis(Math.max(until, 1000))], fixedrange: run.is_open });
      const line = { color: "#4c8dff", width: 2 };
      if (t !== null) layout.shapes.push({ type: "line", yref: "paper", x0: toAxis(t), x1: toAxis(t), y0: 0, y1: 1, line });
    }
    Object.assign(this, { charts, subject, state });
  }
}
