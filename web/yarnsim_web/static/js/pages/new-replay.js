import { Failure, action, get, post } from "../lib/api.js";
import { confirmDeletion, onSubmit } from "../lib/dialogs.js";
import { Editor } from "../lib/editor.js";
import { when } from "../lib/format.js";

const element = (id) => document.getElementById(id);
const script = new Editor(element("script-text"), "The script");
const queues = new Editor(element("queues-text"), "Its queue file");
let name = "script.yaml";
let files = {};

function show(loaded) {
  ({ name, files } = loaded);
  script.load(loaded.text);
  queues.load(loaded.queues);
  for (const editor of [script, queues]) editor.showRemarks([]);
  element("script-name").textContent = name;
  const others = Object.keys(files).join(", ");
  element("other-files").textContent = others ? `with ${others}` : "YAML or XML. If empty, the script's own or Hadoop's defaults.";
}

const loadExample = action(async () => {
  if (element("example").value) show(await get("/scripts/example", { name: element("example").value }));
});

/** The script is the file that has steps, and its queue file is one that no step reloads. */
async function loadUploads({ target }) {
  const texts = await Promise.all([...target.files].map(async (file) => [file.name, await file.text()]));
  if (!texts.length) return;
  const [scriptName, text] = texts.find(([, content]) => /\bop"?\s*:/.test(content)) ?? texts[0];
  const others = texts.filter(([each]) => each !== scriptName);
  const usual = others.find(([each]) => each === "fair-scheduler.xml" || each === "queues.yaml");
  const main = usual ?? others.find(([each]) => each !== "yarn-site.xml" && !text.includes(each));
  const kept = others.filter((file) => file !== main || text.includes(file[0]));
  element("example").value = target.value = "";
  show({ name: scriptName, text, queues: main?.[1] ?? "", files: Object.fromEntries(kept) });
}

onSubmit(element("script-form"), async () => {
  try {
    location.assign(`/replays/${(await post("/scripts", { name, text: script.text, queues: queues.text, files })).key}`);
  } catch (error) {
    for (const [editor, file] of [[script, name], [queues, "queue file"]]) {
      const isHere = error instanceof Failure && error.file === file && error.line;
      editor.showRemarks(isHere ? [{ severity: "error", message: error.message, line: error.line }] : []);
      if (isHere) editor.goTo(error.line);
    }
    throw error;
  }
});

element("example").onchange = loadExample;
element("upload").onchange = loadUploads;
for (const button of document.querySelectorAll("[data-key]")) {
  const entry = button.closest("li");
  button.onclick = () => confirmDeletion(`/scripts/${button.dataset.key}`, entry.querySelector("a").textContent, () => entry.remove());
}
for (const time of document.querySelectorAll("time")) time.textContent = when(time.dataset.unix);

const edited = new URLSearchParams(location.search).get("from");
if (edited) element("example").value = "";
action(async () => (edited ? show(await get(`/scripts/${encodeURIComponent(edited)}`)) : loadExample()))();
