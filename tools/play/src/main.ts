// The play page: asks for a name, joins the server that it came from, and says why a match has ended.
import { Disconnect, connect, openReplay, type Client } from "@tidepool/client";
import { element } from "./dom.js";
import { playMatch } from "./match.js";
import { headlineOf } from "./words.js";

const door = element<HTMLFormElement>("door"), name = element<HTMLInputElement>("name"), play = element<HTMLButtonElement>("play");

/** Moves a link's token out of the address bar, where it would be shared with a screenshot. This tab keeps it. */
function takeToken(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  if (token !== sessionStorage.getItem("token")) sessionStorage.clear();
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.search);
}

function showDoor(headline: string, detail: string): void {
  element("headline").textContent = headline;
  element("detail").textContent = detail;
  element("match").hidden = true;
  door.hidden = play.disabled = false;
}

async function run(start: () => Promise<Client>): Promise<void> {
  showDoor("Joining…", "");
  play.disabled = true;
  let end: unknown;
  try {
    const client = await start();
    // For the browser's console.
    Object.assign(window, { tidepool: client });
    door.hidden = true;
    if (!client.replay) sessionStorage.setItem("playing", "yes");
    end = await playMatch(client);
  } catch (error) {
    end = error;
  }
  // The rejoin key stays, since the server may still have the player.
  sessionStorage.removeItem("playing");
  const said = end instanceof Disconnect && end.reason === "left" ? "" : String((end as Error).message);
  showDoor(headlineOf(end), said.charAt(0).toUpperCase() + said.slice(1));
}

/** The name's longest start that fits the 63 bytes which a server takes. */
function fittedName(): string {
  const text = name.value.trim();
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(63)).read);
}

function join(): Promise<void> {
  const random = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const rejoinKey = sessionStorage.getItem("rejoinKey") ?? random();
  sessionStorage.setItem("rejoinKey", rejoinKey);
  localStorage.setItem("name", name.value);
  const url = new URL(".", location.href);
  url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  return run(() => connect({ url, name: fittedName(), token: sessionStorage.getItem("token"), rejoinKey }));
}

takeToken();
name.value = localStorage.getItem("name") ?? "";
addEventListener("hashchange", () => location.reload());
door.addEventListener("submit", (event) => {
  event.preventDefault();
  void join();
});
element<HTMLInputElement>("recording").addEventListener("change", function () {
  const [file] = this.files!;
  if (file && !play.disabled) void run(async () => openReplay(new Uint8Array(await file.arrayBuffer())));
  this.value = "";
});
// A page that was in a match when it was refreshed goes straight back.
if (sessionStorage.getItem("playing")) void join();
