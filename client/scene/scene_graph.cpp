#include "client/scene/scene_graph.hpp"

#include <utility>

#include "common/base/ticks.hpp"

namespace tidepool::detail {
namespace {

using NodeKind = SceneNode::Kind;

/// Nothing if it stands by itself, and zero if its parent is not in the mirror.
std::optional<NodeKey> anchor_of(const SceneNode& node) {
  if (node.kind != NodeKind::actor) return node.anchor != 0 ? std::optional(node.anchor) : std::nullopt;
  if (!node.actor.attached()) return {};
  const std::optional<ActorView> parent = node.actor.parent();
  if (!parent) return 0;
  const std::optional<EffectState> effect = node.actor.effect();
  return effect && effect->part ? effect->part.bits() : parent->id().bits();
}

}  // namespace

void SceneGraph::clear() {
  listeners_ = {};
  while (!roots_.empty()) end(roots_.back()->key);
}

SceneNode* SceneGraph::find(NodeKey key) {
  const auto found = nodes_.find(key);
  return found != nodes_.end() ? &found->second : nullptr;
}

EngineObject SceneGraph::object_of(NodeKey key) {
  const SceneNode* node = find(key);
  return node != nullptr && node->shown ? pools_.find(node->use) : 0;
}

SceneStats SceneGraph::stats() const {
  SceneStats stats = stats_;
  stats.waiting = nodes_.size() - stats.shown;
  return stats;
}

void SceneGraph::add(SceneNode&& node) {
  const NodeKey key = node.key;
  const bool local = node.kind == NodeKind::local_effect;
  if (!nodes_.try_emplace(key, std::move(node)).second) return;
  if (local) ++stats_.local_effects;
  review(key);
}

void SceneGraph::review(NodeKey key) {
  due_.push_back(key);
  run();
}

void SceneGraph::adopt(NodeKey key, const ActorView& actor) {
  auto entry = nodes_.extract(key);
  SceneNode& node = entry.mapped();
  entry.key() = node.key = actor.id().bits();
  node.kind = NodeKind::actor;
  node.actor = actor;
  node.adopted = node.shown;
  nodes_.insert(std::move(entry));
  review(actor.id().bits());
}

bool SceneGraph::end(NodeKey key, bool quiet) {
  SceneNode* node = find(key);
  if (node == nullptr || std::exchange(node->ending, true)) return false;
  node->quiet = quiet;
  review(key);
  return true;
}

void SceneGraph::run() {
  if (busy_) return;
  const ScopedValue busy(busy_, true);
  while (!due_.empty()) {
    SceneNode* node = find(due_.front());
    due_.pop_front();
    if (node != nullptr) reconcile(*node);
  }
}

SceneNode* SceneGraph::find_parent(SceneNode& node) {
  const std::optional<NodeKey> anchor = anchor_of(node);
  SceneNode* parent = anchor ? find(*anchor) : nullptr;
  if (parent != nullptr && !parent->shown) parent = nullptr;
  // Late packets can make a cycle for a moment.
  for (const SceneNode* above = parent; above != nullptr; above = above->parent) {
    if (above == &node) parent = nullptr;
  }
  node.orphaned = anchor && parent == nullptr;
  return parent;
}

void SceneGraph::reconcile(SceneNode& node) {
  // In a poll, a local effect's parent may be in the mirror and its event still to come.
  if (node.ending || (updating_ && node.anchor != 0 && find(node.anchor) == nullptr)) {
    remove(node);
    return;
  }
  link(node, find_parent(node));
  if (node.shown) {
    attach_to_parent(node);
    play_if_due(node);
    if (std::exchange(node.adopted, false) && pools_.find(node.use) != 0) notify(Notification::adopted, node);
  } else if (!node.orphaned) {
    show(node);
  }
}

void SceneGraph::link(SceneNode& node, SceneNode* parent) {
  if (node.place != SIZE_MAX && node.parent == parent) return;
  unlink(node);
  std::vector<SceneNode*>& siblings = parent != nullptr ? parent->children : roots_;
  node.parent = parent;
  node.place = siblings.size();
  siblings.push_back(&node);
}

void SceneGraph::unlink(SceneNode& node) {
  if (node.place == SIZE_MAX) return;
  std::vector<SceneNode*>& siblings = node.parent != nullptr ? node.parent->children : roots_;
  siblings[node.place] = siblings.back();
  siblings.back()->place = node.place;
  siblings.pop_back();
  node.place = SIZE_MAX;
}

void SceneGraph::show(SceneNode& node) {
  std::string_view asset = node.asset;
  if (node.kind == NodeKind::actor) asset = by_name_ ? node.actor.pool_name() : node.actor.asset();
  if (!asset.empty()) {
    const auto taken = pools_.acquire_hidden(asset);
    if (taken) node.use = taken->id;
    if (!taken) ++stats_.missing;
  }
  node.shown = true;
  ++stats_.shown;
  attach_to_parent(node);
  move(node, true);
  // The object is looked up for each call, since the one before may have had it recycled.
  if (node.kind == NodeKind::part && pools_.find(node.use) != 0) {
    engine_.set_collision(pools_.find(node.use), node.collision);
  }
  if (node.reset && pools_.find(node.use) != 0) engine_.rewind(pools_.find(node.use));
  if (!pools_.show(node.use)) return;
  play_if_due(node);
  note_instance(node);
  notify(Notification::shown, node);
}

void SceneGraph::play_if_due(SceneNode& node) {
  const EngineObject object = pools_.find(node.use);
  if (node.played || node.kind == NodeKind::part || object == 0) return;
  if (node.kind == NodeKind::prediction && !node.is_effect) return;
  const std::optional<EffectState> effect = node.actor.effect();
  if (node.kind == NodeKind::actor && !(effect && effect->playing)) return;
  node.played = true;
  ++stats_.effects_played;
  engine_.play(object, effect ? effect->age : 0);
}

void SceneGraph::attach_to_parent(SceneNode& node) {
  const EngineObject object = pools_.find(node.use);
  const EngineObject parent = node.parent != nullptr ? pools_.find(node.parent->use) : 0;
  const bool resocketed = node.kind == NodeKind::actor && parent != 0 && node.socket != node.actor.socket();
  if (object == 0 || (parent == node.attached_to && !resocketed)) return;
  if (resocketed) node.socket = node.actor.socket();
  node.attached_to = parent;
  if (parent != 0) {
    engine_.attach(object, parent, node.socket);
  } else {
    engine_.detach(object);
  }
}

void SceneGraph::move(SceneNode& node, bool first) {
  Placement placement{node.offset, node.offset};
  if (node.kind == NodeKind::actor) {
    const bool as_of_tick = tick_ && node.prediction == PredictionId();
    placement.world = as_of_tick ? node.actor.transform_at(*tick_) : node.actor.render_transform();
    if (node.parent != nullptr) placement.relative = node.actor.socket_offset(as_of_tick ? tick_ : std::nullopt);
  } else if (node.parent != nullptr) {
    placement.world = compose(compose(node.parent->placement.world, node.socket_offset), node.offset);
  }
  if (node.attached_to == 0) placement.relative = placement.world;
  if (std::exchange(node.placement, placement) == placement && !first) return;
  if (const EngineObject object = pools_.find(node.use); object != 0) engine_.place(object, placement);
}

void SceneGraph::move_tree(SceneNode& node, Time now) {
  if (!node.shown) return;
  if (node.kind == NodeKind::local_effect) {
    if (!node.ends && node.lifespan > 0) {
      node.ends = now + to_time(node.lifespan);
    }
    if (node.ends.value_or(Time::max()) <= now || pools_.find(node.use) == 0) end(node.key);
  }
  if (node.attached_to != 0) attach_to_parent(node);
  if (!node.orphaned) move(node, false);
  for (SceneNode* child : node.children) move_tree(*child, now);
}

void SceneGraph::update(Time now, std::optional<double> tick) {
  if (busy_) fail("Scene::update was called from inside a call of the scene");
  tick_ = tick;
  // Each round shows one more level of the nodes that were waiting for their parents.
  for (std::size_t before = SIZE_MAX; std::exchange(before, stats_.shown) != stats_.shown;) {
    const ScopedValue updating(updating_, true);
    for (const SceneNode* root : roots_) {
      if (root->orphaned) due_.push_back(root->key);
    }
    run();
  }
  {
    const ScopedValue busy(busy_, true);
    for (SceneNode* root : roots_) move_tree(*root, now);
  }
  run();
  for (; !restyled_.empty(); restyled_.pop_front()) announce_parts(restyled_.front());
}

void SceneGraph::remove(SceneNode& node) {
  node.ending = true;
  while (!node.children.empty()) {
    SceneNode& child = *node.children.back();
    if (child.kind != NodeKind::actor && !child.stays) {
      remove(child);
      continue;
    }
    link(child, nullptr);
    child.orphaned = child.kind == NodeKind::actor;
    child.anchor = 0;
    child.offset = child.placement.world;
    attach_to_parent(child);
  }
  if (node.shown && pools_.find(node.use) != 0) {
    note_instance(node);
    notify(Notification::hiding, node);
  }
  if (node.shown) --stats_.shown;
  if (node.kind == NodeKind::local_effect) --stats_.local_effects;
  const LocalId use = node.use;
  unlink(node);
  nodes_.erase(NodeKey{node.key});
  pools_.release(use);
}

void SceneGraph::note_instance(const SceneNode& node) {
  if (node.kind != NodeKind::part || node.quiet) return;
  if (!std::exchange(node.parent->restyled, true)) restyled_.push_back(node.anchor);
}

void SceneGraph::announce_parts(NodeKey pawn) {
  SceneNode* node = find(pawn);
  if (node == nullptr || !std::exchange(node->restyled, false) || !node->actor.active()) return;
  {
    const ScopedValue busy(busy_, true);
    notify(Notification::parts_changed, *node);
  }
  run();
}

void SceneGraph::notify(Notification notification, const SceneNode& node) {
  const SceneObject object{pools_.find(node.use), node.actor, ItemId(node.kind == NodeKind::part ? node.key : 0),
                           LocalEffectId{node.kind == NodeKind::local_effect ? node.key : 0}, node.prediction};
  listeners_.call(static_cast<std::uint64_t>(notification), object);
}

}  // namespace tidepool::detail
