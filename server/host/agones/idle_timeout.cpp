#include "server/host/agones/idle_timeout.hpp"

#include <algorithm>
#include <utility>

#include "common/base/text.hpp"

namespace tidepool::detail {

std::optional<std::string> IdleTimeout::judge(Time now, std::uint32_t players, std::uint32_t allocations) {
  if (std::exchange(allocations_, allocations) != allocations) allocated_at_ = now;
  if (players > 0) occupied_at_ = now;

  const auto over = [now](Time since, Time timeout) { return timeout > Time::zero() && now - since >= timeout; };
  const auto seconds = [](Time time) { return number(std::chrono::duration<double>(time).count()) + " s"; };
  // An allocation of a running match sends more players to it, and those who are here may leave before they come.
  const bool refilling = allocations_ > 1 && options_.join_timeout > Time::zero();
  const bool awaiting = allocated_at_ && (!occupied_at_ || refilling);
  if (awaiting && !over(*allocated_at_, options_.join_timeout)) return {};
  if (occupied_at_ && over(*occupied_at_, options_.empty_timeout))
    return "the server has been empty for " + seconds(options_.empty_timeout);
  if (awaiting && !occupied_at_) return "nobody joined within " + seconds(options_.join_timeout) + " of the allocation";
  return {};
}

bool IdleTimeout::ends_soon(Time now, std::uint32_t players) const {
  // News of an allocation takes a few seconds to go through Agones.
  constexpr Time kLeastNotice = std::chrono::seconds(5);
  IdleTimeout later = *this;
  return later.judge(now + std::max(options_.empty_timeout, kLeastNotice), players, allocations_).has_value();
}

}  // namespace tidepool::detail
