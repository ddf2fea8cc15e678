#include "server/replication/packet_workers.hpp"

#include "server/replication/reserve_sizes.hpp"
#include "server/replication/subscription_table.hpp"

namespace tidepool::detail {

PacketWorkers::PacketWorkers(std::size_t workers, const ReplicationContext& context, std::function<void(Lane&)> work)
    : work_(std::move(work)), barrier_(static_cast<std::ptrdiff_t>(workers) + 1) {
  while (lanes_.size() <= workers) {
    Lane& lane = lanes_.emplace_back(Lane{context});
    lane.context.due.reserve(ReserveSizes::kHandles);
    lane.context.compaction_buffer.reserve(SubscriptionTable::kUnsubscribeBytes);
    if (workers > 0) lane.context.snapshot_mutex = &snapshot_mutex_;
  }
  try {
    while (threads_.size() < workers) {
      threads_.emplace_back([this, &lane = lanes_[threads_.size() + 1]] {
        for (barrier_.arrive_and_wait(); !stopping_; barrier_.arrive_and_wait()) {
          work_(lane);
          barrier_.arrive_and_wait();
        }
      });
    }
  } catch (...) {
    stop();
    throw;
  }
}

PacketWorkers::~PacketWorkers() { stop(); }

void PacketWorkers::stop() {
  stopping_ = true;
  // This thread also arrives for any worker that could not be started.
  barrier_.wait(barrier_.arrive(static_cast<std::ptrdiff_t>(lanes_.size() - threads_.size())));
}

void PacketWorkers::run() {
  if (threads_.empty()) return work_(lanes_.front());
  barrier_.arrive_and_wait();
  work_(lanes_.front());
  barrier_.arrive_and_wait();
  for (Lane& lane : lanes_) {
    for (std::size_t i = 0; i < lane.held.size(); ++i) {
      const auto [sink, events_of] = lane.held.header(i);
      events_of ? sink->send_events(*events_of, lane.held.bytes(i)) : sink->send_state(lane.held.bytes(i));
    }
    lane.held.clear();
  }
}

}  // namespace tidepool::detail
