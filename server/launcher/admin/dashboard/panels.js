// The tables, the legends and the inspector. Whatever the server says goes in as text, never as markup.
import { byteRate, colourAt, milliseconds } from "./charts.js";

const MOST_CLIENT_ROWS = 200;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Isolated, so that a name that runs right to left cannot reorder what is beside it.
 * @param {string} text
 */
function foreign(text) {
  return make("bdi", "", text);
}

/** @param {string} colour */
function swatch(colour) {
  const square = make("i", "swatch");
  square.style.background = colour;
  return square;
}

/**
 * @param {HTMLElement} list
 * @param {Series[]} layers
 * @param {(value: number) => string} wording
 */
export function showLegend(list, layers, wording) {
  list.replaceChildren(...layers.map(({ name, colour, values }) =>
    make("li", "", swatch(colour), foreign(name), " ", make("span", "dim", wording(values.at(-1) ?? 0)))));
}

/**
 * Active actors and the high water, against a mark at the warm size.
 * @param {Pool} pool
 * @param {string} colour
 */
function occupancy(pool, colour) {
  const whole = Math.max(pool.size, pool.high_water, 1);
  const bar = make("div", "bar");
  for (const [kind, count] of Object.entries({ high: pool.high_water, active: pool.active, size: pool.size })) {
    const part = bar.appendChild(make("i", kind));
    part.style.width = `${(100 * count) / whole}%`;
    if (kind !== "size") part.style.background = colour;
  }
  return bar;
}

/** @param {Pool[]} pools */
export function showPools(pools) {
  byId("pools").replaceChildren(...pools.map((pool, index) => {
    const grows = pool.advised_size > pool.size || pool.advised_max > pool.max;
    const advice = pool.advised_max === pool.max ? `${pool.advised_size}` : `${pool.advised_size}, max ${pool.advised_max}`;
    return make("tr", "",
      make("td", "", swatch(colourAt(index)), foreign(pool.name)),
      make("td", "", occupancy(pool, colourAt(index))),
      ...[pool.active, pool.high_water, pool.size, pool.max].map((count) => make("td", "", `${count}`)),
      make("td", pool.overflows > 0 ? "warn" : "dim", `${pool.overflows}`),
      make("td", pool.refusals > 0 ? "bad" : "dim", `${pool.refusals}`),
      pool.high_water === 0 ? make("td", "dim", "unused") : make("td", grows ? "warn" : "", advice));
  }));
}

/** @param {GameClient} client */
function whereabouts(client) {
  if (client.address === null || client.silence > 2) return make("span", "bad", `silent for ${client.silence.toFixed(0)} s`);
  return client.loading ? make("span", "warn", "loading") : client.address;
}

/**
 * A row stays while its player does, so that its buttons keep the focus and never lose a click.
 * @param {GameClient[]} clients
 * @param {GameClient[]} earlier Rates are since then.
 */
export function showClients(clients, earlier) {
  const body = /** @type {HTMLTableSectionElement} */ (byId("clients"));
  const before = new Map(earlier.map((client) => [client.player, client]));
  const rows = new Map(Array.from(body.rows, (row) => [row.dataset.player, row]));
  for (const client of clients.slice(0, MOST_CLIENT_ROWS)) {
    let row = rows.get(client.player);
    rows.delete(client.player);
    if (row === undefined) {
      row = body.insertRow();
      row.dataset.player = client.player;
      for (const first of [make("button", "name", foreign("")), "", "", "", "", make("button", "kick", "Kick")])
        row.insertCell().append(first);
    }
    const known = before.get(client.player);
    const was = known && known.age < client.age ? known : { age: 0, bytes_sent: 0, state_packets: 0, lost_packets: 0 };
    const loss = Math.min((client.lost_packets - was.lost_packets) / Math.max(client.state_packets - was.state_packets, 1), 1);
    const [name, address, roundTrip, lost, sent] = row.cells;
    const label = /** @type {HTMLElement} */ (name.querySelector("bdi"));
    if (label.textContent !== client.name) label.textContent = name.title = client.name;
    address.replaceChildren(whereabouts(client));
    roundTrip.textContent = client.round_trip === null ? "" : milliseconds(client.round_trip);
    lost.replaceChildren(make("span", loss > 0.05 ? "bad" : "", `${(loss * 100).toFixed(1)}%`));
    sent.textContent = byteRate((client.bytes_sent - was.bytes_sent) / Math.max(client.age - was.age, 0.001));
  }
  for (const gone of rows.values()) gone.remove();
  byId("clients-note").textContent =
    clients.length > MOST_CLIENT_ROWS ? `the first ${MOST_CLIENT_ROWS} of ${clients.length}` : `${clients.length}`;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function wordFor(value) {
  if (value === null) return "none";
  if (Array.isArray(value)) return value.map(wordFor).join(", ");
  if (typeof value === "object") return Object.entries(value).map(([key, each]) => `${key} ${wordFor(each)}`).join(", ");
  return typeof value === "number" && !Number.isInteger(value) ? value.toFixed(2) : String(value);
}

/**
 * @param {string} title
 * @param {[string, unknown][]} facts
 */
function factList(title, facts) {
  if (facts.length === 0) return [];
  const lines = facts.flatMap(([name, value]) => [make("dt", "", foreign(name)), make("dd", "", foreign(wordFor(value)))]);
  return [make("h3", "", foreign(title)), make("dl", "", ...lines)];
}

/** @param {InspectedActor | string} actor Or why there is none. */
export function showInspector(actor) {
  if (typeof actor === "string") return byId("inspector").replaceChildren(make("span", "dim", actor));
  const { owner_name: owner, team, position, age, visibility, ai } = actor;
  byId("inspector").replaceChildren(
    ...factList(`${actor.pool}[${actor.index}] life ${actor.generation}`,
      Object.entries({ owner, team, position, age: `${age.toFixed(1)} s`, visibility, ...ai })),
    ...factList("Init states", actor.init_states.map(({ feature, state, next, waits_for: reason }) =>
      [feature, next === null ? state : `${state || "none"}; ${next} waits for ${reason}`])),
    ...factList("Fields", Object.entries(actor.fields)),
    ...factList("Parts", actor.parts.map((part) => [part.socket || "root", part.class])),
    ...Object.entries(actor.lists).flatMap(([name, list]) =>
      factList(`${name} (${list.size})`, list.items.map((item, index) => [`${index + 1}`, item]))),
    ...factList("Asset", actor.asset === "" ? [] : [["path", actor.asset]]));
}
