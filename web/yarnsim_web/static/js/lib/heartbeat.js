// One heartbeat: for each container, the node's free space and the walk down the tree.
import { Component, html } from "./dom.js";
import { NOTHING, amount, percent, plural, ratio, shortName } from "./format.js";
import { Chip, Meter, Segments, Table } from "./widgets.js";

const VERDICTS = {
  chosen: ["wins", "good"],
  reserves: ["reserves", "warn"],
  blocked: ["blocked", "bad"],
  outpacked: ["outpacked", ""],
  off_shortlist: ["off the shortlist", "warn"],
  later: ["later", ""],
};

const columns = (colours) => [
  ["In policy order", ({ name, depth, is_app }) => html`
    <div class="name" style=${{ "--depth": depth }} title=${name}>
      ${is_app ? html`<span class="tag">app</span>` : html`<${Chip} colour=${colours[name]} />`}
      <span class="label">${is_app ? name : shortName(name)}</span>
    </div>`, "clip"],
  ["Verdict", ({ verdict }) => html`<span class="tag ${VERDICTS[verdict][1]}">${VERDICTS[verdict][0]}</span>`],
  ["Share ÷ weight", ({ share, needy }) => (needy ? "below its min" : share === null ? NOTHING : percent(share)), "number"],
  ["Fitness", ({ fitness }) => fitness?.toPrecision(3) ?? NOTHING, "number"],
  ["Why", ({ text }) => text, "wrap muted"],
];

export class Heartbeat extends Component {
  state = { position: 0 };

  render({ heartbeat: { capacity, free, notes, searches }, colours }, { position }) {
    const search = searches[position];
    const room = search?.free ?? free;
    return html`
      <div class="stack padded">
        ${searches.length > 1 && html`
          <div class="row">
            <h3>Container</h3>
            <${Segments} label="Container" choices=${searches.map((_, at) => [at, at + 1])} value=${position} onChange=${(to) => this.setState({ position: to })} />
          </div>`}
        <div class="tiles">
          ${Object.entries(capacity).map(([kind, total]) => html`
            <div>
              <h3>${kind}</h3>
              <${Meter} part=${1 - ratio(room[kind], total)} />
              <small>${amount(kind, room[kind])} of ${amount(kind, total)} free</small>
            </div>`)}
        </div>
        ${search && html`<p>${search.text}</p>`}
        ${notes.map((note) => html`<p class="muted">${note}</p>`)}
      </div>
      ${search?.candidates.length > 0 && html`
        <${Table} class="walk" columns=${columns(colours)} rows=${search.candidates} rowClass=${({ verdict }) => (verdict === "chosen" ? "won" : "")} />`}
      ${search?.omitted > 0 && html`<p class="padded muted">${plural(search.omitted, "more app")} further back in line.</p>`}`;
  }
}
