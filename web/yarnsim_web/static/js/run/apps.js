// The apps, as a table and as a timeline.
import { withQuery } from "../lib/api.js";
import { Chart } from "../lib/chart.js";
import { html } from "../lib/dom.js";
import { NOTHING, clock, count, duration, resources, sentence } from "../lib/format.js";
import { Chip, Empty, Icon, IconButton, Pill, Segments, Table } from "../lib/widgets.js";
import { APPS_PER_PAGE, data, look, path, shownApps, view } from "./session.js";

const FILTERS = [["live", "Live"], ["waiting", "Waiting"], ["ended", "Ended"], ["all", "All"]];

const linkTo = (app) => withQuery(`${path}/app`, { name: app.name, t: view.t ?? (data.run.is_open ? data.apps.t : null) });

export function Apps({ scene }) {
  if (!data.apps) return html`<div class="card"><${Empty}>Loading…<//></div>`;
  const { t, total, apps, timeline } = data.apps;
  const { offset } = view;
  const columns = [
    ["App", ({ app }) => html`<a href=${linkTo(app)} title=${app.name}>${app.name}</a>`, "clip"],
    ["Queue", ({ app }) => html`<${Chip} colour=${scene.colours[app.queue]} />${app.queue.replace(/^root\./, "")}`, "clip on-wide"],
    ["User", ({ app }) => app.user, "clip on-wide"],
    ["State", ({ app }) => html`<${Pill} state=${app.phase} />`],
    ["Submitted", ({ app }) => clock(app.submitted), "number on-wide"],
    ["Waited", ({ app }) => duration((app.started ?? app.ended ?? t) - app.submitted), "number on-wide"],
    ["Ran", ({ app }) => (app.started === null ? NOTHING : duration((app.ended ?? t) - app.started)), "number on-wide"],
    ["Holds", ({ app }) => resources(app.used), "number on-wide"],
    ["Asks for", ({ app }) => (app.pending ? count(app.pending) : NOTHING), "number on-wide"],
    ["Why it waits", ({ app, why }) => why && html`<a class="muted" href=${linkTo(app)}>${sentence(why)}</a>`, "wrap reason"],
  ];
  return html`
    <section class="card flush">
      <header>
        <${Segments} label="Which apps" choices=${FILTERS} value=${shownApps()} onChange=${(show) => look({ show, offset: 0 })} />
        <input type="search" placeholder="App, user or queue" aria-label="Find an app" value=${view.search}
          onInput=${({ target }) => look({ search: target.value, offset: 0 })} />
        <span class="spacer"></span>
        <a class="button" download href=${withQuery(`/api${path}/apps.csv`, { t })} title="Every app, as a table"><${Icon} name="download" />CSV</a>
        <span class="together">
          ${total > 0 && html`<span class="muted">${count(Math.min(offset + 1, total))}–${count(offset + apps.length)} of ${count(total)}</span>`}
          <${IconButton} icon="left" label="Newer apps" disabled=${!offset} onClick=${() => look({ offset: Math.max(offset - APPS_PER_PAGE, 0) })} />
          <${IconButton} icon="right" label="Older apps" disabled=${offset + APPS_PER_PAGE >= total} onClick=${() => look({ offset: offset + APPS_PER_PAGE })} />
        </span>
      </header>
      ${apps.length
        ? html`<${Table} id="apps" columns=${columns} rows=${apps} rowKey=${({ app }) => `${app.submitted} ${app.name}`} />`
        : html`<${Empty} title="No such apps at this moment">Try “All”, or move the time slider.<//>`}
    </section>
    ${apps.length > 0 && html`
      <section class="card">
        <header><h2>Timeline</h2><span class="muted">The apps above. Grey is the wait for a first container.</span></header>
        <${Chart} id="timeline" kind="rows" label="When each app waited and ran" figure=${timeline}
          onPoint=${({ y }) => location.assign(linkTo(apps[y].app))} />
      </section>`}`;
}
