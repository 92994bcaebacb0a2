import { viewFromAddress } from "../lib/address.js";
import { Failure, action, get, poll, withQuery } from "../lib/api.js";
import { Chart } from "../lib/chart.js";
import { draw, html, page } from "../lib/dom.js";
import { clock, count, duration, percent, ratio, sentence } from "../lib/format.js";
import { Empty, Icon, Meter, Pill, Table } from "../lib/widgets.js";

const path = `/runs/${page.dataset.run}`;
const crumb = page.querySelector(".crumb").textContent;
const [view, changeAddress] = viewFromAddress({ name: "", t: null });
let story;
let problem;

async function load() {
  try {
    story = await get(`${path}/why/app`, { app: view.name, t: view.t });
  } catch (error) {
    if (!(error instanceof Failure) || error.status !== 400) throw error;
    problem = error.message;
  }
  redraw();
}

const explainAt = action((t) => {
  changeAddress({ t });
  return load();
});

const Section = ({ title, id, aside, children }) =>
  html`<section class="card flush" id=${id}><header><h2>${title}</h2><span class="spacer"></span>${aside}</header>${children}</section>`;

function Setting({ setting: { name, hadoop_name, value, origin } }) {
  return html`<div class="muted"><code>${name}: ${value}</code> (${origin}; <code>${hadoop_name}</code> in Hadoop)</div>`;
}

function Moment({ answer: { at, chain, preemption, spared } }) {
  const tick = (passed) => html`<span class=${passed ? "good" : "bad"} role="img" aria-label=${passed ? "holds" : "does not hold"}><${Icon} name=${passed ? "check" : "cross"} /></span>`;
  return html`
    <${Section} id="chain" title="At ${clock(at)}" aside=${html`<a href=${withQuery(path, { t: at })}>See the cluster then</a>`}>
      <ul class="list">${chain.map(({ text, setting }) => html`<li>${text}${setting && html`<${Setting} setting=${setting} />`}</li>`)}</ul>
    <//>
    ${preemption.length > 0 && html`
      <${Section} title="Will anything be preempted for it?">
        <ul class="list">
          ${preemption.map(({ passed, text }) => html`<li>${tick(passed)} ${sentence(text)}</li>`)}
          ${spared.map((text) => html`<li class="muted">${sentence(text)}</li>`)}
        </ul>
      <//>`}`;
}

function Waiting({ answer: { causes, waiting_ms, intervals } }) {
  const longest = ({ cause, subject }) =>
    intervals.filter((wait) => wait.cause === cause && wait.subject === subject).reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
  const middle = ({ start, end }) => Math.floor((start + end) / 2);
  const columns = [
    ["Because of", (total) => html`<button class="plain link cause" title="Explain its longest stretch" onClick=${() => explainAt(middle(longest(total)))}>${sentence(total.text)}</button>`, "wrap"],
    ["", ({ ms }) => html`<${Meter} part=${ratio(ms, waiting_ms)} />`, "on-wide"],
    ["Part", ({ ms }) => percent(ratio(ms, waiting_ms)), "number"],
    ["Time", ({ ms }) => duration(ms), "number"],
  ];
  return html`
    <${Section} id="causes" title="Its time spent waiting">
      ${causes.length ? html`<${Table} columns=${columns} rows=${causes} />` : html`<${Empty}>It has not had to wait.<//>`}
    <//>`;
}

function Proposals({ answer: { proposals } }) {
  const settings = (changes) => Object.entries(changes).map(([name, value]) => html`<div><code>${name}: ${value}</code></div>`);
  return proposals.length > 0 && html`
    <${Section} id="proposals" title="Changes that were tried">
      <ul class="list">
        ${proposals.map(({ changes, text, helps }) => html`
          <li><span class="tag ${helps ? "good" : ""}">${helps ? "helps" : "does not help"}</span>${settings(changes)}<div class="muted">${text}</div></li>`)}
      </ul>
    <//>`;
}

function Story({ story: { answer, figures } }) {
  const titles = { dag: "Stages", schedule: "When each stage ran" };
  return html`
    <p class="banner" id="headline">${answer.headline}</p>
    <div class="columns topped">
      <div class="stack"><${Moment} answer=${answer} /></div>
      <div class="stack">
        <${Waiting} answer=${answer} />
        <${Proposals} answer=${answer} />
        ${answer.kills.length > 0 && html`
          <${Section} title="Preemptions (${count(answer.kills.length)})">
            <ul class="list">${answer.kills.slice(0, 30).map(({ text }) => html`<li>${text}</li>`)}</ul>
          <//>`}
      </div>
    </div>
    ${Object.entries(figures).map(([name, figure]) => html`
      <section class="card"><h2>${titles[name]}</h2><${Chart} id=${name} kind="rows" label=${titles[name]} figure=${figure} /></section>`)}`;
}

function redraw() {
  draw(html`
    <header class="heading">
      <a class="crumb" href="${path}?tab=apps">${crumb}</a>
      <h1>${view.name}</h1>
      ${story && html`<${Pill} state=${story.answer.outlook} /><span class="muted">submitted by ${story.answer.user} to ${story.answer.queue}</span>`}
    </header>
    ${problem ? html`<p class="banner error" role="alert">${problem}</p>`
      : story ? html`<${Story} story=${story} />` : html`<div class="card"><${Empty}>Replaying the run to find out…<//></div>`}`);
}

redraw();
poll(load);
