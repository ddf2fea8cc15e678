// The checks of lists, inputs, events and character parts.
#include <algorithm>

#include "common/base/wording.hpp"
#include "common/schema/flaws.hpp"

namespace tidepool::detail {
namespace {

MaybeFlaw check_lists(const std::vector<ListDesc>& lists, const Manifest& manifest) {
  if (auto flaw = at_most("lists", lists.size(), limits::kMaxLists)) return flaw;
  return check_each("list", lists, [&](const ListDesc& list) -> MaybeFlaw {
    if (auto flaw = check_name(list.name)) return flaw;
    if (auto flaw = within("max", list.max, 1, limits::kMaxListItems)) return flaw;
    if (std::ranges::any_of(list.members, &FieldDesc::owner_only)) {
      return Flaw{"", "a member is owner_only, which only the whole list can be"};
    }
    return check_fields(list.members, manifest, limits::kMaxFieldBytes);
  });
}

MaybeFlaw check_all_lists(const Manifest& manifest) {
  if (auto flaw = check_lists(manifest.world_lists, manifest)) return Flaw{"", "the world: " + flaw->message};
  for (const ListDesc& list : manifest.world_lists) {
    if (list.owner_only)
      return Flaw{"", "the world: list " + quote(list.name) + " is owner_only, but the world has no owner"};
  }
  if (auto flaw = check_lists(manifest.player_lists, manifest)) return Flaw{"", "players: " + flaw->message};
  std::size_t count = manifest.world_lists.size() + manifest.player_lists.size();
  for (const PoolDesc& pool : manifest.pools) count += 1 + pool.lists.size() + (pool.parts ? 1 : 0);
  if (auto flaw = at_most("pools and lists", count, limits::kMaxPools)) return flaw;
  return check_each("pool", manifest.pools, [&](const PoolDesc& pool) { return check_lists(pool.lists, manifest); });
}

MaybeFlaw check_inputs(const Manifest& manifest) {
  if (auto flaw = at_most("inputs", manifest.inputs.size(), limits::kMaxInputs)) return flaw;
  return check_each("input", manifest.inputs, [&](const InputDesc& input) {
    if (auto flaw = check_name(input.name)) return flaw;
    return check_fields(input.members, manifest, limits::kMaxInputBytes);
  });
}

MaybeFlaw check_events(const Manifest& manifest) {
  if (auto flaw = at_most("events", manifest.events.size(), limits::kMaxEvents)) return flaw;
  return check_each("event", manifest.events, [&](const EventDesc& event) -> MaybeFlaw {
    if (auto flaw = check_name(event.name)) return flaw;
    if (event.sender > Sender::client) return Flaw{"", "it has a sender that this version does not know"};
    if (auto flaw = within("rate", event.rate, 0.001, limits::kMaxEventRate)) return flaw;
    return check_fields(event.members, manifest, limits::kMaxInputBytes);
  });
}

MaybeFlaw check_body(const Manifest& manifest) {
  const auto& [prefix, rules, default_style] = manifest.body;
  if (auto flaw = at_most("rules", rules.size(), limits::kMaxBodyRules)) return flaw;
  if (auto flaw = prefix.empty() ? MaybeFlaw() : check_body_tag(prefix, {}, manifest)) return flaw;
  for (const auto& [tags, style] : rules) {
    if (auto flaw = check_asset(style)) return flaw;
    for (const std::string& tag : tags) {
      if (auto flaw = check_body_tag(tag, prefix, manifest)) return flaw;
    }
  }
  return check_asset(default_style);
}

}  // namespace

std::optional<Flaw> check_part_class(const PartClass& part, const Manifest& manifest) {
  if (auto flaw = check_name(part.name)) return flaw;
  if (auto flaw = check_asset(part.asset)) return flaw;
  if (auto flaw = within("size", part.size, 0, limits::kMaxPoolSize)) return flaw;
  if (auto tags = make_tags(manifest, part.tags); !tags) return Flaw{"tags", tags.error().message};
  return check_sockets(part.sockets);
}

std::optional<Flaw> check_body_tag(const std::string& tag, const std::string& prefix, const Manifest& manifest) {
  // A look-up by name for each tag of each rule would let one manifest keep a client busy for many seconds.
  TagSet all;
  for (std::size_t i = 0; i < manifest.tags.size(); ++i) all.insert(static_cast<std::uint8_t>(i));
  if (has_tag(manifest, tags_below(manifest, all, prefix), tag)) return {};
  if (has_tag(manifest, all, tag)) return expected("tag", quote(tag), "one below the prefix " + quote(prefix));
  return expected("tag", quote(tag) + suggestion(tag, WordList(manifest.tags.begin(), manifest.tags.end())),
                  "a tag of the game or of a part, or one above it");
}

MaybeFlaw check_records(const Manifest& manifest) {
  if (auto flaw = check_inputs(manifest)) return flaw;
  if (auto flaw = check_events(manifest)) return flaw;
  if (auto flaw = check_all_lists(manifest)) return flaw;
  if (auto flaw = at_most("part classes", manifest.part_classes.size(), limits::kMaxPartClasses)) return flaw;
  const auto check_part = [&](const PartClass& part) { return check_part_class(part, manifest); };
  if (auto flaw = check_each("part", manifest.part_classes, check_part)) return flaw;
  if (auto flaw = check_body(manifest)) return Flaw{"", "the body rules: " + flaw->message};
  return check_steps(manifest);
}

}  // namespace tidepool::detail
