// A report as text, and as JUnit XML.
#include <algorithm>
#include <array>
#include <cmath>

#include "tidepool/soak_report.hpp"
#include "tools/soak/report/formatting.hpp"

namespace tidepool {
namespace {

using testing::plain;

/// `text` must be printable ASCII, apart from its newlines.
std::string as_xml(std::string_view text) {
  std::string xml;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>' || letter == '"') {
      xml += "&#" + std::to_string(letter) + ";";
    } else {
      xml += letter;
    }
  }
  return xml;
}

std::string attribute(const std::string& name, std::string_view value) {
  return " " + name + "=\"" + as_xml(plain(value)) + "\"";
}
std::string time_attribute(double seconds) {
  return attribute("time", testing::digits(std::round(seconds * 1000) / 1000));
}

}  // namespace

std::string_view to_string(SoakCheck check) {
  static constexpr std::array kNames{"lifecycle",   "convergence", "precision", "fresh_life", "references",
                                     "short_lives", "isolation",   "cost",      "bounds",     "secrets",
                                     "lists",       "events",      "inputs",    "play",       "connection",
                                     "memory",      "tick_time"};
  const auto index = static_cast<std::size_t>(check);
  return index < kNames.size() ? kNames[index] : "unknown";
}

std::string to_string(const Violation& violation) {
  std::string text = "violation of " + std::string(to_string(violation.check)) + ": " + plain(violation.what) +
                     "\n  seed " + std::to_string(violation.seed) + ", tick " + std::to_string(violation.tick);
  if (violation.client) text += ", client " + std::to_string(*violation.client);
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty()) text += label + plain(value);
  };
  add(", actor ", violation.actor);
  add("\n  field:  ", violation.field);
  add("\n  client: ", violation.client_value);
  add("\n  server: ", violation.server_value);
  add("\n  repeat: ", violation.repeat);
  return text;
}

std::size_t SoakReport::failures() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(seeds, [](const SeedOutcome& seed) { return seed.violation.has_value(); }));
}

std::string SoakReport::verdict() const {
  for (const SeedOutcome& seed : seeds) {
    if (seed.violation) return to_string(*seed.violation);
  }
  return {};
}

std::string SoakReport::junit() const {
  const std::string suite = (simulated ? "soak.sim." : "soak.udp.") + game;
  double seconds = 0;
  std::string cases;
  for (const SeedOutcome& seed : seeds) {
    seconds += seed.seconds;
    cases += "    <testcase" + attribute("classname", suite) + attribute("name", "seed " + std::to_string(seed.seed)) +
             time_attribute(seed.seconds);
    if (const auto& violation = seed.violation) {
      cases += ">\n      <failure" + attribute("type", to_string(violation->check)) +
               attribute("message", violation->what) + ">" + as_xml(to_string(*violation)) +
               "</failure>\n    </testcase>\n";
    } else {
      cases += "/>\n";
    }
  }
  const std::string totals = attribute("tests", std::to_string(seeds.size())) +
                             attribute("failures", std::to_string(failures())) + time_attribute(seconds);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals + ">\n  <testsuite" +
         attribute("name", suite) + totals + ">\n" + cases + "  </testsuite>\n</testsuites>\n";
}

}  // namespace tidepool
