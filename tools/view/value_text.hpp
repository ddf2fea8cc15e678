// Formats any game's values, lists and events. Every result is one printable line, whatever a player put in it.
#pragma once

#include <functional>

#include "tidepool/client.hpp"

namespace tidepool::view {

/// A name and its value, ready to show.
struct FieldText {
  std::string label{};
  std::string text{};
  bool own = false;  ///< It names this client's player.
  bool operator==(const FieldText&) const = default;
};

struct Table {
  struct Row {
    std::vector<std::string> cells{};
    std::int64_t rank = 0;  ///< Its first integer.
    bool own = false;
  };

  std::string title{};
  std::vector<std::string> columns{};
  std::vector<Row> rows{};  ///< The highest rank comes first.
};

/// Reads a field or member by name.
using ValueReader = std::function<Value(std::string_view)>;

/// `T{}` if the value is of another type.
template <class T>
T value_as(const Value& value) {
  const T* held = std::get_if<T>(&value);
  return held != nullptr ? *held : T{};
}

/// Replaces each control character with a space.
std::string printable(std::string text);
std::string decimal(double number, int places);
/// Such as "1:05".
std::string clock_text(std::int64_t seconds);
/// Such as "Bullet 3.1", for slot and generation.
std::string actor_text(const Client& client, ActorId actor);

/// Players, actors, enums, tags and pool keys are shown by name, and a timestamp relative to now. A null value gives an
/// empty text. The client must have a manifest, here and below.
std::string value_text(const Client& client, const FieldDesc& field, const Value& value);
/// Leaves out what is null.
std::vector<FieldText> field_texts_of(const Client& client, std::span<const FieldDesc> fields, const ValueReader& read);

Table list_table(const Client& client, const ListDesc& list, std::span<const ItemView> items);
/// Returns a table for each world list, and one of the players' fields unless one of those lists is about players.
std::vector<Table> score_tables(const Client& client);

/// The world field that counts a match down or up: the first integer with "time" in its name. Null if there is none.
const FieldDesc* clock_field(const Manifest& manifest);

}  // namespace tidepool::view
