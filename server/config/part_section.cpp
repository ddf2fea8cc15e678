#include "server/config/part_section.hpp"

#include <algorithm>

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

SocketDesc read_socket(const Setting& entry) {
  entry.allow({"position", "rotation", "scale"});
  entry.check(check_name(entry.key));
  SocketDesc socket{.name = entry.key};
  if (const auto* position = entry.find("position")) socket.offset.position = position->vector();
  if (const auto* scale = entry.find("scale")) socket.offset.scale = scale->vector();
  if (const auto* rotation = entry.find("rotation")) socket.offset.rotation = rotation->rotation();
  return socket;
}

std::vector<std::string> read_part_tags(const Setting& list, Manifest& manifest) {
  std::vector<std::string> tags = list.texts();
  for (const Setting& tag : list.children) {
    tag.check(check_tag(tag.text()));
    if (std::ranges::count(manifest.tags, tag.text()) > 0) continue;
    if (manifest.tags.size() == TagSet::kCapacity) {
      refuse(tag.place, "too many tags in the game and its parts, expected at most " + number(TagSet::kCapacity));
    }
    manifest.tags.push_back(tag.text());
  }
  return tags;
}

BodyRules::Rule read_body_rule(const Setting& entry, const Manifest& manifest) {
  entry.allow({"tags", "style"});
  const Setting& tags = entry.require("tags", R"(["Cosmetic.BodyStyle.Heavy"])");
  BodyRules::Rule rule{tags.texts(), entry.require("style", R"("Heavy")").asset()};
  for (const Setting& tag : tags.children) tag.check(check_body_tag(tag.text(), manifest.body.prefix, manifest));
  return rule;
}

}  // namespace

std::vector<SocketDesc> read_sockets(const Setting& section) {
  std::vector<SocketDesc> sockets;
  for (const Setting& entry : section.entries()) sockets.push_back(read_socket(entry));
  return sockets;
}

void read_part_classes(const Setting& section, Manifest& manifest) {
  section.limit(limits::kMaxPartClasses, "parts");
  for (const Setting& entry : section.entries()) {
    entry.allow({"asset", "size", "tags", "sockets"});
    PartClass part{.name = entry.key};
    if (const auto* asset = entry.find("asset")) part.asset = asset->asset();
    if (const auto* size = entry.find("size")) part.size = size->count(0, limits::kMaxPoolSize);
    if (const auto* tags = entry.find("tags")) part.tags = read_part_tags(*tags, manifest);
    if (const auto* sockets = entry.find("sockets")) part.sockets = read_sockets(*sockets);
    entry.check(check_part_class(part, manifest));
    manifest.part_classes.push_back(std::move(part));
  }
}

void read_body_rules(const Setting& section, Manifest& manifest) {
  section.allow({"prefix", "rules", "default"});
  BodyRules& body = manifest.body;
  if (const auto* style = section.find("default")) body.default_style = style->asset();
  if (const auto* prefix = section.find("prefix"); prefix != nullptr && !prefix->text().empty()) {
    prefix->check(check_body_tag(prefix->text(), {}, manifest));
    body.prefix = prefix->text();
  }
  const Setting* rules = section.find("rules");
  if (rules == nullptr) return;
  const auto entries = rules->items(R"(a list such as [{ tags = ["Cosmetic.BodyStyle.Heavy"], style = "Heavy" }])");
  rules->limit(limits::kMaxBodyRules, "rules");
  for (const Setting& entry : entries) body.rules.push_back(read_body_rule(entry, manifest));
}

}  // namespace tidepool::detail
