#include "common/schema/validate.hpp"

#include <map>

#include "common/schema/field_codec.hpp"

namespace tidepool::detail {
namespace {

MaybeError check_range(const FieldDesc& field) {
  if (!(field.min <= field.max)) return expected("max", number(field.max), "at least min (" + number(field.min) + ")");
  if (field.type == FieldType::integer) {
    for (const auto& [key, end] : {std::pair{"min", field.min}, std::pair{"max", field.max}}) {
      if (end != std::trunc(end)) return expected(key, number(end), "a whole number");
      if (auto error = within(key, end, -limits::kMaxInteger, limits::kMaxInteger)) return error;
    }
    return {};
  }
  if (field.precision == 0) return {};
  const double reach = std::max(std::abs(field.min), std::abs(field.max));
  if (!std::isfinite(reach)) return DeclarationError{"precision", "precision needs both min and max"};
  if (auto error = within("max", reach, 0, 1e30)) return error;
  return within("precision", field.precision, std::max(reach / limits::kMaxSteps, 1e-30), 1e30);
}

MaybeError check_values(const FieldDesc& field) {
  if (field.values.empty() || field.values.size() > limits::kMaxEnumValues) {
    return expected("values", "a list of " + std::to_string(field.values.size()),
                    "from 1 to " + std::to_string(limits::kMaxEnumValues) + " names");
  }
  for (const std::string& name : field.values) {
    if (auto error = check_name(name)) return DeclarationError{"values", error->message};
  }
  if (auto name = repeated(field.values, std::identity{}))
    return DeclarationError{"values", "values has " + quote(*name) + " twice"};
  return {};
}

MaybeError check_shape(const FieldDesc& field, const Manifest& manifest) {
  if (field.saturate && !can_saturate(field.type))
    return DeclarationError{"saturate", "saturate does not apply to type " + std::string(to_string(field.type))};
  if (field.server_only && field.owner_only)
    return DeclarationError{"server_only", "it is both server_only and owner_only, expected one of them"};
  switch (field.type) {
    case FieldType::integer:
    case FieldType::real:
    case FieldType::vector:
      return check_range(field);
    case FieldType::angle:
      return within("precision", field.precision, 1e-5, 1);
    case FieldType::enumeration:
      return check_values(field);
    case FieldType::tags:
      if (auto tags = make_tags(manifest, field.values); !tags)
        return DeclarationError{"initial", tags.error().message};
      return {};
    case FieldType::string:
    case FieldType::bytes:
      return within("max_length", field.max_length, 1, limits::kMaxTextLength);
    default:
      if (field.type > FieldType::player) return DeclarationError{"type", "type is not one that this version knows"};
      return {};
  }
}

MaybeError check_initial(const FieldDesc& field, const Manifest& manifest) {
  if (std::holds_alternative<std::monostate>(field.initial)) return {};
  const FieldCodec codec(field, manifest.tags.size());
  std::vector<Word> words(codec.words());
  const bool fits = codec.store(field.initial, words.data());
  const std::string type(to_string(field.type));
  if (codec.load(words.data()).index() != field.initial.index())
    return DeclarationError{"initial", "initial is not of type " + type};
  switch (field.type) {
    case FieldType::actor:
    case FieldType::player:
    case FieldType::tags:
      if (words != std::vector<Word>(words.size()))
        return DeclarationError{"initial", "initial must be empty for type " + type};
      return {};
    case FieldType::string:
    case FieldType::bytes:
      if (fits) return {};
      return DeclarationError{
          "initial", "initial is longer than max_length (" + number(field.max_length) + " bytes), or not UTF-8"};
    case FieldType::enumeration:
      if (fits) return {};
      return DeclarationError{"initial", "initial is not one of the values"};
    default:
      if (fits) return {};
      return DeclarationError{
          "initial", "initial is out of range, expected from " + number(field.min) + " to " + number(field.max)};
  }
}

MaybeError check_body_shape(const PoolDesc& pool) {
  constexpr double kLargest = 10'000;
  if (auto error = within("radius", pool.shape.radius, 0, kLargest)) return DeclarationError{"shape", error->message};
  if (auto error = within("height", pool.shape.height, 0, kLargest)) return DeclarationError{"shape", error->message};
  if (auto error = check_name(pool.layer); error && !pool.layer.empty())
    return DeclarationError{"layer", "the layer's " + error->message};
  return {};
}

MaybeError check_pools(const Manifest& manifest) {
  if (auto error = at_most("pools", manifest.pools.size(), limits::kMaxPools)) return error;
  std::map<std::string_view, const PoolDesc*> seen;
  std::size_t warm = 0;
  for (const PoolDesc& pool : manifest.pools) {
    const std::string subject = (pool.origin.empty() ? "" : pool.origin + ": ") + "pool " + quote(pool.name);
    MaybeError error = check_pool(pool);
    if (!error) error = check_fields(pool.fields, manifest, limits::kMaxFieldBytes);
    if (!error) error = at_most("warm slots of all pools together", warm += pool.size, limits::kMaxWarmSlots);
    if (error) return DeclarationError{"", subject + ": " + error->message};
    if (const auto [first, fresh] = seen.emplace(pool.name, &pool); !fresh) {
      const std::string& place = first->second->origin;
      return DeclarationError{"", subject + " is already declared" + (place.empty() ? "" : " at " + place)};
    }
  }
  return {};
}

MaybeError check_manifest(const Manifest& manifest) {
  if (auto error = check_space(manifest)) return error;
  if (auto error = check_name(manifest.game)) return DeclarationError{"", "the game's " + error->message};
  if (auto error = check_name(manifest.build); error && !manifest.build.empty())
    return DeclarationError{"", "the build's " + error->message};
  if (auto error = at_most("tags", manifest.tags.size(), TagSet::kCapacity)) return error;
  for (const std::string& tag : manifest.tags) {
    if (auto error = check_tag(tag)) return error;
  }
  if (auto tag = repeated(manifest.tags, std::identity{}))
    return DeclarationError{"", "tag " + quote(*tag) + " is declared twice"};
  if (auto error = check_fields(manifest.world_fields, manifest, limits::kMaxFieldBytes))
    return DeclarationError{"", "the world: " + error->message};
  for (const FieldDesc& field : manifest.world_fields) {
    if (field.owner_only)
      return DeclarationError{"",
                              "the world: field " + quote(field.name) + " is owner_only, but the world has no owner"};
  }
  if (auto error = check_fields(manifest.player_fields, manifest, limits::kMaxFieldBytes))
    return DeclarationError{"", "players: " + error->message};
  if (auto error = check_pools(manifest)) return error;
  return check_records(manifest);
}

}  // namespace

MaybeError check_fields(std::span<const FieldDesc> fields, const Manifest& manifest, std::uint32_t max_bytes) {
  if (auto error = at_most("fields", fields.size(), limits::kMaxFields)) return error;
  if (auto error = check_each("field", fields, [&](const FieldDesc& field) { return check_field(field, manifest); })) {
    return error;
  }
  std::uint32_t bits = 0;
  for (const FieldDesc& field : fields) bits += FieldCodec(field, manifest.tags.size()).max_bits();
  return within("the largest size of its fields in bytes", std::ceil(bits / 8.0), 0, max_bytes);
}

MaybeError check_sockets(std::span<const SocketDesc> sockets) {
  if (sockets.size() > limits::kMaxSockets) {
    return expected("sockets", "a list of " + std::to_string(sockets.size()), "at most " + number(limits::kMaxSockets));
  }
  for (const auto& [name, offset] : sockets) {
    if (auto error = check_name(name)) return DeclarationError{"sockets", "socket " + error->message};
    const auto [x, y, z, w] = offset.rotation;
    if (!is_finite(offset.position) || !is_finite(offset.scale) ||
        !(std::abs(x * x + y * y + z * z + w * w - 1) < 1e-3F)) {
      return DeclarationError{"sockets",
                              "socket " + quote(name) + " needs finite numbers and a rotation of unit length"};
    }
  }
  if (auto name = repeated(sockets, &SocketDesc::name))
    return DeclarationError{"sockets", "socket " + quote(*name) + " is declared twice"};
  return {};
}

MaybeError check_asset(const std::string& asset) {
  if (asset.size() <= limits::kMaxAssetLength && printable(asset) == asset) return {};
  return expected("asset", quote(asset), "at most " + number(limits::kMaxAssetLength) + " bytes of printable UTF-8");
}

MaybeError check_tag(std::string_view tag) {
  if (!check_name(tag) && !tag.starts_with('.') && !tag.ends_with('.') && tag.find("..") == std::string_view::npos &&
      tag.find(' ') == std::string_view::npos) {
    return {};
  }
  return expected("tag", quote(tag), "words joined by dots, such as Cosmetic.BodyStyle.Heavy");
}

MaybeError check_field(const FieldDesc& field, const Manifest& manifest) {
  if (auto error = check_name(field.name)) return error;
  if (auto error = check_shape(field, manifest)) return error;
  return check_initial(field, manifest);
}

MaybeError check_pool(const PoolDesc& pool) {
  if (auto error = check_name(pool.name)) return error;
  if (pool.kind > PoolKind::effect || pool.effect_system > EffectSystem::particle ||
      pool.when_full > WhenFull::recycle || pool.visibility > Visibility::hidden || pool.priority > Priority::high) {
    return DeclarationError{"", "it has a kind, policy, visibility or priority that this version does not know"};
  }
  if (auto error = check_asset(pool.asset)) return error;
  if (auto error = check_body_shape(pool)) return error;
  if (auto error = within("size", pool.size, pool.kind == PoolKind::ai ? 1 : 0, limits::kMaxPoolSize)) return error;
  if (auto error = within("max", pool.max_slots(), pool.size, limits::kMaxPoolSlots)) return error;
  if (auto error = within("lifespan", pool.lifespan, -limits::kMaxSeconds, limits::kMaxSeconds)) return error;
  if (auto error = within("overflow_linger", pool.overflow_linger, -limits::kMaxSeconds, limits::kMaxSeconds))
    return error;
  return check_sockets(pool.sockets);
}

MaybeError check_space(const Manifest& manifest) {
  if (auto error = within("tick_rate", manifest.tick_rate, limits::kMinTickRate, limits::kMaxTickRate)) return error;
  if (auto error = within("position_precision", manifest.position_precision, 1e-6F, 100)) return error;
  if (auto error = within("rotation_precision", manifest.rotation_precision, 1e-4F, 1)) return error;
  if (auto error = within("view_radius", manifest.view_radius, 0, 1e9)) return error;
  const auto [low, high] = manifest.bounds;
  if (const bool roomy = low.x < high.x && low.y < high.y && low.z <= high.z; !roomy) {
    return DeclarationError{"bounds", "bounds are empty, expected max above min on each axis"};
  }
  const double reach = std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z});
  const double allowed = manifest.position_precision * limits::kMaxSteps;
  if (reach > allowed) {
    return DeclarationError{"bounds", "bounds reach " + number(reach) + " m from the origin, expected at most " +
                                          number(std::floor(allowed)) + " m at this position_precision"};
  }
  return {};
}

Result<void> validate(const Manifest& manifest) {
  if (auto error = check_manifest(manifest)) return Error{ErrorCode::bad_declaration, error->message};
  return {};
}

}  // namespace tidepool::detail
