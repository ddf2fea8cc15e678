// The value of a field, to JSON and back.
#include <boost/algorithm/hex.hpp>

#include "common/schema/field_codec.hpp"
#include "server/config/report_json.hpp"

namespace tidepool::detail {
namespace {

Value bytes_in(const std::string& digits) try {
  return boost::algorithm::unhex(digits);
} catch (const boost::algorithm::hex_decode_error&) {
  return {};
}

bool is_float(const Json& json) { return json.is_number() && std::abs(json.get<double>()) <= 3e38; }

Value tags_in(const Json& json, const Manifest& manifest) {
  if (!json.is_array() || !std::ranges::all_of(json, &Json::is_string)) return {};
  const auto tags = make_tags(manifest, json.get<std::vector<std::string>>());
  return tags ? Value(*tags) : Value();
}

Value whole_in(const Json& json) {
  const bool fits = json.is_number_integer() && std::abs(json.get<double>()) <= limits::kMaxInteger;
  return fits ? Value(json.get<std::int64_t>()) : Value();
}

template <class Id>
Value reference_in(const Json& json) {
  const auto bits = json.is_null() ? std::optional<std::uint64_t>(0) : id_in(json);
  return bits ? Value(Id(*bits)) : Value();
}

/// Empty if it is not of the field's type.
Value typed_value(const FieldDesc& field, const Json& json, const Manifest& manifest) {
  switch (field.type) {
    case FieldType::boolean:
      return json.is_boolean() ? Value(json.get<bool>()) : Value();
    case FieldType::integer:
    case FieldType::timestamp:
      return whole_in(json);
    case FieldType::real:
    case FieldType::angle:
      return is_float(json) ? Value(json.get<float>()) : Value();
    case FieldType::vector:
      if (!json.is_array() || json.size() != 3 || !std::ranges::all_of(json, is_float)) return {};
      return Vec3{json[0], json[1], json[2]};
    case FieldType::enumeration:
      if (!json.is_string()) return {};
      return std::int64_t{std::ranges::find(field.values, json.get<std::string>()) - field.values.begin()};
    case FieldType::tags:
      return tags_in(json, manifest);
    case FieldType::string:
      return json.is_string() ? Value(json.get<std::string>()) : Value();
    case FieldType::bytes:
      return json.is_string() ? bytes_in(json) : Value();
    case FieldType::id:
      return reference_in<std::uint64_t>(json);
    case FieldType::actor:
      return reference_in<ActorId>(json);
    case FieldType::player:
      return reference_in<PlayerId>(json);
  }
  return {};
}

std::string expectation(const FieldDesc& field) {
  std::string text = "a value of type " + std::string(to_string(field.type));
  if (field.min != field.max && std::isfinite(field.min) && std::isfinite(field.max))
    text += " from " + number(field.min) + " to " + number(field.max);
  if (field.max_length > 0) text += " of at most " + number(field.max_length) + " bytes";
  return field.type == FieldType::enumeration ? text + ": one of " + Json(field.values).dump() : text;
}

}  // namespace

std::optional<std::uint64_t> id_in(const Json& json) {
  if (!json.is_string()) return {};
  const auto& text = json.get_ref<const std::string&>();
  std::uint64_t bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(bits) : std::nullopt;
}

Json json_of(const FieldDesc& field, const Value& value, const Manifest& manifest) {
  if (field.type == FieldType::enumeration) return field.values.at(static_cast<std::size_t>(held<std::int64_t>(value)));
  if (field.type == FieldType::bytes) return boost::algorithm::hex_lower(held<std::string>(value));
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
  if (const auto* id = std::get_if<std::uint64_t>(&value)) return std::to_string(*id);
  if (const auto* real = std::get_if<float>(&value)) return brief(*real);
  if (const auto* vector = std::get_if<Vec3>(&value)) return brief(*vector);
  if (const auto* tags = std::get_if<TagSet>(&value)) return tag_names(manifest, *tags);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* actor = std::get_if<ActorId>(&value)) return json_of_id(actor->bits());
  return json_of_id(held<PlayerId>(value).bits());
}

Result<Value> value_of(const FieldDesc& field, const Json& json, const Manifest& manifest) {
  Value value = typed_value(field, json, manifest);
  const FieldCodec codec(field, manifest.tags.size());
  std::vector<Word> words(codec.words());
  if (value.index() != 0 && codec.store(value, words.data())) return value;
  return Error{ErrorCode::invalid_argument,
               quote(field.name) + " is " + quote(json.dump()) + ", expected " + expectation(field)};
}

}  // namespace tidepool::detail
