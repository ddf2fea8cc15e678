#include "server/replication/event_router.hpp"

namespace tidepool::detail {

void EventRouter::remove(const ClientReplicator& replicator) {
  if (ClientReplicator*& listed = replicators_[replicator.player().index()]; listed == &replicator) listed = nullptr;
}

void EventRouter::address(Replicas& replicas) {
  pages_.clear();
  for (const EventQueue::QueuedEvent& event : event_queue_.outgoing()) {
    if (event.about == nullptr) continue;
    replicas.of(*event.about).for_each_listing([this](const Listing& listing) { pages_.push_back(listing.page); });
    pages_.push_back(nullptr);
  }
}

void EventRouter::gather_readers(std::size_t& next_page) {
  recipients_.clear();
  const std::size_t first = next_page;
  for (; pages_[next_page] != nullptr; ++next_page) {
    for (const Page::Reader& reader : pages_[next_page]->readers) {
      if (!reader.replicator->outside_level()) recipients_.push_back(reader.replicator);
    }
  }
  if (next_page++ - first < 2) return;
  std::ranges::sort(recipients_);
  recipients_.erase(std::unique(recipients_.begin(), recipients_.end()), recipients_.end());
}

void EventRouter::deliver(Tick now) {
  std::size_t next_page = 0;
  for (const EventQueue::QueuedEvent& event : event_queue_.outgoing()) {
    std::span<ClientReplicator* const> recipients = replicators_;
    if (event.about != nullptr) {
      gather_readers(next_page);
      recipients = recipients_;
    } else if (event.only) {
      recipients = recipients.subspan(event.only.index(), 1);
    }
    for (ClientReplicator* replicator : recipients) {
      if (replicator == nullptr || (event.only && replicator->player() != event.only)) continue;
      replicator->post(event_queue_.record(event), event.reliable, now);
    }
  }
}

}  // namespace tidepool::detail
