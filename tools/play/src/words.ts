// What a player is told when they cannot join, or a match ends. The SDK's own message goes under it.
import { Disconnect, TidepoolError } from "@tidepool/client";

const NEW_LINK = "Ask for a new link.";
const BY_REASON: Record<string, string> = {
  left: "You have left the match.",
  unreachable: "The server cannot be reached. It may be down, or may not admit this page.",
  timed_out: "The link to the server was lost.",
  closed: "The server closed the connection.",
  version_mismatch: "This page is of another version than the server. Reload it.",
  build_mismatch: "This game admits only its own client, and not this page.",
  refused: "The game did not let you in.",
  server_full: "The match is full. Try again in a moment.",
  kicked: "You were removed from the match.",
  shutdown: "The server has stopped.",
  overloaded: "This page fell too far behind the server.",
  not_resumed: "The link was down for too long, and your place is gone.",
  token_required: "This match needs an invite. Open the whole link that you were sent.",
  token_invalid: `This link is not valid. ${NEW_LINK}`,
  token_expired: `This link has expired. ${NEW_LINK}`,
  token_used: `This link has been used already. ${NEW_LINK}`,
  wrong_server: `This link is for another server. ${NEW_LINK}`,
  replaced: "You are now playing in another tab, or on another device.",
  cut_short: "The recording ends here.",
  bad_recording: "The recording is damaged from here on.",
  transferred: "The game has moved on to another server, where this page cannot follow.",
};

export function headlineOf(end: unknown): string {
  if (end instanceof Disconnect) return BY_REASON[end.reason] ?? "The connection has ended.";
  if (end instanceof TidepoolError && end.code === "bad_file") return "That file is not a recording that this page can play.";
  // The page makes sure of every other option.
  if (end instanceof TidepoolError && end.code === "invalid_argument") return "This link is damaged. Copy all of it, or ask for a new one.";
  return "This browser could not run the game. It needs WebAssembly and WebGL 2.";
}
