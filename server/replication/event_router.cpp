#include "server/replication/event_router.hpp"

namespace tidepool::detail {

void EventRouter::remove(const ClientReplicator& feed) {
  if (ClientReplicator*& listed = feeds_[feed.player().index()]; listed == &feed) listed = nullptr;
}

void EventRouter::address(Replicas& replicas) {
  pages_.clear();
  for (const EventQueue::QueuedEvent& letter : event_queue_.letters()) {
    if (letter.about == nullptr) continue;
    replicas.of(*letter.about).for_each_listing([this](const Listing& listing) { pages_.push_back(listing.page); });
    pages_.push_back(nullptr);
  }
}

void EventRouter::gather_readers(std::size_t& next_page) {
  recipients_.clear();
  const std::size_t first = next_page;
  for (; pages_[next_page] != nullptr; ++next_page) {
    for (const Page::Reader& reader : pages_[next_page]->readers) {
      if (!reader.feed->blind()) recipients_.push_back(reader.feed);
    }
  }
  if (next_page++ - first < 2) return;
  std::ranges::sort(recipients_);
  recipients_.erase(std::unique(recipients_.begin(), recipients_.end()), recipients_.end());
}

void EventRouter::deliver(Tick now) {
  std::size_t next_page = 0;
  for (const EventQueue::QueuedEvent& letter : event_queue_.letters()) {
    std::span<ClientReplicator* const> recipients = feeds_;
    if (letter.about != nullptr) {
      gather_readers(next_page);
      recipients = recipients_;
    } else if (letter.only) {
      recipients = recipients.subspan(letter.only.index(), 1);
    }
    for (ClientReplicator* feed : recipients) {
      if (feed == nullptr || (letter.only && feed->player() != letter.only)) continue;
      feed->post(event_queue_.record(letter), letter.reliable, now);
    }
  }
}

}  // namespace tidepool::detail
