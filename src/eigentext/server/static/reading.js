// A document's text: click a word, or select several, to see the terms nearest in meaning.

import { load } from "./panels.js";
import { call, queryOf, toast } from "./requests.js";

const LONGEST_SELECTION = 300;

export default function (text) {
  const box = document.getElementById("word");
  call("POST", "/api/history", { id: text.dataset.id }).catch((error) => toast(error.message));
  text.addEventListener("click", async (event) => {
    const range = getSelection().isCollapsed ? wordAt(event) : getSelection().getRangeAt(0);
    const q = range?.toString().trim();
    if (!q || q.length > LONGEST_SELECTION) return;
    const place = range.getBoundingClientRect();
    await load(box, `/panels/terms/word?${queryOf({ q, plain: true, n: 12 })}`);
    box.showPopover();
    CSS.highlights?.set("word", new Highlight(range));
    const fitsBelow = place.bottom + box.offsetHeight + 80 < innerHeight;
    const left = Math.min(place.left, document.documentElement.clientWidth - box.offsetWidth - 12);
    box.style.left = `${scrollX + Math.max(left, 12)}px`;
    box.style.top = `${scrollY + (fitsBelow ? place.bottom + 6 : place.top - box.offsetHeight - 6)}px`;
  });
  box.addEventListener("beforetoggle", () => CSS.highlights?.delete("word"));
  const best = text.querySelector(".best");
  // A passage that starts on the first screen is left there, with the title above it.
  if (best?.getBoundingClientRect().top > 0.7 * innerHeight) best.scrollIntoView({ block: "nearest" });
  text.dataset.ready = "";
}

function wordAt({ clientX: x, clientY: y }) {
  const caret = document.caretPositionFromPoint?.(x, y) ?? document.caretRangeFromPoint(x, y);
  const [node, offset] = [caret?.offsetNode ?? caret?.startContainer, caret?.offset ?? caret?.startOffset];
  if (node?.nodeType !== Node.TEXT_NODE) return null;
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(node.data);
  const word = [offset, offset - 1].map((at) => segments.containing(at)).find((found) => found?.isWordLike);
  if (!word) return null;
  const range = new Range();
  range.setStart(node, word.index);
  range.setEnd(node, word.index + word.segment.length);
  const { left, right } = range.getBoundingClientRect();
  return left - 8 <= x && x <= right + 8 ? range : null;
}
