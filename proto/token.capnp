# What a connect token says, in the packed encoding, before it is encrypted. docs/protocol.md has the rest.
@0xd3b71f6a92c4e085;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("tidepool::proto");

struct Claims {
  player @0 :Text;
  name @1 :Text;
  data @2 :Data;
  invite @3 :Bool;
  issued @4 :Int64;  # Milliseconds since 1970.
  lifetime @5 :UInt32;  # Seconds.
  server @6 :Text;  # The name of the one server that may admit it. Empty for any.
  match @7 :Text;  # The match that it joins, on a server that hosts many.
}
