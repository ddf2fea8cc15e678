// What was true on the server at each tick, and who was entitled to see it.
//
// It reads the world through the public API alone and shares no code with replication, so it works for any game.
#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "tidepool/settings.hpp"
#include "tidepool/world.hpp"
#include "tools/soak/findings.hpp"
#include "tools/soak/model/kinds.hpp"
#include "tools/soak/model/timeline.hpp"

namespace tidepool::testing {

/// Interest goes by cells, so between "within the radius" and "far outside it" either answer is right.
enum class Seeing : std::uint8_t { no, may, must };

/// What decides who sees an actor, beside its place. A player is its own owner.
struct Standing {
  ActorId parent{};
  PlayerId owner{};
  Team team = 0;
  Visibility visibility = Visibility::always;
  std::vector<PlayerId> shown{}, hidden{};
  bool operator==(const Standing&) const = default;
};

/// How a player looks at the world.
struct Gaze {
  Vec3 viewpoint{};
  Team team = 0;
  bool entered = false;
  bool operator==(const Gaze&) const = default;
};

/// One life of an actor, a player or the world.
struct Biography : std::enable_shared_from_this<Biography> {
  ActorId id{};  ///< A player's id as an actor's, or null for the world.
  const Kind* kind = nullptr;
  Tick born = 0;
  std::optional<Tick> ended{};
  Cause cause = Cause::released;
  Timeline<Values> fields{};
  Timeline<Standing> standings{};
  Timeline<Transform> places{};  ///< Of an actor, relative to its parent.
  Timeline<Gaze> gazes{};        ///< Of a player.

  [[nodiscard]] bool alive_at(Tick tick) const { return tick >= born && tick <= ended.value_or(tick); }
  [[nodiscard]] bool ended_by(Tick tick) const { return ended && *ended <= tick; }
  [[nodiscard]] std::string name() const { return id ? to_text(kind->name, id) : kind->name; }
};

/// Shared, since a client may hold a life for longer than the model remembers it.
using Entity = std::shared_ptr<const Biography>;

struct ItemBiography {
  ItemId id{};
  Entity holder{};
  const ListKind* list = nullptr;
  Tick first = 0, last = 0;  ///< The ticks at whose end it was in its list.
  Timeline<Values> values{};
};

class Model {
 public:
  /// Seconds for which it remembers, so that a long run takes no more memory than a short one. Only a client on a
  /// starved link is as late with its news, and what it holds from before then is not judged.
  static constexpr int kMemorySeconds = 45;

  /// `settings` must be the server's. Make it before any life ends.
  Model(World& world, const ServerSettings& settings, Findings& findings);

  /// Call it after each of the server's ticks, before anything else is changed.
  void record_tick();
  /// From `Rules::on_match_end`. After that tick, the world's fields have started again.
  void record_match_end();
  /// Call it from the rules' `on_leave`.
  void record_leaving(const Player& player);

  [[nodiscard]] Tick tick() const { return tick_; }
  /// Nothing is known of the ticks before this one.
  [[nodiscard]] Tick horizon() const { return horizon_; }
  [[nodiscard]] Tick ticks_in(double seconds) const { return static_cast<Tick>(seconds * manifest().tick_rate); }
  [[nodiscard]] Tick history_ticks() const { return ticks_in(settings_.history); }
  [[nodiscard]] const Manifest& manifest() const { return world_.manifest(); }
  [[nodiscard]] const std::deque<Kind>& pools() const { return pools_; }
  [[nodiscard]] bool match_ended_at(Tick tick) const { return match_ends_.contains(tick); }
  /// The last tick in which anything that clients are told of changed, and one thing that did.
  [[nodiscard]] Tick last_change() const { return last_change_; }
  [[nodiscard]] std::string last_changed() const { return last_changed_->name(); }

  /// Null if there was no such life or item, or it is forgotten. The null id gives the world.
  [[nodiscard]] const Biography* find(ActorId id) const;
  [[nodiscard]] const ItemBiography* find(ItemId id) const;
  /// The actors and players that outlived the last tick.
  [[nodiscard]] const std::vector<const Biography*>& living() const { return living_; }
  /// Those that have ended, oldest first.
  [[nodiscard]] const std::deque<const Biography*>& dead() const { return dead_; }
  /// The items that were in a list at the end of the last tick, or when their holder ended in it.
  [[nodiscard]] const std::vector<const ItemBiography*>& listed() const { return listed_; }

  [[nodiscard]] Seeing seeing(const Biography& player, const Biography& entity, Tick tick) const;
  /// Whether the actor may have been kept from the player by anything but distance.
  [[nodiscard]] bool hides(const Biography& player, ActorId actor, Tick tick) const;
  /// Whether the player may have the life's owner-only fields.
  [[nodiscard]] bool confides(const Biography& player, const Biography& entity, Tick tick) const;

  /// Whether `test` holds for any tick of the life from `first` to `last`, or might for one that is forgotten.
  template <class Test>
  [[nodiscard]] bool ever(const Biography& entity, Tick first, Tick last, const Test& test) const {
    for (Tick tick = std::min({last, entity.ended.value_or(last), tick_}); tick >= std::max(first, entity.born);
         --tick) {
      if (tick < horizon_ || test(tick)) return true;
    }
    return false;
  }

 private:
  using OwnEntity = std::shared_ptr<Biography>;

  const OwnEntity& entity_of(ActorId id, const Kind& kind, Tick born);
  const Kind& kind_for(PoolId pool);
  Biography& observe(const Actor& actor, const Kind& kind, Tick tick);
  Biography& observe(const Player& player, Tick tick);
  void observe_world();
  template <class Holder>
  void observe_lists(Holder& holder, const OwnEntity& entity, Tick tick);
  /// Its members are in `values_`.
  void note_item(ItemId id, const OwnEntity& holder, const ListKind& list, Tick tick);
  void note_change(bool changed, const Biography& entity, Tick tick);
  void note_end(Biography& entity);
  void record(Tick tick);
  void forget();

  World& world_;
  ServerSettings settings_;
  Findings& findings_;
  float cell_size_;
  Tick tick_ = 0;
  Tick horizon_ = 0;
  std::set<Tick> match_ends_;
  Kind players_kind_, world_kind_;
  std::deque<Kind> pools_;
  std::unordered_map<ActorId, OwnEntity> entities_;
  std::unordered_map<ItemId, ItemBiography> items_;
  std::vector<const Biography*> living_;
  std::deque<const Biography*> dead_;
  std::vector<const ItemBiography*> listed_, listing_;
  Tick last_change_ = 0;
  Entity last_changed_;
  std::vector<PlayerId> players_;  ///< Those present, while an actor is observed.
  Values values_;
  Subscription on_deactivate_;
};

}  // namespace tidepool::testing
