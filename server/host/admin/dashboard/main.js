// Asks the server twice a second, and shows what it says.
import { Failure, MATCH, callForJson, hasToken, keepToken, takeTokenFromLink } from "./calls.js";
import { CHART_POINTS, GREY, byteRate, colourAt, drawStack, milliseconds } from "./charts.js";
import { clearNotice, downloadAdvice, kickClient, reloadGame, tellOfRestart, toggleDrain } from "./commands.js";
import { WorldMap } from "./map.js";
import { showMatches } from "./matches.js";
import { byId, showClients, showInspector, showLegend, showPools, showText } from "./panels.js";

const PERIOD_MS = 500;
/** Clients' rates are over this many periods. */
const RATE_WINDOW = 10;
const CHARTED_POOLS = 5;
const WHERE_THE_TOKEN_IS = "Open the link that the server or tidepool-ctl dashboard prints, or give the token here.";

/** @type {Status[]} Of one run. */
let statuses = [];
/** @type {GameClient[][]} */
let rosters = [];
/** @type {Pool[]} */
let pools = [];
/** @type {{player?: string, actor?: string}} A player is followed from one pawn to the next. */
let selection = {};
/** @type {string | undefined} Why the run that is shown has stopped, if it said. */
let stopReason;
/** So that the operator is asked once when a token is refused, and can cancel. */
let hadToken = false;
const dialog = /** @type {HTMLDialogElement} */ (byId("token-dialog"));
const tokenInput = /** @type {HTMLInputElement} */ (byId("token"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const map = new WorldMap(/** @type {HTMLCanvasElement} */ (byId("map")), (actor) => {
  const client = rosters.at(-1)?.find(({ pawn }) => pawn !== null && pawn === actor);
  select(client ? { player: client.player } : { actor: actor ?? undefined });
});

/**
 * @param {string} state
 * @param {string} mood
 * @param {string} [why] Given if what the page shows is old. Its commands are then turned off.
 */
function showState(state, mood, why) {
  showText("state", state);
  byId("state").className = `pill ${mood}`;
  showText("why", why ?? "");
  document.body.classList.toggle("stale", why !== undefined);
  for (const button of document.querySelectorAll("button"))
    button.disabled = why !== undefined && button.matches("#reload, #drain, #advice, .kick");
  document.title = [state !== "running" && state, statuses.at(-1)?.game, "Tidepool"].filter(Boolean).join(" - ");
}

/** @param {string} why */
function askForToken(why) {
  showText("token-why", why);
  if (!dialog.open) dialog.showModal();
}

/** @param {typeof selection} chosen */
function select(chosen) {
  selection = chosen;
  showRoster();
  inspect().catch(() => {}); // The next refresh tells of a server that is away.
  if (chosen.player ?? chosen.actor) byId("inspector-panel").scrollIntoView({ block: "nearest" });
}

async function inspect() {
  const chosen = selection;
  const client = rosters.at(-1)?.find(({ player }) => player === chosen.player);
  const id = (map.selected = client?.pawn ?? chosen.actor ?? null);
  map.draw();
  const absence = client ? "The player has no pawn at the moment."
    : chosen.player ? "That player has left."
      : chosen.actor ? "That actor has gone." : "Click an actor on the map, or a player's name.";
  const actor = id === null ? absence : await callForJson(`actors/${id}`).catch((error) => {
    if (error.status === 404) return absence;
    throw error;
  });
  if (chosen === selection) showInspector(actor, client);
}

function showRoster() {
  showClients(rosters.at(-1) ?? [], rosters[0] ?? [], search.value, selection.player);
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
  showText("tick-note",
    `worst ${milliseconds(status.ticks.worst_lately)} of ${milliseconds(1 / status.tick_rate)}, ${status.ticks.late} late`);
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
  showText("bandwidth-note", `${byteRate(all.at(-1) ?? 0)} to all clients`);
}

/** @param {Status} status */
function showHeader(status) {
  showText("game", status.game);
  showState(status.draining ? `draining, ${status.clients} left` : "running", status.draining ? "warn" : "good");
  const recording = status.recording_error ? `recording stopped: ${status.recording_error}` : status.recording && "recording";
  showText("facts",
    [status.level, `match ${status.match}`, `tick ${status.tick}`, recording, `Tidepool ${status.version}`].filter(Boolean).join(" · "));
  byId("facts").className = status.recording_error ? "bad" : "dim";
  showText("refused", status.refused_joins > 0 ? `${status.refused_joins} refused` : "");
  showText("drain", status.draining ? "Stop draining" : "Drain");
}

function forgetRun() {
  if (statuses.length > 0) tellOfRestart();
  [statuses, rosters, selection, stopReason] = [[], [], {}, undefined];
}

async function refresh() {
  if (MATCH !== null) showMatches(await callForJson("matches"));
  /** @type {Status | HostStatus} */
  const status = await callForJson("status");
  if ("matches" in status) {
    showMatches(status);
    showState("no match yet", "", "A match starts when its first player joins, or with tidepool-ctl start-match.");
    return;
  }
  if (status.run !== statuses.at(-1)?.run) forgetRun();
  if (status.level !== statuses.at(-1)?.level) map.setLevel(await callForJson("level"));
  statuses = [...statuses.slice(-CHART_POINTS), status];
  showHeader(status);
  // A hidden tab shows only its title.
  if (document.hidden) return;

  /** @type {[{pools: Pool[]}, {clients: GameClient[]}, {actors: Actor[], total: number}]} */
  const [{ pools: allPools }, { clients }, { actors, total }] =
    await Promise.all([callForJson("pools"), callForJson("clients"), callForJson("actors?limit=3000")]);
  rosters = [...rosters.slice(-RATE_WINDOW), clients];
  pools = allPools;
  showPools(pools);
  showRoster();
  showTickTime(status);
  showBandwidth(status);
  map.actors = actors;
  map.looks = new Map(pools.map(({ name, kind }, index) => [name, { colour: colourAt(index), kind }]));
  map.names = new Map(clients.map((client) => [client.pawn, client.name]));
  showText("map-note", actors.length < total ? `${actors.length} of ${total} actors` : total === 1 ? "1 actor" : `${total} actors`);
  await inspect();
}

/** @param {Failure} failure */
function showFailure({ status, message, stopped }) {
  const sentence = (/** @type {string} */ text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
  if (status !== 0) stopReason = stopped;
  if (stopReason) {
    showState("stopped", "", sentence(stopReason));
  } else if (status === 0 && statuses.at(-1)?.draining) {
    showState("stopped", "", "The server was draining, and has gone.");
  } else {
    showState(status === 0 ? "unreachable" : "not running", "bad", sentence(message));
  }
}

function showSignedOut() {
  showState("needs the token", "bad", "");
  if (hadToken) askForToken(`The token was refused. A server that makes its own has a new one after each restart. ${WHERE_THE_TOKEN_IS}`);
  hadToken = false;
}

async function keepFresh() {
  hadToken ||= hasToken();
  try {
    if (hasToken()) await refresh();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    showFailure(error);
  } finally {
    if (!hasToken()) showSignedOut();
    setTimeout(keepFresh, PERIOD_MS);
  }
}

/**
 * @param {string} id
 * @param {(status: Status, target: HTMLElement) => void} act Is given the status that the operator sees.
 */
function onClick(id, act) {
  byId(id).addEventListener("click", (event) => {
    const status = statuses.at(-1);
    if (status) act(status, /** @type {HTMLElement} */ (event.target));
  });
}

onClick("reload", ({ run }) => reloadGame(run));
onClick("drain", toggleDrain);
onClick("advice", downloadAdvice);
onClick("clients", ({ run }, target) => {
  const button = target.closest("button");
  const client = rosters.at(-1)?.find(({ player }) => player === button?.closest("tr")?.dataset.player);
  if (!client) return;
  if (button?.className === "name") select({ player: client.player });
  else kickClient(run, client);
});
byId("dismiss").addEventListener("click", clearNotice);
search.addEventListener("input", showRoster);

byId("sign-in").addEventListener("click", () => askForToken(WHERE_THE_TOKEN_IS));
byId("token-cancel").addEventListener("click", () => dialog.close());
byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (keepToken(tokenInput.value.trim())) dialog.close();
  else askForToken("A token has only visible ASCII characters.");
  tokenInput.value = "";
});
// A new link that is pasted into this tab differs only in its fragment, so the page is not loaded again.
addEventListener("hashchange", () => takeTokenFromLink() && dialog.close());
addEventListener("resize", () => map.draw());

if (!takeTokenFromLink() && !hasToken()) askForToken(WHERE_THE_TOKEN_IS);
keepFresh();
