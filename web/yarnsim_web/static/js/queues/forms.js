// The tree with its shares, and the chosen queue's settings as a form.
import { action } from "../lib/api.js";
import { openDialog } from "../lib/dialogs.js";
import { Component, html, page } from "../lib/dom.js";
import { amount, percent, ratio, resources, shortName } from "../lib/format.js";
import { depthOf, inTreeOrder, parentOf } from "../lib/tree.js";
import { Abridged, Chip, Empty, Icon, Meter } from "../lib/widgets.js";
import { data, edit, editor, look } from "./session.js";

// [key, label, an example or the choices]
const SETTINGS = [
  ["weight", "Weight", "1"],
  ["policy", "Policy", page.dataset.policies.split(" ")],
  ["tradeoff", "Tradeoff", "inherited"],
  ["min", "Minimum", "none"],
  ["max", "Maximum", "none"],
  ["max_container", "Largest container", "inherited"],
  ["max_apps", "Max running apps", "the default"],
  ["max_am_share", "Max AM share", "the default"],
  ["preemptable", "Preemptable", ["true", "false"]],
  ["min_share_timeout", "Min share timeout", "inherited"],
  ["fair_share_timeout", "Fair share timeout", "inherited"],
  ["fair_share_threshold", "Fair share threshold", "inherited"],
];

const partOf = (queue, review) => ratio(queue.steady_share.memory, review.capacity.memory);

function choose({ name, line }) {
  look({ queue: name });
  if (line) editor.goTo(line);
}

function addQueue(parent) {
  openDialog("add-queue", { parent, name: "" }, async ({ name }) => {
    await edit({ op: "add", queue: parent, name });
    look({ queue: `${parent}.${name.trim()}` });
  });
}

/** It follows the text, except while somebody types in it. */
class Setting extends Component {
  state = { typed: null };

  render({ queue, setting: [key, label, example] }, { typed }) {
    const value = typed ?? queue.written[key] ?? "";
    const onInput = ({ target }) => this.setState({ typed: target.value });
    const onChange = action(({ target }) =>
      edit({ op: "set", queue: queue.name, key, value: target.value }).finally(() => {
        if (data.review.is_valid) this.setState({ typed: null });
      }));
    const field = { name: key, value, onInput, onChange };
    return html`
      <label>${label}
        ${Array.isArray(example)
          ? html`<select ...${field}><option value="">the default</option>${[...new Set([...example, value])].filter(Boolean).map((each) => html`<option value=${each}>${each}</option>`)}</select>`
          : html`<input ...${field} placeholder=${example} autocomplete="off" spellcheck=${false} />`}
      </label>`;
  }
}

function Form({ queue }) {
  const remove = action(async () => {
    await edit({ op: "remove", queue: queue.name });
    look({ queue: parentOf(queue.name) });
  });
  return html`
    <section class="card" id="settings">
      <header>
        <${Chip} colour=${queue.colour} /><h2>${queue.name}</h2>
        <span class="spacer"></span>
        <button onClick=${() => addQueue(queue.name)}><${Icon} name="plus" />Child</button>
        ${queue.name !== "root" && html`<button onClick=${remove}><${Icon} name="trash" />Remove</button>`}
      </header>
      <div class="fields settings">
        ${SETTINGS.map((setting) => html`<${Setting} key="${queue.name} ${setting[0]}" queue=${queue} setting=${setting} />`)}
      </div>
      <p class="muted hint">Write values as you would say them: <code>25%</code>, <code>64 GiB, 16 vcores</code>, <code>2m</code>.</p>
    </section>`;
}

export class Forms extends Component {
  state = { search: "" };

  // The page is drawn at every key, and a tree can have thousands of rows.
  shouldComponentUpdate(next, state) {
    return next.review !== this.props.review || next.name !== this.props.name || state !== this.state;
  }

  render({ review, name: wanted }, { search }) {
    const { lastValid } = data;
    if (!lastValid) return html`<div class="card"><${Empty}>${review ? "The tree appears once the text is valid." : "Loading…"}<//></div>`;
    const queues = lastValid.queues.map(({ state, ...rest }) => ({ ...state, ...rest }));
    const chosen = queues.find(({ name }) => name === wanted) ?? queues[0];
    const found = inTreeOrder(queues).filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
    const before = new Map(data.unedited?.queues.map(({ state }) => [state.name, percent(partOf(state, data.unedited))]));
    const entry = (queue) => {
      const [part, was] = [partOf(queue, lastValid), before.get(queue.name)];
      return html`
        <button class="entry ${queue === chosen ? "chosen" : ""}" key=${queue.name} data-queue=${queue.name} aria-pressed=${queue === chosen}
          title=${resources(queue.steady_share)} onClick=${() => choose(queue)}>
          <span class="name" style=${{ "--depth": search ? 0 : depthOf(queue.name) }}>
            <${Chip} colour=${queue.colour} /><span class="label">${search ? queue.name : shortName(queue.name)}</span>
          </span>
          <${Meter} part=${part} colour=${queue.colour} />
          <span class="number">${was && was !== percent(part) && html`<s class="muted" title="In the saved file">${was}</s> `}${percent(part)}</span>
          <span class="number muted on-wide">${amount("memory", queue.steady_share.memory)}</span>
        </button>`;
    };
    return html`
      <section class="card flush">
        <header>
          <h2>Steady shares</h2>
          <span class="muted">of ${resources(lastValid.capacity)}, if every queue is busy</span>
          ${queues.length > 12 && html`
            <input type="search" placeholder="Find a queue" aria-label="Find a queue" onInput=${({ target }) => this.setState({ search: target.value })} />`}
        </header>
        <${Abridged} rows=${found} show=${(shown) => html`<div class="outline ${review.is_valid ? "" : "stale"}">${shown.map(entry)}</div>`} />
      </section>
      ${!lastValid.is_xml && html`<${Form} queue=${chosen} />`}`;
  }
}
