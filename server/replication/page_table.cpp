#include "server/replication/page_table.hpp"

#include "common/base/ticks.hpp"
#include "server/replication/client_replicator.hpp"

namespace tidepool::detail {
namespace {

/// Less room than this is not worth offering.
constexpr std::uint32_t kSmallestItemBytes = 6;

constexpr std::size_t kBusyPageBytes = 6 * kCacheLine;

constexpr std::size_t kUsualGroupPages = 16;
/// Half of a page: the rest of its room goes to the actors that have just gone.
constexpr std::size_t kActorsInPage = kArraySlots / 2;
/// As many as fit in what a page remembers, with a page's worth more.
constexpr std::size_t kGoneActors = 512, kGoneFromSmallPage = 32;

/// It keeps what it has grown to.
void grow_writer(BitWriter& writer, std::size_t bytes) {
  while (writer.bit_count() < 8 * bytes) writer.write(0, kWindowBits);
  writer.clear();
}

void add_reader(Page& page, ClientReplicator& feed, Tick now) {
  page.readers.push_back({&feed, feed.subscribe(page, now)});
}

}  // namespace

PageTable::PageTable(const Catalog& catalog, const ServerSettings& settings)
    : catalog_(catalog),
      grid_(catalog.manifest(), settings.cell_size),
      history_ticks_(whole_ticks(settings.history, catalog.manifest().tick_rate)),
      cells_(grid_.cell_count()),
      own_(settings.max_players),
      scratch_{.checksum_spacing = settings.checksum_spacing} {}

void PageTable::reserve(const Room& room) {
  const std::size_t cells = std::min(cells_.size(), Room::kMostCells);
  for (std::uint32_t index = 0; index < cells; ++index) cell(index).reserve(room.readers);
  everywhere_.reserve(room.readers);
  for (Region& region : own_) region.reserve(1);

  // A cell has pages for each priority. The pages of a list outlast its holder, while the next holder has its own.
  const std::size_t large =
      std::min(3 * (std::min(cells, room.actors) + 1) + room.actors / kActorsInPage, Room::kMostActorPages);
  const std::size_t small = std::min(2 * room.lists + room.readers, Room::kMostSmallPages);
  make_room(pages_, large, [&](Page& page) {
    page.readers.reserve(room.readers);
    page.satellites.reserve(2 * kArraySlots);
    page.array.reserve(kGoneActors, room.readers);
  });
  make_room(small_pages_, small, [&](Page& page) {
    page.readers.reserve(room.readers);
    page.satellites.reserve(kUsualGroupPages);
    page.array.reserve(kGoneFromSmallPage, std::min(room.readers, kUsualGroupPages));
  });
  make_room(groups_, large + small, [](Group& spare) {
    spare.pages.reserve(kUsualGroupPages);
    spare.open.reserve(kUsualGroupPages);
  });
  edited_.reserve(large + small);
  sweeps_.reserve(large + small);
  stirred_.reserve(2 * room.holders);
  constexpr std::size_t kUsualChangeBytes = 8, kLargestUsualBlock = 8192;
  grow_writer(scratch_.changes, room.lives * kUsualChangeBytes);
  grow_writer(scratch_.block, kLargestUsualBlock);
}

Region& PageTable::cell(std::uint32_t index) {
  if (!cells_[index]) cells_[index] = std::make_unique<Region>(Region{.centre = grid_.centre_of(index)});
  return *cells_[index];
}

void PageTable::dismiss_witness() {
  for (Store<Page>* store : {&pages_, &small_pages_}) {
    for (Page& page : store->all())
      std::erase_if(page.readers, [this](const Page::Reader& reader) { return reader.feed == witness_; });
  }
  witness_ = nullptr;
}

void PageTable::watch(Region& region, ClientReplicator& feed, Tick now) {
  region.watchers.push_back(&feed);
  for (const Group* group : region.groups) {
    if (!group->filter.admits(feed.player())) continue;
    for (Page* page : group->pages) {
      add_reader(*page, feed, now);
      for (DependentRegion* satellite : page->satellites) stir(*satellite);
    }
  }
}

void PageTable::unwatch(Region& region, ClientReplicator& feed, std::optional<Tick> now) {
  std::erase(region.watchers, &feed);
  for (const Group* group : region.groups) {
    for (Page* page : group->pages) {
      const auto reader = std::ranges::find(page->readers, &feed, &Page::Reader::feed);
      if (reader == page->readers.end()) continue;
      if (now) feed.unsubscribe(reader->handle, *now);
      page->readers.erase(reader);
      for (DependentRegion* satellite : page->satellites) stir(*satellite);
    }
  }
}

Group& PageTable::group(Region& region, const Filter& filter, Urgency urgency) {
  for (Group* group : region.groups) {
    if (group->urgency == urgency && group->filter == filter) return *group;
  }
  Group& group = groups_.take();
  group.region = &region;
  group.filter = filter;
  group.urgency = urgency;
  region.groups.push_back(&group);
  return group;
}

Page& PageTable::page_with_room(Region& region, const Filter& filter, Urgency urgency, std::uint32_t usual_bytes,
                                Tick now) {
  if (filter != Filter()) return find_room(group(region, filter, urgency), usual_bytes, now);
  Page*& page = region.filling[static_cast<std::size_t>(urgency)];
  if (page == nullptr || !page->array.has_room(usual_bytes))
    page = &find_room(group(region, filter, urgency), usual_bytes, now);
  return *page;
}

Page& PageTable::find_room(Group& home, std::uint32_t usual_bytes, Tick now) {
  for (; !home.open.empty(); home.open.pop_back()) {
    Page& page = *home.open.back();
    if (page.array.has_room(usual_bytes)) return page;
    page.open = false;
  }
  Page& page = store_for(home.filter).take();
  page.array.reset(now);
  page.urgency = home.urgency;
  page.was_moving = false;
  page.group = &home;
  page.open = true;
  home.pages.push_back(&page);
  home.open.push_back(&page);
  if (witness_ != nullptr && home.filter.recorded) add_reader(page, *witness_, now);
  for (ClientReplicator* feed : home.region->watchers) {
    if (home.filter.admits(feed->player())) add_reader(page, *feed, now);
  }
  return page;
}

void PageTable::tend(Page& page, Tick now) {
  if (!page.open && page.array.has_room(kSmallestItemBytes)) {
    page.open = true;
    page.group->open.push_back(&page);
    page.group->region->filling[static_cast<std::size_t>(page.urgency)] = nullptr;  // Or gaps would stay unfilled.
  }
  if (!page.sweeping && page.array.remembers()) {
    page.sweeping = true;
    sweeps_.push_back({now + history_ticks_ + 1, &page});
  }
}

void PageTable::retire(Page& page, Tick now) {
  for (const auto [feed, handle] : page.readers) feed->unsubscribe(handle, now);
  page.readers.clear();
  Group& home = *page.group;
  std::erase(home.pages, &page);
  std::erase(home.open, &page);
  std::ranges::replace(home.region->filling, &page, nullptr);
  store_for(home.filter).give_back(page);
  if (!home.pages.empty()) return;
  std::erase(home.region->groups, &home);
  groups_.give_back(home);
}

void PageTable::seal(Tick now) {
  // Sweeping waits too, since retiring a page is news, and a game that is still must stay silent.
  if (edited_.empty()) return;
  for (std::size_t i = 0; i < edited_.size(); ++i) {
    if (i + 2 < edited_.size()) prefetch(edited_[i + 2], kBusyPageBytes);
    if (i + 1 < edited_.size()) {
      const Page& next = *edited_[i + 1];
      next.array.prefetch_for_seal();
    }
    Page* page = edited_[i];
    const bool awake = std::exchange(page->was_moving, page->array.moving()) || page->array.key() == now - 1;
    page->array.forget_before(now - history_ticks_);
    page->array.seal(now, catalog_, scratch_,
                     page->readers.size() - (witness_ != nullptr && page->group->filter.recorded ? 1 : 0));
    if (!awake) {
      for (const auto [feed, handle] : page->readers) feed->wake(handle);
    }
    tend(*page, now);
  }
  edited_.clear();
  scratch_.changes.clear();

  while (!sweeps_.empty() && sweeps_.front().due <= now) {
    Page& page = *sweeps_.front().page;
    sweeps_.pop_front();
    page.sweeping = false;
    page.array.forget_before(now - history_ticks_);
    if (page.array.empty() && !page.array.remembers()) {
      retire(page, now);
    } else {
      tend(page, now);
    }
  }
}

}  // namespace tidepool::detail
