// Parts of a page that load after it: <div data-panel="ADDRESS">. One that shows a job follows it,
// and with data-reload reloads the page when the job ends.

import { failure, fragment } from "./requests.js";

const POLL = 400; // milliseconds
const latest = new WeakMap();

export async function load(panel, address = panel.dataset.panel, body = undefined) {
  const turn = Symbol();
  latest.set(panel, turn);
  try {
    const { content, isUnfinished } = await fragment(address, body);
    if (latest.get(panel) !== turn) return;
    const [shown, fresh] = [panel, content].map((root) => root.querySelector("[data-progress]"));
    if (!isUnfinished && "reload" in panel.dataset) return location.reload();
    if (shown && fresh) shown.replaceWith(fresh); // so that Cancel stays under the pointer
    else panel.replaceChildren(content);
    if (isUnfinished) setTimeout(() => latest.get(panel) === turn && load(panel), POLL);
    else start(panel);
  } catch (error) {
    panel.replaceChildren(failure(error.message));
  }
}

/** Load the panels under `root`, and the scripts that its elements name with data-script. */
export function start(root) {
  for (const panel of root.querySelectorAll("[data-panel]")) if (panel.dataset.panel) load(panel);
  for (const element of root.querySelectorAll("[data-script]")) {
    import(`./${element.dataset.script}.js`).then((script) => script.default(element));
  }
}
