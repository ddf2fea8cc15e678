#include "tidepool/scene.hpp"

#include "client/scene/scene_sync.hpp"
#include "common/base/text.hpp"

namespace tidepool {

using SceneNotification = detail::SceneGraph::Notification;

Scene::Scene(Client& client, SceneEngine& engine, const SceneOptions& options)
    : sync_(std::make_unique<detail::SceneSync>(client, engine, nullptr, options)) {}
Scene::Scene(Client& client, SceneEngine& engine, LocalPools& pools, const SceneOptions& options)
    : sync_(std::make_unique<detail::SceneSync>(client, engine, &pools, options)) {}
Scene::Scene(Scene&& other) noexcept = default;

Scene& Scene::operator=(Scene&& other) noexcept {
  if (sync_ && this != &other) sync_->close();
  sync_ = std::move(other.sync_);
  return *this;
}

Scene::~Scene() {
  if (sync_) sync_->close();
}

void Scene::update(Time now, std::optional<double> tick) {
  detail::defer_exceptions([&] { sync_->update(now, tick); });
}
LocalPools& Scene::pools() { return sync_->pools(); }
SceneStats Scene::stats() const { return sync_->graph().stats(); }

EngineObject Scene::object_of(ActorId actor) const { return sync_->graph().object_of(actor.bits()); }
EngineObject Scene::object_of(ItemId part) const { return sync_->graph().object_of(part.bits()); }
EngineObject Scene::object_of(LocalEffectId effect) const {
  return sync_->graph().object_of(static_cast<detail::NodeKey>(effect));
}

Result<LocalEffectId> Scene::play(std::string_view asset, const LocalEffectOptions& options) {
  const Manifest* manifest = sync_->client().manifest();
  const std::span pools = manifest != nullptr ? std::span(manifest->pools) : std::span<const PoolDesc>();
  const auto pool = std::ranges::find_if(pools, [&](const PoolDesc& one) { return sync_->asset_of(one) == asset; });
  return sync_->play(asset, pool != pools.end() ? &*pool : nullptr, options);
}

Result<LocalEffectId> Scene::play(PoolId pool, const LocalEffectOptions& options) {
  const Manifest* manifest = sync_->client().manifest();
  if (manifest == nullptr) return Error{ErrorCode::not_connected, "pools have no names until the client has joined"};
  for (const PoolDesc& desc : manifest->pools) {
    if (PoolId(desc.name) != pool) continue;
    if (desc.kind == PoolKind::effect) return sync_->play(sync_->asset_of(desc), &desc, options);
    return Error{ErrorCode::invalid_argument, "pool " + detail::quote(desc.name) + " is not of effects"};
  }
  return Error{ErrorCode::unknown_pool, "the server has no such pool of effects"};
}

bool Scene::stop(LocalEffectId effect) {
  const detail::SceneNode* node = sync_->graph().find(static_cast<detail::NodeKey>(effect));
  return node != nullptr && node->kind == detail::SceneNode::Kind::local_effect && sync_->graph().end(node->key);
}

Subscription Scene::on_show(std::function<void(const SceneObject&)> callback) {
  return sync_->graph().listen(SceneNotification::shown, std::move(callback));
}

Subscription Scene::on_hide(std::function<void(const SceneObject&)> callback) {
  return sync_->graph().listen(SceneNotification::hiding, std::move(callback));
}

Subscription Scene::on_adopt(std::function<void(const SceneObject&)> callback) {
  return sync_->graph().listen(SceneNotification::adopted, std::move(callback));
}

Subscription Scene::on_parts_changed(std::function<void(ActorView)> callback) {
  return sync_->graph().listen(SceneNotification::parts_changed,
                               [call = std::move(callback)](const SceneObject& pawn) { call(pawn.actor); });
}

}  // namespace tidepool
