// The text being edited, and all that can be done with it. The text is the truth: the forms only rewrite it.
import { viewFromAddress } from "../lib/address.js";
import { Failure, action, get, oneAtATime, post, send } from "../lib/api.js";
import { toast } from "../lib/dom.js";
import { Editor } from "../lib/editor.js";
import { clock } from "../lib/format.js";

const TYPING_PAUSE_MS = 200;
const DRAFT = "queue draft";

export const [view, changeAddress] = viewFromAddress({ queue: "root", run: null, panel: "tree" }, { panel: ["tree", "history"] });
export const data = {
  saved: null, // the file as it was read
  run: null, // the one that "Apply" changes
  review: null, // of the text as it is
  lastValid: null,
  unedited: null, // the review of the saved file
  versions: [],
  diff: null, // {version, lines}, where a version of null is the file on disk
  theirs: null, // the file as somebody else has saved it meanwhile
};

let redraw;
let typing;

export const holder = Object.assign(document.createElement("div"), { className: "editor" });
export const editor = new Editor(holder, "The queue file", () => {
  clearTimeout(typing);
  typing = setTimeout(action(review), TYPING_PAUSE_MS);
  redraw();
});

export const isChanged = () => editor.text !== data.saved.text;

// Unsaved work outlasts a look at another page. It keeps the base that it was made from, so a conflict is still seen.
addEventListener("pagehide", () => {
  if (!data.review) return;
  if (isChanged()) sessionStorage.setItem(DRAFT, JSON.stringify({ saved: data.saved, text: editor.text }));
  else sessionStorage.removeItem(DRAFT);
});

export const discard = action(async () => {
  Object.assign(data, { saved: await get("/queue-file"), theirs: null, diff: null });
  editor.text = data.saved.text;
  redraw();
});

export async function open(listener) {
  redraw = listener;
  const [saved, runs, versions] = await Promise.all([get("/queue-file"), get("/runs", { limit: 1 }), get("/queue-file/versions")]);
  Object.assign(data, { saved, versions, run: runs.length ? await get(`/runs/${view.run ?? "live"}`) : null });
  redraw();
  editor.load(saved.text);
  const draft = JSON.parse(sessionStorage.getItem(DRAFT));
  if (draft?.saved.name === saved.name) [data.saved, editor.text] = [draft.saved, draft.text];
  editor.code.refresh();
  await review();
}

const review = oneAtATime(async () => {
  clearTimeout(typing);
  const { text } = editor;
  const [result] = await Promise.all([post("/queue-file/review", { text, run: view.run }), data.diff && compareWith(data.diff.version)]);
  if (text !== editor.text) return; // another review is on its way
  Object.assign(data, { review: result }, result.is_valid && { lastValid: result }, !isChanged() && { unedited: result });
  editor.showRemarks(result.remarks);
  redraw();
});

export function look(changes) {
  changeAddress(changes);
  redraw();
}

let edits = Promise.resolve();

/** One after another, each on the text that the one before has left. */
export function edit(change) {
  const apply = async () => {
    const { text } = editor;
    const edited = await post("/queue-file/edit", { text, ...change });
    if (text !== editor.text) return apply(); // it was typed in meanwhile
    editor.text = edited.text;
    await review();
  };
  return (edits = edits.then(apply, apply));
}

/** The text, once the edit that a field makes on losing the focus has arrived. */
export const settledText = () => edits.catch(() => {}).then(() => editor.text);

export async function compareWith(version) {
  data.diff = { version, lines: await post("/queue-file/diff", { text: editor.text, version }) };
  redraw();
}

export const save = action(async () => {
  try {
    data.saved = await send("PUT", "/queue-file", { text: await settledText(), base: data.saved.base });
  } catch (error) {
    if (!(error instanceof Failure) || error.status !== 409) throw error;
    data.theirs = await get("/queue-file");
    return compareWith(null);
  }
  Object.assign(data, { theirs: null, diff: null, versions: await get("/queue-file/versions") });
  toast(`Saved ${data.saved.name}.`);
  redraw();
  await review();
});

/** Either way the other text stays within reach: theirs in the history, and one's own through undo. */
export function settleConflict(keepsMine) {
  Object.assign(data, { saved: data.theirs, theirs: null, diff: null });
  if (keepsMine) return save();
  editor.text = data.saved.text;
  redraw();
}

export const restore = action(async (version) => {
  editor.text = (await get(`/queue-file/versions/${version}`)).text;
  toast(`Version ${version} is in the editor. Save to keep it.`);
  await compareWith(null);
});

export const apply = action(async () => {
  const outcome = await post(`/runs/${data.run.id}/queues`, { text: await settledText() });
  toast(outcome.state === "pending" ? "The run waits for its turn, and will then apply this." : `Applied to ${data.run.name} at ${clock(outcome.t)}.`);
});
