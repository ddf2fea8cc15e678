// The controls of a recording: pause, seek, speed, and whom the camera follows.
import type { Actor, Client, Replay } from "@tidepool/client";
import { element, make, setText } from "./dom.js";

const clock = (seconds: number) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export class ReplayBar {
  private readonly seek = element<HTMLInputElement>("seek");
  private readonly follow = element<HTMLSelectElement>("follow");
  /** The player to follow, who may come again after a seek. */
  private chosen = "";
  private listed = "";

  constructor(private readonly client: Client, private readonly replay: Replay, signal: AbortSignal) {
    const speed = element<HTMLSelectElement>("speed");
    speed.value = "1";
    this.seek.max = String(replay.length);
    this.seek.addEventListener("input", () => replay.seek(this.seek.valueAsNumber), { signal });
    speed.addEventListener("change", () => (replay.speed = Number(speed.value)), { signal });
    this.follow.addEventListener("change", () => (this.chosen = this.follow.value), { signal });
    element("pause").addEventListener("click", () => {
      if (replay.atEnd) replay.seek(0);
      replay.paused = !replay.paused;
    }, { signal });
  }

  /** Returns the pawn to follow. */
  update(): Actor | undefined {
    const { client, replay } = this, { players } = client;
    if (!this.seek.matches(":active")) this.seek.valueAsNumber = replay.position;
    setText(element("clock"), `${clock(replay.position)} / ${clock(replay.length)}`);
    setText(element("pause"), replay.paused ? "Play" : "Pause");
    const followed = players.find(({ id }) => String(id) === this.chosen) ?? client.player ?? players[0];
    const ids = players.map(({ id }) => id).join();
    if (ids !== this.listed) this.follow.replaceChildren(...players.map((one) => make("option", { value: String(one.id), selected: one === followed }, one.name)));
    this.listed = ids;
    return followed?.pawn;
  }
}
