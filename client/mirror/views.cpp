#include "tidepool/views.hpp"

#include "client/mirror/life_table.hpp"
#include "client/mirror/placement.hpp"

namespace tidepool {
namespace detail {

MirrorView::MirrorView(const MirrorLife* life) : life_(life), id_(life != nullptr ? life->id : ActorId()) {}

const MirrorLife* MirrorView::life() const {
  return life_ != nullptr && life_->id == id_ && life_->state_tick(Part::shared) != 0 ? life_ : nullptr;
}

Value MirrorView::read(std::uint64_t key) const {
  const Column* column = life() != nullptr ? life_->table->catalog().find_column(*life_->archetype, key) : nullptr;
  return column != nullptr ? column->codec.load(&life_->shown[column->offset]) : Value();
}

Value MirrorView::value(std::string_view field) const {
  const Column* column = life() != nullptr ? life_->archetype->find(field) : nullptr;
  return column != nullptr ? read(column->key) : Value();
}

Tick MirrorView::confirmed_tick() const {
  if (life() == nullptr) return 0;
  // Arrays say no more of a one-shot whose time is up, though it may still wait for the render time.
  const bool spent = life_->expiry != 0 && life_->expiry <= life_->table->tick();
  return spent ? life_->state_tick(Part::shared) : life_->table->confirmed_tick(*life_);
}

}  // namespace detail

namespace {

using detail::MirrorLife;

const PoolDesc& desc_of(const MirrorLife& life) { return life.table->catalog().desc(*life.archetype); }

/// The actor that a resolved reference names.
std::optional<ActorView> follow(const MirrorLife* life, std::uint32_t word) {
  const MirrorLife* target =
      life != nullptr && life->shown[word] != 0 ? life->table->find(ActorId(life->shown[word])) : nullptr;
  return target != nullptr ? std::optional(ActorView(target)) : std::nullopt;
}

}  // namespace

PoolId ActorView::pool() const { return life() != nullptr ? life()->archetype->id : PoolId(); }

std::string_view ActorView::pool_name() const {
  if (life() == nullptr) return {};
  return desc_of(*life()).name;
}

std::string_view ActorView::asset() const {
  if (life() == nullptr) return {};
  return *life()->asset;
}

bool ActorView::active() const { return life() != nullptr && life()->active; }
bool ActorView::spawned() const { return life() != nullptr && life()->spawned; }
Timestamp ActorView::born() const { return {life() != nullptr ? life()->born : 0}; }

double ActorView::age() const {
  if (life() == nullptr) return 0;
  const detail::LifeTable& table = *life()->table;
  return std::max(table.moment() - static_cast<double>(life()->born), 0.0) / table.catalog().manifest().tick_rate;
}

PlayerId ActorView::owner() const { return PlayerId(life() != nullptr ? life()->shown[detail::kOwnerWord] : 0); }

Transform ActorView::render_transform() const { return life() != nullptr ? detail::rendered(*life()) : Transform{}; }
PredictionId ActorView::prediction() const { return life() != nullptr ? life()->prediction : PredictionId(); }

Transform ActorView::transform() const {
  return transform_at(life() != nullptr ? static_cast<double>(life()->table->tick()) : 0);
}

Transform ActorView::transform_at(double tick) const {
  return life() != nullptr ? detail::world_at(*life(), tick) : Transform{};
}

Transform ActorView::relative_transform_at(double tick) const {
  return life() != nullptr ? detail::relative_at(*life(), tick) : Transform{};
}

Transform ActorView::socket_offset(std::optional<double> tick) const {
  return life() != nullptr ? detail::offset_in_told_frame(*life(), tick) : Transform{};
}

Vec3 ActorView::velocity() const {
  if (life() == nullptr) return {};
  const detail::Catalog& catalog = life()->table->catalog();
  return life()->motion.rate(catalog.space()) * static_cast<float>(catalog.manifest().tick_rate);
}

bool ActorView::attached() const { return life() != nullptr && detail::told_frame(*life()).parent; }
std::optional<ActorView> ActorView::parent() const { return follow(life(), detail::kParentWord); }

std::string_view ActorView::socket() const {
  if (!attached()) return {};
  const detail::Catalog& catalog = life()->table->catalog();
  const detail::Word* row = life()->table->told_row(*life());
  const detail::Archetype* pool = catalog.actor_pool_of(ActorId(row[detail::kParentWord]));
  if (pool == nullptr) return {};
  const auto path = detail::SocketPath::of(row[detail::kSocketWord]);
  const SocketDesc* socket = detail::numbered(catalog.desc(*pool).sockets, path.socket);
  if (life()->archetype->is_effect && row[detail::kPartWord] != 0) {
    const PartClass* part = detail::numbered(catalog.manifest().part_classes, path.part_class);
    socket = part != nullptr ? detail::numbered(part->sockets, path.part_socket) : nullptr;
  }
  if (socket == nullptr) return {};
  return socket->name;
}

std::optional<EffectState> ActorView::effect() const {
  if (life() == nullptr || !life()->archetype->is_effect) return {};
  const std::vector<detail::Word>& row = life()->shown;
  const double rate = life()->table->catalog().manifest().tick_rate;
  const bool playing = row[detail::kPlayingWord] != 0;
  return EffectState{.system = desc_of(*life()).effect_system,
                     .playing = playing,
                     .reset = row[detail::kResetWord] != 0,
                     .age = playing ? std::max(age() - static_cast<double>(row[detail::kDelayWord]) / rate, 0.0) : 0,
                     .length = static_cast<double>(row[detail::kLengthWord]) / rate,
                     .part = ItemId(row[detail::kPartWord])};
}

std::optional<ActorView> PlayerView::pawn() const { return follow(life(), detail::kPawnWord); }

}  // namespace tidepool
