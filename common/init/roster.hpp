// Which actors have which features, how far each has come, and who still waits.
#pragma once

#include <memory_resource>
#include <span>
#include <unordered_map>

#include "common/base/listeners.hpp"
#include "common/init/definitions.hpp"

namespace tidepool::detail {

/// What init states need to know of the side that they run on.
class InitHost {
 public:
  struct Facts {
    PoolId pool{};
    PlayerId owner{};
  };

  virtual ~InitHost() = default;
  /// Nothing unless that life is active.
  [[nodiscard]] virtual std::optional<Facts> facts_of(ActorId actor) const = 0;
  /// The active ones. Fails with `unknown_pool` if this side can tell.
  [[nodiscard]] virtual Result<std::vector<ActorId>> actors_of(PoolId pool) const = 0;
};

/// A step that has been taken, for listeners to hear of.
struct InitNotice {
  ActorId actor{};
  const FeatureDefinition* feature = nullptr;
  InitRank from = 0;
  InitRank to = 0;
  std::uint64_t serial = 0;  ///< Listeners and notices are numbered together, in the order in which they were made.
  bool replay = false;       ///< It is only for the listener with this serial.
};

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
  /// Shared, so that a listener may end the life that it listens to.
  std::shared_ptr<Listeners<InitNotice>> listeners{};
  bool due = false;    ///< It is queued for the end of the tick or poll.
  bool moved = false;  ///< It is queued for the end of the present call.
  PlayerId filed_under{};
  std::uint32_t place = 0;  ///< In that player's file.

  /// Each gives null if there is none.
  [[nodiscard]] Feature* find(std::string_view name);
  [[nodiscard]] const FeatureDefinition* coordinator() const;
  [[nodiscard]] bool waits() const;
};

class InitRoster {
 public:
  using Records = std::pmr::unordered_map<std::uint64_t, InitRecord>;

  explicit InitRoster(const InitHost& host) : host_(host) {}

  [[nodiscard]] bool empty() const { return records_.empty(); }
  [[nodiscard]] bool has_features(PoolId pool) const { return by_pool_.contains(pool.key()); }
  [[nodiscard]] Records& records() { return records_; }

  /// Null if there is no record. There may be one of a life whose end has not been reported yet.
  [[nodiscard]] InitRecord* stored(ActorId actor);
  /// Null unless the life is active. A new record has its pool's features, and is made for an actor whose pool has
  /// none only if `even_if_bare`.
  InitRecord* open(ActorId actor, bool even_if_bare);
  void close(ActorId actor);

  static Result<void> add(InitRecord& record, const FeatureDefinition& feature);
  /// Returns the actors that got it. If one cannot, none does.
  Result<std::vector<ActorId>> add(PoolId pool, const FeatureDefinition& feature);

  /// Files it under its owner for as long as it waits, so that news of a player finds its actors with no search.
  void refile(InitRecord& record);
  [[nodiscard]] std::span<InitRecord* const> waiting_for(PlayerId player) const;

 private:
  using Features = std::pmr::vector<InitRecord::Feature>;

  static Result<void> check_room(const Features& features, const FeatureDefinition& feature);
  void file(InitRecord& record, PlayerId player);

  const InitHost& host_;
  /// Keeps what ended lives gave back, so that a warm tick allocates nothing.
  std::pmr::unsynchronized_pool_resource memory_;
  Records records_{&memory_};
  std::unordered_map<std::uint64_t, Features> by_pool_;
  std::unordered_map<std::uint32_t, std::vector<InitRecord*>> by_player_;  ///< By the player's index.
};

}  // namespace tidepool::detail
