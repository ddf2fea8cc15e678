// The panels around the view: the world's fields, the game's events, the scores, the pawn and the link.
import type { Actor, Client, FieldInfo, RecordInfo, Value } from "@tidepool/client";
import { element, make, setText } from "./dom.js";
import { healthOf, showHealth } from "./tags.js";

const REFRESH_MS = 200, NEWS_MS = 6000, MOST_NEWS = 4, MOST_ROWS = 10, MOST_FIELDS = 6;
const SHOWN_TYPES = ["int", "enum", "bool", "string", "player", "timestamp"];

export class Hud {
  private news: { text: string; until: number }[] = [];
  private last = { at: 0, bytes: 0, rate: 0 };
  private refreshed = 0;

  constructor(private readonly client: Client, hints: string[]) {
    setText(element("keys"), [...hints, "wheel zoom"].join(" · "));
    element("pawn").hidden = client.replay !== undefined;
    document.title = client.game.name;
    client.on("event", (name, members) => {
      const text = `${name}: ${this.describe(client.game.serverEvents.get(name)!, (field) => members[field], ", ")}`;
      this.news = [...this.news, { text, until: performance.now() + NEWS_MS }].slice(-MOST_NEWS);
    });
  }

  update(pawn: Actor | undefined): void {
    const { client } = this, now = performance.now();
    if (now < this.refreshed + REFRESH_MS) return;
    this.refreshed = now;
    setText(element("title"), [client.game.name, client.match.level].filter(Boolean).join(" · "));
    setText(element("world"), this.describe(client.game.world, (field) => client.world.fields[field], "\n"));
    setText(element("news"), this.news.filter(({ until }) => until > now).map(({ text }) => text).join("\n"));
    showHealth(element("health"), pawn && healthOf(client, pawn));
    const own = (field: string) => (pawn === client.pawn ? client.predictedField(field)! : pawn!.fields[field]);
    setText(element("fields"), pawn ? this.describe(pawn.info, own, " · ") : "Waiting for a pawn");
    this.showScores();
    this.showLink(now);
  }

  private text(field: FieldInfo, value: Value): string {
    if (field.type === "player") return this.client.findPlayer(value as bigint)?.name ?? "";
    if (field.type === "timestamp") return value ? `${Math.max(Math.ceil(this.client.secondsUntil(value as number)), 0)} s` : "";
    return String(value);
  }

  private describe({ fields }: RecordInfo, read: (field: string) => Value, between: string): string {
    const shown = [...fields.values()].filter(({ type }) => SHOWN_TYPES.includes(type)).slice(0, MOST_FIELDS);
    const pairs = shown.map((field) => [field.name.replaceAll("_", " "), this.text(field, read(field.name))]);
    return pairs.filter(([, text]) => text).map((pair) => pair.join(" ")).join(between);
  }

  /** From a list of the world that has a player in each item, or else from the players' own fields. */
  private showScores(): void {
    const { client } = this, whose = ({ fields }: RecordInfo) => [...fields.values()].find(({ type }) => type === "player")?.name;
    const numbers = ({ fields }: RecordInfo) => [...fields.values()].filter(({ type }) => type === "int").map(({ name }) => name).slice(0, 4);
    const list = [...client.game.world.lists.values()].find((one) => whose(one) && numbers(one).length > 0);
    const columns = numbers(list ?? client.game.player);
    const rows = list
      ? [...client.world.lists[list.name].values()].map((values) => ({ player: client.findPlayer(values[whose(list)!] as bigint), values }))
      : client.players.map((player) => ({ player, values: player.fields }));
    rows.sort((a, b) => Number(b.values[columns[0]] ?? 0) - Number(a.values[columns[0]] ?? 0));
    const own = client.player, shown = rows.filter(({ player }, rank) => rank < MOST_ROWS || player === own);
    element("scores").firstElementChild!.replaceChildren(
      make("tr", {}, ...["", ...columns].map((name) => make("th", {}, name))),
      ...shown.map(({ player, values }) => make("tr", { className: player === own ? "own" : "" },
        ...[`${player?.name ?? ""}${player?.away ? " (away)" : ""}`, ...columns.map((name) => String(values[name]))].map((text) => make("td", {}, text)))));
  }

  private showLink(now: number): void {
    const { roundTrip, loss, bytesReceived, corrections, silence } = this.client.stats, { at, bytes } = this.last;
    if (now >= at + 1000) this.last = { at: now, bytes: bytesReceived, rate: (bytesReceived - bytes) / (now - at) };
    const figures = `${Math.round(1000 * roundTrip)} ms · ${Math.round(100 * loss)}% lost · ${this.last.rate.toFixed(1)} kB/s · corrections ${corrections}`;
    setText(element("figures"), this.client.replay ? "" : figures);
    element("banner").hidden = this.client.state !== "resuming";
    setText(element("banner"), `The link to the server is lost. Trying to get back in… ${Math.round(silence)} s`);
  }
}
