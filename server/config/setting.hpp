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
#include "server/config/load_error.hpp"
#include "tidepool/math.hpp"

namespace tidepool::detail {

/// A key and its value. Each accessor throws a `LoadError`, saying what it expected, for a wrong type or range.
struct Setting {
  enum class Shape : std::uint8_t { table, list, date };

  std::string key{};  ///< An item of a list has a description here, such as `item 2 of tags`.
  FileLocation key_place{};
  FileLocation place{};  ///< Where the value is.
  std::variant<Shape, bool, std::int64_t, double, std::string> value = Shape::table;
  std::vector<Setting> children{};  ///< A table's entries or a list's items, in file order.

  [[nodiscard]] bool is(Shape shape) const;

  /// A table's settings.
  [[nodiscard]] std::span<const Setting> entries() const;
  /// Refuses any key of a table other than these. `noun` is the message's word for a key.
  void allow(const WordList& keys, std::string_view noun = "key") const;
  /// Refuses any of `others` in a table that has the key `name`.
  void exclude(std::string_view name, const WordList& others) const;
  /// Null if the table has no such key.
  [[nodiscard]] const Setting* find(std::string_view name) const;
  [[nodiscard]] const Setting& require(std::string_view name, std::string_view example) const;
  /// Returns a list's values. `expected` describes the list, for the error message.
  [[nodiscard]] std::span<const Setting> items(std::string_view expected) const;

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
  /// Returns a path resolved relative to this file, with backslashes as separators. `expected` is for the error
  /// message.
  [[nodiscard]] std::string path(std::string_view expected) const;
  /// The path in `Class'/Game/A.B'`, or else the text as it is.
  [[nodiscard]] std::string asset() const;
  /// Returns the index of the value among `words`.
  [[nodiscard]] std::size_t choice(const WordList& words) const;

  /// A value of an enum that is numbered from zero to `last`, by the name that `to_string` gives it.
  template <class Enum>
  [[nodiscard]] Enum word(Enum last) const {
    WordList words;
    for (int i = 0; i <= static_cast<int>(last); ++i) words.push_back(to_string(static_cast<Enum>(i)));
    return static_cast<Enum>(choice(words));
  }

  /// Refuses the file with `<key> is <value>, expected <expected>`.
  [[noreturn]] void refuse_value(std::string_view expected) const;
  /// If there is an error, refuses the file at the key that it names, or else here.
  void check(const std::optional<DeclarationError>& error) const;
  /// Refuses the file at the first child past `most`.
  void limit(std::size_t most, std::string_view plural) const;
};

}  // namespace tidepool::detail
