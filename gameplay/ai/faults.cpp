#include "gameplay/ai/faults.hpp"

#include "common/base/text.hpp"

namespace tidepool::detail {

Error fault_at(const std::string& origin, const std::string& owner, const std::string& message) {
  return {ErrorCode::bad_declaration, (origin.empty() ? "" : origin + ": ") + owner + ": " + message};
}

std::string unknown_name(std::string_view noun, std::string_view given, const WordList& known) {
  constexpr std::size_t kMostListed = 30;
  const std::string start = "unknown " + std::string(noun) + " " + quote(given) + suggestion(given, known);
  if (known.empty()) return start + ": there are none";
  if (known.size() > kMostListed) return start + ", expected one of the " + std::to_string(known.size()) + " declared";
  return start + ", expected " + printable(either(known));
}

std::string point_text(Vec3 point) {
  const auto rounded = [](float along) { return number(std::round(along * 100.0) / 100); };
  return "[" + rounded(point.x) + ", " + rounded(point.y) + ", " + rounded(point.z) + "]";
}

std::string unknown_pool(std::string_view given, const Manifest& manifest) {
  return unknown_name("pool", given, names_of(manifest.pools));
}

}  // namespace tidepool::detail
