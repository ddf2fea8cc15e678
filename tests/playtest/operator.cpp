#include "tests/playtest/operator.hpp"

#include "server/http/client.hpp"

namespace tidepool::testing {
namespace {

Words with_token_file(Words arguments, const std::string& file) {
  arguments.insert(arguments.end(), {"--admin-token-file", file});
  return arguments;
}

}  // namespace

Answer call_port(std::uint16_t port, const std::string& method, const std::string& path, const std::string& body,
                 const std::map<std::string, std::string>& headers) {
  const auto answer = detail::http_call({.server = {"127.0.0.1", port},
                                         .method = method,
                                         .target = path,
                                         .headers = headers,
                                         .body = body,
                                         .answer_timeout = kPatience});
  return answer ? Answer{answer->status, answer->body, answer->headers} : Answer();
}

std::uint16_t admin_port_in(const std::string& log) {
  const std::string lead = "admin at http://127.0.0.1:";
  return static_cast<std::uint16_t>(std::stoi(log.substr(log.find(lead) + lead.size())));
}

Operator::Operator(Words arguments, const std::string& program)
    : server(start_server(with_token_file(std::move(arguments), token_file), program)) {
  (void)server.address();
  port = admin_port_in(server.errors());
}

Answer Operator::call(const std::string& method, const std::string& path, const std::string& body,
                      const std::map<std::string, std::string>& headers) const {
  return call_port(port, method, path, body, headers);
}

Answer Operator::get(const std::string& path) const { return call("GET", path, {}, bearer(kToken)); }

Answer Operator::post(const std::string& name, const std::string& body) const {
  return call("POST", "/api/v1/" + name, body, bearer(kToken));
}

bool Operator::has_clients(std::size_t count) const {
  return eventually([&] { return api("clients")["clients"].size() == count; });
}

Child Operator::ctl(Words arguments) const {
  return {
      TIDEPOOL_CTL,
      std::move(arguments),
      {.environment = {"TIDEPOOL_ADMIN=0.0.0.0:" + std::to_string(port), "TIDEPOOL_ADMIN_TOKEN_FILE=" + token_file}}};
}

}  // namespace tidepool::testing
