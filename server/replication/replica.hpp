// What replication keeps for each entity: its state as clients have it, and the pages that list it.
#pragma once

#include <list>

#include "server/replication/grid.hpp"
#include "server/replication/page.hpp"
#include "server/replication/segment_fitter.hpp"
#include "server/world/actor_pool.hpp"

namespace tidepool::detail {

/// An entity's place in one page.
struct Listing {
  Page* page = nullptr;
  KeyedArray::Slot slot = 0;
};

/// The server's copy of one entity as clients have it, against which the next tick's changes are found.
struct alignas(2 * kCacheLine) Replica {
  /// The shared part as some clients get it, where it refers to an actor that not all may see. See `ReferenceFilter`.
  struct Copy {
    PlayerId reader{};  ///< Null for everyone who has no copy of their own.
    KeyedItem item{};
    Listing listing{};
  };

  /// Data that few entities need.
  struct Extras {
    std::vector<Listing> shown{};  ///< In the pages of single players to whom it is shown.
    KeyedItem owner_only{};
    Listing owner_only_listing{};
    std::list<Copy> copies{};  ///< Sorted by reader. While there are any, only a recording gets `shared` itself.
  };

  /// How many of its first bytes are touched for an actor that keeps to its segments. Those are the start of `shared`.
  static constexpr std::size_t kBusyBytes = 2 * kCacheLine;

  MotionSample position_sample{}, rotation_sample{};
  Grid::Home home{};
  KeyedItem shared{};
  /// In the array that most of its audience reads, if there is one. What follows fills its padding.
  [[no_unique_address]] Listing listing{};
  bool referenced = false;  ///< A public field has referred to an entity in this row.
  SegmentFitter position{}, rotation{};
  std::unique_ptr<Extras> extras{};
  DependentRegion* dependent = nullptr;  ///< Null until one of its lists has an item.

  [[nodiscard]] bool has_copies() const { return extras && !extras->copies.empty(); }
  Extras& need_extras() {
    if (!extras) extras = std::make_unique<Extras>();
    return *extras;
  }

  /// Visits each listing of `shared` itself.
  template <class Visit>
  void for_each_true_listing(Visit visit) {
    if (listing.page != nullptr) visit(listing);
    if (!extras) return;
    for (Listing& own : extras->shown) visit(own);
  }
  /// Visits those, and the listings of its copies.
  template <class Visit>
  void for_each_listing(Visit visit) {
    for_each_true_listing(visit);
    if (!extras) return;
    for (Copy& copy : extras->copies) {
      if (copy.listing.page != nullptr) visit(copy.listing);
    }
  }
  /// The page from which a player that owns it reads it.
  [[nodiscard]] const Page* page_for(PlayerId player) const {
    if (!has_copies()) return listing.page;
    const auto own = std::ranges::find(extras->copies, player, &Copy::reader);
    return (own != extras->copies.end() ? *own : extras->copies.front()).listing.page;
  }
};

/// A replica for each row that has been used, at a fixed address.
class Replicas {
 public:
  /// Its row must have been made.
  Replica& of(const Entity& entity) {
    return (*pools_[entity.id.pool_number()][entity.row / kChunk])[entity.row % kChunk];
  }
  Replica& make(std::size_t pool, std::size_t row) {
    if (pool >= pools_.size()) pools_.resize(pool + 1);
    auto& chunks = pools_[pool];
    const std::size_t chunk = row / kChunk;
    if (chunk >= chunks.size()) chunks.resize(chunk + 1);
    if (!chunks[chunk]) chunks[chunk] = std::make_unique<Chunk>();
    return (*chunks[chunk])[row % kChunk];
  }

 private:
  static constexpr std::size_t kChunk = 64;
  using Chunk = std::array<Replica, kChunk>;

  std::vector<std::vector<std::unique_ptr<Chunk>>> pools_;
};

}  // namespace tidepool::detail
