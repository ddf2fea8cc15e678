#include "server/ctl/admin_call.hpp"

#include <httplib.h>

#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "common/seal/admin_token.hpp"
#include "server/ctl/output.hpp"

namespace tidepool::ctl {
namespace {

constexpr std::chrono::seconds kConnectPatience{3};
/// A reload reads every file of the game again.
constexpr std::chrono::seconds kAnswerPatience{60};

Result<std::string> url_of(const std::string& address) {
  static const std::regex form(R"((https?://)?(\[[0-9a-fA-F:.]+\]|[\w.-]+)(:[0-9]{1,5})?/?)");
  std::smatch parts;
  const bool sound = address.size() < 300 && std::regex_match(address, parts, form) &&
                     (parts[3].matched ? std::stoi(parts.str(3).substr(1)) <= 65535 : parts[1].matched);
  if (!sound) {
    return Error{ErrorCode::invalid_argument,
                 "--admin is " + detail::quote(address) + ", expected HOST:PORT, or a URL with no path"};
  }
  // The server's own variable may name every address, and then this machine is meant.
  std::string host = parts[2];
  if (host == "0.0.0.0") host = "127.0.0.1";
  if (host == "[::]") host = "[::1]";
  return (parts[1].matched ? parts.str(1) : "http://") + host + parts.str(3);
}

/// Players write some of it. JSON escapes only the first 32 control characters, and a terminal acts on others too.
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

std::vector<Parameter> with_server(std::vector<Parameter> own) {
  own.push_back(
      {"--admin", "HOST:PORT", "The server's admin address or URL; default 127.0.0.1:7780", false, "TIDEPOOL_ADMIN"});
  own.push_back({"--admin-token-file", "FILE", "Needed to change anything, and from another machine", false,
                 "TIDEPOOL_ADMIN_TOKEN_FILE"});
  return own;
}

std::string url_escaped(const std::string& text) { return httplib::detail::encode_query_param(text); }

Result<void> call_and_print(const Values& values, const std::string& path, const std::string& body) {
  const auto url = url_of(value_or(values, "--admin", "127.0.0.1:7780"));
  if (!url) return url.error();
  httplib::Client client(*url);
  client.set_url_encode(false);
  client.set_connection_timeout(kConnectPatience);
  client.set_read_timeout(kAnswerPatience);
  if (values.contains("--admin-token-file") && path.starts_with("/api/")) {
    const auto token = detail::load_admin_token(values.at("--admin-token-file"));
    if (!token) return token.error();
    client.set_bearer_token_auth(*token);
  }
  const httplib::Result answer = body.empty() ? client.Get(path) : client.Post(path, body, "application/json");
  if (!answer) return Error{ErrorCode::network, *url + " did not answer: " + httplib::to_string(answer.error())};

  const auto json = nlohmann::ordered_json::parse(answer->body, nullptr, false);
  if (answer->status == 200) return print(json.is_object() ? safe_json(json.dump(2)) + "\n" : safe_lines(answer->body));
  const bool explained = json.is_object() && json.contains("error") && json["error"].is_string();
  const std::string why =
      explained ? json["error"].get<std::string>() : answer->body.substr(0, answer->body.find('\n'));
  return Error{answer->status == 400 ? ErrorCode::invalid_argument : ErrorCode::refused,
               "status " + std::to_string(answer->status) + ": " + why};
}

}  // namespace tidepool::ctl
