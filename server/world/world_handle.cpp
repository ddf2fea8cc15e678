#include "server/world/world_handle.hpp"

#include <deque>
#include <utility>

namespace tidepool {
namespace detail {

WorldHandle& WorldHandle::create(WorldState& state) {
  static std::mutex mutex;
  // Never freed, even at exit, since a detached thread may still be running then.
  static auto& all = *new std::deque<WorldHandle>;
  const std::scoped_lock lock(mutex);
  return all.emplace_back(state);
}

Result<void> WorldHandle::add_posted(Work work) {
  if (!work) return Error{ErrorCode::invalid_argument, "posted work needs a callback"};
  const std::scoped_lock lock(mutex_);
  if (closed_) return Error{ErrorCode::refused, "the server has shut down, so the work would never run"};
  if (posted_.size() >= kMaxPosted)
    return Error{ErrorCode::limit_reached, std::to_string(kMaxPosted) + " posted calls are already waiting"};
  posted_.push_back(std::move(work));
  return {};
}

std::vector<WorldHandle::Work> WorldHandle::take_posted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(posted_, {});
}

void WorldHandle::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

}  // namespace detail

Result<void> World::post(std::function<void(World&)> work) {
  return static_cast<detail::WorldHandle&>(*this).add_posted(std::move(work));
}

}  // namespace tidepool
