#include "tools/view/sprites.hpp"

#include "tools/shared/stock_names.hpp"
#include "tools/view/bindings.hpp"
#include "tools/view/captions.hpp"

namespace tidepool::view {
namespace {

constexpr double kLongestBurst = 3;  ///< Seconds. An effect that lasts longer is an aura.
constexpr float kSlowestShot = 8;    ///< Metres a second.

/// The manifest names only the projectile that the pawn fires, so others are known by a lifespan and no shape.
Form form_of(const Manifest& manifest, const PoolDesc& pool) {
  if (pool.kind == PoolKind::ai) return Form::ai;
  if (pool.kind == PoolKind::effect)
    return pool.lifespan > 0 && pool.lifespan <= kLongestBurst ? Form::burst : Form::aura;
  const bool fleeting = pool.lifespan > 0 && pool.shape.radius == 0;
  return fleeting || pool.name == manifest.controls.projectile.pool ? Form::shot : Form::thing;
}

/// `number` counts the pools of that form.
Look pool_look(const Manifest& manifest, const PoolDesc& pool, Form form, std::size_t number) {
  Look look{.form = form, .lifespan = pool.lifespan, .has_shape = pool.shape.radius > 0};
  look.colour = kThingColours[number % kThingColours.size()];
  look.radius = look.has_shape ? pool.shape.radius : 0.4F;
  if (form == Form::ai) {
    look.colour = kAiColours[number % kAiColours.size()];
    look.corners = std::array{4, 3, 6, 5}[number % 4];
  } else if (form == Form::burst) {
    look.colour = kFireColours[pool.lifespan < 0.25 ? 0 : 1 + static_cast<std::size_t>(pool.lifespan > 0.6)];
    look.radius = 0.4F + 1.7F * static_cast<float>(pool.lifespan);
  } else if (form == Form::shot) {
    const bool players = pool.name == manifest.controls.projectile.pool;
    look.colour = players ? kFireColours[0] : kAiColours[number % kAiColours.size()];
    look.radius = std::max(players ? manifest.controls.projectile.radius : 0, 0.12F);
  }
  const auto health = std::ranges::find(pool.fields, apps::health_field(manifest), &FieldDesc::name);
  if (health != pool.fields.end() && health->type == FieldType::integer) {
    const auto initial = static_cast<double>(value_as<std::int64_t>(resting_value(*health)));
    look.health = health->name;
    look.full_health = initial > 0 ? initial : health->max;
  }
  return look;
}

/// What only the running game tells: which actors are pawns, and which of those that seemed shots fly.
void recognise(Figure& figure, const Client& client) {
  const std::optional<PlayerView> owner = client.find(figure.actor.owner());
  if (owner && owner->get(kPlayerPawn) == figure.actor.id()) {
    figure.player = *owner;
    figure.look.form = Form::pawn;
    figure.look.colour = owner->team() != 0 ? kTeamColours[(owner->team() - 1U) % kTeamColours.size()] : kPlayerColour;
    if (owner->id() == client.player_id()) figure.look.colour = kOwnColour;
  } else if (figure.look.form == Form::thing && !figure.look.has_shape &&
             length(figure.actor.velocity()) > kSlowestShot) {
    figure.look.form = Form::shot;
    figure.look.radius = 0.12F;
  }
}

}  // namespace

void Sprites::learn(const Manifest& manifest) {
  pool_looks_.clear();
  asset_looks_.clear();
  std::map<Form, std::size_t> counts;
  for (const PoolDesc& pool : manifest.pools) {
    const Form form = form_of(manifest, pool);
    // Pools that can be hurt count apart, so that a game's pickups get the same colours as its auras.
    const bool hurt =
        form == Form::thing && std::ranges::count(pool.fields, apps::health_field(manifest), &FieldDesc::name) > 0;
    const Look look = pool_look(manifest, pool, form, counts[hurt ? Form::pawn : form]++);
    pool_looks_[PoolId(pool.name)] = look;
    asset_looks_.try_emplace(pool.asset, look);
  }
  for (const PartClass& part : manifest.part_classes) {
    const Colour colour = mix(kThingColours[(3 + counts[Form::part]++) % kThingColours.size()], kInk, 0.4F);
    asset_looks_.try_emplace(part.asset, Look{.form = Form::part, .colour = colour});
  }
}

Look Sprites::look_of(PoolId pool) const {
  const auto found = pool_looks_.find(pool);
  return found != pool_looks_.end() ? found->second : Look{};
}

Figure Sprites::figure_of(const Sprite& sprite, const Client& client) const {
  Figure figure{.transform = sprite.transform, .actor = client.find(sprite.actor).value_or(ActorView())};
  if (figure.actor.id()) {
    figure.look = look_of(figure.actor.pool());
  } else if (const auto look = asset_looks_.find(sprite.asset); look != asset_looks_.end()) {
    figure.look = look->second;
  }
  if (sprite.began) figure.age = std::chrono::duration<double>(now_ - *sprite.began).count();
  if (sprite.parent != 0) {
    const Sprite& host = sprites_[sprite.parent - 1];
    const std::optional<ActorView> actor = client.find(host.actor);
    figure.offset = sprite.transform.position - host.transform.position;
    figure.host_radius = (actor ? look_of(actor->pool()) : Look{}).radius;
  }
  return figure;
}

void Sprites::add_bare_figures(const Client& client, std::vector<Figure>& figures) const {
  for (const PoolDesc& pool : client.manifest()->pools) {
    if (!pool.asset.empty()) continue;
    const PoolId id(pool.name);
    for (const ActorView& actor : client.actors(id)) {
      if (actor.prediction() != PredictionId{}) continue;
      const double age = actor.effect().value_or(EffectState{}).age;
      figures.push_back({.look = look_of(id), .transform = actor.render_transform(), .actor = actor, .age = age});
    }
    for (const Prediction& each : client.predictions()) {
      if (each.pool == id) figures.push_back({.look = look_of(id), .transform = each.transform, .age = each.age});
    }
  }
}

std::vector<Figure> Sprites::figures(const Client& client) const {
  std::vector<Figure> all;
  if (client.manifest() == nullptr) return all;
  for (const Sprite& each : sprites_) {
    if (each.shown) all.push_back(figure_of(each, client));
  }
  add_bare_figures(client, all);
  for (Figure& figure : all) {
    if (figure.actor.id()) recognise(figure, client);
  }
  std::ranges::stable_sort(all, {}, [](const Figure& figure) { return figure.look.form; });
  return all;
}

EngineObject Sprites::create(const ObjectDesc& desc) {
  if (unused_.empty()) {
    sprites_.emplace_back();
    unused_.push_back(sprites_.size());
  }
  const EngineObject object = unused_.back();
  unused_.pop_back();
  sprite(object) = {.asset = std::string(desc.asset)};
  return object;
}

void Sprites::hide(EngineObject object) { sprite(object) = {.asset = std::move(sprite(object).asset)}; }

void Sprites::attach(EngineObject object, EngineObject parent, std::string_view /*socket*/) {
  sprite(object).parent = parent;
}

void Sprites::play(EngineObject effect, double age) {
  sprite(effect).began =
      now_ - std::chrono::round<Time>(std::chrono::duration<double>(std::clamp(age, 0.0, limits::kMaxSeconds)));
}

}  // namespace tidepool::view
