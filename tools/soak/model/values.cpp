#include "tools/soak/model/values.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <sstream>

namespace tidepool::testing {

std::string to_text(const Value& value) {
  std::ostringstream out;
  out.precision(9);
  out << std::boolalpha;
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::same_as<T, ActorId> || std::same_as<T, PlayerId>) {
          const ActorId id(held.bits());
          out << (id ? to_text("pool " + std::to_string(id.pool_number()), id) : "null");
        } else if constexpr (std::same_as<T, std::string>) {
          out << '"' << held << '"';
        } else if constexpr (std::same_as<T, Vec3>) {
          out << held.x << ' ' << held.y << ' ' << held.z;
        } else if constexpr (std::same_as<T, TagSet>) {
          for (const std::uint64_t word : held.words()) out << std::hex << word << ' ';
        } else if constexpr (!std::same_as<T, std::monostate>) {
          out << held;
        }
      },
      value);
  return out.str();
}

std::string to_text(const Values& values) {
  std::string text;
  for (const Value& value : values) text += (text.empty() ? "" : ", ") + to_text(value);
  return "{" + text + "}";
}

std::string to_text(std::string_view pool, ActorId id) {
  return std::string(pool) + "[" + std::to_string(id.index()) + "]#" + std::to_string(id.generation());
}

bool close_enough(const FieldDesc& field, const Value& mirrored, const Value& truth) {
  if (mirrored.index() != truth.index()) return false;
  const auto near = [&](double a, double b) {
    return std::abs(field.type == FieldType::angle ? std::remainder(a - b, 2 * std::numbers::pi) : a - b) <=
           field.precision;
  };
  if (const auto* real = std::get_if<float>(&mirrored)) return near(*real, std::get<float>(truth));
  if (const auto* a = std::get_if<Vec3>(&mirrored)) {
    const Vec3 b = std::get<Vec3>(truth);
    return near(a->x, b.x) && near(a->y, b.y) && near(a->z, b.z);
  }
  return mirrored == truth;
}

bool is_initial(const Manifest& manifest, const FieldDesc& field, const Value& value) {
  if (field.type == FieldType::tags) return value == Value(*make_tags(manifest, field.values));
  if (field.initial.index() != 0) return close_enough(field, value, field.initial);
  const double least = std::clamp(0.0, field.min, field.max);
  const auto real = static_cast<float>(least);
  const Value zero = std::visit(
      [&]<class T>(const T& /*held*/) -> Value {
        if constexpr (std::same_as<T, Vec3>) return Vec3{real, real, real};
        if constexpr (std::same_as<T, std::int64_t> || std::same_as<T, float>) return static_cast<T>(least);
        return T{};
      },
      value);
  return close_enough(field, value, zero);
}

std::optional<Value> value_out_of_range(const FieldDesc& field) {
  if (field.type == FieldType::integer) return static_cast<std::int64_t>(field.max) + 1;
  if (field.type == FieldType::enumeration) return std::int64_t{-1};
  if (field.type == FieldType::real) return std::numeric_limits<float>::infinity();
  if (field.max_length > 0) return std::string(field.max_length + 1, 'a');
  return {};
}

}  // namespace tidepool::testing
