// The level and its actors from above, with X to the right and Y up. The wheel zooms, and dragging then moves it.
import { freshPen } from "./charts.js";

const REACH_PIXELS = 14;

/** @param {number[]} corners */
function topOf(corners) {
  return Math.max(corners[2], corners[5], corners[8]);
}

export class WorldMap {
  /** @type {Level} */
  level = { min: [-1, -1, 0], max: [1, 1, 0], triangles: [] };
  /** @type {Actor[]} */
  actors = [];
  /** @type {Map<string, {colour: string, kind: string}>} By pool. */
  looks = new Map();
  /** @type {Map<string | null, string>} Players' names, by pawn. */
  names = new Map();
  /** @type {string | null} */
  selected = null;
  #zoom = 1;
  #offset = { x: 0, y: 0 };
  #dragged = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(id: string | null) => void} onPick
   */
  constructor(canvas, onPick) {
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", () => (this.#dragged = 0));
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 0 || this.#zoom === 1) return;
      this.#dragged += Math.hypot(event.movementX, event.movementY);
      this.#offset = { x: this.#offset.x + event.movementX, y: this.#offset.y + event.movementY };
      this.draw();
    });
    canvas.addEventListener("click", (event) => {
      if (this.#dragged < 4) onPick(this.#nearest(event.offsetX, event.offsetY));
    });
    canvas.addEventListener("wheel", (event) => {
      const zoom = Math.min(Math.max(this.#zoom * Math.exp(-event.deltaY / 500), 1), 1000);
      // With the whole level in view, the wheel scrolls the page.
      if (zoom === 1 && this.#zoom === 1) return;
      event.preventDefault();
      const [x, y] = [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
      const growth = zoom / this.#zoom;
      this.#offset = zoom === 1 ? { x: 0, y: 0 } : { x: x - (x - this.#offset.x) * growth, y: y - (y - this.#offset.y) * growth };
      this.#zoom = zoom;
      this.draw();
    }, { passive: false });
  }

  /** @returns {(x: number, y: number) => [number, number]} From metres to pixels. */
  #projection() {
    const { min, max } = this.level;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = this.#zoom * Math.min(width / (max[0] - min[0]), height / (max[1] - min[1]));
    return (x, y) => [
      width / 2 + this.#offset.x + (x - (min[0] + max[0]) / 2) * scale,
      height / 2 + this.#offset.y - (y - (min[1] + max[1]) / 2) * scale,
    ];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #nearest(x, y) {
    const project = this.#projection();
    let [nearest, reach] = [/** @type {string | null} */ (null), REACH_PIXELS];
    for (const actor of this.actors) {
      const [atX, atY] = project(actor.position[0], actor.position[1]);
      // An effect is often on top of what was meant.
      const gap = Math.hypot(atX - x, atY - y) + (this.looks.get(actor.pool)?.kind === "effect" ? 6 : 0);
      if (gap < reach) [nearest, reach] = [actor.id, gap];
    }
    return nearest;
  }

  /** @param {Level} level */
  setLevel(level) {
    [this.#zoom, this.#offset] = [1, { x: 0, y: 0 }];
    this.level = { ...level, triangles: level.triangles.toSorted((one, other) => topOf(one) - topOf(other)) };
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawLevel(pen) {
    const project = this.#projection();
    const { min, max, triangles } = this.level;
    const [[left, top], [right, bottom]] = [project(min[0], max[1]), project(max[0], min[1])];
    pen.fillStyle = "#0e141b";
    pen.fillRect(left, top, right - left, bottom - top);
    const [lowest, highest] = [triangles[0], triangles.at(-1)].map((corners) => (corners ? topOf(corners) : 0));
    for (const corners of triangles) {
      const height = (topOf(corners) - lowest) / Math.max(highest - lowest, 1);
      pen.fillStyle = pen.strokeStyle = `hsl(212 22% ${12 + 26 * height}%)`;
      pen.beginPath();
      for (const at of [0, 3, 6, 0]) pen.lineTo(...project(corners[at], corners[at + 1]));
      pen.fill();
      pen.stroke();
    }
  }

  draw() {
    const { pen } = freshPen(this.canvas);
    const project = this.#projection();
    this.#drawLevel(pen);
    for (const actor of this.actors) {
      const [x, y] = project(actor.position[0], actor.position[1]);
      const look = this.looks.get(actor.pool);
      const name = this.names.get(actor.id);
      pen.fillStyle = pen.strokeStyle = look?.colour ?? "#fff";
      pen.beginPath();
      pen.arc(x, y, name !== undefined ? 5 : look?.kind === "ai" ? 4 : 2.5, 0, 2 * Math.PI);
      if (look?.kind === "effect") pen.stroke();
      else pen.fill();
      if (name !== undefined) {
        pen.moveTo(x, y);
        pen.lineTo(x + 10 * Math.cos(actor.yaw), y - 10 * Math.sin(actor.yaw));
        pen.stroke();
        pen.fillStyle = "#dce4ee";
        if (this.names.size <= 64 || actor.id === this.selected) pen.fillText(name.replace(/^(.{16}).{2,}/su, "$1…"), x + 8, y - 7, 120);
      }
      if (actor.id !== this.selected) continue;
      pen.strokeStyle = "#fff";
      pen.strokeRect(x - 9, y - 9, 18, 18);
    }
  }
}
