// Keeps a `SceneGraph` in step with a client. It is the implementation of `Scene`.
#pragma once

#include "client/scene/scene_graph.hpp"

namespace tidepool::detail {

/// Adds and ends nodes as the client reports actors, parts and predictions, and validates and adds local effects.
class SceneSync {
 public:
  /// With null `pools`, it has its own.
  SceneSync(Client& client, SceneEngine& engine, LocalPools* pools, const SceneOptions& options);

  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] LocalPools& pools() { return pools_; }
  [[nodiscard]] SceneGraph& graph() { return graph_; }
  /// What the engine and the pools call the objects of a pool or a part class.
  [[nodiscard]] const std::string& asset_of(const auto& desc) const {
    return options_.by_name ? desc.name : desc.asset;
  }

  /// Call it before destruction, while the engine's callbacks can still use the scene.
  void close();
  void update(Time now, std::optional<double> tick);
  /// `pool` gives the lifespan that the options do not, and may be null.
  Result<LocalEffectId> play(std::string_view asset, const PoolDesc* pool, const LocalEffectOptions& options);

 private:
  /// Adds what the client already has, once. The constructor does not, so that observers can be added first.
  void add_existing();
  void on_event(const Event& event);
  void on_parts_event(const Event& event);
  void declare_pools();
  void add_actor(const ActorView& actor);
  void remove_actor(const ActorView& actor, Cause cause);
  void add_prediction(const Prediction& prediction);
  void end_prediction(PredictionId id);
  void add_part(const ActorView& pawn, const ItemView& item);
  [[nodiscard]] const std::vector<SocketDesc>& sockets_of(const ActorView& actor) const;
  Result<void> anchor(SceneNode& node, const LocalEffectOptions& options) const;

  Client& client_;
  SceneOptions options_;
  std::optional<LocalPools> own_pools_;
  LocalPools& pools_;
  SceneGraph graph_;
  /// One-shots that played and then left the view, and the ticks after which they cannot come back.
  std::unordered_map<ActorId, Tick> spent_;
  std::unordered_map<PredictionId, NodeKey> predictions_;  ///< Those that have not ended.
  PredictionId last_prediction_{};
  NodeKey last_local_key_ = 0;
  bool begun_ = false;
  Subscription events_;
};

}  // namespace tidepool::detail
