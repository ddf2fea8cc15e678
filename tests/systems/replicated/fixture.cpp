#include "tests/systems/replicated/fixture.hpp"

#include <algorithm>

namespace tidepool::testing {
namespace {

std::string batch_line(const Event& event, const std::string& verb) {
  std::vector<std::string> words;
  for (const ItemView& item : event.items) {
    words.push_back(event.list_name == "$parts" ? "[" + std::string(item.part().part_class) + "]"
                                                : std::to_string(std::get<std::int64_t>(item.value("value"))));
  }
  std::ranges::sort(words);
  std::string line = std::string(event.list_name) + " " + verb;
  for (const std::string& word : words) line += " " + word;
  return line + " of " + std::to_string(event.size);
}

std::string log_line(const Event& event) {
  switch (event.kind) {
    case EventKind::activate:
      return "+" + std::string(event.actor.pool_name());
    case EventKind::remove:
      return "-" + std::string(event.actor.pool_name());
    case EventKind::items_removed:
      return batch_line(event, "removed");
    case EventKind::items_added:
      return batch_line(event, "added");
    case EventKind::items_changed:
      return batch_line(event, "changed");
    case EventKind::list_received:
      return batch_line(event, "received");
    case EventKind::game_event:
      return std::string(event.message.name()) + " " +
             std::to_string(std::get<std::int64_t>(event.message.value("value")));
    default:
      return {};
  }
}

}  // namespace

Replicated::Replicated() {
  Manifest& manifest = config.manifest;
  manifest.tags = {"Cosmetic.BodyStyle.Heavy", "Cosmetic.Color.Red", "Sound.Metal"};
  manifest.part_classes = {
      {.name = "Helmet", .asset = "/Game/Helmet", .tags = {"Cosmetic.BodyStyle.Heavy", "Sound.Metal"}},
      {.name = "Cap", .tags = {"Cosmetic.Color.Red"}},
      {.name = "Gun", .tags = {"Sound.Metal"}, .sockets = {{"muzzle", {{0.5F, 0, 0}}}}}};
  manifest.body = {
      .prefix = "Cosmetic",
      .rules = {{{"Cosmetic.BodyStyle.Heavy", "Cosmetic.Color"}, "Painted"}, {{"Cosmetic.BodyStyle"}, "Heavy"}},
      .default_style = "Plain"};
}

Log& Replicated::listen(Seat& seat) {
  Log& log = logs_.emplace_back();
  seat->on_event([&log](const Event& event) {
        if (std::string line = log_line(event); !line.empty()) log.push_back(std::move(line));
      })
      .keep();
  return log;
}

std::vector<int> Replicated::values(std::span<const ItemView> items) {
  std::vector<int> all;
  for (const ItemView& item : items) all.push_back(static_cast<int>(std::get<std::int64_t>(item.value("value"))));
  std::ranges::sort(all);
  return all;
}

}  // namespace tidepool::testing
