#include "client/c_api/values.hpp"

#include "common/base/text.hpp"
#include "common/base/wording.hpp"

namespace tidepool::c_api {
namespace {

int holder_of(FieldType type) {
  constexpr std::array kByType{TP_INTEGER, TP_INTEGER, TP_ID,   TP_REAL,    TP_REAL, TP_VECTOR, TP_INTEGER,
                               TP_TAGS,    TP_TEXT,    TP_TEXT, TP_INTEGER, TP_ID,   TP_ID};
  return kByType.at(static_cast<std::size_t>(type));
}

std::int64_t number_of_enum_value(const tp_value& value, const FieldDesc& field) {
  const std::span text = array_of(value.text, value.length, "a value's text");
  const std::string name(text.begin(), text.end());
  const auto found = std::ranges::find(field.values, name);
  if (found != field.values.end()) return found - field.values.begin();
  reject(detail::quote(field.name) + " has no value " + detail::quote(name) +
         detail::suggestion(name, {field.values.begin(), field.values.end()}));
}

}  // namespace

tp_value to_c(const Value& value, TextStore& texts) {
  tp_value out{};
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (!std::same_as<T, std::monostate>) out.holds = holder_of(detail::kTypeOf<T>);
        if constexpr (std::same_as<T, bool> || std::same_as<T, std::int64_t>) out.integer = std::int64_t{held};
        if constexpr (std::same_as<T, std::uint64_t>) out.id = held;
        if constexpr (std::same_as<T, ActorId> || std::same_as<T, PlayerId>) out.id = held.bits();
        if constexpr (std::same_as<T, float>) out.real = held;
        if constexpr (std::same_as<T, Vec3>) out.vector = to_c(held);
        if constexpr (std::same_as<T, TagSet>) std::ranges::copy(held.words(), std::begin(out.tags));
        if constexpr (std::same_as<T, std::string>) {
          out.text = texts.keep(held);
          out.length = held.size();
        }
      },
      value);
  return out;
}

tp_value found_value(const Value& value, const std::string& name, TextStore& texts) {
  if (value.index() == 0) reject("there is no field or member " + detail::quote(name) + " there");
  return to_c(value, texts);
}

Value from_c(const tp_value& value, const FieldDesc& field) {
  if (field.type == FieldType::enumeration && value.holds == TP_TEXT) return number_of_enum_value(value, field);
  if (const int wanted = holder_of(field.type); value.holds != wanted) {
    constexpr std::array kHeld{
        "a value of no type that Tidepool has", "an integer", "an id", "a float", "a vector", "tags", "text"};
    const bool known = value.holds >= 0 && value.holds <= TP_TEXT;
    reject(detail::quote(field.name) + " is of type " + std::string(to_string(field.type)) + ", so it takes " +
           kHeld.at(static_cast<std::size_t>(wanted)) + ", and not " +
           kHeld.at(known ? static_cast<std::size_t>(value.holds) : 0));
  }
  if (field.type == FieldType::boolean) return value.integer != 0;
  if (field.type == FieldType::actor) return ActorId(value.id);
  if (field.type == FieldType::player) return PlayerId(value.id);
  if (value.holds == TP_INTEGER) return value.integer;
  if (value.holds == TP_ID) return value.id;
  if (value.holds == TP_REAL) return value.real;
  if (value.holds == TP_VECTOR) return from_c(value.vector);
  if (value.holds == TP_TAGS) return TagSet(std::to_array(value.tags));
  const std::span text = array_of(value.text, value.length, "a value's text");
  return std::string(text.begin(), text.end());
}

std::vector<Value> from_c(std::span<const tp_member> given, const std::string& kind,
                          std::span<const FieldDesc> declared, const Manifest& manifest) {
  std::vector<Value> values;
  for (const FieldDesc& member : declared) values.push_back(initial_value(manifest, member));
  for (const auto& [name, value] : given) {
    const auto member = std::ranges::find(declared, needed_text(name, "a member's name"), &FieldDesc::name);
    if (member == declared.end())
      reject(detail::quote(kind) + " has no member " + detail::quote(name) +
             detail::suggestion(name, detail::names_of(declared)));
    values[static_cast<std::size_t>(member - declared.begin())] = from_c(value, *member);
  }
  return values;
}

}  // namespace tidepool::c_api
