// Small pieces that several pages use.
import { Component, html } from "./dom.js";
import { count, ratio } from "./format.js";

const ROWS_AT_A_TIME = 200;
const ICONS = new URL("../../icons.svg", import.meta.url).pathname;

export const Icon = ({ name }) => html`<svg class="icon" aria-hidden="true"><use href="${ICONS}#${name}" /></svg>`;

export const IconButton = ({ icon, label, ...rest }) =>
  html`<button class="quiet square" aria-label=${label} title=${label} ...${rest}><${Icon} name=${icon} /></button>`;

export const Pill = ({ state }) => html`<span class="pill ${state}">${state}</span>`;

export const Chip = ({ colour }) => html`<span class="chip" style=${{ background: colour ?? "var(--muted)" }}></span>`;

export const width = (part, whole = 1) => `${Math.min(100 * ratio(part, whole), 100).toFixed(2)}%`;

export const Meter = ({ part, colour }) =>
  html`<div class="meter"><div style=${{ width: width(part), background: colour }}></div></div>`;

export const Tile = ({ label, value, children, ...rest }) =>
  html`<div class="card tile" ...${rest}><h3>${label}</h3><strong>${value}</strong>${children}</div>`;

export const Empty = ({ title, children }) => html`<div class="empty">${title && html`<h2>${title}</h2>`}${children}</div>`;

/** One of a few choices, given as [value, text]. */
export const Segments = ({ label, choices, value, onChange, kind = "segments" }) => html`
  <div class=${kind} role="group" aria-label=${label}>
    ${choices.map(([each, text]) => html`<button aria-pressed=${each === value} onClick=${() => onChange(each)}>${text}</button>`)}
  </div>`;

export const Facts = ({ facts }) =>
  html`<dl class="facts">${facts.filter(Boolean).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;

/** Gives `show` the first rows of a list that can be very long, and more on request. */
export class Abridged extends Component {
  state = { most: ROWS_AT_A_TIME };

  render({ rows, show }, { most }) {
    return html`
      ${show(rows.slice(0, most))}
      ${rows.length > most && html`
        <footer><button onClick=${() => this.setState({ most: most * 2 })}>Show more (${count(rows.length - most)} left)</button></footer>`}`;
  }
}

/** A column is [heading, row => content, class]. */
export const Table = ({ columns, rows, rowKey, rowClass, ...rest }) => html`
  <${Abridged} rows=${rows} show=${(shown) => html`
    <div class="scroll">
      <table ...${rest}>
        <thead><tr>${columns.map(([heading, , kind]) => html`<th scope="col" class=${kind}>${heading}</th>`)}</tr></thead>
        <tbody>
          ${shown.map((row) => html`
            <tr key=${rowKey?.(row)} class=${rowClass?.(row)}>
              ${columns.map(([, content, kind]) => html`<td class=${kind}>${content(row)}</td>`)}
            </tr>`)}
        </tbody>
      </table>
    </div>`} />`;
