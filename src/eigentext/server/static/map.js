// The map of a collection, on a canvas. Its zoom is kept in the address, so Back returns to it.

import { call, queryOf, toast } from "./requests.js";

const MOST_ZOOM = 60;
const ROOM_FOR_A_NAME = 15000; // square pixels; with less, clusters are named and not their parts
const ROOM_FOR_A_TITLE = 20000;
const REACH = 12; // pixels within which the pointer picks a point
const STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

export default async function (root) {
  try {
    const { result } = await call("GET", `/api/jobs/${root.dataset.job}`);
    steer(new Chart(root, result, JSON.parse(root.dataset.hits)));
    root.dataset.ready = "";
  } catch (error) {
    toast(error.message);
  }
}

class Chart {
  constructor(root, drawn, hits) {
    Object.assign(this, { root, drawn, hits, canvas: root.querySelector("canvas"), tip: root.querySelector(".tip") });
    for (const axis of "xy") {
      const places = drawn.points.map((point) => point[axis]);
      const [low, high] = [Math.min(...places), Math.max(...places)];
      for (const item of [...drawn.points, ...drawn.regions, ...hits]) item[axis] = high > low ? (item[axis] - low) / (high - low) : 0.5;
    }
    const [zoom, x, y] = location.hash.slice(1).split("/").map(Number);
    this.view = zoom >= 1 && Number.isFinite(x + y) ? { zoom, x, y } : { zoom: 1, x: 0.5, y: 0.5 };
    new ResizeObserver(() => this.paint()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
  }

  get scales() {
    return [(this.width - 60) * this.view.zoom, (this.height - 60) * this.view.zoom];
  }

  pixels({ x, y }) {
    const [across, down] = this.scales;
    return [this.width / 2 + (x - this.view.x) * across, this.height / 2 + (y - this.view.y) * down];
  }

  move(dx, dy) {
    const [across, down] = this.scales;
    this.view.x = clamp(this.view.x - dx / across, 0, 1);
    this.view.y = clamp(this.view.y - dy / down, 0, 1);
    this.tip.hidden = true;
    this.frame ??= requestAnimationFrame(() => this.paint());
    clearTimeout(this.saving);
    const place = Object.values(this.view).map((value) => value.toFixed(3));
    this.saving = setTimeout(() => history.replaceState(null, "", `#${place.join("/")}`), 150);
  }

  /** Zoom by a factor, keeping the point under (left, top) in place. A factor of 0 shows all. */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const before = this.view.zoom;
    this.view.zoom = clamp(before * factor, 1, MOST_ZOOM);
    if (!factor) Object.assign(this.view, { x: 0.5, y: 0.5 });
    const shift = 1 - this.view.zoom / before;
    this.move((left - this.width / 2) * shift, (top - this.height / 2) * shift);
  }

  /** Name the document nearest a place, if one is within reach. Hits win over the rest. */
  point(left, top) {
    let [nearest, least] = [null, REACH];
    for (const points of [this.hits, this.drawn.points]) {
      for (const point of nearest ? [] : points) {
        const [x, y] = this.pixels(point);
        if (Math.hypot(x - left, y - top) < least) [nearest, least] = [point, Math.hypot(x - left, y - top)];
      }
    }
    this.tip.hidden = !nearest;
    this.canvas.classList.toggle("pointing", Boolean(nearest));
    if (!nearest) return false;
    this.tip.textContent = nearest.title || nearest.id;
    this.tip.href = `/document?${queryOf({ id: nearest.id, q: this.root.dataset.q })}`;
    this.tip.style.left = `${clamp(left + 14, 4, this.width - this.tip.offsetWidth - 4)}px`;
    this.tip.style.top = `${top + 70 > this.height ? top - this.tip.offsetHeight - 14 : top + 14}px`;
    return true;
  }

  paint() {
    const { canvas, drawn, hits, view } = this;
    [this.frame, this.width, this.height] = [null, canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [ink, card, grey, lit] = ["ink", "card", "edge", "lit"].map((name) => this.colour(name));
    const hues = Array.from({ length: 12 }, (_, hue) => this.colour(`hue-${hue}`));
    const room = Math.sqrt((this.width * this.height) / drawn.points.length);
    const radius = clamp((room / 5) * Math.sqrt(view.zoom), 1.3, 6);
    const dot = (point, size) => {
      pen.beginPath();
      pen.arc(...this.pixels(point), size, 0, 2 * Math.PI);
      pen.fill();
    };
    pen.globalAlpha = hits.length ? 0.22 : 0.72;
    for (const point of drawn.points) {
      pen.fillStyle = point.cluster < 0 ? grey : hues[point.cluster % hues.length];
      dot(point, radius);
    }
    Object.assign(pen, { globalAlpha: 1, fillStyle: lit, strokeStyle: ink, lineWidth: 1 });
    for (const hit of hits.toReversed()) {
      dot(hit, radius + 1 + (2.5 * hit.score) / hits[0].score);
      pen.stroke();
    }
    this.label(pen, ink, card);
  }

  /** The largest regions are named first, and a name that would cover another is left out. */
  label(pen, ink, card) {
    const { drawn, view } = this;
    const isTop = ({ path }) => !path.includes(".");
    const isWhole = ({ path }) => !drawn.regions.some((other) => other.path.startsWith(`${path}.`));
    const area = this.width * this.height * view.zoom ** 2;
    const isCrowded = drawn.regions.filter(isWhole).length * ROOM_FOR_A_NAME > area;
    const regions = drawn.regions.filter(isCrowded ? isTop : isWhole).sort((a, b) => b.points - a.points);
    const showsTitles = drawn.points.length * ROOM_FOR_A_TITLE < area;
    const taken = [];
    for (const item of [...regions, ...(showsTitles ? [...this.hits, ...drawn.points] : [])]) {
      let [x, y] = this.pixels(item);
      if (x < 0 || y < 0 || x > this.width || y > this.height) continue;
      const text = item.name ?? (item.title.length > 36 ? `${item.title.slice(0, 35)}…` : item.title);
      pen.font = `${item.path ? "600 12.5px" : "11px"} Inter, system-ui, sans-serif`;
      const half = pen.measureText(text).width / 2 + 5;
      [x, y] = [clamp(x, half, this.width - half), y - 11];
      if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 19)) continue;
      taken.push({ x, y, half });
      Object.assign(pen, { fillStyle: card, globalAlpha: 0.8 });
      pen.beginPath();
      pen.roundRect(x - half, y - 13, 2 * half, 18, 5);
      pen.fill();
      Object.assign(pen, { fillStyle: ink, globalAlpha: 1, textAlign: "center" });
      pen.fillText(text, x, y);
    }
  }

  /** A canvas cannot read the style sheet's light-dark() colours, but an element can. */
  colour(name) {
    this.canvas.style.color = `var(--${name})`;
    return getComputedStyle(this.canvas).color;
  }
}

function steer(chart) {
  const { canvas, root } = chart;
  const pointers = new Map();
  let travelled = 0;
  const on = (type, act) => canvas.addEventListener(type, act, { passive: false });
  on("wheel", (event) => {
    event.preventDefault();
    chart.zoom(Math.exp(-clamp(event.deltaY * (event.ctrlKey ? 5 : 1), -150, 150) / 400), event.offsetX, event.offsetY);
  });
  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  on("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!pointers.has(pointerId)) return chart.point(x, y);
    const [oldX, oldY] = pointers.get(pointerId);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    pointers.set(pointerId, [x, y]);
    travelled += Math.hypot(x - oldX, y - oldY);
    if (!other) return chart.move(x - oldX, y - oldY);
    chart.zoom(Math.hypot(x - other[0], y - other[1]) / Math.hypot(oldX - other[0], oldY - other[1]), ...other);
  });
  on("pointerup", (event) => {
    pointers.delete(event.pointerId);
    // A finger cannot hover, so its tap shows the title, which is a link.
    if (travelled < 6 && chart.point(event.offsetX, event.offsetY) && event.pointerType === "mouse") chart.tip.click();
  });
  on("pointercancel", (event) => pointers.delete(event.pointerId));
  on("keydown", (event) => {
    if (STEPS[event.key]) chart.move(...STEPS[event.key]);
    else if ("+=-".includes(event.key) && !event.ctrlKey && !event.metaKey) chart.zoom(event.key === "-" ? 0.625 : 1.6);
    else return;
    event.preventDefault();
  });
  for (const button of root.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => chart.zoom(Number(button.dataset.zoom)));
  }
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
