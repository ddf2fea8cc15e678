// Reads, prints and compares field values, using only their descriptions in the manifest.
#pragma once

#include "tidepool/manifest.hpp"
#include "tidepool/random.hpp"

namespace tidepool::testing {

using Values = std::vector<Value>;

/// How far from zero the soak's random floats go where a field has no bound.
inline constexpr double kOpenRange = 1e6;

/// Reads each of `fields` by name from an actor, a player or an item, of either side.
template <class View>
void read_values(const View& view, std::span<const FieldDesc> fields, Values& values) {
  values.resize(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) values[i] = view.value(fields[i].name);
}

std::string to_text(const Value& value);
std::string to_text(const Values& values);
/// As `Pool[index]#generation`.
std::string to_text(std::string_view pool, ActorId id);
/// Whether a client's value is within the field's precision of the server's.
bool close_enough(const FieldDesc& field, const Value& mirrored, const Value& truth);
/// Whether it is the value that the field has at activation.
bool is_initial(const Manifest& manifest, const FieldDesc& field, const Value& value);
/// Returns nothing for a type that takes any value.
std::optional<Value> value_out_of_range(const FieldDesc& field);

}  // namespace tidepool::testing
