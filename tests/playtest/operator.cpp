#include "tests/playtest/operator.hpp"

#include <httplib.h>

namespace tidepool::testing {
namespace {

Words with_token_file(Words arguments, const std::string& file) {
  arguments.insert(arguments.end(), {"--admin-token-file", file});
  return arguments;
}

}  // namespace

Operator::Operator(Words arguments, const std::string& program)
    : server(start_server(with_token_file(std::move(arguments), token_file), program)) {
  (void)server.address();
  const std::string log = server.errors(), lead = "admin at http://127.0.0.1:";
  port = static_cast<std::uint16_t>(std::stoi(log.substr(log.find(lead) + lead.size())));
}

Answer Operator::call(const std::string& method, const std::string& path, const std::string& body,
                      const std::map<std::string, std::string>& headers) const {
  httplib::Client client("127.0.0.1", port);
  client.set_read_timeout(kPatience);
  httplib::Request request;
  request.method = method;
  request.path = path;
  request.body = body;
  request.headers.insert(headers.begin(), headers.end());
  const httplib::Result result = client.send(request);
  return result ? Answer{result->status, result->body, {result->headers.begin(), result->headers.end()}} : Answer();
}

Answer Operator::post(const std::string& name, const std::string& body) const {
  return call("POST", "/api/v1/" + name, body, {{"Authorization", std::string("Bearer ") + kToken}});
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
