#include "server/host/agones/sidecar.hpp"

#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "server/http/client.hpp"

namespace tidepool::detail {
namespace {

// A round has at most four calls, and must fit in the 5 s that Agones allows between health pings by default.
constexpr std::chrono::seconds kSidecarAnswer{1};
constexpr std::chrono::milliseconds kSidecarConnect{250};
/// More than Kubernetes stores for one resource.
constexpr std::size_t kMaxSidecarReplyMib = 4;

/// Empty unless a string is there.
std::string text_at(const nlohmann::json& root, std::initializer_list<const char*> keys) {
  const nlohmann::json* place = &root;
  for (const char* key : keys) {
    const auto found = place->find(key);
    if (found == place->end()) return {};
    place = &*found;
  }
  return place->is_string() ? place->get<std::string>() : std::string();
}

}  // namespace

Result<PodStatus> Sidecar::status() {
  const auto reply = call("GET", "/gameserver", "");
  if (!reply) return reply.error();
  const auto root = nlohmann::json::parse(*reply, nullptr, false);
  PodStatus status{.name = text_at(root, {"object_meta", "name"}),
                   .state = text_at(root, {"status", "state"}),
                   .last_allocated = text_at(root, {"object_meta", "annotations", "agones.dev/last-allocated"})};
  if (status.state.empty() || status.name.empty())
    return Error{ErrorCode::bad_message, "expected JSON with status.state and object_meta.name: " + quote(*reply)};
  return status;
}

Result<void> Sidecar::post(const std::string& path) {
  const auto reply = call("POST", path, "{}");
  return reply ? Result<void>() : reply.error();
}

Result<void> Sidecar::set_counter(const std::string& name, std::uint32_t count, std::uint32_t capacity) {
  // The API's 64-bit integers are strings.
  const auto reply =
      call("PATCH", "/v1beta1/counters/" + name,
           R"({"count":")" + std::to_string(count) + R"(","capacity":")" + std::to_string(capacity) + R"("})");
  return reply ? Result<void>() : reply.error();
}

Result<std::string> Sidecar::call(const std::string& method, const std::string& path, const std::string& body) {
  const auto answer = http_call({.server = {"127.0.0.1", port_},
                                 .method = method,
                                 .target = path,
                                 .headers = {{"Content-Type", "application/json"}},
                                 .body = body,
                                 .connect_timeout = kSidecarConnect,
                                 .answer_timeout = kSidecarAnswer,
                                 .max_answer_mib = kMaxSidecarReplyMib,
                                 .cancelled = &closed_});
  if (answer && answer->status == 200) return answer->body;
  if (answer) return Error{ErrorCode::refused, "status " + std::to_string(answer->status) + ": " + quote(answer->body)};
  if (answer.error().code == ErrorCode::not_connected)
    return Error{ErrorCode::not_connected, "the sidecar is not listening"};
  return Error{ErrorCode::network, "the sidecar did not answer: " + answer.error().message};
}

}  // namespace tidepool::detail
