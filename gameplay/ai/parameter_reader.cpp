#include "gameplay/ai/parameter_reader.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "gameplay/ai/faults.hpp"

namespace tidepool {
namespace detail {
namespace {

std::string describe_parameter(const TreeValue& value) {
  if (const auto* flag = std::get_if<bool>(&value.held)) return *flag ? "true" : "false";
  if (const auto* real = std::get_if<double>(&value.held)) return number(*real);
  if (const auto* text = std::get_if<std::string>(&value.held)) return quote(*text);
  return "a list of " + std::to_string(std::get<TreeValue::List>(value.held).size());
}

/// Each `take` reads a value or one item of a list, or refuses it.
bool take(ParameterReader& reader, std::string_view name, const TreeValue& given, bool& value) {
  const auto* flag = std::get_if<bool>(&given.held);
  if (flag == nullptr) return reader.refuse_value(name, given, "true or false");
  value = *flag;
  return true;
}

bool take(ParameterReader& reader, std::string_view name, const TreeValue& given, std::string& value) {
  const auto* text = std::get_if<std::string>(&given.held);
  if (text == nullptr) return reader.refuse_value(name, given, "text in quotes");
  value = *text;
  return true;
}

bool is_coordinate(const TreeValue& given) {
  const auto* real = std::get_if<double>(&given.held);
  return real != nullptr && std::abs(*real) <= NumberRange().max;
}

bool take(ParameterReader& reader, std::string_view name, const TreeValue& given, Vec3& value) {
  const auto* list = std::get_if<TreeValue::List>(&given.held);
  if (list == nullptr || list->size() != 3 || !std::ranges::all_of(*list, is_coordinate)) {
    return reader.refuse_value(name, given, "three finite numbers, such as [1, 0, 0.5]");
  }
  const auto axis = [&](std::size_t i) { return static_cast<float>(std::get<double>((*list)[i].held)); };
  value = {axis(0), axis(1), axis(2)};
  return true;
}

bool take(ParameterReader& reader, std::string_view name, const TreeValue& given, PoolId& value) {
  std::string pool;
  if (!take(reader, name, given, pool)) return false;
  if (reader.game().manifest.find_pool(pool) == nullptr) {
    reader.refuse(name, unknown_pool(pool, reader.game().manifest));
    return false;
  }
  value = PoolId(pool);
  return true;
}

template <class T>
bool read_one(ParameterReader& reader, std::string_view name, T& value) {
  const TreeValue* given = reader.ask(name);
  return given != nullptr && take(reader, name, *given, value);
}

template <class T>
bool read_many(ParameterReader& reader, std::string_view name, std::vector<T>& values) {
  const TreeValue* given = reader.ask(name);
  if (given == nullptr) return false;
  std::span<const TreeValue> items(given, 1);
  if (const auto* list = std::get_if<TreeValue::List>(&given->held)) {
    if (list->empty() || list->size() > limits::kMaxAiListItems) {
      return reader.refuse_value(name, *given, "from 1 to " + number(limits::kMaxAiListItems) + " items");
    }
    const bool one_point = std::same_as<T, Vec3> && std::holds_alternative<double>(list->front().held);
    if (!one_point) items = *list;
  }
  std::vector<T> taken(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!take(reader, name, items[i], taken[i])) return false;
  }
  values = std::move(taken);
  return true;
}

template <class T>
bool read_number(ParameterReader& reader, std::string_view name, T& value, NumberRange range) {
  const TreeValue* given = reader.ask(name);
  if (given == nullptr) return false;
  const double low = std::max<double>(range.min, std::numeric_limits<T>::lowest());
  const double high = std::min<double>(range.max, std::numeric_limits<T>::max());
  const auto* real = std::get_if<double>(&given->held);
  if (real != nullptr && *real >= low && *real <= high && (!std::integral<T> || *real == std::trunc(*real))) {
    value = static_cast<T>(*real);
    return true;
  }
  const std::string kind = std::integral<T> ? "a whole number" : "a number";
  return reader.refuse_value(name, *given, kind + " from " + number(low) + " to " + number(high));
}

}  // namespace

const TreeParameter* ParameterReader::find(std::string_view name) const {
  const auto found = std::ranges::find(node_.parameters, name, &TreeParameter::name);
  return found != node_.parameters.end() ? &*found : nullptr;
}

const TreeValue* ParameterReader::ask(std::string_view name) {
  if (std::ranges::count(asked_, name) == 0) asked_.emplace_back(name);
  const TreeParameter* given = find(name);
  return given != nullptr ? &given->value : nullptr;
}

void ParameterReader::refuse(std::string_view name, const std::string& message) {
  if (refusal_) return;
  const TreeParameter* given = find(name);
  const std::string& origin = given != nullptr && !given->origin.empty() ? given->origin : node_.origin;
  refusal_ = fault_at(origin, owner_, printable(node_.name) + ": " + message);
}

bool ParameterReader::refuse_value(std::string_view name, const TreeValue& value, const std::string& expected) {
  const char* verb = &value == &find(name)->value ? " is " : " holds ";
  refuse(name, printable(name) + verb + describe_parameter(value) + ", expected " + expected);
  return false;
}

Result<void> ParameterReader::finish() const {
  // Report a misspelt name first, since it may be why another parameter seems to be missing.
  for (const TreeParameter& given : node_.parameters) {
    const bool known = std::ranges::count(asked_, given.name) > 0;
    if (known && find(given.name) == &given) continue;
    const std::string message = known ? "parameter " + quote(given.name) + " is given twice"
                                      : unknown_name("parameter", given.name, {asked_.begin(), asked_.end()});
    return fault_at(given.origin.empty() ? node_.origin : given.origin, owner_, printable(node_.name) + ": " + message);
  }
  if (refusal_) return *refusal_;
  return {};
}

}  // namespace detail

bool LeafParameters::read(std::string_view name, bool& value) { return detail::read_one(reader_, name, value); }
bool LeafParameters::read(std::string_view name, std::string& value) { return detail::read_one(reader_, name, value); }
bool LeafParameters::read(std::string_view name, Vec3& value) { return detail::read_one(reader_, name, value); }
bool LeafParameters::read(std::string_view name, PoolId& value) { return detail::read_one(reader_, name, value); }

bool LeafParameters::read(std::string_view name, int& value, NumberRange range) {
  return detail::read_number(reader_, name, value, range);
}
bool LeafParameters::read(std::string_view name, float& value, NumberRange range) {
  return detail::read_number(reader_, name, value, range);
}
bool LeafParameters::read(std::string_view name, double& value, NumberRange range) {
  return detail::read_number(reader_, name, value, range);
}

bool LeafParameters::read(std::string_view name, std::vector<std::string>& values) {
  return detail::read_many(reader_, name, values);
}
bool LeafParameters::read(std::string_view name, std::vector<Vec3>& values) {
  return detail::read_many(reader_, name, values);
}
bool LeafParameters::read(std::string_view name, std::vector<PoolId>& values) {
  return detail::read_many(reader_, name, values);
}

bool LeafParameters::choose(std::string_view name, std::size_t& value, const std::vector<std::string_view>& words) {
  std::string word;
  if (!read(name, word)) return false;
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    refuse(name, detail::unknown_name(name, word, words));
    return false;
  }
  value = static_cast<std::size_t>(found - words.begin());
  return true;
}

void LeafParameters::refuse(std::string_view name, const std::string& message) { reader_.refuse(name, message); }

const GameConfig& LeafParameters::game() const { return reader_.game(); }

}  // namespace tidepool
