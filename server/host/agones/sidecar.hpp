// The calls of the Agones sidecar's REST API.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "tidepool/result.hpp"

namespace tidepool::detail {

/// What matters here of the pod's GameServer resource.
struct PodStatus {
  std::string name{};
  std::string state{};           ///< As Agones names it: "Scheduled", "Ready", "Allocated" and so on.
  std::string last_allocated{};  ///< Changes with each allocation.
};

/// Each call blocks, for at most a second. It fails with `not_connected` if nothing listens, `refused` for an error
/// status, `bad_message`, or `network`. Only after `network` may a failed call have taken effect.
class Sidecar {
 public:
  explicit Sidecar(std::uint16_t port) : port_(port) {}

  Result<PodStatus> status();
  /// For "/ready", "/health", "/allocate" and "/shutdown".
  Result<void> post(const std::string& path);
  Result<void> set_counter(const std::string& name, std::uint32_t count, std::uint32_t capacity);

  /// From any thread: makes the call that is under way fail, and every later one.
  void close() { closed_ = true; }

 private:
  Result<std::string> call(const std::string& method, const std::string& path, const std::string& body);

  std::uint16_t port_;
  std::atomic<bool> closed_ = false;
};

}  // namespace tidepool::detail
