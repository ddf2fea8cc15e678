// Forward error correction: a parity packet is the XOR of a group of state packets, and rebuilds any one that is lost.
#pragma once

#include <array>
#include <vector>

#include "common/protocol/state_packet.hpp"

namespace tidepool::detail {

inline constexpr std::size_t kMaxParityGroup = 8;
/// A parity packet is this much longer than the longest packet of its group.
inline constexpr std::size_t kParityHeaderBytes = 6;

/// The server's end. The packets of a group have consecutive sequences.
class ParityWriter {
 public:
  /// Adds a packet to the group.
  void add(Sequence sequence, Tick tick, ByteView packet);
  /// Ends the group, and returns its parity packet, which lasts until the next `add`.
  ByteView finish();
  /// Ends the group with no parity.
  void clear() { count_ = 0; }

  [[nodiscard]] std::size_t count() const { return count_; }
  /// The tick of the group's first packet.
  [[nodiscard]] Tick began() const { return began_; }

 private:
  std::size_t count_ = 0;
  Sequence first_ = 0;
  Tick began_ = 0;
  std::size_t longest_ = 0;
  std::size_t lengths_ = 0;  ///< Their XOR.
  std::array<std::uint8_t, kMaxDatagramBytes> packet_{};
};

/// The client's end. It is safe on any bytes, and keeps nothing until the first parity packet has come.
class ParityReader {
 public:
  [[nodiscard]] static bool is_parity(ByteView packet);

  /// Give it every packet of the state channel. It returns a missing packet if it can now rebuild one, and otherwise no
  /// bytes. They last until the next call.
  ByteView take(ByteView packet);
  /// How many packets it has rebuilt that did not turn up later.
  [[nodiscard]] std::uint64_t rebuilt() const { return rebuilt_; }

 private:
  /// Room for a group, and for the packets that overtake its parity.
  static constexpr std::size_t kKept = 2 * kMaxParityGroup;

  struct Kept {
    std::uint16_t sequence = 0;
    std::size_t size = 0;  ///< Zero if it is empty.
    bool rebuilt = false;
    std::array<std::uint8_t, kMaxDatagramBytes> bytes{};
  };

  Kept& keep(std::uint16_t sequence, ByteView packet);
  ByteView rebuild();

  std::vector<Kept> kept_;
  std::vector<std::uint8_t> parity_;  ///< The newest parity packet, while it may yet be of use.
  std::uint64_t rebuilt_ = 0;
};

}  // namespace tidepool::detail
