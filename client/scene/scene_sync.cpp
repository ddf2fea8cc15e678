#include "client/scene/scene_sync.hpp"

#include <algorithm>
#include <map>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"

namespace tidepool::detail {
namespace {

/// How long after its end a one-shot is remembered, since late packets about it may still be in flight.
constexpr double kSpentSeconds = 10;

ObjectKind object_kind(PoolKind kind) {
  if (kind == PoolKind::effect) return ObjectKind::effect;
  return kind == PoolKind::ai ? ObjectKind::ai : ObjectKind::actor;
}

Result<Transform> offset_of_socket(const std::vector<SocketDesc>& sockets, std::string_view name) {
  if (name.empty()) return Transform{};
  if (const auto found = std::ranges::find(sockets, name, &SocketDesc::name); found != sockets.end()) {
    return found->offset;
  }
  const WordList names = names_of(sockets);
  return Error{ErrorCode::invalid_argument, "the parent has no socket " + quote(name) + suggestion(name, names)};
}

}  // namespace

SceneSync::SceneSync(Client& client, SceneEngine& engine, LocalPools* pools, const SceneOptions& options)
    : client_(client),
      options_(options),
      pools_(pools != nullptr ? *pools : own_pools_.emplace(engine)),
      graph_(engine, pools_, options.by_name),
      events_(client.on_event([this](const Event& event) { on_event(event); })) {}

void SceneSync::close() {
  events_.cancel();
  begun_ = true;
  options_.max_local_effects = 0;
  graph_.clear();
  if (own_pools_) own_pools_->clear();
}

void SceneSync::add_existing() {
  if (std::exchange(begun_, true) || client_.manifest() == nullptr) return;
  declare_pools();
  for (const Prediction& prediction : client_.predictions()) add_prediction(prediction);
  for (const PoolDesc& pool : client_.manifest()->pools) {
    for (const ActorView& actor : client_.actors(PoolId(pool.name))) {
      add_actor(actor);
      for (const ItemView& item : actor.parts()) add_part(actor, item);
    }
  }
}

/// The server limits its own entities, so these pools need no lower max. What has left the manifest shrinks to nothing.
void SceneSync::declare_pools() {
  std::map<std::string_view, LocalPoolOptions> wanted;
  const auto want = [&](std::string_view asset, const LocalPoolOptions& options) {
    if (asset.empty()) return;
    const auto [entry, first] = wanted.try_emplace(asset, options);
    const std::uint32_t size = first ? options.size : entry->second.size + options.size;
    entry->second.size = std::min({size, options_.max_warm, limits::kMaxPoolSize});
    entry->second.max = limits::kMaxPoolSlots;
  };
  for (const PoolDesc& pool : client_.manifest()->pools) {
    want(asset_of(pool), {.kind = object_kind(pool.kind),
                          .effect_system = pool.effect_system,
                          .size = pool.size,
                          .overflow_linger = pool.overflow_linger});
  }
  for (const PartClass& part : client_.manifest()->part_classes) {
    want(asset_of(part), {.kind = ObjectKind::part, .size = part.size});
  }
  for (const std::string_view asset : pools_.assets()) {
    if (wanted.contains(asset)) continue;
    LocalPoolOptions& options = wanted[asset] = *pools_.options(asset);
    options.size = 0;
  }
  // One that finds no room has no objects, and is counted as missing when it is needed.
  for (const auto& [asset, options] : wanted) (void)pools_.declare_default(asset, options);
}

void SceneSync::on_event(const Event& event) {
  add_existing();
  if (event.kind == EventKind::joined || event.kind == EventKind::manifest) declare_pools();
  if (event.kind == EventKind::sought) spent_.clear();
  if (event.kind == EventKind::predicted) add_prediction(event.prediction);
  if (event.kind == EventKind::prediction_ended) end_prediction(event.prediction.id);
  if (!event.actor.id()) return;
  if (event.kind == EventKind::activate) {
    add_actor(event.actor);
  } else if (event.kind == EventKind::remove) {
    remove_actor(event.actor, event.cause);
  } else if (event.kind == EventKind::change) {
    // The parent, the socket and the playing are built-in fields.
    if (event.field_name.starts_with('$')) graph_.review(event.actor.id().bits());
  } else if (event.list == parts_list(event.actor.pool())) {
    on_parts_event(event);
  }
}

void SceneSync::on_parts_event(const Event& event) {
  if (event.kind == EventKind::items_removed || event.kind == EventKind::items_changed) {
    for (const ItemView& item : event.items) graph_.end(item.id().bits(), item.cleared_quietly());
  }
  if (event.kind == EventKind::items_added || event.kind == EventKind::items_changed) {
    for (const ItemView& item : event.items) add_part(event.actor, item);
  }
  if (event.kind == EventKind::list_received) graph_.announce_parts(event.actor.id().bits());
}

void SceneSync::add_prediction(const Prediction& prediction) {
  if (prediction.id <= last_prediction_) return;
  last_prediction_ = prediction.id;
  const std::vector<PoolDesc>& pools = client_.manifest()->pools;
  const PoolDesc& pool =
      *std::ranges::find(pools, prediction.pool, [](const PoolDesc& one) { return PoolId(one.name); });
  const NodeKey key = predictions_[prediction.id] = ++last_local_key_;
  graph_.add({.key = key,
              .kind = SceneNode::Kind::prediction,
              .asset = asset_of(pool),
              .prediction = prediction.id,
              .offset = prediction.transform,
              .is_effect = pool.kind == PoolKind::effect});
  // A prediction that resumes after it was wrongly ended has its actor already.
  if (const std::optional<ActorView> actor = client_.find(prediction.actor)) add_actor(*actor);
}

void SceneSync::end_prediction(PredictionId id) {
  if (const auto entry = predictions_.extract(id)) graph_.end(entry.mapped());
}

void SceneSync::add_actor(const ActorView& actor) {
  if (actor.prediction() != PredictionId()) {
    const auto found = predictions_.find(actor.prediction());
    if (found == predictions_.end() || found->second == actor.id().bits() || graph_.find(found->second) == nullptr)
      return;
    graph_.adopt(std::exchange(found->second, actor.id().bits()), actor);
    return;
  }
  if (spent_.contains(actor.id())) return;
  const std::optional<EffectState> effect = actor.effect();
  graph_.add({.key = actor.id().bits(), .actor = actor, .reset = effect && effect->reset});
}

void SceneSync::remove_actor(const ActorView& actor, Cause cause) {
  const SceneNode* node = graph_.find(actor.id().bits());
  if (node == nullptr) return;
  if (node->played && (cause == Cause::out_of_view || cause == Cause::missed)) {
    if (const double length = actor.effect()->length; length > 0) {
      spent_[actor.id()] =
          actor.born().tick + static_cast<Tick>((length + kSpentSeconds) * client_.manifest()->tick_rate);
    }
  }
  graph_.end(node->key);
}

const std::vector<SocketDesc>& SceneSync::sockets_of(const ActorView& actor) const {
  return client_.manifest()->find_pool(actor.pool_name())->sockets;
}

void SceneSync::add_part(const ActorView& pawn, const ItemView& item) {
  const CharacterPart part = item.part();
  const auto offset = offset_of_socket(sockets_of(pawn), part.socket);
  graph_.add({.key = item.id().bits(),
              .kind = SceneNode::Kind::part,
              .actor = pawn,
              .asset = item.part_class() != nullptr ? asset_of(*item.part_class()) : "",
              .anchor = pawn.id().bits(),
              .socket = std::string(part.socket),
              .socket_offset = offset ? *offset : Transform{},
              .collision = part.collision});
}

void SceneSync::update(Time now, std::optional<double> tick) {
  pools_.update(now);
  add_existing();
  // The events of those that this frame's input has made come only with the next poll.
  for (const Prediction& prediction : client_.predictions()) {
    add_prediction(prediction);
    SceneNode* node = graph_.find(predictions_[prediction.id]);
    if (node != nullptr && node->kind == SceneNode::Kind::prediction) node->offset = prediction.transform;
  }
  graph_.update(now, tick);
  pools_.warm(options_.warm_per_update);
  std::erase_if(spent_, [this](const auto& entry) { return entry.second < client_.tick(); });
}

Result<void> SceneSync::anchor(SceneNode& node, const LocalEffectOptions& options) const {
  if (!options.parent) {
    if (!options.part && options.socket.empty()) return {};
    return Error{ErrorCode::invalid_argument, "a local effect with a part or a socket needs a parent"};
  }
  const std::optional<ActorView> parent = client_.find(options.parent);
  if (!parent) return Error{ErrorCode::stale_id, "the parent of a local effect is not in the mirror"};
  const std::vector<SocketDesc> none;
  const std::vector<SocketDesc>* sockets = &sockets_of(*parent);
  if (options.part) {
    const std::span<const ItemView> parts = parent->parts();
    const auto part = std::ranges::find(parts, options.part, &ItemView::id);
    if (part == parts.end()) return Error{ErrorCode::stale_id, "the parent of a local effect does not have that part"};
    sockets = part->part_class() != nullptr ? &part->part_class()->sockets : &none;
  }
  const auto offset = offset_of_socket(*sockets, options.socket);
  if (!offset) return offset.error();
  node.anchor = options.part ? options.part.bits() : options.parent.bits();
  node.socket = options.socket;
  node.socket_offset = *offset;
  return {};
}

Result<LocalEffectId> SceneSync::play(std::string_view asset, const PoolDesc* pool, const LocalEffectOptions& options) {
  add_existing();
  if (const auto known = pools_.stats(asset); !known) return known.error();
  if (options.lifespan ? !(*options.lifespan <= limits::kMaxSeconds) : pool == nullptr) {
    return Error{ErrorCode::invalid_argument, "the local effect " + quote(asset) + " needs a lifespan of at most " +
                                                  number(limits::kMaxSeconds) + " seconds"};
  }
  if (graph_.stats().local_effects >= options_.max_local_effects) {
    return Error{ErrorCode::limit_reached,
                 number(options_.max_local_effects) + " local effects are playing: raise max_local_effects"};
  }
  SceneNode node{.kind = SceneNode::Kind::local_effect,
                 .offset = options.transform,
                 .stays = options.with_parent == WithParent::stay,
                 .reset = options.reset,
                 .lifespan = options.lifespan ? *options.lifespan : pool->lifespan};
  if (auto anchored = anchor(node, options); !anchored) return anchored.error();
  const auto taken = pools_.acquire_hidden(asset);
  if (!taken) return taken.error();
  node.use = taken->id;
  const NodeKey key = node.key = ++last_local_key_;
  graph_.add(std::move(node));
  return LocalEffectId{key};
}

}  // namespace tidepool::detail
