import { post } from "../lib/api.js";
import { onSubmit } from "../lib/dialogs.js";

const form = document.getElementById("launch");
const source = document.getElementById("source");

/** A fieldset that is disabled is neither shown nor sent. */
function showWhatApplies() {
  const applies = {
    upload: !source.value,
    "queue-upload": form._queues.value === "upload",
    once: form._mode.value === "once",
    sweep: form._mode.value === "sweep",
    more: !source.value.startsWith("run:"),
  };
  for (const [id, isShown] of Object.entries(applies)) document.getElementById(id).disabled = !isShown;
  document.getElementById("story").textContent = source.selectedOptions[0].dataset.story ?? "";
}

source.addEventListener("change", () => {
  if (form._queues.value !== "upload") form._queues.value = JSON.parse(source.selectedOptions[0].dataset.ownQueues) ? "own" : "saved";
});
form.addEventListener("change", showWhatApplies);
addEventListener("pageshow", showWhatApplies);

onSubmit(form, async (data) => {
  if (source.value) data.set(...source.value.split(/:(.*)/, 2));
  data.set("saved_queues", data.get("_queues") === "saved");
  for (const name of ["_queues", "_mode"]) data.delete(name);
  if (form._mode.value === "once") location.assign(`/runs/${(await post("/runs", data)).id}`);
  else location.assign(`/sweeps/${(await post("/sweeps", data)).key}`);
});
