// Asks the server twice a second, and carries out the operator's commands.
import { CHART_POINTS, GREY, byteRate, colourAt, drawStack, milliseconds } from "./charts.js";
import { WorldMap } from "./map.js";
import { byId, showClients, showInspector, showLegend, showPools } from "./panels.js";

const PERIOD_MS = 500;
/** Clients' rates are over this many periods. */
const RATE_WINDOW = 10;
const CHARTED_POOLS = 5;
const TOKEN_KEY = "tidepool-admin-token";

class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {Status[]} */
let statuses = [];
/** @type {GameClient[][]} */
let rosters = [];
/** @type {Pool[]} */
let pools = [];
/** @type {(() => void) | null} What was refused for want of a token. */
let retry = null;
let declinedToken = false;
const dialog = /** @type {HTMLDialogElement} */ (byId("token-dialog"));
const tokenInput = /** @type {HTMLInputElement} */ (byId("token"));
const map = new WorldMap(/** @type {HTMLCanvasElement} */ (byId("map")), select);

/**
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 */
async function call(path, body) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const response = await fetch(`api/v1/${path}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(body ? 60_000 : 5000),
  });
  if (response.ok) return response;
  if (response.status === 401 && token === sessionStorage.getItem(TOKEN_KEY)) sessionStorage.removeItem(TOKEN_KEY);
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(response.status, answer.error ?? `status ${response.status}`);
}

/** @param {string} path */
async function get(path) {
  return (await call(path)).json();
}

/**
 * @param {string} text
 * @param {string} mood
 */
function tell(text, mood) {
  Object.assign(byId("notice"), { textContent: text, className: mood, hidden: false });
}

/**
 * @param {string} text
 * @param {string} mood
 */
function showState(text, mood) {
  Object.assign(byId("state"), { textContent: text, className: `pill ${mood}` });
  document.querySelector("main")?.classList.toggle("stale", mood === "bad");
}

/** @param {string} why */
function askForToken(why) {
  if (dialog.open) return;
  byId("token-why").textContent = why;
  dialog.showModal();
}

/** @param {() => Promise<string>} action Gives what to tell. */
async function command(action) {
  try {
    tell(await action(), "good");
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (!(error instanceof Refusal && error.status === 401)) return tell(message, "bad");
    retry = () => command(action);
    askForToken(message);
  }
}

/** @param {string | null} id */
function select(id) {
  map.selected = id;
  map.draw();
  inspect().catch(() => {}); // The next refresh tells of a server that is away.
}

async function inspect() {
  const id = map.selected;
  if (id === null) return showInspector("Click an actor on the map, or a player's name.");
  const actor = await get(`actors/${id}`).catch((error) => {
    if (error instanceof Refusal && error.status === 404) return "That life is over.";
    throw error;
  });
  if (id === map.selected) showInspector(actor);
}

/**
 * @param {(status: Status) => number} amount
 * @param {(status: Status) => number} per
 */
function rates(amount, per) {
  return statuses.slice(1).map((now, at) => Math.max(amount(now) - amount(statuses[at]), 0) / (per(now) - per(statuses[at]) || 1));
}

/** @param {Status} status */
function showTickTime(status) {
  const layers = Object.keys(status.ticks.seconds).map((name, index) =>
    ({ name, colour: colourAt(index), values: rates((one) => one.ticks.seconds[name], (one) => one.ticks.count) }));
  drawStack(/** @type {HTMLCanvasElement} */ (byId("tick-chart")), layers, milliseconds);
  showLegend(byId("tick-legend"), layers, milliseconds);
  byId("tick-note").textContent =
    `worst ${milliseconds(status.ticks.worst_lately)} of ${milliseconds(1 / status.tick_rate)}, ${status.ticks.late} late`;
}

/** @param {Status} status */
function showBandwidth(status) {
  /** @param {(status: Status) => number} amount */
  const perSecond = (amount) => rates(amount, (one) => one.uptime);
  const layers = status.bytes_by_pool
    .map(({ pool: name, bytes }, at) => ({ name, at, lately: bytes - (statuses[0].bytes_by_pool[at]?.bytes ?? 0) }))
    .filter(({ lately }) => lately > 0)
    .sort((one, other) => other.lately - one.lately)
    .slice(0, CHARTED_POOLS)
    .map(({ name, at }) => ({
      name,
      colour: name.startsWith("$") ? "#c3ccd8" : colourAt(pools.findIndex((pool) => pool.name === name)),
      values: perSecond((one) => one.bytes_by_pool[at]?.bytes ?? 0),
    }));
  const all = perSecond((one) => one.bytes_sent);
  const rest = all.map((bytes, at) => Math.max(layers.reduce((left, layer) => left - layer.values[at], bytes), 0));
  layers.push({ name: "the rest", colour: GREY, values: rest });
  drawStack(/** @type {HTMLCanvasElement} */ (byId("bandwidth-chart")), layers, byteRate);
  showLegend(byId("bandwidth-legend"), layers, byteRate);
  byId("bandwidth-note").textContent = `${byteRate(all.at(-1) ?? 0)} to all clients`;
}

/** @param {Status} status */
function showHeader(status) {
  byId("game").textContent = status.game;
  document.title = `${status.game} - Tidepool`;
  showState(status.draining ? "draining" : "running", status.draining ? "warn" : "good");
  const recording = status.recording_error ? `recording stopped: ${status.recording_error}` : status.recording && "recording";
  byId("facts").textContent =
    [status.level, `match ${status.match}`, `tick ${status.tick}`, recording, `Tidepool ${status.version}`].filter(Boolean).join(" · ");
  byId("drain").textContent = status.draining ? "Stop draining" : "Drain";
}

async function refresh() {
  /** @type {[Status, {pools: Pool[]}, {clients: GameClient[]}, {actors: Actor[], total: number}, void]} */
  const [status, { pools: allPools }, { clients }, { actors, total }] =
    await Promise.all([get("status"), get("pools"), get("clients"), get("actors?limit=3000"), inspect()]);
  const last = statuses.at(-1);
  const restarted = last === undefined || status.uptime < last.uptime;
  if (restarted || last.level !== status.level) map.setLevel(await get("level"));
  statuses = [...(restarted ? [] : statuses.slice(-CHART_POINTS)), status];
  rosters = [...(restarted ? [] : rosters.slice(-RATE_WINDOW)), clients];
  pools = allPools;

  showHeader(status);
  showPools(pools);
  showClients(clients, rosters[0]);
  showTickTime(status);
  showBandwidth(status);
  map.actors = actors;
  map.looks = new Map(pools.map(({ name, kind }, index) => [name, { colour: colourAt(index), kind }]));
  map.names = new Map(clients.map((client) => [client.pawn, client.name]));
  map.draw();
  byId("map-note").textContent = actors.length < total ? `${actors.length} of ${total} actors` : `${total} actors`;
}

async function keepFresh() {
  try {
    if (!document.hidden) await refresh();
  } catch (error) {
    const locked = error instanceof Refusal && error.status === 401;
    showState(locked ? "needs the token" : error instanceof Refusal ? error.message : "unreachable", "bad");
    if (locked && !declinedToken) askForToken(error.message);
  }
  setTimeout(keepFresh, PERIOD_MS);
}

byId("sign-in").addEventListener("click", () => askForToken("It is kept until this tab is closed."));
byId("token-cancel").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => {
  declinedToken = sessionStorage.getItem(TOKEN_KEY) === null;
  retry = null;
});
byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const token = tokenInput.value.trim();
  tokenInput.value = "";
  if (!/^[!-~]+$/.test(token)) {
    byId("token-why").textContent = "A token has only visible ASCII characters.";
    return;
  }
  sessionStorage.setItem(TOKEN_KEY, token);
  retry?.();
  dialog.close();
});

byId("reload").addEventListener("click", () => command(async () => {
  /** @type {Record<string, string[] | boolean>} */
  const changes = await (await call("reload", {})).json();
  const lines = Object.entries(changes).flatMap(([what, names]) =>
    Array.isArray(names) ? (names.length > 0 ? [`${what.replace("_", " ")}: ${names.join(", ")}`] : []) : names ? [what] : []);
  return `Reloaded; ${lines.join("; ") || "nothing has changed"}.`;
}));

byId("drain").addEventListener("click", () => {
  const cancel = statuses.at(-1)?.draining ?? false;
  if (!cancel && !confirm("Admit no new players, and stop the server when the last has left?")) return;
  command(async () => {
    await call("drain", { cancel });
    return cancel ? "New players are admitted again." : "Draining.";
  });
});

byId("advice").addEventListener("click", () => command(async () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await call("advice.csv")).blob());
  link.download = "pool-sizes.csv";
  link.click();
  URL.revokeObjectURL(link.href);
  return "Give pool-sizes.csv to tidepool-server --pool-sizes.";
}));

byId("clients").addEventListener("click", (event) => {
  const button = /** @type {HTMLElement} */ (event.target).closest("button");
  const client = rosters.at(-1)?.find(({ player }) => player === button?.closest("tr")?.dataset.player);
  if (!button || !client) return;
  if (button.className === "name") return select(client.pawn);
  if (!confirm(`Kick ${JSON.stringify(client.name)}?`)) return;
  command(async () => {
    await call("kick", { player: client.player });
    return `Kicked ${JSON.stringify(client.name)}.`;
  });
});

addEventListener("resize", () => map.draw());
keepFresh();
