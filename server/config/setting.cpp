#include "server/config/setting.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/base/text.hpp"
#include "server/config/table_cells.hpp"
#include "server/config/text_file.hpp"

namespace tidepool::detail {
namespace {

std::string describe(const Setting& setting) {
  if (const auto* flag = std::get_if<bool>(&setting.value)) return *flag ? "true" : "false";
  if (const auto* whole = std::get_if<std::int64_t>(&setting.value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&setting.value)) return number(*real);
  if (const auto* text = std::get_if<std::string>(&setting.value)) return quote(*text);
  if (setting.is(Setting::Shape::list)) return "a list of " + std::to_string(setting.children.size());
  return setting.is(Setting::Shape::table) ? "a table" : "a date or time";
}

/// NaN for anything else, so that it is in no range.
double number_in(const Setting& setting) {
  if (const auto* whole = std::get_if<std::int64_t>(&setting.value)) return static_cast<double>(*whole);
  const auto* real = std::get_if<double>(&setting.value);
  return real != nullptr ? *real : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

bool Setting::is(Shape shape) const {
  const auto* own = std::get_if<Shape>(&value);
  return own != nullptr && *own == shape;
}

std::span<const Setting> Setting::entries() const {
  if (!is(Shape::table)) refuse_value("a table");
  return children;
}

void Setting::allow(const WordList& keys, std::string_view noun) const {
  for (const Setting& entry : entries()) {
    if (std::ranges::count(keys, entry.key) > 0) continue;
    refuse(entry.key_place, "unknown " + std::string(noun) + " " + quote(entry.key) + suggestion(entry.key, keys) +
                                ", expected " + either(keys));
  }
}

void Setting::exclude(std::string_view name, const WordList& others) const {
  if (find(name) == nullptr) return;
  for (const std::string_view other : others) {
    if (const Setting* given = find(other))
      refuse(given->key_place, given->key + " and " + std::string(name) + " are both given, expected one of them");
  }
}

const Setting* Setting::find(std::string_view name) const {
  const auto all = entries();
  const auto found = std::ranges::find(all, name, &Setting::key);
  return found != all.end() ? &*found : nullptr;
}

const Setting& Setting::require(std::string_view name, std::string_view example) const {
  if (const Setting* found = find(name)) return *found;
  const std::string wanted(name);
  refuse(key_place,
         printable(key) + " has no " + wanted + ", expected one such as " + wanted + " = " + std::string(example));
}

std::span<const Setting> Setting::items(std::string_view expected) const {
  if (!is(Shape::list)) refuse_value(expected);
  return children;
}

bool Setting::flag() const {
  if (const auto* given = std::get_if<bool>(&value)) return *given;
  refuse_value("true or false");
}

const std::string& Setting::text() const {
  if (const auto* given = std::get_if<std::string>(&value)) return *given;
  refuse_value("text in quotes");
}

std::vector<std::string> Setting::texts() const {
  std::vector<std::string> out;
  for (const Setting& item : items(R"(a list of names, such as ["A", "B"])")) out.push_back(item.text());
  return out;
}

std::int64_t Setting::whole(std::int64_t low, std::int64_t high) const {
  std::optional<std::int64_t> given;
  if (const auto* exact = std::get_if<std::int64_t>(&value)) {
    given = *exact;
  } else if (const double near = number_in(*this); std::abs(near) < limits::kMaxInteger && near == std::trunc(near)) {
    given = static_cast<std::int64_t>(near);
  }
  if (given && *given >= low && *given <= high) return *given;
  refuse_value("a whole number from " + std::to_string(low) + " to " + std::to_string(high));
}

std::uint32_t Setting::count(std::uint32_t low, std::uint32_t high) const {
  return static_cast<std::uint32_t>(whole(low, high));
}

double Setting::real() const {
  const double given = number_in(*this);
  if (std::abs(given) <= std::numeric_limits<float>::max()) return given;
  refuse_value(std::isnan(given) ? "a number" : "a number from -3.4e38 to 3.4e38");
}

double Setting::real(double low, double high) const {
  const double given = number_in(*this);
  if (given >= low && given <= high) return given;
  refuse_value("a number from " + number(low) + " to " + number(high));
}

Vec3 Setting::vector() const {
  if (!is(Shape::list) || children.size() != 3) refuse_value("three numbers, such as [1, 0, 0.5]");
  return {children[0].single(), children[1].single(), children[2].single()};
}

Quat Setting::rotation() const {
  const auto [yaw, pitch, roll] = vector();
  return Quat::from_euler(yaw, pitch, roll);
}

std::string Setting::path(std::string_view expected) const {
  if (text().empty()) refuse_value(expected);
  return path_beside(place.file, text());
}

std::string Setting::asset() const { return std::string(object_path(text()).value_or(text())); }

std::size_t Setting::choice(const WordList& words) const {
  const auto* given = std::get_if<std::string>(&value);
  if (given == nullptr) refuse_value(either(words) + ", in quotes");
  const auto found = std::ranges::find(words, *given);
  if (found == words.end())
    refuse(place, mismatch_message(key, quote(*given) + suggestion(*given, words), either(words)));
  return static_cast<std::size_t>(found - words.begin());
}

void Setting::refuse_value(std::string_view expected) const {
  refuse(place, mismatch_message(key, describe(*this), expected));
}

void Setting::check(const std::optional<DeclarationError>& error) const {
  if (!error) return;
  const Setting* culprit = is(Shape::table) ? find(error->key) : nullptr;
  refuse(culprit != nullptr ? culprit->place : key_place, error->message);
}

void Setting::limit(std::size_t most, std::string_view plural) const {
  if (children.size() <= most) return;
  refuse(children[most].key_place, "too many " + std::string(plural) + ", expected at most " + std::to_string(most));
}

}  // namespace tidepool::detail
