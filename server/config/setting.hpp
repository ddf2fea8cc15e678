// A game file as a tree of values that know where they were written.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/base/wording.hpp"
#include "common/schema/validate.hpp"
#include "server/config/refusal.hpp"
#include "tidepool/math.hpp"

namespace tidepool::detail {

/// A key and its value. Each reader refuses a value of another type or out of range, and says what would be right.
struct Setting {
  enum class Shape : std::uint8_t { table, list, date };

  std::string key{};  ///< An item of a list has a description here, such as `item 2 of tags`.
  FilePlace key_place{};
  FilePlace place{};  ///< Of the value.
  std::variant<Shape, bool, std::int64_t, double, std::string> value = Shape::table;
  std::vector<Setting> children{};  ///< Of a table or list, in file order.

  [[nodiscard]] bool is(Shape shape) const;

  /// A table's settings.
  [[nodiscard]] std::span<const Setting> entries() const;
  /// Refuses any key of a table but these. `noun` is what the message calls it.
  void allow(const WordList& keys, std::string_view noun = "key") const;
  /// Null if the table has no such key.
  [[nodiscard]] const Setting* find(std::string_view name) const;
  [[nodiscard]] const Setting& require(std::string_view name, std::string_view example) const;
  /// A list's values. `right` describes the list.
  [[nodiscard]] std::span<const Setting> items(std::string_view right) const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  /// Takes `10.0` as well as `10`.
  [[nodiscard]] std::int64_t whole(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::uint32_t count(std::uint32_t low, std::uint32_t high) const;
  /// Any finite number that a float can hold. Takes `10` as well as `10.0`.
  [[nodiscard]] double real() const;
  [[nodiscard]] double real(double low, double high) const;
  [[nodiscard]] float single() const { return static_cast<float>(real()); }
  [[nodiscard]] Vec3 vector() const;
  /// Yaw, pitch and roll, in radians.
  [[nodiscard]] Quat rotation() const;
  /// Of another file, as seen from this one. Backslashes are taken as Windows means them. `right` describes it.
  [[nodiscard]] std::string path(std::string_view right) const;
  /// Which of the words it is.
  [[nodiscard]] std::size_t choice(const WordList& words) const;

  /// A value of an enum that is numbered from zero to `last`, by the name that `to_string` gives it.
  template <class Enum>
  [[nodiscard]] Enum word(Enum last) const {
    WordList words;
    for (int i = 0; i <= static_cast<int>(last); ++i) words.push_back(to_string(static_cast<Enum>(i)));
    return static_cast<Enum>(choice(words));
  }

  /// Refuses the file with `key is value, expected right`.
  [[noreturn]] void refuse_value(std::string_view right) const;
  /// If there is a flaw, refuses the file at the key that it names, or else here.
  void check(const std::optional<Flaw>& flaw) const;
  /// Refuses the file at the first child past `most`.
  void limit(std::size_t most, std::string_view plural) const;
};

}  // namespace tidepool::detail
