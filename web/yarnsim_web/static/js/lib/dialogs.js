// Forms that are sent through the API, in a dialog (templates/parts.html) or on a page.
import { Failure, send } from "./api.js";

/** `submit` gets the form's data. If the server refuses it, the reason is shown in the form. */
export function onSubmit(form, submit) {
  const problem = form.querySelector("[role=alert]");
  problem.hidden = true;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [data, button] = [new FormData(form), form.querySelector("button:not([type])")];
    [problem.hidden, button.disabled] = [true, true];
    try {
      await submit(data);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      Object.assign(problem, { hidden: false, textContent: error.message }).scrollIntoView({ block: "nearest" });
    } finally {
      button.disabled = false;
    }
  };
}

export function openDialog(id, values, submit) {
  const dialog = document.getElementById(id);
  const form = dialog.querySelector("form");
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  form.querySelector("[data-close]").onclick = () => dialog.close();
  onSubmit(form, async (data) => {
    await submit(Object.fromEntries(data));
    dialog.close();
  });
  dialog.showModal();
}

export const renameRun = (run, then) =>
  openDialog("rename", { name: run.name }, ({ name }) => send("PATCH", `/runs/${run.id}`, { name }).then(then));

export const confirmDeletion = (path, name, then) => openDialog("delete", { name }, () => send("DELETE", path).then(then));
