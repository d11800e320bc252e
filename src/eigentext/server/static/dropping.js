// A form that sends files as soon as they are chosen, or dropped anywhere on the page.

import { submit } from "./forms.js";
import { toast } from "./requests.js";

export default function (form) {
  const zone = form.querySelector(".drop");
  const send = (files) => (files.length ? submit(form, null, files) : toast("There are no files in that."));
  for (const input of zone.querySelectorAll("input")) {
    input.addEventListener("change", () => {
      const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
      input.value = "";
      send(files.filter(([name]) => !name.includes("/.")));
    });
  }
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesUnder(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    try {
      send((await Promise.all(found)).flat());
    } catch (error) {
      toast(`Nothing was sent, since a file could not be opened: ${error.message}`);
    }
  });
  form.dataset.ready = "";
}

/** Pairs of a path and a file. Hidden files inside folders are left out, as `index` leaves them. */
async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    const shown = batch.filter((child) => !child.name.startsWith("."));
    files.push(...(await Promise.all(shown.map(filesUnder))).flat());
  }
  return files;
}
