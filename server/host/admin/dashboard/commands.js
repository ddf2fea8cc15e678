// The operator's commands, and the notice that tells how each went.
import { Failure, call, callForJson } from "./calls.js";
import { byId, foreign, make } from "./panels.js";

const SUCCESS_SHOWN_MS = 6000;

let noticeTimer = 0;
let toldAt = 0;

export function clearNotice() {
  clearTimeout(noticeTimer);
  byId("notice").hidden = true;
}

/**
 * Good news goes by itself. Anything else stays until it is dismissed, or the next notice comes.
 * @param {Notice} notice
 */
function tell({ text, mood = "good", details = [] }) {
  clearNotice();
  byId("notice-text").replaceChildren(text, make("ul", "", ...details.map((line) => make("li", "", foreign(line)))));
  Object.assign(byId("notice"), { className: mood, hidden: false });
  toldAt = performance.now();
  if (mood === "good") noticeTimer = setTimeout(clearNotice, SUCCESS_SHOWN_MS);
}

/** It takes the place of what was said of the run before, but not of a failure that the restart has just caused. */
export function tellOfRestart() {
  const failedJustNow = byId("notice").className === "bad" && performance.now() - toldAt < SUCCESS_SHOWN_MS;
  if (!failedJustNow) tell({ text: "The server has restarted." });
}

/**
 * @param {string} name
 * @param {() => Promise<Notice>} action
 */
async function command(name, action) {
  tell({ text: `Waiting for ${name}…`, mood: "" });
  try {
    tell(await action());
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const refused = error instanceof Failure && error.status !== 0;
    tell({ text: refused ? `The server refused ${name}:` : `It is not known whether ${name} went through:`, mood: "bad", details: [message] });
  }
}

/**
 * Like each command that follows, it is given the run that the operator was looking at, and no other run acts on it.
 * @param {string} run
 */
export function reloadGame(run) {
  return command("the reload", async () => {
    /** @type {Reloaded} */
    const done = await callForJson("reload", { run });
    const named = { "resized": done.resized_pools, "cleared and rebuilt": done.rebuilt_pools, "added": done.added_pools, "spawners": done.spawners };
    const changes = Object.entries(named).filter(([, names]) => names.length > 0).map(([what, names]) => `${what} ${names.join(", ")}`);
    if (done.trees) changes.push("trees");
    if (done.warnings.length === 0) return { text: `Reloaded: ${changes.join("; ") || "nothing has changed"}.` };
    return { text: `Reloaded with warnings: ${changes.join("; ") || "no change took effect"}.`, mood: "warn", details: done.warnings };
  });
}

/** @param {Status} status */
export function toggleDrain(status) {
  const { run, clients, draining: cancel } = status;
  const question = clients === 0 ? "Nobody is playing, so the server will stop at once. Drain it?"
    : "Admit no new players, and stop the server when the last has left?";
  if (!cancel && !confirm(question)) return;
  command("the drain", async () => {
    await callForJson("drain", { run, cancel });
    return { text: cancel ? "New players are admitted again." : "The drain has begun." };
  });
}

/**
 * @param {string} run
 * @param {GameClient} client
 */
export function kickClient(run, { player, name, address }) {
  // Two players may have one name.
  if (!confirm(`Kick ${JSON.stringify(name)}${address ? `, at ${address}` : ""}?`)) return;
  command("the kick", async () => ({ text: `Kicked ${JSON.stringify((await callForJson("kick", { run, player })).name)}.` }));
}

export function downloadAdvice() {
  return command("the download", async () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([await call("advice.csv")], { type: "text/csv" }));
    link.download = "pool-sizes.csv";
    link.click();
    URL.revokeObjectURL(link.href);
    return { text: "Give pool-sizes.csv to tidepool-server --pool-sizes." };
  });
}
