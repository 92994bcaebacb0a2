// A Plotly figure from the server, in the page's theme.
import { oneAtATime } from "./api.js";
import { Component, html } from "./dom.js";

const OPTIONS = { displayModeBar: false, showTips: false };
// After drawing, a chart rests for several times as long, so that a heavy one leaves the page responsive.
const REST = 5;
const LONGEST_REST_MS = 1000;

const plotlyHasLoaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
let lastTurn = plotlyHasLoaded;

/** One chart at a time, each in a task of its own, so that a click waits for one at most. */
const takeTurn = () => (lastTurn = lastTurn.then(() => new Promise((resume) => setTimeout(resume))));

/** Time axes hold virtual milliseconds as dates. */
export const toAxis = (t) => new Date(t).toISOString().slice(0, 23).replace("T", " ");
export const fromAxis = (x) => Date.parse(`${x.length > 10 ? x.replace(" ", "T") : `${x}T00:00`}Z`);

export class Chart extends Component {
  componentDidMount() {
    this.theme = matchMedia("(prefers-color-scheme: dark)");
    this.theme.addEventListener("change", this.plot);
    addEventListener("themechange", this.plot);
    this.sizes = new ResizeObserver(() => this.base.clientWidth !== this.width && this.plot()); // it also reports the first size
    this.sizes.observe(this.base);
  }

  componentWillUnmount() {
    this.theme.removeEventListener("change", this.plot);
    removeEventListener("themechange", this.plot);
    this.sizes.disconnect();
    window.Plotly?.purge(this.base);
  }

  componentDidUpdate(before) {
    if (before.figure !== this.props.figure) this.plot();
  }

  plot = oneAtATime(async () => {
    await takeTurn();
    const began = performance.now();
    const [element, { figure }] = [this.base, this.props];
    if (!element?.isConnected || !figure) return;
    const [text, card] = [getComputedStyle(document.body).color, getComputedStyle(element.closest(".card"))];
    const { data, layout } = structuredClone(figure); // Plotly writes into what it is given
    layout.font.color = `${text.slice(0, -1).replace("rgb", "rgba")}, 0.8)`;
    Object.assign(layout.hoverlabel, { bgcolor: card.backgroundColor, bordercolor: card.borderTopColor, font: { color: text } });
    layout.height ??= parseInt(getComputedStyle(element).minHeight);
    layout.width = this.width = element.clientWidth;
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls the page
    await Plotly.react(element, data, layout, OPTIONS);
    element.removeAllListeners?.("plotly_click");
    element.on?.("plotly_click", ({ points }) => this.props.onPoint?.(points[0]));
    await new Promise((resume) => setTimeout(resume, Math.min(REST * (performance.now() - began), LONGEST_REST_MS)));
  });

  render({ label, kind = "", id }) {
    return html`<div id=${id} class="chart ${kind}" role="img" aria-label=${label}></div>`;
  }
}
