#include "server/replication/page_table.hpp"

#include "common/base/ticks.hpp"
#include "server/replication/client_replicator.hpp"

namespace tidepool::detail {
namespace {

/// A page with less room than this counts as full.
constexpr std::uint32_t kSmallestItemBytes = 6;

constexpr std::size_t kBusyPageBytes = 6 * kCacheLine;

constexpr std::size_t kUsualGroupPages = 16;
/// Half of a page: the rest of its room goes to the actors that have just gone.
constexpr std::size_t kActorsInPage = kArraySlots / 2;
/// How many tombstones a page has memory for: as many as it keeps, and a page's worth more.
constexpr std::size_t kTombstones = 512, kSmallPageTombstones = 32;

/// Preallocates a writer, which keeps its memory when it is cleared.
void grow_writer(BitWriter& writer, std::size_t bytes) {
  while (writer.bit_count() < 8 * bytes) writer.write(0, kWindowBits);
  writer.clear();
}

void add_reader(Page& page, ClientReplicator& replicator, Tick now) {
  page.readers.push_back({&replicator, replicator.subscribe(page, now)});
}

}  // namespace

PageTable::PageTable(const Catalog& catalog, const ServerSettings& settings)
    : catalog_(catalog),
      grid_(catalog.manifest(), settings.cell_size),
      history_ticks_(whole_ticks(settings.history, catalog.manifest().tick_rate)),
      cells_(grid_.cell_count()),
      own_(settings.player_slots()),
      scratch_{.checksum_spacing = settings.checksum_spacing} {}

void PageTable::reserve(const ReserveSizes& sizes) {
  const std::size_t cells = std::min(cells_.size(), ReserveSizes::kMostCells);
  for (std::uint32_t index = 0; index < cells; ++index) cell(index).reserve(sizes.readers);
  everywhere_.reserve(sizes.readers);
  for (Region& region : own_) region.reserve(1);

  // A cell has pages for each priority. The pages of a list outlast its holder, while the next holder has its own.
  const std::size_t large =
      std::min(3 * (std::min(cells, sizes.actors) + 1) + sizes.actors / kActorsInPage, ReserveSizes::kMostActorPages);
  const std::size_t small = std::min(2 * sizes.lists + sizes.readers, ReserveSizes::kMostSmallPages);
  make_room(pages_, large, [&](Page& page) {
    page.readers.reserve(sizes.readers);
    page.dependents.reserve(2 * kArraySlots);
    page.array.reserve(kTombstones, sizes.readers);
  });
  make_room(small_pages_, small, [&](Page& page) {
    page.readers.reserve(sizes.readers);
    page.dependents.reserve(kUsualGroupPages);
    page.array.reserve(kSmallPageTombstones, std::min(sizes.readers, kUsualGroupPages));
  });
  make_room(groups_, large + small, [](Group& spare) {
    spare.pages.reserve(kUsualGroupPages);
    spare.open.reserve(kUsualGroupPages);
  });
  edited_.reserve(large + small);
  sweeps_.reserve(large + small);
  dirty_.reserve(2 * sizes.holders);
  constexpr std::size_t kUsualChangeBytes = 8, kLargestUsualBlock = 8192;
  grow_writer(scratch_.changes, sizes.entities * kUsualChangeBytes);
  grow_writer(scratch_.block, kLargestUsualBlock);
}

Region& PageTable::cell(std::uint32_t index) {
  if (!cells_[index]) cells_[index] = std::make_unique<Region>(Region{.centre = grid_.centre_of(index)});
  return *cells_[index];
}

void PageTable::remove_observer() {
  for (Store<Page>* store : {&pages_, &small_pages_}) {
    for (Page& page : store->all())
      std::erase_if(page.readers, [this](const Page::Reader& reader) { return reader.replicator == observer_; });
  }
  observer_ = nullptr;
}

void PageTable::read_group(const Group& group, ClientReplicator& replicator, Tick now) {
  for (Page* page : group.pages) {
    add_reader(*page, replicator, now);
    for (DependentRegion* dependent : page->dependents) mark_dirty(*dependent);
  }
}

void PageTable::leave_group(const Group& group, ClientReplicator& replicator, std::optional<Tick> now) {
  for (Page* page : group.pages) {
    const auto reader = std::ranges::find(page->readers, &replicator, &Page::Reader::replicator);
    if (reader == page->readers.end()) continue;
    if (now) replicator.unsubscribe(reader->handle, *now);
    page->readers.erase(reader);
    for (DependentRegion* dependent : page->dependents) mark_dirty(*dependent);
  }
}

void PageTable::watch(Region& region, ClientReplicator& replicator, Tick now) {
  region.watchers.push_back(&replicator);
  for (const Group* group : region.groups) {
    if (group->filter.admits(replicator.player(), replicator.viewer())) read_group(*group, replicator, now);
  }
}

void PageTable::unwatch(Region& region, ClientReplicator& replicator, std::optional<Tick> now) {
  std::erase(region.watchers, &replicator);
  for (const Group* group : region.groups) leave_group(*group, replicator, now);
}

void PageTable::set_viewer(ClientReplicator& replicator, PlayerId viewer, Tick now) {
  const PlayerId player = replicator.player(), was = replicator.viewer();
  if (was != player) unwatch(own(was), replicator, now);
  replicator.set_viewer(viewer, now);
  for (const Group& group : groups_.all()) {
    const bool admitted = group.filter.admits(player, viewer);
    if (group.pages.empty() || admitted == group.filter.admits(player, was) ||
        std::ranges::count(group.region->watchers, &replicator) == 0)
      continue;
    if (admitted) read_group(group, replicator, now);
    if (!admitted) leave_group(group, replicator, now);
  }
  if (viewer != player) watch(own(viewer), replicator, now);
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
  if (observer_ != nullptr && home.filter.recorded) add_reader(page, *observer_, now);
  for (ClientReplicator* replicator : home.region->watchers) {
    if (home.filter.admits(replicator->player(), replicator->viewer())) add_reader(page, *replicator, now);
  }
  return page;
}

void PageTable::requeue(Page& page, Tick now) {
  if (!page.open && page.array.has_room(kSmallestItemBytes)) {
    page.open = true;
    page.group->open.push_back(&page);
    page.group->region->filling[static_cast<std::size_t>(page.urgency)] =
        nullptr;  // Otherwise gaps would stay unfilled.
  }
  if (!page.sweeping && page.array.has_tombstones()) {
    page.sweeping = true;
    sweeps_.push_back({now + history_ticks_ + 1, &page});
  }
}

void PageTable::retire(Page& page, Tick now) {
  for (const auto [replicator, handle] : page.readers) replicator->unsubscribe(handle, now);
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

void PageTable::drop_old_tombstones(Page& page, Tick now) const {
  const Tick moved = page.array.forget_before(now - history_ticks_);
  if (moved == 0) return;
  for (const auto [replicator, handle] : page.readers) replicator->on_move_forgotten(handle, moved);
}

void PageTable::encode_deltas(Tick now) {
  // Sweeping waits too, since freeing a page sends an unsubscribe, and a game that is still must send nothing.
  if (edited_.empty()) return;
  for (std::size_t i = 0; i < edited_.size(); ++i) {
    if (i + 2 < edited_.size()) prefetch(edited_[i + 2], kBusyPageBytes);
    if (i + 1 < edited_.size()) {
      const Page& next = *edited_[i + 1];
      next.array.prefetch_for_delta();
    }
    Page* page = edited_[i];
    const bool pending = std::exchange(page->was_moving, page->array.moving()) || page->array.key() == now - 1;
    drop_old_tombstones(*page, now);
    page->array.encode_delta(now, catalog_, scratch_,
                             page->readers.size() - (observer_ != nullptr && page->group->filter.recorded ? 1 : 0));
    if (!pending) {
      for (const auto [replicator, handle] : page->readers) replicator->on_page_changed(handle);
    }
    requeue(*page, now);
  }
  edited_.clear();
  scratch_.changes.clear();

  while (!sweeps_.empty() && sweeps_.front().due <= now) {
    Page& page = *sweeps_.front().page;
    sweeps_.pop_front();
    page.sweeping = false;
    drop_old_tombstones(page, now);
    if (page.array.empty() && !page.array.has_tombstones()) {
      retire(page, now);
    } else {
      requeue(page, now);
    }
  }
}

}  // namespace tidepool::detail
