// Forms that change something: <form data-api="METHOD PATH">, or data-show="PANEL" to see a result.
//
// data-confirm asks first. Afterwards the page shows the job that began, stays (data-stay), goes to
// data-next with the field that data-passes names, or else reloads; data-done is then said.
// A field named with [] is sent as a list.

import { load } from "./panels.js";
import { call, failure, toast } from "./requests.js";

export async function submit(form, submitter = null, files = []) {
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const outcome = document.getElementById("outcome");
  const data = filled(form, submitter);
  for (const name of submitter?.dataset.without?.split(" ") ?? []) data.delete(name);
  for (const [name, file] of files) data.append("files", file, name);
  form.ariaBusy = "true";
  form.querySelector(":scope > .failure")?.remove();
  let isLeaving = false;
  try {
    if (form.dataset.show) {
      await load(outcome, form.dataset.show, asObject(data));
      return outcome.scrollIntoView({ block: "nearest", behavior: "smooth" });
    }
    const [method, path] = (submitter?.dataset.api ?? form.dataset.api).split(" ");
    const body = form.enctype === "multipart/form-data" ? data : asObject(data);
    const result = await call(method, path, body, (share) => showUpload(form, share));
    if (result.task && result.state && outcome) await follow(result, outcome);
    else isLeaving = finish(form, data, result);
  } catch (error) {
    if (form.matches(".stack")) form.append(failure(error.message));
    else toast(error.message);
  } finally {
    if (!isLeaving) form.ariaBusy = null; // a second key press must not act on the old page
    showUpload(form, null);
  }
}

function filled(form, submitter) {
  const data = new FormData();
  for (const [name, value] of new FormData(form, submitter)) {
    if (value instanceof File ? value.name : value.trim()) data.append(name, value);
  }
  for (const box of form.querySelectorAll("[data-unticked]:not(:checked)")) {
    data.append(box.name, box.dataset.unticked);
  }
  return data;
}

function asObject(data) {
  const entry = (name) => (name.endsWith("[]") ? [name.slice(0, -2), data.getAll(name)] : [name, data.get(name)]);
  return Object.fromEntries([...data.keys()].map(entry));
}

function showUpload(form, share) {
  const line = form.querySelector("[data-upload]");
  if (!line) return;
  line.hidden = share === null;
  line.querySelector("progress").value = share || 0;
}

async function follow(job, outcome) {
  const address = new URL(location);
  address.searchParams.set("job", job.id);
  history.pushState(null, "", address);
  outcome.dataset.panel = `/panels/job/${job.id}`;
  if ("changes" in outcome.dataset) outcome.dataset.reload = "";
  await load(outcome);
  outcome.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

/** Whether the page is being left. */
function finish(form, data, result) {
  const message = [form.dataset.done, ...(result.warnings ?? [])].filter(Boolean).join(" ");
  if ("stay" in form.dataset) {
    form.closest("dialog")?.close();
    const output = form.querySelector("[data-fills]");
    if (output) Object.assign(output, { hidden: false, value: result[output.dataset.fills] }).select();
    if (message) toast(message);
    return false;
  }
  sessionStorage.setItem("toast", message);
  const { next, passes } = form.dataset;
  const address = new URL(next ?? location, location);
  if (passes) address.searchParams.set(passes, data.get(passes).trim());
  if (next) location.assign(address);
  else location.reload();
  return true;
}
