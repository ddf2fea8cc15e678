// Lets a session resume on a new connection: counts the control messages received, and keeps those sent until they are
// acknowledged.
#pragma once

#include <variant>

#include "common/codec/byte_log.hpp"

namespace tidepool::detail {

class ControlLog {
 public:
  /// Beyond this it keeps nothing more, and the session goes on but cannot be resumed.
  static constexpr std::size_t kMaxBytes = 8 << 20, kMaxMessages = 1 << 16;

  ControlLog() { start_over(); }

  void keep(ByteView message) {
    ++sent_;
    whole_ = whole_ && kept_.byte_count() + message.size() <= kMaxBytes && kept_.size() < kMaxMessages;
    if (whole_) kept_.push_back({}, message);
    if (!whole_ && !kept_.empty()) kept_ = {};
    large_ |= kept_.byte_count() > 16 * kUsualBytes;
  }
  /// Drops the messages that the other side has received. False if `count` is more than was sent, or less than before.
  [[nodiscard]] bool acknowledge(std::uint64_t count) {
    if (count > sent_ || count < acknowledged_) return false;
    for (; acknowledged_ < count; ++acknowledged_) {
      if (whole_) kept_.pop_front();
    }
    if (large_ && kept_.empty()) start_over();
    return true;
  }
  /// Whether `resend` has all that is not acknowledged.
  [[nodiscard]] bool whole() const { return whole_; }
  template <class Send>
  void resend(Send send) const {
    for (std::size_t i = 0; i < kept_.size(); ++i) send(kept_.bytes(i));
  }

  /// True if it is time to tell the other side the count.
  [[nodiscard]] bool count_received(ByteView message) {
    untold_bytes_ += message.size() + kUsualBytes / kUsualMessages;
    ++received_;
    if (untold_bytes_ < kUsualBytes / 4) return false;
    untold_bytes_ = 0;
    return true;
  }
  [[nodiscard]] std::uint64_t received() const { return received_; }

 private:
  static constexpr std::size_t kUsualBytes = 8 << 10, kUsualMessages = 128;

  /// Frees the memory that a large message, such as a level's mesh, made it take.
  void start_over() {
    kept_ = {};
    kept_.reserve(kUsualMessages, kUsualBytes);
    large_ = false;
  }

  ByteLog<std::monostate> kept_;
  std::uint64_t sent_ = 0;
  std::uint64_t acknowledged_ = 0;
  std::uint64_t received_ = 0;
  std::size_t untold_bytes_ = 0;
  bool whole_ = true;
  bool large_ = false;
};

}  // namespace tidepool::detail
