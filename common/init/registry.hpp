// Which actors have which features, how far each feature has come, and which actors are still waiting.
#pragma once

#include <memory_resource>
#include <span>
#include <unordered_map>

#include "common/base/listeners.hpp"
#include "common/init/definitions.hpp"

namespace tidepool::detail {

/// What init states need to know about actors. The server and the client each implement it.
class InitHost {
 public:
  struct Facts {
    PoolId pool{};
    PlayerId owner{};
  };

  virtual ~InitHost() = default;
  /// Returns nothing unless the actor is active.
  [[nodiscard]] virtual std::optional<Facts> facts_of(ActorId actor) const = 0;
  /// The pool's active actors. Fails with `unknown_pool` if this side can tell that there is no such pool.
  [[nodiscard]] virtual Result<std::vector<ActorId>> actors_of(PoolId pool) const = 0;
};

/// A step that has been taken, queued for listeners.
struct InitNotice {
  ActorId actor{};
  const FeatureDefinition* feature = nullptr;
  InitRank from = 0;
  InitRank to = 0;
  std::uint64_t serial = 0;  ///< Listeners and notices are numbered together, in the order in which they were made.
  bool replay = false;       ///< It is only for the listener with this serial.
};

/// One actor's features, and its own listeners.
struct InitRecord {
  struct Feature {
    const FeatureDefinition* definition = nullptr;
    InitRank rank = 0;
    InitRank before = 0;
    bool stepping = false;

    [[nodiscard]] InitRank next() const { return definition->after(rank); }
  };

  ActorId actor{};
  PoolId pool{};
  std::pmr::vector<Feature> features{};
  /// Shared, so that a listener may deactivate the actor that it listens to.
  std::shared_ptr<Listeners<InitNotice>> listeners{};
  bool due = false;          ///< It is queued for the end of the tick or poll.
  bool moved = false;        ///< It is queued for the end of the present call.
  PlayerId indexed_under{};  ///< The owner under which `InitRegistry::reindex` has indexed it.
  std::uint32_t place = 0;   ///< Its position in that owner's index.

  /// Each gives null if there is none.
  [[nodiscard]] Feature* find(std::string_view name);
  [[nodiscard]] const FeatureDefinition* coordinator() const;
  [[nodiscard]] bool waits() const;
};

/// Holds the `InitRecord` of each actor, and the features that each pool gives to its actors.
class InitRegistry {
 public:
  using Records = std::pmr::unordered_map<std::uint64_t, InitRecord>;

  explicit InitRegistry(const InitHost& host) : host_(host) {}

  [[nodiscard]] bool empty() const { return records_.empty(); }
  [[nodiscard]] bool has_features(PoolId pool) const { return by_pool_.contains(pool.key()); }
  [[nodiscard]] Records& records() { return records_; }

  /// Returns null if there is no record. A record can outlast its actor until the deactivation is reported.
  [[nodiscard]] InitRecord* stored(ActorId actor);
  /// Finds or makes the record of an active actor, or returns null. A new record has its pool's features. If the pool
  /// has none, a record is made only with `even_if_bare`.
  InitRecord* open(ActorId actor, bool even_if_bare);
  void close(ActorId actor);

  static Result<void> add(InitRecord& record, const FeatureDefinition& feature);
  /// Adds the feature to all of the pool's actors, and returns them. If one cannot take it, none gets it.
  Result<std::vector<ActorId>> add(PoolId pool, const FeatureDefinition& feature);

  /// Indexes the record by its owner while it waits, so that a change to a player finds its actors with no search.
  void reindex(InitRecord& record);
  [[nodiscard]] std::span<InitRecord* const> waiting_for(PlayerId player) const;

 private:
  using Features = std::pmr::vector<InitRecord::Feature>;

  static Result<void> check_room(const Features& features, const FeatureDefinition& feature);
  void index_under(InitRecord& record, PlayerId player);

  const InitHost& host_;
  /// Reuses the memory of closed records, so that a warm tick allocates nothing.
  std::pmr::unsynchronized_pool_resource memory_;
  Records records_{&memory_};
  std::unordered_map<std::uint64_t, Features> by_pool_;
  std::unordered_map<std::uint32_t, std::vector<InitRecord*>> by_player_;  ///< By the player's index.
};

}  // namespace tidepool::detail
