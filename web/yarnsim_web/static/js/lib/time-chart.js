// A chart over time. Plotly lays a chart out again to make room for a legend, so this one has its own, and fixed margins.
import { Chart, fromAxis } from "./chart.js";
import { Component, html } from "./dom.js";
import { Chip } from "./widgets.js";

const MARGIN = { l: 54, r: 28, t: 18, b: 42, autoexpand: false };
const LABEL_WIDTH = 0.12; // of the time axis

const unescaped = (name) => name.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

/** Of marks that crowd each other, the latest keeps its label. The others are dots, and tell theirs in a tooltip. */
function uncrowded({ annotations, xaxis: { range } }) {
  const room = LABEL_WIDTH * (fromAxis(range[1]) - fromAxis(range[0]));
  let labelled = Infinity;
  return annotations.toReversed().map((mark) => {
    if (labelled - fromAxis(mark.x) < room) return { ...mark, text: "•", yshift: -10 };
    labelled = fromAxis(mark.x);
    return mark;
  });
}

function withoutLegend({ data, layout }, hidden) {
  const traces = data.map((trace) => ({ ...trace, visible: !hidden.includes(trace.name) }));
  return { data: traces, layout: { ...layout, showlegend: false, margin: MARGIN, annotations: uncrowded(layout) } };
}

function Swatch({ trace: { line, marker, stackgroup } }) {
  if (stackgroup) return html`<${Chip} colour=${line.color} />`;
  return html`<i class=${line ? `stroke ${line.dash ?? ""}` : "triangle"} style=${{ color: (line ?? marker).color }}></i>`;
}

export class TimeChart extends Component {
  state = { hidden: [] };

  shouldComponentUpdate({ figure }, state) {
    return figure !== this.props.figure || state !== this.state;
  }

  render({ figure, id, ...rest }, { hidden }) {
    const toggle = (name) => this.setState({ hidden: hidden.includes(name) ? hidden.filter((each) => each !== name) : [...hidden, name] });
    return html`
      <div id=${id}>
        <${Chart} kind="over-time" figure=${figure && withoutLegend(figure, hidden)} ...${rest} />
        <div class="key legend">
          ${figure?.data.filter(({ x }) => x.length).map((trace) => html`
            <button class="plain" title="Hide or show it" aria-pressed=${!hidden.includes(trace.name)} onClick=${() => toggle(trace.name)}>
              <${Swatch} trace=${trace} /><span class="label">${unescaped(trace.name)}</span>
            </button>`)}
        </div>
      </div>`;
  }
}
