#include "server/replication/courier.hpp"

namespace tidepool::detail {

void Courier::remove(const Feed& feed) {
  if (Feed*& listed = feeds_[feed.player().index()]; listed == &feed) listed = nullptr;
}

void Courier::address(Replicas& replicas) {
  pages_.clear();
  for (const Mail::Letter& letter : mail_.letters()) {
    if (letter.about == nullptr) continue;
    replicas.of(*letter.about).for_each_listing([this](const Listing& listing) { pages_.push_back(listing.page); });
    pages_.push_back(nullptr);
  }
}

void Courier::deliver(Tick now) {
  auto page = pages_.begin();
  for (const Mail::Letter& letter : mail_.letters()) {
    std::span<Feed* const> recipients = feeds_;
    if (letter.about != nullptr) {
      recipients_.clear();
      const auto first = page;
      for (; *page != nullptr; ++page) {
        for (const Page::Reader& reader : (*page)->readers) {
          if (!reader.feed->blind()) recipients_.push_back(reader.feed);
        }
      }
      if (page++ - first > 1) {
        std::ranges::sort(recipients_);
        recipients_.erase(std::unique(recipients_.begin(), recipients_.end()), recipients_.end());
      }
      recipients = recipients_;
    } else if (letter.only) {
      recipients = recipients.subspan(letter.only.index(), 1);
    }
    for (Feed* feed : recipients) {
      if (feed == nullptr || (letter.only && feed->player() != letter.only)) continue;
      feed->post(mail_.record(letter), letter.reliable, now);
    }
  }
}

}  // namespace tidepool::detail
