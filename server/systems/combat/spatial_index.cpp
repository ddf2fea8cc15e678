#include "server/systems/combat/spatial_index.hpp"

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "server/world/placement.hpp"

namespace tidepool::detail {

std::string_view layer_name(const PoolDesc& pool) {
  if (!(pool.shape.radius > 0)) return {};
  return pool.layer.empty() ? pool.name : pool.layer;
}

SpatialIndex::SpatialIndex(WorldState& world) : world_(world), level_(world) { take_pools(); }

Result<LayerSet> SpatialIndex::find_layer(std::string_view name) const {
  WordList names;
  for (std::size_t i = 0; i < std::min<std::size_t>(layers_.size(), LayerSet::kCapacity); ++i) {
    if (layers_[i].name == name) return LayerSet(std::uint64_t{1} << i);
  }
  for (const Layer& layer : layers_) {
    if (!layer.name.empty()) names.push_back(layer.name);
  }
  return Error{ErrorCode::invalid_argument,
               "there is no layer " + quote(name) + suggestion(name, names) +
                   (names.empty() ? ": give a pool a shape and a layer" : ", expected " + either(names))};
}

LayerSet SpatialIndex::layer_of(const Life& actor) const { return pools_[actor.id.pool_number()].set; }

/// A number is never given to another name, since users keep them. Layers that a rebuild adds beyond the capacity
/// share one more, which has no name.
std::size_t SpatialIndex::number_for(std::string_view name) {
  const auto known = std::ranges::find(layers_, name, &Layer::name);
  if (known != layers_.end()) return static_cast<std::size_t>(known - layers_.begin());
  if (layers_.size() <= LayerSet::kCapacity) {
    layers_.push_back({.name = layers_.size() < LayerSet::kCapacity ? std::string(name) : ""});
  }
  return layers_.size() - 1;
}

void SpatialIndex::take_pools() {
  const Catalog& catalog = world_.catalog();
  pools_.assign(catalog.pool_count(), {});
  std::array<std::size_t, LayerSet::kCapacity + 1> warm{};
  std::size_t all_warm = 0;
  for (const PoolDesc& pool : catalog.manifest().pools) {
    if (layer_name(pool).empty()) continue;
    const std::size_t number = number_for(layer_name(pool));
    const Archetype& archetype = *catalog.find_actor_pool(PoolId(pool.name));
    const auto [radius, height] = pool.shape;
    pools_[archetype.number] = {&layers_[number],
                                LayerSet(std::uint64_t{1} << number),
                                {.radius = radius, .half_line = std::max(height / 2 - radius, 0.0F)}};
    used_ = used_ | pools_[archetype.number].set;
    items_.reserve(archetype, pool.size);
    warm[number] += pool.size;
    all_warm += pool.size;
  }
  for (std::size_t number = 0; number < layers_.size(); ++number) {
    Layer& layer = layers_[number];
    if (layer.searches == 0) layer.tree.reserve(warm[number]);
    layer.bodies.reserve(warm[number]);
    layer.free.reserve(warm[number]);
    layer.stale.reserve(warm[number]);
  }
  found_.reserve(all_warm);
  world_.displaced().reserve(all_warm);
}

void SpatialIndex::Layer::mark(BoxTree::Item item) {
  if (!std::exchange(bodies[item].stale, true)) stale.push_back(item);
}

void SpatialIndex::on_activated(Life& actor) {
  const PoolBody& pool = pools_[actor.id.pool_number()];
  if (pool.layer == nullptr) return;
  Layer& layer = *pool.layer;
  if (layer.free.empty()) {
    layer.free.push_back(static_cast<BoxTree::Item>(layer.bodies.size()));
    layer.bodies.emplace_back();
  }
  const BoxTree::Item item = items_[actor] = layer.free.back();
  layer.free.pop_back();
  layer.bodies[item].life = &actor;
  layer.bodies[item].capsule = pool.capsule;
  layer.mark(item);
}

void SpatialIndex::on_deactivated(Life& actor) {
  Layer* layer = pools_[actor.id.pool_number()].layer;
  if (layer == nullptr) return;
  const BoxTree::Item item = items_[actor];
  layer->bodies[item].life = nullptr;
  layer->bodies[item].placed = false;
  layer->free.push_back(item);
  layer->mark(item);
}

void SpatialIndex::take_displaced() {
  for (const auto& [life, id] : world_.displaced()) {
    if (life->id == id && life->active) mark_below(*life);
  }
  world_.displaced().clear();
}

void SpatialIndex::mark_below(const Life& actor) {
  if (Layer* layer = pools_[actor.id.pool_number()].layer) layer->mark(items_[actor]);
  for (const Life* child = actor.children.front(); child != nullptr; child = child->sibling.next) mark_below(*child);
}

void SpatialIndex::catch_up(Layer& layer) {
  for (const BoxTree::Item item : layer.stale) {
    Body& body = layer.bodies[item];
    body.stale = false;
    body.placed = body.life != nullptr;
    if (!body.placed) {
      layer.tree.remove(item);
      continue;
    }
    // It moves with all that it hangs from, shaped or not.
    for (Life* above = body.life; above != nullptr; above = above->parent) above->watched = true;
    body.capsule.centre = world_transform(*body.life).position;
    // A chain of huge scales can overflow.
    body.placed = is_finite(body.capsule.centre);
    if (body.placed) layer.tree.place(item, body.capsule.box());
  }
  layer.stale.clear();
}

}  // namespace tidepool::detail
