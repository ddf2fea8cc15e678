// Which of a feed's arrays go first when not all can, and which wait for being far away.
#include "server/replication/client_replicator.hpp"

namespace tidepool::detail {
namespace {

/// An array at the edge of the view counts this much less than one at the eye.
constexpr float kFarthestDivisor = 4;
/// A holder goes before its lists, which are of no use without it.
constexpr float kListShare = 0.9F;
/// About what a patch takes for an actor that has moved.
constexpr std::size_t kUsualUpdateBytes = 15;

}  // namespace

bool ClientReplicator::is_own(std::uint32_t handle) const {
  const Page* page = readings_[handle].page;
  return page != nullptr && (page == focus_.pawn_page || page->urgency == Urgency::first);
}

float ClientReplicator::distance_to(const Page& page) const {
  const std::optional<Vec3>& centre = page.group->region->centre;
  return centre ? length(Vec3{centre->x - focus_.eye.x, centre->y - focus_.eye.y, 0}) : 0;
}

/// Each class of urgency counts four times the one below.
float ClientReplicator::weight_of(const Page* page) const {
  const auto weight = [](Urgency urgency) { return static_cast<float>(1 << 2 * static_cast<int>(urgency)); };
  if (page == nullptr) return weight(Urgency::first);
  if (page == focus_.pawn_page) return 4 * weight(Urgency::first);
  const float remoteness = std::min(distance_to(*page) / shared_.view_reach, 1.0F);
  return weight(page->urgency) * (page->group->filter.list != 0 ? kListShare : 1) /
         (1 + (kFarthestDivisor - 1) * remoteness);
}

void ClientReplicator::order_due(Tick now, bool tight) {
  if (tight) {
    // Waiting counts without limit, so nothing waits for ever.
    for (const std::uint32_t handle : shared_.due) {
      PageSubscription& reading = readings_[handle];
      reading.rank = weight_of(reading.page) * (static_cast<float>(reading.waited) + 1);
    }
    std::ranges::sort(shared_.due, {},
                      [this](std::uint32_t handle) { return std::pair(-readings_[handle].rank, handle); });
  } else if (flight_.lossy(now)) {
    // A link that is slower than the budget drops the end of each frame, so the oldest news must not always be there.
    std::ranges::sort(shared_.due, {},
                      [this](std::uint32_t handle) { return std::pair(readings_[handle].owed, handle); });
  }
}

bool ClientReplicator::waits_for_distance(const PageSubscription& reading, Tick now) const {
  // All of a client's far cells go in one tick, which makes it complete. Clients take turns.
  if (far_ticks_ == 1 || (now + player_.index()) % far_ticks_ == 0) return false;
  const Page& page = *reading.page;
  if (reading.sent == kNoKey || &page == focus_.pawn_page || distance_to(page) <= far_distance_) return false;
  if (reading.distant) return true;
  // Where few lines change, the steps are smaller than a patch would be, and waiting would only make them late.
  const std::size_t step_bytes = page.array.latest_step().bytes.size();
  return reading.waited == 0 && step_bytes * far_ticks_ > page.array.moving_count() * kUsualUpdateBytes;
}

}  // namespace tidepool::detail
