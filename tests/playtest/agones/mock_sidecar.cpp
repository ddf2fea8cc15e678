#include "tests/playtest/agones/mock_sidecar.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <mutex>

#include "server/http/service.hpp"
#include "tests/playtest/raw_socket.hpp"
#include "tests/support/child.hpp"

namespace tidepool::testing {

class MockSidecar::Service {
 public:
  ~Service() { closing_ = true; }

  void start() { EXPECT_TRUE(http_.listen({"127.0.0.1", held.port()})); }

  void allocate() {
    state = "Allocated";
    ++allocations_;
  }

  HeldPort held;
  const std::string name = "pod-" + std::to_string(held.port());
  std::mutex mutex;  ///< For the members below.
  std::string state = "Scheduled";
  std::string counter;
  std::map<std::string, int> calls;
  std::map<std::string, SidecarFault> faults{{"", SidecarFault::none}};

 private:
  detail::HttpResponse answer(const detail::HttpRequest& request) {
    std::unique_lock lock(mutex);
    const SidecarFault fault = faults.at(faults.contains(request.path) ? request.path : "");
    ++calls[request.path];
    std::string reply = fault == SidecarFault::error ? R"({"code":2,"message":"out of order"})" : apply(request);
    lock.unlock();

    if (fault == SidecarFault::junk) reply = R"({"status":[7]})";
    if (fault == SidecarFault::flood) reply.resize(5 << 20, ' ');
    if (fault == SidecarFault::hang) (void)eventually([this] { return closing_.load(); }, Milliseconds(10'000));
    return {fault == SidecarFault::error ? 500 : 200, reply};
  }

  std::string apply(const detail::HttpRequest& request) {
    const std::string call = request.method + " " + request.path + " " + request.body;
    if (call == "GET /gameserver ") return describe();
    if (call == "POST /ready {}") {
      state = "Ready";
    } else if (call == "POST /allocate {}") {
      allocate();
    } else if (call == "POST /shutdown {}") {
      state = "Shutdown";
    } else if (call.starts_with("PATCH /v1beta1/counters/players {") ||
               call.starts_with("PATCH /v1beta1/counters/matches {")) {
      counter = request.body;
    } else {
      EXPECT_EQ(call, "POST /health {}") << "Agones has no such call";
    }
    return "{}";
  }

  [[nodiscard]] std::string describe() const {
    const std::string stamp =
        R"("agones.dev/last-allocated":"2026-01-01T00:00:0)" + std::to_string(allocations_) + "Z\"";
    return R"({"object_meta":{"name":")" + name + R"(","generation":"1","annotations":{)" +
           (allocations_ > 0 ? stamp : "") + R"(}},"status":{"state":")" + state + R"(","players":null}})";
  }

  int allocations_ = 0;
  std::atomic<bool> closing_ = false;
  detail::HttpService http_{{.on_worker = [this](const detail::HttpRequest& request) { return answer(request); }}};
};

MockSidecar::MockSidecar(bool started) : service_(std::make_unique<Service>()) {
  if (started) start();
}

MockSidecar::~MockSidecar() = default;

void MockSidecar::start() { service_->start(); }

std::uint16_t MockSidecar::port() const { return service_->held.port(); }

std::string MockSidecar::name() const { return service_->name; }

void MockSidecar::set_fault(const std::string& path, SidecarFault fault) {
  const std::lock_guard lock(service_->mutex);
  service_->faults[path] = fault;
}

void MockSidecar::allocate() {
  const std::lock_guard lock(service_->mutex);
  service_->allocate();
}

std::string MockSidecar::state() const {
  const std::lock_guard lock(service_->mutex);
  return service_->state;
}

std::string MockSidecar::counter() const {
  const std::lock_guard lock(service_->mutex);
  return service_->counter;
}

int MockSidecar::calls(const std::string& path) const {
  const std::lock_guard lock(service_->mutex);
  return service_->calls[path];
}

bool MockSidecar::gets_more(const std::string& path, int count) const {
  const int enough = calls(path) + count;
  return eventually([&] { return calls(path) >= enough; });
}

}  // namespace tidepool::testing
