// Random values for fields, inputs and events that are known only from the manifest. The bots and the soak use them.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "tidepool/client.hpp"
#include "tidepool/random.hpp"

namespace tidepool::apps {

/// Returns a value within the field's range. An unbounded float stays within `open_range` of zero, or of its one bound.
/// References are null.
inline Value random_value(const Manifest& manifest, const FieldDesc& field, double open_range, Random& random) {
  const auto real = [&] {
    const double low = std::isfinite(field.min) ? field.min : std::min(field.max, 0.0) - open_range;
    const double high = std::isfinite(field.max) ? field.max : std::max(field.min, 0.0) + open_range;
    return static_cast<float>(std::lerp(low, high, random.unit()));
  };
  switch (field.type) {
    case FieldType::boolean:
      return random.chance(0.5);
    case FieldType::integer:
      return static_cast<std::int64_t>(std::round(field.min + (field.max - field.min) * random.unit()));
    case FieldType::id:
      return random.next();
    case FieldType::real:
      return real();
    case FieldType::angle:
      return random.between(-3.14F, 3.14F);
    case FieldType::vector:
      return Vec3{real(), real(), real()};
    case FieldType::enumeration:
      return std::int64_t{random.below(static_cast<std::uint32_t>(field.values.size()))};
    case FieldType::tags: {
      TagSet tags;
      for (std::size_t tag = 0; tag < manifest.tags.size(); ++tag) {
        if (random.chance(0.5)) tags.insert(static_cast<std::uint8_t>(tag));
      }
      return tags;
    }
    case FieldType::string:
    case FieldType::bytes: {
      std::string text(random.below(field.max_length + 1), ' ');
      for (char& letter : text)
        letter = static_cast<char>(field.type == FieldType::string ? 'a' + random.below(26) : random.below(256));
      return text;
    }
    case FieldType::timestamp:
      return std::int64_t{random.below(1U << 30)};
    case FieldType::actor:
      return ActorId();
    case FieldType::player:
      return PlayerId();
  }
  return {};
}

/// Returns a value for each member of an input or event. References name the client's own pawn and player.
inline std::vector<Value> random_values(std::span<const FieldDesc> members, const Client& client, Random& random,
                                        double open_range = 1) {
  std::vector<Value> values;
  for (const FieldDesc& member : members) {
    Value& value = values.emplace_back(random_value(*client.manifest(), member, open_range, random));
    if (member.type == FieldType::player) value = client.player_id();
    if (const auto pawn = client.pawn(); pawn && member.type == FieldType::actor) value = pawn->id();
  }
  return values;
}

/// Random values for each of a game's inputs. They are held for a while, as a player holds keys, since new ones in
/// every tick would cancel out.
class RandomInputs {
 public:
  /// Values are held for 0.5 to 1.5 times `mean_hold_seconds`.
  explicit RandomInputs(float mean_hold_seconds, double open_range = 1)
      : mean_hold_seconds_(mean_hold_seconds), open_range_(open_range) {}

  /// Returns this tick's values for the manifest's input at `index`. Call it once a tick for each input.
  std::vector<Value>& next(const Client& client, std::size_t index, Random& random) {
    const Manifest& manifest = *client.manifest();
    held_.resize(manifest.inputs.size());
    Held& held = held_[index];
    if (--held.ticks_left <= 0) {
      const float seconds = random.between(0.5F, 1.5F) * mean_hold_seconds_;
      held.ticks_left = static_cast<int>(seconds * static_cast<float>(manifest.tick_rate));
      held.values = random_values(manifest.inputs[index].members, client, random, open_range_);
    }
    return held.values;
  }

 private:
  struct Held {
    std::vector<Value> values;
    int ticks_left = 0;
  };

  float mean_hold_seconds_;
  double open_range_;
  std::vector<Held> held_;
};

}  // namespace tidepool::apps
