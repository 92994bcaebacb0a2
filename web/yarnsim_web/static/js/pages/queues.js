import { action, poll, post } from "../lib/api.js";
import { openDialog } from "../lib/dialogs.js";
import { draw, html, saveAs, toast } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { Abridged, Icon, Segments } from "../lib/widgets.js";
import { Forms } from "../queues/forms.js";
import { Diff, History } from "../queues/history.js";
import * as session from "../queues/session.js";

const { data, editor, view } = session;

function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

const tryEdit = () =>
  openDialog("trial", data.run ? { source: `run:${data.run.id}` } : {}, async ({ source = "example:", workload }) => {
    const work = workload.name ? { workload } : Object.fromEntries([source.split(/:(.*)/, 2)]);
    const [saved, edited] = await post("/queue-file/trial", formOf({ ...work, text: await session.settledText() }));
    location.assign(`/compare/${saved.id}/${edited.id}`);
  });

const importXml = () =>
  openDialog("import", {}, async (files) => {
    const { text, notes } = await post("/queue-file/import", formOf(files));
    editor.text = text;
    toast(["Imported. Nothing is saved yet.", ...notes.slice(0, 5)].join("\n"), notes.length ? "warning" : "");
  });

const exportXml = action(async () => {
  const { files, notes } = await post("/queue-file/export", { text: await session.settledText() });
  for (const [name, text] of Object.entries(files)) saveAs(name, text);
  if (notes.length) toast(notes.slice(0, 5).join("\n"), "warning");
});

function Verdict() {
  if (!data.review) return null;
  const { is_valid, remarks } = data.review;
  if (!is_valid) return html`<span class="pill error">not valid</span>`;
  return html`<span class="pill ${remarks.length ? "warn" : "good"}">valid${remarks.length ? `, with ${plural(remarks.length, "remark")}` : ""}</span>`;
}

const Remarks = () => data.review?.remarks.length > 0 && html`
  <footer id="remarks" class="remarks">
    <${Abridged} rows=${data.review.remarks} show=${(shown) => shown.map(({ severity, message, line }) => html`
      <p>
        <span class="tag ${severity}">${severity}</span> ${line && html`<button class="plain muted" onClick=${() => editor.goTo(line)}>line ${line}:</button> `}
        ${message}
      </p>`)} />
  </footer>`;

const Conflict = () => html`
  <div class="banner warning" role="alert" id="conflict">
    ${data.saved.name} has changed since you opened it, so nothing was saved. Here is what your text would change.
    <span class="spacer"></span>
    <button onClick=${() => session.settleConflict(false)}>Take theirs</button>
    <button onClick=${() => session.settleConflict(true)}>Save mine over it</button>
  </div>
  ${data.diff && html`<${Diff} />`}`;

function redraw() {
  const { saved, run, review } = data;
  const [isValid, isChanged] = [review?.is_valid, session.isChanged()];
  const mount = (element) => element && !element.contains(session.holder) && element.append(session.holder);
  draw(html`
    <header class="heading">
      <h1>${saved.name}</h1>
      <${Verdict} />
      ${review && (isChanged || !saved.base) && html`<span class="muted">${isChanged ? "unsaved changes" : "not on disk yet"}</span>`}
      ${review && isChanged && html`<button class="quiet" onClick=${session.discard} title="Undo in the editor brings them back">Discard</button>`}
      <span class="spacer"></span>
      <button disabled=${!isValid} onClick=${tryEdit} title="Run one workload with the saved file and with this text">Compare…</button>
      ${run?.is_open && html`<button disabled=${!isValid} onClick=${session.apply} title="${run.name} reloads its queues from this text">Apply to ${view.run ? `run ${run.id}` : "the live run"}</button>`}
      <button class="primary" disabled=${review && !isValid} onClick=${session.save} title="Ctrl-S">Save</button>
    </header>
    ${data.theirs && html`<${Conflict} />`}
    <div class="columns wide-left topped" key="columns">
      <section class="card flush">
        <header>
          <h2>Text</h2>
          <span class="spacer"></span>
          ${review && !review.is_xml && html`
            <button onClick=${importXml}><${Icon} name="upload" />Import XML</button>
            <button disabled=${!isValid} onClick=${exportXml}><${Icon} name="download" />Export XML</button>`}
        </header>
        <div ref=${mount}></div>
        <${Remarks} />
      </section>
      <div class="stack">
        <${Segments} kind="tabs" label="View" choices=${[["tree", "Tree"], ["history", "History"]]} value=${view.panel} onChange=${(panel) => session.look({ panel })} />
        ${view.panel === "tree" ? html`<${Forms} review=${review} name=${view.queue} />` : html`<${History} />`}
      </div>
    </div>`);
}

addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  session.save();
});
poll(() => session.open(redraw));
