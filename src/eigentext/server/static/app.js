// What every page does.

import { submit } from "./forms.js";
import { load, start } from "./panels.js";
import { call, toast } from "./requests.js";

const CLICKS = {
  opens: (button, id) => document.getElementById(id).showModal(),
  closes: (button) => button.closest("dialog").close(),
  cancels: (button, id) => call("DELETE", `/api/jobs/${id}`).catch((error) => toast(error.message)),
  retries(button) {
    const panel = button.closest("[data-panel]");
    const address = new URL(panel.dataset.panel, location);
    address.searchParams.set("retry", "1");
    load(panel, address);
  },
};

document.addEventListener("click", ({ target }) => {
  for (const [name, act] of Object.entries(CLICKS)) {
    const button = target.closest(`[data-${name}]`);
    if (button) act(button, button.dataset[name]);
  }
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-api], [data-show]")) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

// A key does what a click on its element would: <button data-key="r">.
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && event.key === "Escape") event.target.blur();
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const element = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!element) return;
  event.preventDefault();
  if (element.matches("input")) element.select();
  else element.click();
});

const shownQuery = location.search;
addEventListener("popstate", () => {
  const job = new URLSearchParams(location.search).get("job");
  const followed = document.getElementById("outcome")?.dataset.panel;
  if (shownQuery !== location.search || (followed && !followed.endsWith(`/${job}`))) location.reload();
});

addEventListener("pageshow", (event) => event.persisted && document.querySelector("form[aria-busy]") && location.reload());

if (matchMedia("(max-width: 62rem)").matches) {
  for (const details of document.querySelectorAll("[data-folds]")) details.open = false;
}
for (const box of document.querySelectorAll("[data-centred]")) box.scrollLeft = (box.scrollWidth - box.clientWidth) / 2;
if (sessionStorage.getItem("toast")) toast(sessionStorage.getItem("toast"));
sessionStorage.removeItem("toast");
start(document);
