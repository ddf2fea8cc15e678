// A trace played as a game, through the public server API.
#pragma once

#include <array>

#include "tests/bench/trace_stream.hpp"
#include "tidepool/rules.hpp"

namespace tidepool::bench {

/// One pool for each kind of actor.
struct TraceSchema {
  explicit TraceSchema(std::uint32_t pool_size);

  Schema schema;
  std::array<PoolId, 4> pools;
  std::array<Field<int>, 4> health;
};

/// Each client's name is the id of the actor that it looks from.
class TraceRules : public Rules {
 public:
  TraceRules(const TraceSchema& game, const yardstick::Header& header)
      : game_(game), actors_(header.id_count), watchers_(header.clients) {}

  [[nodiscard]] Schema schema() const override { return game_.schema; }
  void on_join(World& world, Player player) override;
  void on_tick(World& world) override;

  /// For the next tick. They must last until it has run.
  void play(std::span<const yardstick::Record> records) { records_ = records; }
  /// By trace id.
  [[nodiscard]] const std::vector<ActorId>& actors() const { return actors_; }

 private:
  void apply(World& world, const yardstick::Record& record);

  const TraceSchema& game_;
  std::vector<ActorId> actors_;
  std::span<const yardstick::Record> records_;
  std::vector<std::vector<PlayerId>> watchers_;  ///< By the trace id of a player's actor.
};

}  // namespace tidepool::bench
