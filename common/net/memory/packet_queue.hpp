// The packets on their way to one end of a memory link, and the buffers that hold their bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/base/ring.hpp"
#include "common/net/limits.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::detail {

struct LinkPacket {
  enum class Kind : std::uint8_t { state, control, injected_control, connect, accept, close };

  Kind kind = Kind::state;
  PeerId peer = 0;
  std::vector<std::uint8_t> bytes{};
  Time due{};
  std::uint64_t order = 0;  ///< Set by the queue, to break ties of `due`.
};

/// Keeps used buffers, so that a warm link does not allocate.
class BufferPool {
 public:
  std::vector<std::uint8_t> copy(std::span<const std::uint8_t> bytes) {
    std::vector<std::uint8_t> buffer;
    if (spare_.empty()) {
      buffer.reserve(std::max(kMaxDatagram, bytes.size()));
    } else {
      buffer = std::move(spare_.back());
      spare_.pop_back();
    }
    buffer.assign(bytes.begin(), bytes.end());
    return buffer;
  }

  void recycle(std::vector<std::uint8_t> buffer) {
    if (buffer.capacity() >= kMaxDatagram && buffer.capacity() <= kLargestKept) spare_.push_back(std::move(buffer));
  }

 private:
  static constexpr std::size_t kLargestKept = std::size_t{64} << 10;

  std::vector<std::vector<std::uint8_t>> spare_;
};

/// Yields packets by due time. Those pushed in that order, as all are on a steady link, take constant time.
class PacketQueue {
 public:
  void push(LinkPacket packet) {
    packet.order = pushed_++;
    if (in_order_.empty() || in_order_.back().due <= packet.due) {
      in_order_.push_back(std::move(packet));
    } else {
      reordered_.push_back(std::move(packet));
      std::push_heap(reordered_.begin(), reordered_.end(), later);
    }
  }

  [[nodiscard]] bool empty() const { return in_order_.empty() && reordered_.empty(); }
  [[nodiscard]] std::uint64_t pushed() const { return pushed_; }

  /// The next packet, if it is due by `now` and was among the first `limit` pushed.
  std::optional<LinkPacket> pop(Time now, std::uint64_t limit) {
    if (empty()) return std::nullopt;
    const bool overtakes = !reordered_.empty() && (in_order_.empty() || later(in_order_.front(), reordered_.front()));
    const LinkPacket& next = overtakes ? reordered_.front() : in_order_.front();
    if (next.due > now || next.order >= limit) return std::nullopt;
    return overtakes ? pop_reordered() : pop_in_order();
  }

 private:
  static bool later(const LinkPacket& a, const LinkPacket& b) {
    return a.due != b.due ? a.due > b.due : a.order > b.order;
  }

  LinkPacket pop_reordered() {
    std::pop_heap(reordered_.begin(), reordered_.end(), later);
    LinkPacket packet = std::move(reordered_.back());
    reordered_.pop_back();
    return packet;
  }

  LinkPacket pop_in_order() {
    LinkPacket packet = std::move(in_order_.front());
    in_order_.pop_front();
    return packet;
  }

  Ring<LinkPacket> in_order_;
  std::vector<LinkPacket> reordered_;  ///< A heap of the packets that are due before one that was pushed earlier.
  std::uint64_t pushed_ = 0;
};

}  // namespace tidepool::detail
