#include "server/replication/send_scheduler.hpp"

namespace tidepool::detail {
namespace {

/// A page at the edge of the view weighs this many times less than one at the viewpoint.
constexpr float kFarthestDivisor = 4;
/// A list weighs a little less than its holder, since it is of no use without the holder.
constexpr float kListWeight = 0.9F;
/// About what a catch-up snapshot takes for an actor that has moved.
constexpr std::size_t kUsualUpdateBytes = 15;
/// Often enough for a client's default limit on extrapolation.
constexpr int kConfirmationsPerSecond = 6;

}  // namespace

SendScheduler::SendScheduler(PlayerId player, const ServerSettings& settings, SubscriptionTable& subscriptions,
                             ReplicationContext& context)
    : player_(player),
      subscriptions_(subscriptions),
      context_(context),
      far_ticks_(far_ticks(settings, context.tick_rate())),
      far_distance_(settings.far_distance) {}

std::uint32_t SendScheduler::far_ticks(const ServerSettings& settings, int tick_rate) {
  return settings.far_distance > 0 ? std::max(static_cast<std::uint32_t>(settings.far_interval * tick_rate), 1U) : 1;
}

DueScan SendScheduler::find_due(bool behind, Tick now) {
  if (far_ticks_ > 1) update_focus();
  DueScan found{.settled = now};
  context_.due.clear();
  subscriptions_.for_each_pending([&](std::uint32_t handle) { scan(handle, found, behind, now); });
  return found;
}

void SendScheduler::scan(std::uint32_t handle, DueScan& found, bool behind, Tick now) {
  using Repeat = PageSubscription::Repeat;
  PageSubscription& subscription = subscriptions_[handle];
  const auto make_due = [&](std::size_t bytes) {
    found.bytes += (bytes + DueScan::kRecordOverhead) * (subscription.repeat != Repeat::nothing ? 2 : 1);
    context_.due.push_back(handle);
  };
  if (subscription.page == nullptr) {
    if (subscription.unsubscribe_due) make_due(subscriptions_.unsubscribe_record(handle, now).bytes.size());
  } else {
    const KeyedArray& array = subscription.page->array;
    const KeyedArray::Delta& delta = array.latest_delta();
    const Tick silence = now - std::max(subscription.sent, subscription.confirmed);
    if (subscription.acked >= delta.key) subscription.repeat = Repeat::nothing;
    if (subscription.sent < delta.key && waits_for_distance(subscription, now)) {
      subscription.repeat = Repeat::nothing;
      subscription.distant = found.holding = true;
    } else if (subscription.sent < delta.key || subscription.repeat != Repeat::nothing) {
      make_due(subscription.sent >= delta.base ? delta.bytes.size() : array.usual_bytes());
    } else if (behind && array.moving() && silence * kConfirmationsPerSecond >= context_.tick_rate()) {
      // A client that is behind cannot tell that this page is unchanged, and would soon stop extrapolating its actors.
      make_due(DueScan::kRecordOverhead);
    }
    if (subscription.acked >= delta.key) {
      subscription.owed = 0;
      found.busy |= array.moving();
      if (!array.moving()) subscriptions_.clear_pending(handle);
      return;
    }
    if (subscription.owed == 0) subscription.owed = delta.key;
  }
  found.busy = true;
  found.settled = std::min(found.settled, subscription.owed - 1);
}

bool SendScheduler::waits_for_distance(const PageSubscription& subscription, Tick now) const {
  // All of a client's far cells go in one tick, so that its mirror is complete then. Clients take turns.
  if (far_ticks_ == 1 || (now + player_.index()) % far_ticks_ == 0) return false;
  const Page& page = *subscription.page;
  if (subscription.sent == kNoKey || &page == focus_.pawn_page || distance_to(page) <= far_distance_) return false;
  if (subscription.distant) return true;
  // Where little changes, the deltas are smaller than a snapshot would be, and waiting would only make them late.
  const std::size_t delta_bytes = page.array.latest_delta().bytes.size();
  return subscription.waited == 0 && delta_bytes * far_ticks_ > page.array.moving_count() * kUsualUpdateBytes;
}

bool SendScheduler::is_own(std::uint32_t handle) const {
  const Page* page = subscriptions_[handle].page;
  return page != nullptr && (page == focus_.pawn_page || page->urgency == Urgency::first);
}

float SendScheduler::distance_to(const Page& page) const {
  const std::optional<Vec3>& centre = page.group->region->centre;
  return centre ? length(Vec3{centre->x - focus_.eye.x, centre->y - focus_.eye.y, 0}) : 0;
}

/// Each urgency weighs four times as much as the one below it.
float SendScheduler::weight_of(const Page* page) const {
  const auto weight = [](Urgency urgency) { return static_cast<float>(1 << 2 * static_cast<int>(urgency)); };
  if (page == nullptr) return weight(Urgency::first);
  if (page == focus_.pawn_page) return 4 * weight(Urgency::first);
  const float remoteness = std::min(distance_to(*page) / context_.view_reach, 1.0F);
  return weight(page->urgency) * (page->group->filter.list != 0 ? kListWeight : 1) /
         (1 + (kFarthestDivisor - 1) * remoteness);
}

void SendScheduler::sort_by_priority() {
  // Priority grows without limit while a page waits, so no page starves.
  for (const std::uint32_t handle : context_.due) {
    PageSubscription& subscription = subscriptions_[handle];
    subscription.rank = weight_of(subscription.page) * (static_cast<float>(subscription.waited) + 1);
  }
  std::ranges::sort(context_.due, {},
                    [this](std::uint32_t handle) { return std::pair(-subscriptions_[handle].rank, handle); });
}

void SendScheduler::sort_oldest_first() {
  std::ranges::sort(context_.due, {},
                    [this](std::uint32_t handle) { return std::pair(subscriptions_[handle].owed, handle); });
}

}  // namespace tidepool::detail
