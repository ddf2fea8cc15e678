// A stand-in for the Agones sidecar, on a free port of loopback, with its paths, bodies and changes of state.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace tidepool::testing {

enum class SidecarFault : std::uint8_t {
  none,
  error,  ///< Status 500, and no effect.
  hang,   ///< The call takes effect, and gets no answer.
  junk,   ///< Status 200, with JSON of another shape.
  flood,  ///< Status 200, with 5 MiB.
};

class MockSidecar {
 public:
  /// Holds its port, where connections are refused until `start`.
  explicit MockSidecar(bool started = true);
  ~MockSidecar();

  void start();
  [[nodiscard]] std::uint16_t port() const;
  /// Its GameServer's, which no other mock has.
  [[nodiscard]] std::string name() const;

  /// For calls to that path from now on. An empty path is all that have no fault of their own.
  void set_fault(const std::string& path, SidecarFault fault);
  /// As a GameServerAllocation does.
  void allocate();

  [[nodiscard]] std::string state() const;
  /// The body of the last update of the counter that it took.
  [[nodiscard]] std::string counter() const;
  [[nodiscard]] int calls(const std::string& path) const;
  /// Waits for that many more calls to the path.
  [[nodiscard]] bool gets_more(const std::string& path, int count = 1) const;

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace tidepool::testing
