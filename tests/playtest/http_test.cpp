// The HTTP service and client, and where tidepool-ctl will send a token.
#include <deque>
#include <future>
#include <latch>

#include "server/http/client.hpp"
#include "server/http/service.hpp"
#include "tests/playtest/operator.hpp"
#include "tests/playtest/raw_socket.hpp"

namespace tidepool::testing {
namespace {

using detail::HostPort;
using detail::HttpRequest;
using detail::HttpResponse;
using detail::HttpService;

TEST(HttpAddress, IsReadWholeOrNotAtAll) {
  for (const std::string good : {"localhost:0", "127.0.0.1:65535", "[::1]:7780", "game-1.example:80"})
    EXPECT_EQ(HostPort::parse(good).value().text(), good);
  for (const std::string bad :
       {"", "7780", ":7780", "a:", "a:65536", "a:-1", "a:1/", "::1:80", "../a:1", "a\r\nb:1", "[]:1"})
    EXPECT_FALSE(HostPort::parse(bad)) << bad;
  for (const std::string near : {"localhost", "127.9.9.9", "::1"}) EXPECT_TRUE(HostPort{near}.is_loopback()) << near;
  for (const std::string far : {"localhost.example", "127.0.0.1.example", "192.0.2.1", "2001:db8::1"})
    EXPECT_FALSE(HostPort{far}.is_loopback()) << far;
  EXPECT_EQ(detail::url_unescaped("%41%4g%%2%-1%"), "A%4g%%2%-1%");
}

TEST(HttpServer, AnswersAtOnceWhileEveryWorkerIsBusyAndBoundsThoseThatWait) {
  std::latch release(1);
  std::atomic<std::size_t> seen = 0;
  HttpService service({[&](const HttpRequest& request) {
                         ++seen;
                         return request.path == "/quick" ? std::optional(HttpResponse{200, "quick"}) : std::nullopt;
                       },
                       [&](const HttpRequest& /*request*/) -> HttpResponse {
                         release.wait();
                         throw std::bad_alloc();
                       }});
  const std::uint16_t port = service.listen({"127.0.0.1"})->port;
  std::deque<RawCall> slow;
  while (slow.size() < HttpService::kMostCalls) slow.emplace_back(port, "GET /slow HTTP/1.0\r\n\r\n");
  EXPECT_TRUE(eventually([&] { return seen == slow.size(); }));
  EXPECT_EQ(call_port(port, "GET", "/quick").body, "quick");
  EXPECT_THAT(RawCall(port, "HEAD /quick HTTP/1.1\r\n\r\n").answer(),
              ::testing::AllOf(HasSubstr("Content-Length: 5\r\n"), ::testing::EndsWith("\r\n\r\n")));
  EXPECT_EQ(call_port(port, "GET", "/slow").status, 503);
  release.count_down();
  for (const RawCall& call : slow) EXPECT_THAT(call.answer(), HasSubstr("no memory left"));
}

TEST(HttpClient, ReadsChunksAndGivesUpOnAnAnswerThatNeverEnds) {
  const HeldPort server;
  server.listen();
  const auto call = [&](Time timeout) {
    return std::async(std::launch::async, detail::http_call,
                      detail::HttpCall{.server = {"127.0.0.1", server.port()}, .answer_timeout = timeout});
  };
  const std::string head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  auto whole = call(kPatience);
  const RawCall first = server.accept();
  ASSERT_TRUE(first.say(head + "2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"));
  EXPECT_EQ(whole.get()->body, "abc");

  auto endless = call(Milliseconds(200));
  const RawCall second = server.accept();
  (void)second.say(head);
  EXPECT_TRUE(eventually([&] { return !second.say("1\r\n \r\n"); }));
  EXPECT_THAT(endless.get().error().message, HasSubstr("timed out"));
}

TEST(CtlTransport, SendsTheTokenInTheClearOnlyToLoopbackUnlessTold) {
  const Operator op;
  // The resolver reads it as 127.0.0.1, so it is this test's server. To tidepool-ctl it is a name like any other.
  const std::string by_name = "127.1:" + std::to_string(op.port);
  for (const std::string& address : {by_name, "http://" + by_name + "/"}) {
    Child refused = op.ctl({"spawn", "ShieldAura", "--admin", address});
    EXPECT_EQ(refused.wait(), 2);
    EXPECT_THAT(refused.errors(), HasSubstr("the admin token would go to " + by_name + " unencrypted"));
  }
  EXPECT_EQ(op.api("actors?pool=ShieldAura")["total"], 0);
  EXPECT_EQ(op.ctl({"health", "--admin", by_name}).wait(), 0);
  EXPECT_EQ(op.ctl({"status", "--admin", by_name, "--allow-plain-http"}).wait(), 0);
}

TEST(CtlTransport, OverHttpsItChecksTheCertificateAndItsName) {
  const Folder folder;
  const std::string openssl = "/usr/bin/openssl", key = folder.path() / "key",
                    certificate = folder.path() / "certificate";
  ASSERT_EQ(Child(openssl, {"req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-addext",
                            "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate})
                .wait(),
            0);
  const Child proxy(openssl, {"s_server", "-www", "-accept", "127.0.0.1:0", "-key", key, "-cert", certificate});
  ASSERT_TRUE(eventually([&] { return proxy.output().find("ACCEPT 127.0.0.1:") != std::string::npos; }));
  const std::string port = std::to_string(std::stoi(proxy.output().substr(proxy.output().rfind(':') + 1)));
  const auto status = [&](const std::string& host, const Words& environment) {
    Child ctl(TIDEPOOL_CTL,
              {"status", "--admin", "https://" + host + ":" + port, "--admin-token-file",
               folder.write("token", Operator::kToken)},
              {.environment = environment});
    const int code = ctl.wait();
    return std::to_string(code) + " " + ctl.errors();
  };
  EXPECT_EQ(status("127.0.0.1", {"SSL_CERT_FILE=" + certificate}), "0 ");
  EXPECT_THAT(status("127.0.0.1", {}), HasSubstr("certificate verify failed"));
  EXPECT_THAT(status("127.1", {"SSL_CERT_FILE=" + certificate}), HasSubstr("certificate verify failed"));
}

}  // namespace
}  // namespace tidepool::testing
