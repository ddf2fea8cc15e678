// The WebSocket transport: its flow control in virtual time, its policy, and its sockets on loopback.
#include "tidepool/websocket.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/http/client.hpp"
#include "server/web/message_stream.hpp"
#include "server/web/web_policy.hpp"
#include "tests/support/child.hpp"
#include "tidepool/client.hpp"

namespace tidepool::testing {
namespace {

using detail::MessageStream;
using detail::read_ip_address;
using detail::WebPolicy;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// In each tick the server sends one state message, which has the tick's number.
struct StreamPair {
  void tick(bool socket_takes, bool page_reads) {
    now += Milliseconds(33);
    server.send(Channel::state, std::array{++number}, now);
    while (const auto message = socket_takes ? server.next(now) : std::nullopt) wire.push_back(*message);
    if (!page_reads) return;
    for (const Bytes& message : std::exchange(wire, {})) {
      if (const auto got = *page.receive(message, now); got.channel) read.push_back(got.bytes[0]);
    }
    if (const auto ack = page.next(now)) (void)*server.receive(*ack, now);
  }

  MessageStream server, page;
  std::vector<Bytes> wire;
  Bytes read;
  std::uint8_t number = 0;
  Time now{};
};

TEST(MessageStream, LosesNothingOnAGoodLinkEvenAsItsCountWraps) {
  StreamPair pair;
  for (int tick = 0; tick < 70'000; ++tick) pair.tick(true, true);
  EXPECT_EQ(pair.read.size(), 70'000U);
}

TEST(MessageStream, APageThatStopsReadingIsSentLittleAndThenTheNewest) {
  StreamPair pair;
  for (int tick = 0; tick < 30; ++tick) pair.tick(true, true);
  pair.read.clear();
  for (int tick = 0; tick < 200; ++tick) pair.tick(true, false);
  pair.tick(true, true);
  EXPECT_LE(pair.read.size(), 12U);
  pair.tick(true, true);
  EXPECT_EQ(pair.read.back(), pair.number);
}

TEST(MessageStream, ASocketThatBacksUpGetsControlAndOnlyRecentState) {
  StreamPair pair;
  pair.server.send(Channel::control, std::array<std::uint8_t, 1>{255}, pair.now);
  for (int tick = 0; tick < 100; ++tick) pair.tick(false, true);
  EXPECT_GT(pair.server.backlog(), 0U);
  pair.tick(true, true);
  EXPECT_THAT(pair.read, ElementsAre(255, 98, 99, 100, 101));
  pair.tick(true, true);
  pair.tick(true, true);
  EXPECT_EQ(pair.server.backlog(), 0U);
}

TEST(MessageStream, RejectsWhatBreaksTheFormat) {
  Bytes too_long(2000);
  too_long[0] = 1;
  for (const Bytes& message : {Bytes{}, Bytes{0, 0}, Bytes{3, 0, 0}, Bytes{2, 1, 0}, too_long})
    EXPECT_FALSE(MessageStream().receive(message, {}));
}

TEST(WebPolicy, AdmitsItsOwnPagesThoseOnLoopbackAndThoseListed) {
  WebPolicy open = *WebPolicy::create({.origins = {"https://Studio.test/"}}, false),
            local = *WebPolicy::create({}, true);
  for (const char* origin :
       {"", "https://game.test", "https://studio.test", "http://localhost:5173", "http://[::1]:80"})
    EXPECT_TRUE(open.admits(origin, "game.test")) << origin;
  for (const char* origin : {"null", "https://evil.test", "https://game.test:444", "http://studio.test",
                             "http://localhost.evil.test", "http://127.0.0.1.evil.test", "http://localhost@evil.test"})
    EXPECT_FALSE(open.admits(origin, "game.test")) << origin;
  EXPECT_FALSE(local.admits("http://rebound.test:7778", "rebound.test:7778"));
  EXPECT_FALSE(WebPolicy::create({.origins = {"studio.test"}}, false));
  EXPECT_FALSE(WebPolicy::create({.proxies = {"proxy.test"}}, false));
}

TEST(WebPolicy, BelievesOnlyWhatProxiesHaveAdded) {
  const WebPolicy policy = *WebPolicy::create({.proxies = {"10.0.0.1", "::1"}}, false);
  const auto client = [&](const char* peer, const char* header) {
    return policy.client_of(*read_ip_address(peer), header).text();
  };
  EXPECT_EQ(client("10.0.0.2", "1.1.1.1"), "10.0.0.2:0");
  EXPECT_EQ(client("10.0.0.1", "1.1.1.1, 2.2.2.2"), "2.2.2.2:0");
  EXPECT_EQ(client("::1", "1.1.1.1,2001:db8::7 , 10.0.0.1"), "[2001:db8::7]:0");
  EXPECT_EQ(client("10.0.0.1", "unknown"), "10.0.0.1:0");
}

struct WebEnd : TransportListener {
  void on_open(PeerId peer) override { peers.push_back(peer); }
  void on_message(PeerId /*peer*/, Channel /*channel*/, std::span<const std::uint8_t> bytes) override {
    sizes.push_back(bytes.size());
  }
  void on_close(PeerId /*peer*/, CloseReason reason) override { closes.push_back(reason); }

  std::unique_ptr<Transport> transport;
  std::vector<PeerId> peers;
  std::vector<std::size_t> sizes;
  std::vector<CloseReason> closes;
};

class WebSocket : public ::testing::Test {
 protected:
  void listen(const TransportOptions& options = {}) {
    WebListener both = *listen_udp_and_websocket("127.0.0.1:0", "127.0.0.1:0", options,
                                                 {.files = {{"/index.html", "plain"}, {"/index.html.gz", "packed"}}});
    udp_port = both.port;
    web_port = both.web_port;
    server.transport = std::move(both.transport);
  }

  WebEnd& dial(bool web = true) {
    WebEnd& end = clients.emplace_back();
    end.transport = *(web ? dial_websocket : dial_udp)("127.0.0.1:" + std::to_string(web ? web_port : udp_port), {});
    EXPECT_TRUE(until([&] { return !end.peers.empty() || !end.closes.empty(); }));
    return end;
  }

  bool until(const std::function<bool()>& done) {
    return eventually([&] {
      server.transport->poll({}, server);
      server.transport->flush();
      for (WebEnd& end : clients) {
        end.transport->poll({}, end);
        end.transport->flush();
      }
      return done();
    });
  }

  /// Returns a socket that has sent the text.
  [[nodiscard]] int raw(const std::string& text) const {
    const int own = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in to{AF_INET, htons(web_port), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(connect(own, reinterpret_cast<const sockaddr*>(&to), sizeof to), 0);
    EXPECT_EQ(::send(own, text.data(), text.size(), 0), text.size());
    return own;
  }

  /// All that comes until the server closes the connection.
  std::string answer_to(const std::string& request) {
    const int own = raw(request);
    std::string answer;
    EXPECT_TRUE(until([&] {
      std::array<char, 4096> buffer{};
      const ssize_t length = recv(own, buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (length > 0) answer.append(buffer.data(), static_cast<std::size_t>(length));
      return length == 0 || (length < 0 && errno != EAGAIN);
    }));
    close(own);
    return answer;
  }

  WebEnd server;
  std::deque<WebEnd> clients;
  std::uint16_t udp_port = 0, web_port = 0;
};

constexpr const char* kUpgrade =
    "GET / HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

TEST_F(WebSocket, SharesAListenerWithUdpAndDeliversBeforeItCloses) {
  listen();
  WebEnd &web = dial(), &udp = dial(false);
  ASSERT_EQ(server.peers.size(), 2U);
  web.transport->send(web.peers[0], Channel::state, Bytes(7));
  server.transport->send(server.peers[1], Channel::control, Bytes(9));
  ASSERT_TRUE(until([&] { return !server.sizes.empty() && !udp.sizes.empty(); }));
  server.transport->send(server.peers[0], Channel::control, Bytes(3 << 20));
  server.transport->send(server.peers[0], Channel::control, Bytes(1));
  server.transport->close(server.peers[0]);
  ASSERT_TRUE(until([&] { return !web.closes.empty() && !server.transport->closing(); }));
  EXPECT_THAT(web.sizes, ElementsAre(3 << 20, 1));
  EXPECT_THAT(web.closes, ElementsAre(CloseReason::closed));
  EXPECT_TRUE(server.closes.empty());
}

TEST_F(WebSocket, EndsAClientThatSendsTooMuchOrReadsTooLittle) {
  listen({.max_message_bytes = 1000, .max_backlog_bytes = 100'000});
  WebEnd& talker = dial();
  talker.transport->send(talker.peers[0], Channel::control, Bytes(1001));
  ASSERT_TRUE(until([&] { return server.closes.size() == 1; }));
  dial();
  for (int count = 0; count < 101; ++count) server.transport->send(server.peers[1], Channel::control, Bytes(1000));
  ASSERT_TRUE(until([&] { return server.closes.size() == 2; }));
  EXPECT_THAT(server.closes, ::testing::Each(CloseReason::overloaded));
}

TEST_F(WebSocket, AClientThatStopsAnsweringTimesOut) {
  listen({.timeout = std::chrono::seconds(2)});
  dial();
  const WebEnd frozen = std::move(clients.back());
  clients.clear();
  ASSERT_TRUE(until([&] { return !server.closes.empty(); }));
  EXPECT_THAT(server.closes, ElementsAre(CloseReason::timed_out));
}

TEST_F(WebSocket, IdleConnectionsKeepNoPlayerOutAndAFullServerRefuses) {
  listen({.max_peers = 2, .max_pending_per_address = 8});
  const std::array idle{raw(std::string(kUpgrade) + "\r\n"), raw(std::string(kUpgrade) + "\r\n"), raw("GET")};
  const Time start = steady_now();
  ASSERT_TRUE(until([&] { return steady_now() > start + Milliseconds(2500); }));
  EXPECT_EQ(dial().peers.size(), 1U);
  EXPECT_EQ(dial().peers.size(), 1U);
  EXPECT_THAT(dial().closes, ElementsAre(CloseReason::unreachable));
  for (const int each : idle) close(each);
}

TEST_F(WebSocket, AFloodOfPingsEndsItsConnection) {
  listen({.connect_timeout = std::chrono::seconds(300)});
  const int own = raw(std::string(kUpgrade) + "\r\n");
  std::array<char, 4096> buffer{};
  ASSERT_TRUE(until([&] { return recv(own, buffer.data(), buffer.size(), MSG_DONTWAIT) > 0; }));
  const std::array<std::uint8_t, 6> ping{0x89, 0x80};
  for (int count = 0; count < 100; ++count) ASSERT_EQ(::send(own, ping.data(), ping.size(), 0), ping.size());
  EXPECT_TRUE(until([&] {
    const ssize_t length = recv(own, buffer.data(), buffer.size(), MSG_DONTWAIT);
    return length == 0 || (length < 0 && errno != EAGAIN);
  }));
  close(own);
}

TEST_F(WebSocket, ServesItsFilesAndNothingElse) {
  listen();
  EXPECT_THAT(answer_to("GET /?x HTTP/1.1\r\n\r\n"),
              ::testing::AllOf(HasSubstr("text/html"), ::testing::EndsWith("\r\nplain")));
  EXPECT_THAT(answer_to("GET / HTTP/1.1\r\nAccept-Encoding: br, gzip\r\n\r\n"), ::testing::EndsWith("\r\npacked"));
  EXPECT_THAT(answer_to("HEAD / HTTP/1.1\r\n\r\n"), ::testing::EndsWith("\r\n\r\n"));
  for (const std::string line : {"GET /../index.html", "GET /api/v1/status", "POST /"})
    EXPECT_THAT(answer_to(line + " HTTP/1.1\r\n\r\n"), HasSubstr(" 404 ")) << line;
  EXPECT_THAT(answer_to(std::string(kUpgrade) + "Origin: https://evil.test\r\n\r\n"), HasSubstr(" 403 "));
  EXPECT_EQ(answer_to("GET /" + std::string(20'000, 'a')), "");
  const std::string trailer = "0\r\nA: " + std::string(66'000, 'a') + "\r\n\r\n";
  EXPECT_EQ(answer_to("GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + trailer), "");
  EXPECT_TRUE(server.peers.empty());
}

std::string web_address_of(const Child& server) {
  const std::string log = server.errors(), lead = "browsers play at http://";
  const std::size_t at = log.find(lead) + lead.size();
  return log.substr(at, log.find('/', at) - at);
}

TEST(WebPort, ServesAFolderButForWhatIsHidden) {
  const Folder site;
  for (const char* name : {"index.html", "my game.js", ".env"}) site.write(name, name);
  const Child server = start_server({"--web", "127.0.0.1:0", "--web-root", site.path()});
  ASSERT_TRUE(server.says("listening on"));
  const auto get = [&](const char* target) {
    return detail::http_call({.server = *detail::HostPort::parse(web_address_of(server)), .target = target})->body;
  };
  EXPECT_EQ(get("/"), "index.html");
  EXPECT_EQ(get("/my%20game.js"), "my game.js");
  EXPECT_THAT(get("/.env"), HasSubstr("no such page"));
}

TEST(WebPort, AdmitsAClientAndKeepsToLoopbackWithNoKey) {
  const Child server = start_server({"--web", "127.0.0.1:0"});
  ASSERT_TRUE(server.says("listening on"));
  Client client = *Client::connect({}, *dial_websocket(web_address_of(server)));
  EXPECT_TRUE(eventually([&] {
    client.poll(steady_now());
    return client.pawn().has_value();
  }));

  const Folder game;
  const std::map<Words, std::string> refusals{
      {{"--web", "0.0.0.0:0"}, "give --key-file"},
      {{"--web-origin", "*"}, "--web-origin needs --web"},
      {{"--web", "127.0.0.1:0", "--web-root", game.path()}, "has no index.html"}};
  for (const auto& [flags, why] : refusals) {
    Child refused = start_server(flags);
    EXPECT_EQ(refused.wait(), 2);
    EXPECT_THAT(refused.errors(), HasSubstr(why));
  }
}

}  // namespace
}  // namespace tidepool::testing
