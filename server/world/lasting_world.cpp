#include "server/world/lasting_world.hpp"

#include <deque>
#include <utility>

namespace tidepool {
namespace detail {

LastingWorld& LastingWorld::create(WorldState& state) {
  static std::mutex mutex;
  // Not even at exit, which a detached thread can outlast.
  static auto& all = *new std::deque<LastingWorld>;
  const std::scoped_lock lock(mutex);
  return all.emplace_back(state);
}

Result<void> LastingWorld::add_posted(Work work) {
  if (!work) return Error{ErrorCode::invalid_argument, "posted work needs a callback"};
  const std::scoped_lock lock(mutex_);
  if (closed_) return Error{ErrorCode::refused, "the server has shut down, so the work would never run"};
  if (posted_.size() >= kMaxPosted)
    return Error{ErrorCode::limit_reached, std::to_string(kMaxPosted) + " posted calls are already waiting"};
  posted_.push_back(std::move(work));
  return {};
}

std::vector<LastingWorld::Work> LastingWorld::take_posted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(posted_, {});
}

void LastingWorld::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

}  // namespace detail

Result<void> World::post(std::function<void(World&)> work) {
  return static_cast<detail::LastingWorld&>(*this).add_posted(std::move(work));
}

}  // namespace tidepool
