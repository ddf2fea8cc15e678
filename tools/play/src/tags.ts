// The name and health bar over each actor that has either.
import type { Actor, Client } from "@tidepool/client";
import { toThree } from "@tidepool/client/three";
import type { Camera } from "three";
import { element, make, setText } from "./dom.js";

const MOST_TAGS = 100;

/** Its health now and when it is whole. Undefined if its pool has none. */
export function healthOf(client: Client, actor: Actor): [number, number] | undefined {
  const field = actor.info.fields.get(client.game.aliveField || "health");
  return field?.type === "int" ? [Number(actor.fields[field.name]), Number(field.initial) || field.max] : undefined;
}

export function showHealth(meter: HTMLMeterElement, health: [number, number] | undefined): void {
  meter.hidden = !health;
  if (health) Object.assign(meter, { max: health[1], low: health[1] / 3, high: health[1] / 1.5, optimum: health[1], value: health[0] });
}

export class Tags {
  private readonly tags: { root: HTMLElement; name: HTMLElement; meter: HTMLMeterElement }[] = [];

  constructor(private readonly client: Client) {
    element("tags").replaceChildren();
  }

  update(camera: Camera): void {
    const { client } = this, names = new Map(client.players.map((player) => [player.pawn, player.name]));
    const hasHealth = [...client.game.pools.values()].filter(({ fields }) => fields.has(client.game.aliveField || "health"));
    let used = 0;
    for (const actor of new Set([...names.keys(), ...hasHealth.flatMap(({ name }) => client.actors(name))])) {
      if (!actor?.active || used === MOST_TAGS) continue;
      const at = toThree(actor.position);
      at.y += Math.max(actor.info.height / 2, actor.info.radius) + 0.4;
      const { x, y, z } = at.project(camera);
      if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) continue;
      const { root, name, meter } = (this.tags[used++] ??= this.add());
      root.hidden = false;
      root.style.translate = `${((1 + x) * innerWidth) / 2}px ${((1 - y) * innerHeight) / 2}px`;
      setText(name, names.get(actor) ?? "");
      showHealth(meter, healthOf(client, actor));
    }
    for (const { root } of this.tags.slice(used)) root.hidden = true;
  }

  private add(): Tags["tags"][number] {
    const name = make("span"), meter = make("meter");
    return { root: element("tags").appendChild(make("div", { className: "tag" }, name, meter)), name, meter };
  }
}
