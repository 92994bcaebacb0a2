// One heartbeat: the room that the node had.
import { html } from "../lib/dom.js";
import { amount, ratio } from "../lib/format.js";
import { Meter } from "../lib/widgets.js";

export function Heartbeat({ frame: { node } }) {
  return html`
    <div class="tiles padded">
      ${Object.entries(node.capacity).map(([kind, total]) => html`
        <div>
          <h3>${kind}</h3>
          <${Meter} part=${1 - ratio(node.free[kind], total)} />
          <small>${amount(kind, node.free[kind])} of ${amount(kind, total)} free before</small>
        </div>`)}
    </div>`;
}
