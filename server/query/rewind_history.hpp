// Where the bodies of one layer have been in the last few ticks, for queries that look back.
//
// A trail is cut into legs at each teleport, and a tree holds a box about each leg, so no box spans a teleport. The
// tree catches up only when it is searched. Only a move is written down, and only what has moved has a ring of places.
#pragma once

#include <limits>

#include "common/sim/collision/capsule.hpp"
#include "server/query/box_tree.hpp"
#include "server/world/entity.hpp"

namespace tidepool::detail {

/// Its place in the world. Its next move, or that of anything that it hangs from, is put in `WorldState::displaced`.
Vec3 watch_place(Entity& actor);

class RewindHistory {
 public:
  /// The layer's own number for a body.
  using Item = BoxTree::Item;

  /// A `Sight`, looked up and within bounds.
  struct Moment {
    Tick now = 0;
    Tick tick = 0;                 ///< Before `now`.
    float share = 0;               ///< Of the way to the next.
    const Entity* pawn = nullptr;  ///< It, and all below it, is in the present.
  };

  /// `reach` is how many ticks back a moment may be. With zero nothing is kept, and nothing may be asked.
  explicit RewindHistory(Tick reach);

  void reserve(std::size_t count);
  /// About how much that allocates.
  [[nodiscard]] std::size_t bytes_to_reserve(std::size_t count) const;
  void begin(Item item, Entity& entity, const Capsule& shape);
  void end(Item item);
  /// It may have moved.
  void mark(Item item);
  /// Writes down where it is at the end of this tick. Harmless if it has not moved, or has been written down.
  void record(Item item, Tick now);

  /// Its centre at that moment, by what the last search knew. Nothing if it had not begun.
  [[nodiscard]] std::optional<Vec3> centre(Item item, const Moment& moment) const;

  /// Whether a body may have gone further than its own width in one tick, within reach.
  [[nodiscard]] bool has_fast(Tick now) const { return now <= fast_until_; }
  /// Where it went from and to in the tick after that moment, by what the last search knew. Nothing for a teleport.
  [[nodiscard]] std::optional<std::pair<Vec3, Vec3>> next_move(Item item, Moment moment) const;

  /// As `SpatialIndex::search`.
  template <class Cost, class Visit>
  void search(const Moment& moment, const float& limit, const Cost& cost, const Visit& visit) {
    if (!stale_.empty() && searches_ == 0) catch_up(moment.now);
    ++searches_;
    tree_.search(limit, cost, [&](Item box) {
      const RewindTrack& trail = trails_[box / kBoxes];
      const std::optional<Place> place = place_at(trail, moment);
      if (!place || place->leg % kBoxes != box % kBoxes) return;
      visit(*trail.entity, Capsule{place->centre, trail.radius, trail.half_line});
    });
    --searches_;
  }

 private:
  /// For each body. Its legs take them in turn, so more legs than this within reach share boxes, which is only slower.
  static constexpr std::uint32_t kBoxes = 4;
  static constexpr std::uint32_t kNoRing = ~0U;
  static constexpr Tick kNever = std::numeric_limits<Tick>::max();

  struct Place {
    Vec3 centre{};
    std::uint32_t leg = 0;
  };
  struct RewindTrack {
    Entity* entity = nullptr;  ///< Null while it is free.
    Tick first = kNever;       ///< The first tick written down.
    Tick last = 0;             ///< The last. It was at `newest` at the end of every tick since.
    Place newest{};
    Place present{};  ///< As of the last catching up.
    float radius = 0;
    float half_line = 0;
    std::uint32_t ring = kNoRing;
    bool stale = false;
    bool placed = false;  ///< The tree has this life, and not an earlier one of the same body.
  };

  [[nodiscard]] static Place next_place(const RewindTrack& trail, Vec3 centre);
  [[nodiscard]] std::size_t slot(const RewindTrack& trail, Tick tick) const {
    return trail.ring * ring_size_ + (static_cast<std::size_t>(tick) & (ring_size_ - 1));
  }
  [[nodiscard]] const Place& recorded(const RewindTrack& trail, Tick tick) const {
    return tick >= trail.last ? trail.newest : rings_[slot(trail, tick)];
  }
  [[nodiscard]] std::optional<Place> place_at(const RewindTrack& trail, const Moment& moment) const;
  std::uint32_t take_ring();
  void catch_up(Tick now);
  void fit_boxes(Item item, Tick now);

  Tick reach_;
  Tick fast_until_ = 0;
  std::size_t ring_size_;
  std::vector<RewindTrack> trails_;
  std::vector<Place> rings_;  ///< Each has the ticks before its trail's `last`.
  std::vector<std::uint32_t> free_rings_;
  std::vector<Item> stale_;
  BoxTree tree_;
  int searches_ = 0;  ///< Under way. The tree must hold still for them.
};

}  // namespace tidepool::detail
