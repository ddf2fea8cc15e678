#include "server/host/admin/page.hpp"

#include <sodium.h>

#include <array>
#include <sstream>

#include "common/net/crypto/keys.hpp"

namespace tidepool::detail {
namespace {

/// The text's hash, in the form that a content security policy uses.
std::string source_hash(const std::string& text) {
  start_sodium();
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), reinterpret_cast<const unsigned char*>(text.data()), text.size());
  std::array<char, sodium_base64_ENCODED_LEN(crypto_hash_sha256_BYTES, sodium_base64_VARIANT_ORIGINAL)> digits{};
  sodium_bin2base64(digits.data(), digits.size(), hash.data(), hash.size(), sodium_base64_VARIANT_ORIGINAL);
  return "'sha256-" + std::string(digits.data()) + "'";
}

/// A browser turns every line end into a line feed before it hashes. Modules are joined by removing their imports, so
/// each import must be on one line.
std::string inlined(std::initializer_list<const char*> files) {
  std::string text;
  for (const char* file : files) {
    std::istringstream lines(*read_dashboard_file(file));
    for (std::string line; std::getline(lines, line);) {
      if (line.ends_with('\r')) line.pop_back();
      if (!line.starts_with("import ")) text += line + '\n';
    }
  }
  return text;
}

HttpResponse make_page() {
  const std::string style = inlined({"style.css"}), script = inlined({"calls.js", "charts.js", "map.js", "panels.js",
                                                                      "commands.js", "matches.js", "main.js"});
  std::string page = *read_dashboard_file("index.html");
  page.insert(page.find("</body>"), "<script type=\"module\">" + script + "</script>");
  page.insert(page.find("</head>"), "<style>" + style + "</style>");
  const std::string policy = "default-src 'none'; script-src " + source_hash(script) + "; style-src " +
                             source_hash(style) +
                             "; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
                             "frame-ancestors 'none'; require-trusted-types-for 'script'";
  return {200, page, "text/html; charset=utf-8", {{"Content-Security-Policy", policy}, {"X-Frame-Options", "DENY"}}};
}

}  // namespace

const HttpResponse& dashboard_page() {
  static const HttpResponse page = make_page();
  return page;
}

}  // namespace tidepool::detail
