// Tracks the arrays whose checksums disagree until the server has sent them whole, and paces the reports of them.
#pragma once

#include <map>

#include "common/base/token_bucket.hpp"
#include "common/protocol/client_packet.hpp"
#include "common/snapshot/block.hpp"

namespace tidepool::detail {

class DesyncTracker {
 public:
  /// A report can be lost, and its answer can be overtaken by a delta, so it is repeated until the array has come.
  static constexpr double kRepeatSeconds = 1;

  /// `since` is the key at which the array disagreed, or `kNoKey` now that it has come whole or left the view.
  void set(std::uint32_t handle, Tick since) {
    if (since == kNoKey) {
      open_.erase(handle);
      return;
    }
    open_[handle] = {.since = since};
    ++total_;
  }

  /// The report to send now, if any: the one that has been due for longest. `now` is in seconds, from zero.
  std::optional<Mismatch> next_report(double now) {
    const auto first = std::ranges::min_element(open_, {}, [](const auto& entry) { return entry.second.due; });
    if (first == open_.end() || first->second.due > now || !rate_.take(now)) return {};
    first->second.due = now + kRepeatSeconds;
    return Mismatch{first->first, first->second.since};
  }

  [[nodiscard]] std::size_t open() const { return open_.size(); }
  [[nodiscard]] std::uint64_t total() const { return total_; }

 private:
  struct Desync {
    Tick since = kNoKey;
    double due = 0;
  };

  std::map<std::uint32_t, Desync> open_;
  TokenBucket rate_{Mismatch::kPerSecond};
  std::uint64_t total_ = 0;
};

}  // namespace tidepool::detail
