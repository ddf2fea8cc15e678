#include "server/launcher/agones/sidecar.hpp"

#include <httplib.h>

#include <nlohmann/json.hpp>

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

// A round has at most four calls, and must fit in the 5 s that Agones allows between health pings by default.
constexpr std::chrono::seconds kSidecarSilence{1};
constexpr std::chrono::milliseconds kSidecarConnect{250};
/// More than Kubernetes stores for one resource.
constexpr std::size_t kMaxSidecarReply = 4 << 20;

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

Sidecar::Sidecar(std::uint16_t port) : http_(std::make_unique<httplib::Client>("127.0.0.1", port)) {
  http_->set_connection_timeout(kSidecarConnect);
  http_->set_read_timeout(kSidecarSilence);
  http_->set_write_timeout(kSidecarSilence);
}

Sidecar::~Sidecar() = default;

Result<PodStatus> Sidecar::status() {
  const auto reply = call("GET", "/gameserver", "");
  if (!reply) return reply.error();
  const auto root = nlohmann::json::parse(*reply, nullptr, false);
  PodStatus status{.state = text_at(root, {"status", "state"}),
                   .last_allocated = text_at(root, {"object_meta", "annotations", "agones.dev/last-allocated"})};
  if (status.state.empty()) return Error{ErrorCode::bad_message, "expected JSON with status.state: " + quote(*reply)};
  return status;
}

Result<void> Sidecar::post(const std::string& path) {
  const auto reply = call("POST", path, "{}");
  return reply ? Result<void>() : reply.error();
}

Result<void> Sidecar::set_players(std::uint32_t count, std::uint32_t capacity) {
  // The API's 64-bit integers are strings.
  const auto reply =
      call("PATCH", "/v1beta1/counters/players",
           R"({"count":")" + std::to_string(count) + R"(","capacity":")" + std::to_string(capacity) + R"("})");
  return reply ? Result<void>() : reply.error();
}

void Sidecar::interrupt() { http_->stop(); }

Result<std::string> Sidecar::call(const std::string& method, const std::string& path, const std::string& body) {
  std::string reply;
  httplib::Request request;
  request.method = method;
  request.path = path;
  request.body = body;
  request.set_header("Content-Type", "application/json");
  request.content_receiver = [&](const char* data, std::size_t size, std::uint64_t /*at*/, std::uint64_t /*total*/) {
    return reply.append(data, size).size() <= kMaxSidecarReply;
  };
  const httplib::Result answer = http_->send(request);
  if (answer && answer->status == 200) return reply;
  if (answer) return Error{ErrorCode::refused, "status " + std::to_string(answer->status) + ": " + quote(reply)};
  if (reply.size() > kMaxSidecarReply) return Error{ErrorCode::network, "the answer has over 4 MiB"};
  if (answer.error() == httplib::Error::Connection)
    return Error{ErrorCode::not_connected, "the sidecar is not listening"};
  return Error{ErrorCode::network, "the sidecar did not answer"};
}

}  // namespace tidepool::detail
