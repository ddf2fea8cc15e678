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
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Isolated, so that a name that runs right to left cannot reorder what is beside it.
 * @param {string} text
 */
export function foreign(text) {
  return make("bdi", "", text);
}

/**
 * Gives `parent` these children, and leaves alone what is the same, so that text can be selected and tips be read.
 * @param {Node} parent
 * @param {Node[]} children
 */
function patch(parent, children) {
  children.forEach((child, at) => {
    const present = parent.childNodes[at];
    if (present === undefined) parent.appendChild(child);
    else if (present.cloneNode().isEqualNode(child.cloneNode())) patch(present, [...child.childNodes]);
    else parent.replaceChild(child, present);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/**
 * @param {string} id
 * @param {string} text
 */
export function showText(id, text) {
  patch(byId(id), text === "" ? [] : [new Text(text)]);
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
 * The whole bar is the pool's max. It shows the active actors, the high water, and a mark at the warm size.
 * @param {Pool} pool
 */
function occupancy(pool) {
  const share = (/** @type {number} */ count) => Math.min(count / Math.max(pool.max, 1), 1);
  const bar = make("span", "bar");
  for (const [kind, count] of Object.entries({ high: pool.high_water, active: pool.active, size: pool.size }))
    bar.appendChild(make("i", kind)).style.width = `${100 * share(count)}%`;
  const used = share(pool.active);
  return make("td", `use ${used >= 0.9 ? "bad" : used >= 0.75 ? "warn" : "calm"}`, bar, `${Math.floor(100 * used)}%`);
}

/** @param {Pool[]} pools */
export function showPools(pools) {
  patch(byId("pools"), pools.map((pool, index) => {
    const grows = pool.advised_size > pool.size || pool.advised_max > pool.max;
    const advice = pool.advised_max === pool.max ? `${pool.advised_size}` : `${pool.advised_size}, max\u00a0${pool.advised_max}`;
    return make("tr", "",
      Object.assign(make("td", "", swatch(colourAt(index)), foreign(pool.name)), { title: pool.name }),
      occupancy(pool),
      ...[pool.active, pool.high_water, pool.size, pool.max].map((count) => make("td", "", `${count}`)),
      make("td", pool.overflows > 0 ? "warn" : "dim", `${pool.overflows}`),
      make("td", pool.refusals > 0 ? "bad" : "dim", `${pool.refusals}`),
      pool.high_water === 0 ? make("td", "dim", "unused") : make("td", grows ? "warn" : "", advice));
  }));
}

/** @param {GameClient} client */
function whereabouts(client) {
  if (client.address === null || client.silence > 2) return make("span", "bad", `silent for ${client.silence.toFixed(0)} s`);
  return client.loading ? make("span", "warn", "loading") : make("span", "", client.address);
}

/**
 * A row stays while its player does, so that its buttons keep the focus and never lose a click.
 * @param {GameClient[]} clients
 * @param {GameClient[]} earlier Rates are since then.
 * @param {string} search Only those with this in their name, address or id are shown.
 * @param {string} [selected] A player.
 */
export function showClients(clients, earlier, search, selected) {
  const sought = search.trim().toLowerCase();
  const found = clients.filter(({ name, address, player }) =>
    player === sought || name.toLowerCase().includes(sought) || address?.includes(sought));
  const body = /** @type {HTMLTableSectionElement} */ (byId("clients"));
  const before = new Map(earlier.map((client) => [client.player, client]));
  const rows = new Map(Array.from(body.rows, (row) => [row.dataset.player, row]));
  const shown = found.slice(0, MOST_CLIENT_ROWS);
  const staying = new Set(shown.map(({ player }) => player));
  for (const [player, row] of rows) if (!staying.has(player ?? "")) row.remove();
  for (const [at, client] of shown.entries()) {
    let row = rows.get(client.player);
    if (row === undefined) {
      row = body.insertRow(at);
      row.dataset.player = client.player;
      for (const first of [make("button", "name", foreign("")), "", "", "", "", make("button", "kick", "Kick")])
        row.insertCell().append(first);
    }
    row.classList.toggle("selected", client.player === selected);
    const known = before.get(client.player);
    const was = known && known.age < client.age ? known : { age: 0, bytes_sent: 0, state_packets: 0, lost_packets: 0 };
    const loss = Math.min((client.lost_packets - was.lost_packets) / Math.max(client.state_packets - was.state_packets, 1), 1);
    const [name, address, roundTrip, lost, sent] = row.cells;
    const label = /** @type {HTMLElement} */ (name.querySelector("bdi"));
    if (label.textContent !== client.name) label.textContent = name.title = client.name;
    patch(address, [whereabouts(client)]);
    roundTrip.textContent = client.round_trip === null ? "" : milliseconds(client.round_trip);
    lost.replaceChildren(make("span", loss > 0.05 ? "bad" : "", `${(loss * 100).toFixed(1)}%`));
    sent.textContent = byteRate((client.bytes_sent - was.bytes_sent) / Math.max(client.age - was.age, 0.001));
  }
  showText("clients-note", shown.length < clients.length ? `${shown.length} of ${clients.length}` : `${clients.length}`);
  showText("clients-rest", shown.length < found.length ? `Search to find the other ${found.length - shown.length}.`
    : shown.length > 0 ? "" : clients.length > 0 ? "No player matches." : "Nobody is playing.");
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

/** @param {InspectedActor} actor */
function actorFacts(actor) {
  const { id, owner_name: owner, team, position, age, visibility, ai } = actor;
  return [
    ...factList(`${actor.pool}[${actor.index}] generation ${actor.generation}`,
      Object.entries({ id, owner, team, position, age: `${age.toFixed(1)} s`, visibility, ...ai })),
    ...factList("Init states", actor.init_states.map(({ feature, state, next, waits_for: reason }) =>
      [feature, next === null ? state : `${state || "none"}; ${next} waits for ${reason}`])),
    ...factList("Fields", Object.entries(actor.fields)),
    ...factList("Parts", actor.parts.map((part) => [part.socket || "root", part.class])),
    ...Object.entries(actor.lists).flatMap(([name, list]) =>
      factList(`${name} (${list.size})`, list.items.map((item, index) => [`${index + 1}`, item]))),
    ...factList("Asset", actor.asset === "" ? [] : [["path", actor.asset]]),
  ];
}

/**
 * @param {InspectedActor | string} actor Or why there is none.
 * @param {GameClient} [client] Whose pawn it is.
 */
export function showInspector(actor, client) {
  patch(byId("inspector"), [
    ...(client ? factList(client.name, [["player", client.player], ["address", client.address]]) : []),
    ...(typeof actor === "string" ? [make("p", "dim", actor)] : actorFacts(actor)),
  ]);
}
