// Checks the values that a game writes to fields, and words the errors.
#include <charconv>
#include <limits>

#include "common/base/text.hpp"
#include "common/schema/catalog.hpp"

namespace tidepool::detail {
namespace {

/// A float as a vector with three equal axes.
Vec3 axes_of(const Value& value) {
  const auto* real = std::get_if<float>(&value);
  return real != nullptr ? Vec3{*real, *real, *real} : held<Vec3>(value);
}

}  // namespace

std::string Archetype::title() const {
  if (role == Role::world) return "the world";
  if (role == Role::player) return "players";
  if (role == Role::item) return "list " + quote(name) + " of " + holder->title();
  if (role == Role::input) return "input " + quote(name);
  return (role == Role::event ? "event " : "pool ") + quote(name);
}

bool FieldCodec::has_type_of(const Value& value) const {
  switch (type_) {
    case FieldType::boolean:
      return std::holds_alternative<bool>(value);
    case FieldType::id:
      return std::holds_alternative<std::uint64_t>(value);
    case FieldType::real:
    case FieldType::angle:
      return std::holds_alternative<float>(value);
    case FieldType::vector:
      return std::holds_alternative<Vec3>(value);
    case FieldType::tags:
      return std::holds_alternative<TagSet>(value);
    case FieldType::string:
    case FieldType::bytes:
      return std::holds_alternative<std::string>(value);
    case FieldType::actor:
      return std::holds_alternative<ActorId>(value);
    case FieldType::player:
      return std::holds_alternative<PlayerId>(value);
    default:
      return std::holds_alternative<std::int64_t>(value);
  }
}

bool FieldCodec::has_nearest(const Value& value) const {
  if (type_ == FieldType::string) return is_utf8(std::get<std::string>(value));
  const auto [x, y, z] = axes_of(value);
  return can_saturate(type_) && !std::isnan(x) && !std::isnan(y) && !std::isnan(z);
}

/// So a stick that reads -32768 / 32767, or a normalised vector that is an ulp too long, is no error.
bool FieldCodec::rounds_into_range(const Value& value) const {
  if (!quantised() || type_ == FieldType::angle) return false;
  const auto rounds = [this](double axis) { return axis > min_ - step_ / 2 && axis < max_ + step_ / 2; };
  const auto [x, y, z] = axes_of(value);
  return rounds(x) && rounds(y) && rounds(z);
}

Fit FieldCodec::assign(const Value& value, Word* words) const {
  if (!has_type_of(value)) return Fit::rejected;
  FieldWords fresh;
  const bool fits = store(value, fresh.data()) || rounds_into_range(value);
  if (!fits && !(saturates_ && has_nearest(value))) return Fit::rejected;
  std::copy_n(fresh.begin(), words_, words);
  return fits ? Fit::fits : Fit::clamped;
}

/// Text is never shown, since it may be a player's own.
std::string FieldCodec::range_error(const Value& value) const {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    return "is " + std::to_string(*whole) + ", expected a whole number from " + std::to_string(lowest_) + " to " +
           std::to_string(lowest_ + static_cast<std::int64_t>(span_));
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (!has_nearest(value)) return "is not UTF-8";
    return "is " + std::to_string(text->size()) + " bytes long, expected at most " + std::to_string(span_);
  }
  if (type_ == FieldType::tags) return "has a tag that the game does not declare";
  const bool open = type_ == FieldType::angle || max_ - min_ > std::numeric_limits<float>::max();
  return "is " + (type_ == FieldType::vector ? float_text(axes_of(value)) : float_text(axes_of(value).x)) +
         ", expected " + (open ? "a finite value" : "a value from " + float_text(min_) + " to " + float_text(max_));
}

std::string float_text(float value) {
#ifdef __EMSCRIPTEN__
  return number(value);
#else
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
#endif
}

std::string float_text(Vec3 value) {
  return "[" + float_text(value.x) + ", " + float_text(value.y) + ", " + float_text(value.z) + "]";
}

std::string FieldCodec::why_rejected(const Value& value) const {
  return has_type_of(value) ? range_error(value) : "takes a value of type " + std::string(to_string(type_));
}

/// A handle does not keep its name, so the field is looked for among the other pools.
std::string Catalog::why_not_a_field(const Archetype& own, std::uint64_t key) const {
  for (std::size_t number = 0; number < pool_count(); ++number) {
    const Column* column = pool(number).find(key);
    if (column == nullptr) continue;
    return "field " + quote(column->name) + " of " + column->archetype->title() +
           (column->built_in ? " has a setter of its own" : " is not a field of " + own.title());
  }
  return own.title() + " has no field with that name and type";
}

std::string rejection(const Column& column, const Value& value) {
  const Role role = column.archetype->role;
  const bool is_field = role == Role::world || role == Role::player || role == Role::actor;
  const std::string name =
      column.built_in ? "the " + column.name.substr(1) : (is_field ? "field " : "member ") + quote(column.name);
  const std::string text = name + " of " + column.archetype->title() + " " + column.codec.why_rejected(value);
  return !column.built_in && column.codec.could_saturate(value) ? text + ": widen it, or declare it with saturate"
                                                                : text;
}

}  // namespace tidepool::detail
