#include "tests/playtest/agones/mock_sidecar.hpp"

#include <gtest/gtest.h>
#include <httplib.h>

#include "tests/support/child.hpp"

namespace tidepool::testing {

class MockSidecar::Service : public httplib::Server {
 public:
  Service() {
    const auto handler = [this](const httplib::Request& request, httplib::Response& response) {
      answer(request, response);
    };
    Get(".*", handler).Post(".*", handler).Patch(".*", handler);
    new_task_queue = [] { return new httplib::ThreadPool(32); };

    sockaddr_in local{};
    local.sin_family = AF_INET;
    local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof local;
    EXPECT_EQ(::bind(socket_, reinterpret_cast<sockaddr*>(&local), size), 0);
    EXPECT_EQ(getsockname(socket_, reinterpret_cast<sockaddr*>(&local), &size), 0);
    port = ntohs(local.sin_port);
  }

  ~Service() override {
    closing_ = true;
    if (!thread_.joinable()) {
      close(socket_);
      return;
    }
    stop();
    thread_.join();
  }

  // httplib would listen as soon as it binds, so it is handed a socket that has only been bound until now.
  void start() {
    EXPECT_EQ(::listen(socket_, 64), 0);
    svr_sock_ = socket_;
    thread_ = std::thread([this] { listen_after_bind(); });
    EXPECT_TRUE(eventually([this] { return is_running(); }));
  }

  void allocate() {
    state = "Allocated";
    ++allocations_;
  }

  std::uint16_t port = 0;
  std::mutex mutex;  ///< For the members below.
  std::string state = "Scheduled";
  std::string counter;
  std::map<std::string, int> calls;
  std::map<std::string, SidecarFault> faults{{"", SidecarFault::none}};

 private:
  void answer(const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock(mutex);
    const SidecarFault fault = faults.at(faults.contains(request.path) ? request.path : "");
    ++calls[request.path];
    std::string reply = fault == SidecarFault::error ? R"({"code":2,"message":"out of order"})" : apply(request);
    lock.unlock();

    response.status = fault == SidecarFault::error ? 500 : 200;
    if (fault == SidecarFault::junk) reply = R"({"status":[7]})";
    if (fault == SidecarFault::flood) reply.resize(5 << 20, ' ');
    if (fault == SidecarFault::hang) (void)eventually([this] { return closing_.load(); }, Milliseconds(10'000));
    if (fault != SidecarFault::trickle) return response.set_content(reply, "application/octet-stream");
    response.set_chunked_content_provider("application/octet-stream", [this](std::size_t, httplib::DataSink& sink) {
      std::this_thread::sleep_for(Milliseconds(50));
      return !closing_ && sink.write(" ", 1);
    });
  }

  std::string apply(const httplib::Request& request) {
    const std::string call = request.method + " " + request.path + " " + request.body;
    if (call == "GET /gameserver ") return describe();
    if (call == "POST /ready {}") {
      state = "Ready";
    } else if (call == "POST /allocate {}") {
      allocate();
    } else if (call == "POST /shutdown {}") {
      state = "Shutdown";
    } else if (call.starts_with("PATCH /v1beta1/counters/players {")) {
      counter = request.body;
    } else {
      EXPECT_EQ(call, "POST /health {}") << "Agones has no such call";
    }
    return "{}";
  }

  [[nodiscard]] std::string describe() const {
    const std::string stamp =
        R"("agones.dev/last-allocated":"2026-01-01T00:00:0)" + std::to_string(allocations_) + "Z\"";
    return R"({"object_meta":{"name":"pod","generation":"1","annotations":{)" + (allocations_ > 0 ? stamp : "") +
           R"(}},"status":{"state":")" + state + R"(","players":null}})";
  }

  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int allocations_ = 0;
  std::atomic<bool> closing_ = false;
  std::thread thread_;
};

MockSidecar::MockSidecar(bool started) : service_(std::make_unique<Service>()) {
  if (started) start();
}

MockSidecar::~MockSidecar() = default;

void MockSidecar::start() { service_->start(); }

std::uint16_t MockSidecar::port() const { return service_->port; }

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
