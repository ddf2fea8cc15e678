# What a recording says of itself, in the packed encoding. docs/recordings.md has the rest of the file.
@0xc58e14b7a06f3d92;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("tidepool::proto");

struct RecordingHead {
  version @0 :Text;  # Of the Tidepool that wrote it.
  wholeWorld @1 :Bool;  # A server wrote it, and not a client.
  started @2 :Int64;  # Milliseconds since 1970.
}
