#include "client/apps/bot.hpp"

#include <algorithm>

namespace tidepool::apps {

void Bot::play(Client& client) {
  if (client.state() != ConnectionState::joined) return;
  const Manifest& manifest = *client.manifest();
  held_.resize(manifest.inputs.size());
  for (std::size_t kind = 0; kind < held_.size(); ++kind) {
    const InputDesc& input = manifest.inputs[kind];
    Held& held = held_[kind];
    if (--held.ticks_left <= 0) {
      held.ticks_left = static_cast<int>(random_.between(0.5F, 1.5F) * static_cast<float>(manifest.tick_rate));
      held.members.clear();
      for (const FieldDesc& member : input.members) held.members.push_back(choose(member, client));
    }
    // It fails only once the connection has ended, which the next poll reports.
    if (!client.send(input, held.members)) return;
  }
}

float Bot::choose_real(const FieldDesc& member) {
  // An open end lies 2 from the other, and two open ends are -1 and 1.
  const double open_low = std::isfinite(member.max) ? member.max - 2 : -1;
  const double low = std::isfinite(member.min) ? member.min : open_low;
  const double high = std::isfinite(member.max) ? member.max : low + 2;
  return static_cast<float>(std::lerp(low, high, random_.unit()));
}

Value Bot::choose(const FieldDesc& member, const Client& client) {
  switch (member.type) {
    case FieldType::boolean:
      return random_.chance(0.5);
    case FieldType::integer: {
      const auto low = static_cast<std::int64_t>(member.min);
      const auto count = static_cast<std::uint64_t>(static_cast<std::int64_t>(member.max) - low) + 1;
      return low + static_cast<std::int64_t>(random_.next() % count);
    }
    case FieldType::id:
      return random_.next();
    case FieldType::real:
      return choose_real(member);
    case FieldType::angle:
      return random_.between(-kPi, kPi);
    case FieldType::vector:
      return Vec3{choose_real(member), choose_real(member), choose_real(member)};
    case FieldType::enumeration:
      return std::int64_t{random_.below(static_cast<std::uint32_t>(member.names.size()))};
    case FieldType::tags: {
      TagSet tags;
      const auto count = static_cast<std::uint32_t>(client.manifest()->tags.size());
      if (count > 0) tags.insert(static_cast<std::uint8_t>(random_.below(count)));
      return tags;
    }
    case FieldType::string:
    case FieldType::bytes: {
      std::string text(random_.below(member.max_length + 1), ' ');
      for (char& letter : text) letter = static_cast<char>('a' + random_.below(26));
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

}  // namespace tidepool::apps
