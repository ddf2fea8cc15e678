// The client's record of each entity, merged from all the arrays that list it.
#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "client/mirror/list_table.hpp"

namespace tidepool::detail {

/// The client's options, in ticks.
struct MirrorLimits {
  Tick short_life = 0;  ///< From `ClientOptions::short_life_limit`.
  Tick history = 0;
  Tick extrapolation = 0;
  double least_delay = 0;  ///< The interpolation delay stays between this and `most_delay`.
  double most_delay = 0;
  bool on_render_time = false;
  bool keeps_state = true;  ///< From `ClientOptions::mirror`.
};

/// The `Mirror`'s entities. It observes every `ArrayMirror`, each of which is the client's copy of one server page.
/// Several can list one entity, as when it crosses cells, and the newest tick wins, whichever array brings it.
///
/// It only stores state. The `EventEmitter` reviews each entity in `touched`, which means that it decides what the user
/// is told about it.
class EntityTable : public ArrayObserver {
 public:
  EntityTable(const Catalog& catalog, const MirrorLimits& limits) : catalog_(catalog), limits_(limits) {}

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const MirrorLimits& limits() const { return limits_; }
  [[nodiscard]] std::size_t size() const { return storage_.size() - spare_.size(); }

  [[nodiscard]] ListTable& lists() { return lists_; }
  [[nodiscard]] const ListTable& lists() const { return lists_; }

  /// Ends every entity that the server ended with the match at that tick, without waiting for packets that say so.
  void end_match(Tick tick);
  [[nodiscard]] Tick last_match_end() const { return last_match_end_; }
  /// Whether it began in a match that is over, and was ended with it or before.
  [[nodiscard]] bool of_old_match(const MirrorEntity& entity) const;
  /// Ends the one-shots whose time is up at that tick.
  void expire(Tick through);
  void set_ticks(Tick newest, Tick complete) {
    tick_ = newest;
    complete_ = complete;
    if (complete >= moved_unseen_) whole_ = complete;
  }
  [[nodiscard]] Tick tick() const { return tick_; }
  /// The client has every change up to this tick. After a loss it is behind `tick`, the newest that has arrived.
  [[nodiscard]] Tick complete_tick() const { return complete_; }
  /// Like `complete_tick`, but it waits while the world, a player or a list's item is moving between arrays.
  [[nodiscard]] Tick whole_tick() const { return whole_; }
  [[nodiscard]] double render_time() const { return render_time_; }
  /// The tick through which the user may be told what happened. It follows the render time under
  /// `Delivery::on_render_time`, and is otherwise unlimited. It never goes back past a tick that has been delivered.
  [[nodiscard]] Tick horizon() const { return horizon_; }
  /// The newest tick that has arrived and is within the horizon.
  [[nodiscard]] Tick delivered_tick() const { return std::min(tick(), horizon_); }
  /// The present time in ticks, for computing ages.
  [[nodiscard]] double moment() const { return limits_.on_render_time ? render_time_ : static_cast<double>(tick_); }
  /// Moves the render time and the horizon, and queues the delayed entities for review.
  void advance(double render_time, Tick horizon);
  /// Queues the entity for review in the next poll.
  void delay(MirrorEntity& entity);
  /// One part of its row as of the horizon.
  const Word* words_to_show(MirrorEntity& entity, const Layout& layout);
  /// The shared part as of the horizon. Unlike `MirrorEntity::shown`, it keeps references that do not resolve.
  [[nodiscard]] const Word* delivered_row(const MirrorEntity& entity) const;
  /// The bits received for each pool, by pool number.
  [[nodiscard]] const std::vector<std::uint64_t>& bits_read() const { return bits_read_; }
  [[nodiscard]] Tick confirmed_tick(const MirrorEntity& entity) const;

  /// Null if there is no record. A record need not have state, or be active.
  [[nodiscard]] MirrorEntity* find(ActorId id) const;
  /// The oldest entity on record of the slot that `id` names.
  [[nodiscard]] MirrorEntity* oldest_in_slot(ActorId id) const;
  void forget(MirrorEntity& entity);
  /// Gives each field its initial value, at once.
  void reset_words(MirrorEntity& entity);
  /// Empties it. Records keep their addresses, so that a view that outlives one stays harmless.
  void clear();

  /// The entities that are to be reviewed in this poll, each once. The caller clears it.
  [[nodiscard]] std::vector<MirrorEntity*>& touched() { return touched_; }
  void touch(MirrorEntity& entity);

  /// Visits each entity that has a reference to `target`, once for each such field.
  template <class Visit>
  void for_each_referrer(ActorId target, Visit visit) const {
    for (auto at = references_.lower_bound({target, {}}); at != references_.end() && at->first == target; ++at) {
      visit(*find(at->second));
    }
  }

  ObserverData& on_listed(const ArrayMirror& array, const Item& item, Tick tick, bool spawned) override;
  void on_changed(ObserverData& observer_data, const Item& item, Tick confirmed, Tick tick, Pieces pieces) override;
  void on_unlisted(ObserverData& observer_data, const ArrayMirror& array, const Item& item, Tick confirmed, Tick tick,
                   bool explained) override;
  void on_ended(const Item& item, Tick tick, Cause cause, bool spawned) override;
  void on_passed(ActorId id, Part part, Tick tick) override;
  void on_read(const Layout& layout, std::size_t bits) override;

 private:
  [[nodiscard]] Tick first_horizon() const { return limits_.on_render_time ? 0 : std::numeric_limits<Tick>::max(); }
  MirrorEntity& record_of(ActorId id);
  void take_state(MirrorEntity& entity, const Item& item, Tick confirmed, Tick tick, Pieces pieces);
  void take_words(MirrorEntity& entity, const Layout& layout, const std::vector<Word>& words);
  void keep_former_words(MirrorEntity& entity, const Item& item, Tick tick) const;
  void note_ownership(MirrorEntity& entity, const Item& item, Tick tick);
  void end_locally(MirrorEntity& entity, Tick tick, Cause cause);
  static void note_arrival(MirrorEntity& entity, Tick tick, bool spawned);

  const Catalog& catalog_;
  MirrorLimits limits_;
  Tick tick_ = 0;
  Tick complete_ = 0;
  Tick whole_ = 0;
  Tick moved_unseen_ = 0;  ///< When the world last left its array, or a player or an item left one unseen.
  Tick last_match_end_ = 0;
  Tick horizon_ = first_horizon();
  Tick delivered_ = 0;  ///< `delivered_tick`, as of the last `advance`.
  double render_time_ = 0;
  std::vector<ActorId> delayed_;
  std::vector<std::uint64_t> bits_read_;
  std::unordered_map<std::uint64_t, MirrorEntity*> slots_;
  std::deque<MirrorEntity> storage_;
  std::vector<MirrorEntity*> spare_;
  std::vector<MirrorEntity*> touched_;
  std::multiset<std::pair<ActorId, ActorId>> references_;  ///< Target, then referrer.
  std::set<std::pair<Tick, ActorId>> expiries_;
  ListTable lists_{*this};
};

}  // namespace tidepool::detail
