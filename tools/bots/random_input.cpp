#include "tools/bots/random_input.hpp"

namespace tidepool::apps {

namespace {

float random_real(const FieldDesc& member, Random& random) {
  // An open end lies 2 from the other, and two open ends are -1 and 1.
  const double open_low = std::isfinite(member.max) ? member.max - 2 : -1;
  const double low = std::isfinite(member.min) ? member.min : open_low;
  const double high = std::isfinite(member.max) ? member.max : low + 2;
  return static_cast<float>(std::lerp(low, high, random.unit()));
}

Value random_value(const FieldDesc& member, const Client& client, Random& random) {
  switch (member.type) {
    case FieldType::boolean:
      return random.chance(0.5);
    case FieldType::integer: {
      const auto low = static_cast<std::int64_t>(member.min);
      const auto count = static_cast<std::uint64_t>(static_cast<std::int64_t>(member.max) - low) + 1;
      return low + static_cast<std::int64_t>(random.next() % count);
    }
    case FieldType::id:
      return random.next();
    case FieldType::real:
      return random_real(member, random);
    case FieldType::angle:
      return random.between(-kPi, kPi);
    case FieldType::vector:
      return Vec3{random_real(member, random), random_real(member, random), random_real(member, random)};
    case FieldType::enumeration:
      return std::int64_t{random.below(static_cast<std::uint32_t>(member.values.size()))};
    case FieldType::tags: {
      TagSet tags;
      const auto count = static_cast<std::uint32_t>(client.manifest()->tags.size());
      if (count > 0) tags.insert(static_cast<std::uint8_t>(random.below(count)));
      return tags;
    }
    case FieldType::string:
    case FieldType::bytes: {
      std::string text(random.below(member.max_length + 1), ' ');
      for (char& letter : text) letter = static_cast<char>('a' + random.below(26));
      return text;
    }
    case FieldType::timestamp:
      return client.tick();
    case FieldType::actor: {
      const std::optional<ActorView> pawn = client.pawn();
      return pawn ? pawn->id() : ActorId();
    }
    case FieldType::player:
      return client.player_id();
  }
  return {};
}

}  // namespace

std::vector<Value> random_values(std::span<const FieldDesc> members, const Client& client, Random& random) {
  std::vector<Value> values;
  values.reserve(members.size());
  for (const FieldDesc& member : members) values.push_back(random_value(member, client, random));
  return values;
}

}  // namespace tidepool::apps
