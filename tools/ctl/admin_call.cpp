#include "tools/ctl/admin_call.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "common/base/text.hpp"
#include "common/net/crypto/admin_token.hpp"
#include "server/http/client.hpp"
#include "server/http/run_token.hpp"
#include "tools/ctl/output.hpp"

namespace tidepool::ctl {
namespace {

/// A call to the server that `--admin` names.
Result<detail::HttpCall> call_to_server(const Values& values) {
  const std::string given = value_or(values, "--admin", "127.0.0.1:7780");
  const bool tls = given.starts_with("https://"), is_url = tls || given.starts_with("http://");
  std::string rest = is_url ? given.substr(given.find("//") + 2) : given;
  if (rest.ends_with('/')) rest.pop_back();
  auto server = detail::HostPort::parse(rest);
  if (!server && is_url) server = detail::HostPort::parse(rest + (tls ? ":443" : ":80"));
  if (!server) {
    return Error{ErrorCode::invalid_argument,
                 "--admin is " + detail::quote(given) + ", expected HOST:PORT, or a URL with no path"};
  }
  // The server's own variable may name every address, and then this machine is meant.
  return detail::HttpCall{.server = server->dialable(), .tls = tls};
}

/// With no token to be found, the call goes without, and the server refuses it.
Result<void> add_token(const Values& values, detail::HttpCall& call) {
  if (!values.contains("--admin-token-file")) {
    if (const auto found = detail::find_run_token(call.server)) {
      call.server = found->address;
      call.headers["Authorization"] = "Bearer " + found->token;
    }
    return {};
  }
  if (!call.tls && !call.server.is_loopback() && !values.contains("--allow-plain-http")) {
    return Error{
        ErrorCode::invalid_argument,
        "the admin token would go to " + call.server.text() +
            " unencrypted; use an https:// URL or an SSH tunnel, or --allow-plain-http on a network that you trust"};
  }
  const auto token = detail::load_admin_token(values.at("--admin-token-file"));
  if (!token) return token.error();
  call.headers["Authorization"] = "Bearer " + *token;
  return {};
}

/// Players write some of this text. JSON escapes only the first 32 control characters, and a terminal acts on others.
std::string safe_json(const std::string& json) {
  std::string out;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const auto next = static_cast<unsigned char>(json[i + 1]);
    const bool wide = json[i] == '\xC2' && next < 0xA0;
    if (!wide && json[i] != '\x7F') {
      out += json[i];
      continue;
    }
    const unsigned code = wide ? next : 0x7FU;
    out.append("\\u00").append({"0123456789abcdef"[code >> 4], "0123456789abcdef"[code & 15]});
    i += wide ? 1 : 0;
  }
  return out;
}

std::string safe_lines(const std::string& text) {
  std::string out;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    out += detail::printable(line) + "\n";
  }
  return out;
}

}  // namespace

Parameter admin_address() {
  return {"--admin", "HOST:PORT", "The server's admin address or URL; default 127.0.0.1:7780", false, "TIDEPOOL_ADMIN"};
}

std::vector<Parameter> with_server(std::vector<Parameter> own) {
  own.push_back(admin_address());
  own.push_back({"--match", "NAME", "Which match, on a server with --matches"});
  own.push_back({"--admin-token-file", "FILE", "The server's token; one that your server made for its run needs none",
                 false, "TIDEPOOL_ADMIN_TOKEN_FILE"});
  own.push_back({"--allow-plain-http", "", "Send that token to another machine with no TLS"});
  return own;
}

Result<void> print_dashboard_link(const Values& values) {
  const auto call = call_to_server(values);
  if (!call) return call.error();
  if (const auto found = detail::find_run_token(call->server)) return print(found->link() + "\n");
  return Error{ErrorCode::not_connected,
               "no server of yours at " + call->server.text() +
                   " has made a token for its run; the dashboard of one with --admin-token-file asks for that token"};
}

Result<void> call_and_print(const Values& values, const std::string& path, const std::string& body) {
  const auto answer = call_server(values, path, body);
  return answer ? print(*answer) : answer.error();
}

Result<std::string> call_server(const Values& values, const std::string& path, const std::string& body) {
  auto call = call_to_server(values);
  if (!call) return call.error();
  if (auto added = path.starts_with("/api/") ? add_token(values, *call) : Result<void>(); !added) return added.error();
  call->target = path;
  if (values.contains("--match"))
    call->target +=
        (path.find('?') == std::string::npos ? "?match=" : "&match=") + detail::url_escaped(values.at("--match"));
  if (!body.empty()) {
    call->method = "POST";
    call->headers["Content-Type"] = "application/json";
    call->body = body;
  }
  const auto answer = detail::http_call(*call);
  if (!answer) return Error{ErrorCode::network, call->server.text() + " did not answer: " + answer.error().message};
  if (answer->status == 401 && !call->headers.contains("Authorization")) {
    return Error{
        ErrorCode::refused,
        "status 401: the server needs its admin token: give --admin-token-file, or if the server made its own, "
        "call it as the user who runs it and with the same TMPDIR"};
  }

  const auto json = nlohmann::ordered_json::parse(answer->body, nullptr, false);
  if (json.contains("warnings")) {
    for (const auto& warning : json["warnings"])
      say("warning: " + (warning.is_string() ? warning.get<std::string>() : warning.dump()));
  }
  if (answer->status == 200) return json.is_object() ? safe_json(json.dump(2)) + "\n" : safe_lines(answer->body);
  const bool explained = json.is_object() && json.contains("error") && json["error"].is_string();
  const std::string why =
      explained ? json["error"].get<std::string>() : answer->body.substr(0, answer->body.find('\n'));
  return Error{answer->status == 400 ? ErrorCode::invalid_argument : ErrorCode::refused,
               "status " + std::to_string(answer->status) + ": " + why};
}

}  // namespace tidepool::ctl
