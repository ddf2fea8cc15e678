// `[levels.NAME.navigation]`. Ranges are checked where the navmesh is built, for files and programs alike.
#include "server/config/level_section.hpp"
#include "server/config/report_json.hpp"

namespace tidepool::detail {
namespace {

constexpr auto kNavigationMeasures = std::to_array<std::pair<const char*, float NavigationConfig::*>>({
    {"agent_radius", &NavigationConfig::agent_radius},
    {"agent_height", &NavigationConfig::agent_height},
    {"max_climb", &NavigationConfig::max_climb},
    {"max_slope", &NavigationConfig::max_slope},
    {"cell_size", &NavigationConfig::cell_size},
    {"cell_height", &NavigationConfig::cell_height},
});

}  // namespace

NavigationConfig read_navigation(const Setting& section) {
  WordList keys{"enabled", "search_budget", "search_limit"};
  for (const auto& measure : kNavigationMeasures) keys.emplace_back(measure.first);
  section.allow(keys);
  NavigationConfig navigation;
  if (const auto* enabled = section.find("enabled")) navigation.enabled = enabled->flag();
  for (const auto& [name, member] : kNavigationMeasures) {
    if (const auto* given = section.find(name)) navigation.*member = given->single();
  }
  if (const auto* budget = section.find("search_budget")) navigation.search_budget = budget->count(1, 1'000'000'000);
  if (const auto* limit = section.find("search_limit")) navigation.search_limit = limit->count(16, 65'535);
  return navigation;
}

Json describe_navigation(const NavigationConfig& navigation) {
  Json out = {{"enabled", navigation.enabled}};
  for (const auto& [name, member] : kNavigationMeasures) out[name] = brief(navigation.*member);
  out.update({{"search_budget", navigation.search_budget}, {"search_limit", navigation.search_limit}});
  return out;
}

}  // namespace tidepool::detail
