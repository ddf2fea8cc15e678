# How a connection starts: Hello, then Welcome or Goodbye. Hello's version and Goodbye keep their places in every
# protocol version, so that a refusal can be read.
@0xa84c62e51f7d9b03;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("tidepool::proto");

using import "manifest.capnp".Manifest;

struct Hello {
  version @0 :UInt16;
  versionAgain @1 :UInt16;  # A server of protocol 1 needs both to say which version it refuses.
  build @2 :Text;
  name @3 :Text;
  payload @4 :Data;  # The game's own, for its admission rule.
  resumable @5 :Bool;  # The client can dial again.
  pass @6 :Data;  # The part of its connect token that is for the server. Empty if it has none.
  rejoinKey @7 :Text;  # The client's own secret. A later hello with it and the same pass takes over the player.
  match @8 :Text;  # The match to join, on a server that hosts many and has no key.
}

struct Welcome {
  version @0 :UInt16;
  player @1 :UInt64;
  firstSequence @2 :UInt16;  # Of the state packets.
  manifest @3 :Manifest;
  matchFollows @4 :Bool;  # The client has joined only once the Match has come too.
  secret @5 :Data;  # For Resume. Empty if the session cannot be resumed.
}

# In place of Hello, on a new connection. The answer is Resumed or Goodbye.
struct Resume {
  player @0 :UInt64;
  secret @1 :Data;
  attempt @2 :UInt32;  # Counts the session's resume attempts, so that a stale one is refused.
  received @3 :UInt64;  # As in Control.
}

struct Goodbye {
  reason @0 :UInt8;  # DisconnectReason
  message @1 :Text;
  address @2 :Text;  # Of the server to go on at, after a transfer.
  token @3 :Text;  # For that server.
}
