#include "examples/arena/outfits.hpp"

#include <algorithm>

#include "tidepool/init_states.hpp"
#include "tidepool/parts.hpp"

namespace arena {
namespace {

std::string socket_of(const tp::PartClass& part) {
  constexpr std::string_view kPrefix = "Socket.";
  const auto tag = std::ranges::find_if(part.tags, [&](const std::string& each) { return each.starts_with(kPrefix); });
  return tag != part.tags.end() ? tag->substr(kPrefix.size()) : "";
}

tp::Error unwearable(const std::string& outfit, const std::string& what) {
  return {tp::ErrorCode::bad_file, "the arena's outfit \"" + outfit + "\" needs " + what};
}

}  // namespace

tp::Result<Outfits> Outfits::read(const tp::Manifest& manifest) {
  const tp::PoolDesc& pawn = *manifest.find_pool("Pawn");
  const auto& members = std::ranges::find(manifest.events, "wear", &tp::EventDesc::name)->members;
  Outfits found;
  for (const std::string& name : std::ranges::find(members, "outfit", &tp::FieldDesc::name)->values) {
    if (!pawn.parts) return unwearable(name, "parts = true in [pools.Pawn]");
    std::vector<Piece>& pieces = found.outfits_.emplace_back();
    for (const tp::PartClass& part : manifest.part_classes) {
      if (std::ranges::count(part.tags, "Outfit." + name) == 0) continue;
      const std::string socket = socket_of(part);
      if (!socket.empty() && std::ranges::count(pawn.sockets, socket, &tp::SocketDesc::name) == 0) {
        return unwearable(name, socket + " in [pools.Pawn.sockets], for [parts." + part.name + "]");
      }
      pieces.push_back({part.name, socket});
    }
    if (pieces.empty() || pieces.size() > tp::limits::kMaxParts) {
      return unwearable(name, "from 1 to " + std::to_string(tp::limits::kMaxParts) + " parts tagged Outfit." + name);
    }
  }
  return found;
}

void Outfits::start(tp::World& world, tp::PoolId pawns) {
  const auto gate = [&world](const tp::InitStep& step) {
    const tp::Actor pawn = *world.find(step.actor);
    if (step.to == tp::kDataAvailable) return tp::Gate::need(static_cast<bool>(pawn.owner()), "its player");
    return tp::Gate::need(step.to != tp::kDataInitialized || !world.parts().tags(step.actor).empty(), "its outfit");
  };
  // The schema has the pool, and no other feature has the name.
  (void)world.init_states().add(pawns, {.name = "Outfit", .coordinates = true, .gate = gate});
}

void Outfits::dress(tp::World& world, tp::PlayerId player, Outfit outfit) const {
  world.parts().unwant_all(player);
  for (const Piece& piece : outfits_[static_cast<std::size_t>(outfit)]) {
    // `read` has checked each piece, so this fails only for a player that has left.
    if (!world.parts().want(player, {.part_class = piece.part_class, .socket = piece.socket})) return;
  }
}

}  // namespace arena
