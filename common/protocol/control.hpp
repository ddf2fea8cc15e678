// The messages of the reliable channel, as plain structs. Cap'n Proto stays behind this header.
#pragma once

#include <variant>

#include "common/codec/bits.hpp"
#include "tidepool/disconnect.hpp"
#include "tidepool/geometry.hpp"
#include "tidepool/manifest.hpp"
#include "tidepool/transport.hpp"
#include "tidepool/version.hpp"

namespace tidepool::detail {

inline constexpr std::size_t kMaxPayloadBytes = 4096;
inline constexpr std::size_t kMaxGoodbyeBytes = 1024;
/// The largest control message, packed or unpacked, from each side.
inline constexpr std::size_t kMaxClientMessageBytes = 8 << 10;
inline constexpr std::size_t kMaxServerMessageBytes = 4 << 20;

inline constexpr std::size_t kMinRejoinKeyBytes = 16, kMaxRejoinKeyBytes = 64;

struct Hello {
  std::uint16_t version = kProtocolVersion;
  std::string build{};
  std::string name{};
  Bytes payload{};
  bool resumable = false;
  Bytes private_token{};
  std::string rejoin_key{};
  std::string match{};
};

struct Welcome {
  std::uint16_t version = kProtocolVersion;
  PlayerId player{};
  std::uint16_t first_sequence = 0;
  Manifest manifest{};
  bool match_follows = false;
  Bytes secret{};
};

/// A secret for resuming has so many random bytes. After them comes the name of the match, if the server hosts many.
inline constexpr std::size_t kResumeSecretBytes = 16;

struct Resume {
  PlayerId player{};
  Bytes secret{};
  std::uint32_t attempt = 0;
  std::uint64_t received = 0;
};

struct Resumed {
  std::uint64_t received = 0;
};

struct Received {
  std::uint64_t count = 0;
};

struct Ready {
  std::uint32_t manifest_number = 0;
};

/// Reliable events.
struct Events {
  Tick tick = 0;
  ByteView records{};  ///< When decoded, they last until the codec's next call.
};

struct LevelMessage {
  std::string name{};
  std::string asset{};
  LevelMesh mesh{};
  bool solid = false;
  std::vector<LevelMesh> shapes{};
};

struct MatchStart {
  /// With this message both sides skip so many numbers of the client's unreliable events. A delayed event of the old
  /// match is then too far behind to be accepted.
  static constexpr std::uint16_t kSkippedEventNumbers = 1024;

  std::uint32_t number = 0;
  Tick after = 0;
};

struct Loaded {
  std::uint32_t match_number = 0;
};

/// A state packet that must arrive.
struct ReliableState {
  ByteView packet{};  ///< When decoded, it lasts until the codec's next call.
};

/// What a mesh takes in a message, and the most that leaves room for the rest and for packing.
inline std::size_t mesh_bytes(const LevelMesh& mesh) { return 12 * (mesh.vertices.size() + mesh.triangles.size()); }
inline constexpr std::size_t kMaxMeshBytes = 3 << 20;
inline constexpr std::size_t kMaxShapes = 1024;

using Control = std::variant<Hello, Welcome, Disconnect, Manifest, Ready, Events, LevelMessage, MatchStart, Loaded,
                             Resume, Resumed, Received, ReliableState>;

/// Encodes and decodes control messages. It keeps its buffers, so that the messages of a running game allocate
/// nothing.
class ControlCodec {
 public:
  /// Lasts until the next call.
  ByteView encode(const Control& message);
  /// Safe on any bytes. Fails with `bad_message`, also if the message unpacks to more than `max_bytes`.
  /// A manifest in it is not yet validated.
  Result<Control> decode(ByteView bytes, std::size_t max_bytes);

  /// The most records that a message can have without needing more memory.
  static constexpr std::size_t kBatchBytes = 4096;

 private:
  static constexpr std::size_t kWords = 2 * kBatchBytes / 8;

  std::vector<std::uint64_t> built_ = std::vector<std::uint64_t>(kWords);  ///< Zero between calls.
  std::vector<std::uint64_t> unpacked_ = std::vector<std::uint64_t>(kWords);
  Bytes packed_;
  Bytes records_;
};

Bytes encode(const Control& message);

/// Fails with `limit_reached` if clients would refuse the manifest for its size.
Result<void> check_sendable(const Manifest& manifest);

/// What a transport's reason means for a session.
Disconnect disconnect_for(CloseReason reason);

}  // namespace tidepool::detail
