// A real server with its admin interface, and the ways in which an operator calls it.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/child.hpp"

namespace tidepool::testing {

using ::testing::HasSubstr;

struct Answer {
  int status = 0;  ///< Zero if there was none.
  std::string body{};
  std::map<std::string, std::string> headers{};

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(body); }
};

/// To a server on loopback.
Answer call_port(std::uint16_t port, const std::string& method, const std::string& path, const std::string& body = {},
                 const std::map<std::string, std::string>& headers = {});
std::uint16_t admin_port_in(const std::string& log);

inline std::map<std::string, std::string> bearer(const std::string& token) {
  return {{"Authorization", "Bearer " + token}};
}

class Operator {
 public:
  static constexpr const char* kToken = "an-admin-token-for-tests";

  explicit Operator(Words arguments = {}, const std::string& program = TIDEPOOL_SERVER);

  /// With no token, unless `headers` has one.
  [[nodiscard]] Answer call(const std::string& method, const std::string& path, const std::string& body = {},
                            const std::map<std::string, std::string>& headers = {}) const;
  /// With the token.
  [[nodiscard]] Answer get(const std::string& path) const;
  /// With the token, under /api/v1.
  [[nodiscard]] Answer post(const std::string& name, const std::string& body = {}) const;
  [[nodiscard]] nlohmann::json api(const std::string& name) const { return get("/api/v1/" + name).json(); }
  [[nodiscard]] bool has_clients(std::size_t count) const;
  /// tidepool-ctl, which is told the address and the token by variables.
  [[nodiscard]] Child ctl(Words arguments) const;

  Folder folder;
  std::string token_file = folder.write("admin-token", std::string(kToken) + "\r\n");
  Child server;
  std::uint16_t port = 0;
};

}  // namespace tidepool::testing
