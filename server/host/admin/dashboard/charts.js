// Colours, figures and stacked charts.

export const CHART_POINTS = 120;
export const GREY = "#5d6c7f";

/**
 * Each turns from the one before by the golden angle, so that no two are alike.
 * @param {number} index
 */
export function colourAt(index) {
  return index < 0 ? GREY : `hsl(${(210 + index * 137.5) % 360} 70% ${[68, 58, 76][index % 3]}%)`;
}

/** @param {number} seconds */
export function milliseconds(seconds) {
  return `${(seconds * 1000).toFixed(seconds < 0.00995 ? 2 : 0)} ms`;
}

/** @param {number} bytes A second. */
export function byteRate(bytes) {
  if (bytes >= 1e6) return `${(bytes / 1e6).toFixed(1)} MB/s`;
  return bytes >= 1000 ? `${(bytes / 1000).toFixed(1)} kB/s` : `${bytes.toFixed(0)} B/s`;
}

/**
 * Clears a canvas, and gives it as many pixels as it covers.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

/**
 * The newest values are at the right edge.
 * @param {HTMLCanvasElement} canvas
 * @param {Series[]} layers
 * @param {(value: number) => string} wording
 */
export function drawStack(canvas, layers, wording) {
  const { pen, width, height } = freshPen(canvas);
  const count = layers[0]?.values.length ?? 0;
  const tops = Array.from({ length: count }, (_, at) => layers.reduce((sum, layer) => sum + layer.values[at], 0));
  const most = Math.max(...tops, Number.MIN_VALUE) * 1.25;
  for (const layer of layers.toReversed()) {
    pen.beginPath();
    pen.moveTo(width, height);
    for (let at = count - 1; at >= 0; --at) {
      const x = width * (1 - (count - 1 - at) / (CHART_POINTS - 1));
      pen.lineTo(x, height * (1 - tops[at] / most));
      if (at === 0) pen.lineTo(x, height);
      tops[at] -= layer.values[at];
    }
    pen.fillStyle = layer.colour;
    pen.fill();
  }
  pen.fillStyle = "#283443";
  for (const y of [0, height / 2, height - 1]) pen.fillRect(0, y, width, 1);
  pen.fillStyle = "#8d9db1";
  pen.fillText(wording(most), 2, 13);
}
