// Runs the frames of one match or recording.
import type { Client, Disconnect } from "@tidepool/client";
import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { Hud } from "./hud.js";
import { ReplayBar } from "./replay_bar.js";
import { Tags } from "./tags.js";
import { View } from "./view.js";

/** Resolves with why it ended. If a frame throws, the client leaves, and this rejects. */
export async function playMatch(client: Client): Promise<Disconnect> {
  const over = new AbortController(), { signal } = over;
  let end: Disconnect | undefined;
  client.on("disconnect", (why) => {
    end = why;
    over.abort();
  });
  try {
    element("match").hidden = false;
    element("leave").addEventListener("click", () => client.close(), { signal });
    element("replay").hidden = !client.replay;
    const view = new View(client, signal), tags = new Tags(client);
    const bar = client.replay && new ReplayBar(client, client.replay, signal);
    const controls = client.replay ? undefined : new Controls(client, signal);
    const hud = new Hud(client, controls?.hints ?? []);
    while (!end) {
      client.poll();
      if (end) break;
      controls?.send(view.target);
      const followed = bar?.update() ?? client.viewedPawn;
      view.draw(followed);
      tags.update(view.camera);
      hud.update(followed);
      await new Promise(requestAnimationFrame);
    }
    return end;
  } finally {
    over.abort();
    client.close();
  }
}
