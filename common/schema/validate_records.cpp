// The checks of lists, inputs, events and character parts.
#include <algorithm>

#include "common/base/wording.hpp"
#include "common/schema/validate.hpp"

namespace tidepool::detail {
namespace {

MaybeError check_lists(const std::vector<ListDesc>& lists, const Manifest& manifest) {
  if (auto error = at_most("lists", lists.size(), limits::kMaxLists)) return error;
  return check_each("list", lists, [&](const ListDesc& list) -> MaybeError {
    if (auto error = check_name(list.name)) return error;
    if (auto error = within("max", list.max, 1, limits::kMaxListItems)) return error;
    if (std::ranges::any_of(list.members, &FieldDesc::owner_only)) {
      return DeclarationError{"", "a member is owner_only, which only the whole list can be"};
    }
    return check_fields(list.members, manifest, limits::kMaxFieldBytes);
  });
}

MaybeError check_all_lists(const Manifest& manifest) {
  if (auto error = check_lists(manifest.world_lists, manifest))
    return DeclarationError{"", "the world: " + error->message};
  for (const ListDesc& list : manifest.world_lists) {
    if (list.owner_only)
      return DeclarationError{"", "the world: list " + quote(list.name) + " is owner_only, but the world has no owner"};
  }
  if (auto error = check_lists(manifest.player_lists, manifest))
    return DeclarationError{"", "players: " + error->message};
  std::size_t count = manifest.world_lists.size() + manifest.player_lists.size();
  for (const PoolDesc& pool : manifest.pools) count += 1 + pool.lists.size() + (pool.parts ? 1 : 0);
  if (auto error = at_most("pools and lists", count, limits::kMaxPools)) return error;
  return check_each("pool", manifest.pools, [&](const PoolDesc& pool) { return check_lists(pool.lists, manifest); });
}

MaybeError check_message(const std::vector<FieldDesc>& members, const Manifest& manifest, std::uint32_t max_bytes) {
  if (std::ranges::any_of(members, &FieldDesc::server_only))
    return DeclarationError{"", "a member is server_only, which only fields and the members of lists can be"};
  return check_fields(members, manifest, max_bytes);
}

MaybeError check_inputs(const Manifest& manifest) {
  if (auto error = at_most("inputs", manifest.inputs.size(), limits::kMaxInputs)) return error;
  return check_each("input", manifest.inputs, [&](const InputDesc& input) {
    if (auto error = check_name(input.name)) return error;
    return check_message(input.members, manifest, limits::kMaxInputBytes);
  });
}

MaybeError check_events(const Manifest& manifest) {
  if (auto error = at_most("events", manifest.events.size(), limits::kMaxEvents)) return error;
  return check_each("event", manifest.events, [&](const EventDesc& event) -> MaybeError {
    if (auto error = check_name(event.name)) return error;
    if (event.sender > Sender::client) return DeclarationError{"", "it has a sender that this version does not know"};
    if (auto error = within("rate", event.rate, 0.001, limits::kMaxEventRate)) return error;
    return check_message(event.members, manifest, event.reliable ? limits::kMaxEventBytes : limits::kMaxInputBytes);
  });
}

MaybeError check_body(const Manifest& manifest) {
  const auto& [prefix, rules, default_style] = manifest.body;
  if (auto error = at_most("rules", rules.size(), limits::kMaxBodyRules)) return error;
  if (auto error = prefix.empty() ? MaybeError() : check_body_tag(prefix, {}, manifest)) return error;
  for (const auto& [tags, style] : rules) {
    if (auto error = check_asset(style)) return error;
    for (const std::string& tag : tags) {
      if (auto error = check_body_tag(tag, prefix, manifest)) return error;
    }
  }
  return check_asset(default_style);
}

}  // namespace

MaybeError check_part_class(const PartClass& part, const Manifest& manifest) {
  if (auto error = check_name(part.name)) return error;
  if (auto error = check_asset(part.asset)) return error;
  if (auto error = within("size", part.size, 0, limits::kMaxPoolSize)) return error;
  if (auto tags = make_tags(manifest, part.tags); !tags) return DeclarationError{"tags", tags.error().message};
  return check_sockets(part.sockets);
}

MaybeError check_body_tag(const std::string& tag, const std::string& prefix, const Manifest& manifest) {
  // A look-up by name for each tag of each rule would let one manifest keep a client busy for many seconds.
  TagSet all;
  for (std::size_t i = 0; i < manifest.tags.size(); ++i) all.insert(static_cast<std::uint8_t>(i));
  if (has_tag(manifest, tags_below(manifest, all, prefix), tag)) return {};
  if (has_tag(manifest, all, tag)) return expected("tag", quote(tag), "one below the prefix " + quote(prefix));
  return expected("tag", quote(tag) + suggestion(tag, WordList(manifest.tags.begin(), manifest.tags.end())),
                  "a tag of the game or of a part, or one above it");
}

MaybeError check_records(const Manifest& manifest) {
  if (auto error = check_inputs(manifest)) return error;
  if (auto error = check_events(manifest)) return error;
  if (auto error = check_all_lists(manifest)) return error;
  if (auto error = at_most("part classes", manifest.part_classes.size(), limits::kMaxPartClasses)) return error;
  const auto check_part = [&](const PartClass& part) { return check_part_class(part, manifest); };
  if (auto error = check_each("part", manifest.part_classes, check_part)) return error;
  if (auto error = check_body(manifest)) return DeclarationError{"", "the body rules: " + error->message};
  return check_steps(manifest);
}

}  // namespace tidepool::detail
