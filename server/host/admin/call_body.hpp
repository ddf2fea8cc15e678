// Reads and logs the admin calls that change something.
#pragma once

#include "common/base/ticks.hpp"
#include "common/base/wording.hpp"
#include "server/host/admin/routes.hpp"

namespace tidepool::detail {

/// A request's body, which is empty or a JSON object with only the given keys. If it has `run`, the request is valid
/// only for that run of the server.
class CallBody {
 public:
  CallBody(const AdminContext& context, const HttpRequest& request, WordList keys) {
    keys.emplace_back("run");
    if (request.body.empty()) return;
    const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
      if (depth > kDeepestBody) throw BadCall{"the body nests too deeply"};
      return true;
    };
    json_ = Json::parse(request.body, shallow, false);
    if (!json_.is_object()) throw BadCall{"the body is " + quote(request.body) + ", expected a JSON object"};
    for (const auto& [key, value] : json_.items()) {
      if (std::ranges::count(keys, key) > 0) continue;
      throw BadCall{"unknown key " + quote(key) + suggestion(key, keys) + ", expected " + either(keys)};
    }
    if (has("run") && json_["run"] != context.run.json())
      throw BadCall{"the server has restarted since this call was prepared, so nothing was done", 412};
  }

  [[nodiscard]] bool has(const std::string& key) const { return json_.contains(key); }
  [[nodiscard]] const Json& at(const std::string& key) const {
    if (!has(key)) throw BadCall{"the body needs " + quote(key)};
    return json_[key];
  }
  /// Reads the key that has the field's name, as a value of the field's type.
  template <class T>
  [[nodiscard]] T get(const FieldDesc& shape) const {
    const auto value = value_of(shape, at(shape.name), {});
    if (!value) throw BadCall{value.error().message};
    return held<T>(*value);
  }
  template <class T>
  [[nodiscard]] T get(const FieldDesc& shape, T otherwise) const {
    return has(shape.name) ? get<T>(shape) : otherwise;
  }

 private:
  static constexpr int kDeepestBody = 4;

  Json json_ = Json::object();
};

inline FieldDesc text_shape(std::string name) {
  return {.name = std::move(name), .type = FieldType::string, .max_length = 255};
}

inline FieldDesc seconds_shape(std::string name) {
  return {.name = std::move(name), .type = FieldType::real, .max = limits::kMaxSeconds};
}

inline void log_call(const AdminContext& context, const HttpRequest& request, const std::string& what) {
  context.log.write(LogLevel::info, "admin at " + request.peer + ": " + what);
}

struct DrainRequest {
  DrainRequest(const AdminContext& context, const HttpRequest& request) {
    const CallBody body(context, request, {"timeout", "cancel"});
    drains = !body.get(FieldDesc::of("cancel", FieldType::boolean), false);
    if (body.has("timeout")) until = steady_now() + to_time(body.get<float>(seconds_shape("timeout")));
  }
  [[nodiscard]] const char* words() const { return drains ? "began to drain" : "cancelled the drain"; }

  bool drains = true;
  Time until = Time::max();
};

}  // namespace tidepool::detail
