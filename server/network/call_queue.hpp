// Calls between a transport and its user, kept with their bytes to be made later or on another thread.
#pragma once

#include <vector>

#include "tidepool/transport.hpp"

namespace tidepool::detail {

/// It keeps its memory, so a steady flow allocates nothing.
class CallQueue {
 public:
  enum class Kind : std::uint8_t {
    open,  ///< Its bytes are the peer's address.
    message,
    heard,  ///< A keep-alive came.
    close,
  };
  struct Call {
    Kind kind = Kind::message;
    Channel channel = Channel::control;
    CloseReason reason = CloseReason::closed;
    std::uint16_t max_datagram = 0;
    PeerId peer = 0;
    Time arrived{};
    std::size_t size = 0;
  };

  void reserve(std::size_t calls, std::size_t bytes) {
    calls_.reserve(calls);
    bytes_.reserve(bytes);
  }
  [[nodiscard]] bool empty() const { return calls_.empty(); }
  [[nodiscard]] std::size_t byte_count() const { return bytes_.size() + calls_.size() * sizeof(Call); }

  void add(Call call, std::span<const std::uint8_t> bytes = {}) {
    call.size = bytes.size();
    calls_.push_back(call);
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }
  /// Moves all of another's calls to its end.
  void take(CallQueue& other) {
    if (empty()) return std::swap(*this, other);
    other.drain([this](const Call& call, std::span<const std::uint8_t> bytes) { add(call, bytes); });
  }
  /// Calls `visit(call, bytes)` for each, oldest first, and empties it.
  template <class Visit>
  void drain(Visit visit) {
    const std::uint8_t* next = bytes_.data();
    for (const Call& call : calls_) {
      visit(call, std::span(next, call.size));
      next += call.size;
    }
    calls_.clear();
    bytes_.clear();
  }

 private:
  std::vector<Call> calls_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tidepool::detail
