// The calls that need no handle.
#include "client/c_api/values.hpp"
#include "common/base/ticks.hpp"
#include "tidepool/disconnect.hpp"
#include "tidepool/engines.hpp"
#include "tidepool/token.hpp"
#include "tidepool/version.hpp"

using namespace tidepool;
using namespace tidepool::c_api;

namespace {

const EngineSpace& space_of(std::int32_t space) {
  if (space < TP_SPACE_UNREAL || space > TP_SPACE_GODOT)
    reject("space is " + std::to_string(space) + ", expected a TP_SPACE_");
  return *std::array{&kUnreal, &kUnity, &kGodot}[static_cast<std::size_t>(space - TP_SPACE_UNREAL)];
}

void write_text(const std::string& text, char* out, std::size_t capacity) {
  if (text.size() >= capacity) reject("it takes " + std::to_string(text.size() + 1) + " bytes", TP_LIMIT_REACHED);
  std::memcpy(&needed(out, "the buffer"), text.c_str(), text.size() + 1);
}

/// Each name is a view of a whole string literal, so it is null-terminated.
template <class Enum>
const char* name_of_number(std::int32_t number) {
  return number >= 0 && number <= UINT8_MAX ? to_string(static_cast<Enum>(number)).data() : "unknown";
}

}  // namespace

const char* tp_version() { return version().data(); }
const char* tp_last_error() { return last_error(); }
double tp_now() { return detail::to_seconds(steady_now()); }
const char* tp_cause_name(int32_t cause) { return name_of_number<Cause>(cause); }
const char* tp_reason_name(int32_t reason) { return name_of_number<DisconnectReason>(reason); }

tp_result tp_to_engine(int32_t space, tp_transform* transform) {
  return guarded([&] { *transform = to_c(space_of(space).to_engine(from_c(needed(transform, "transform")))); });
}

tp_result tp_from_engine(int32_t space, tp_transform* transform) {
  return guarded([&] { *transform = to_c(space_of(space).from_engine(from_c(needed(transform, "transform")))); });
}

tp_result tp_key_generate(char* key, size_t capacity) {
  return guarded([&] { write_text(ServerKey::generate().text(), key, capacity); });
}

tp_result tp_token_issue(const char* key, const tp_claims* claims, char* token, size_t capacity) {
  return guarded([&] {
    const tp_claims given = read_struct(claims, "claims");
    const std::span data = array_of(static_cast<const std::uint8_t*>(given.data), given.data_size, "data");
    TokenClaims wanted{
        text_or_empty(given.player), text_or_empty(given.name), {data.begin(), data.end()}, given.invite != 0};
    wanted.server = text_or_empty(given.server);
    if (given.lifetime != 0) wanted.lifetime = std::chrono::seconds(given.lifetime);
    write_text(unwrap(issue_token(unwrap(ServerKey::parse(needed_text(key, "key"))), wanted)), token, capacity);
  });
}

tp_result tp_token_check(const char* token) {
  return guarded([&] { unwrap(check_token_text(needed_text(token, "token"))); });
}
