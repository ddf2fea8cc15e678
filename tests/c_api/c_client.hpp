// A client of the C ABI, as tests use one.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/child.hpp"
#include "tidepool.h"

#define EXPECT_OK(call) EXPECT_EQ(call, TP_OK) << tp_last_error()

namespace tidepool::testing {

using ::testing::HasSubstr;

template <class T>
T sized() {
  T value{};
  value.size = sizeof value;
  return value;
}

inline tp_member member_of(const char* name, std::int32_t holds, float number) {
  tp_member member{};
  member.name = name;
  member.value.holds = holds;
  member.value.real = number;
  member.value.integer = static_cast<std::int64_t>(number);
  return member;
}

class CClient {
 public:
  explicit CClient(const std::string& address, tp_client_options options = sized<tp_client_options>()) {
    options.address = address.c_str();
    options.log_user = &log;
    options.log = [](void* lines, std::int32_t /*level*/, const char* line) {
      static_cast<Words*>(lines)->emplace_back(line);
    };
    EXPECT_OK(tp_client_create(&options, &handle));
  }
  CClient(const CClient&) = delete;
  CClient& operator=(const CClient&) = delete;
  ~CClient() { tp_client_destroy(handle); }

  /// Calls `hear` for each event, with its index.
  void poll() const {
    std::size_t count = 0;
    EXPECT_OK(tp_client_poll(handle, tp_now(), &count));
    for (std::size_t index = 0; index < count && hear; ++index) {
      auto event = sized<tp_event>();
      EXPECT_OK(tp_event_get(handle, index, &event));
      hear(event, index);
    }
  }
  /// Polls before each try.
  [[nodiscard]] bool until(const std::function<bool()>& done) const {
    return eventually([&] {
      poll();
      return done();
    });
  }

  [[nodiscard]] tp_client_status status() const {
    auto status = sized<tp_client_status>();
    EXPECT_OK(tp_client_get_status(handle, &status));
    return status;
  }
  [[nodiscard]] tp_actor actor(tp_id id) const {
    auto actor = sized<tp_actor>();
    EXPECT_OK(tp_actor_get(handle, id, &actor));
    return actor;
  }
  [[nodiscard]] tp_value field(tp_id holder, const char* name) const {
    tp_value value{};
    EXPECT_OK(tp_field_get(handle, holder, name, &value));
    return value;
  }
  /// `list` is a pool if there is no holder.
  [[nodiscard]] std::vector<tp_id> ids(const char* list, std::optional<tp_id> holder = {}) const {
    const tp_id* first = nullptr;
    std::size_t count = 0;
    EXPECT_OK(holder ? tp_items(handle, *holder, list, &first, &count) : tp_actors(handle, list, &first, &count));
    return {first, first + count};
  }

  tp_client handle = 0;
  Words log;
  std::function<void(const tp_event&, std::size_t)> hear;
};

}  // namespace tidepool::testing
