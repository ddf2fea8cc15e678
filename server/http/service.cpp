#include "server/http/service.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <deque>
#include <sstream>
#include <thread>

#include "common/base/text.hpp"

namespace tidepool::detail {

namespace asio = boost::asio;
namespace http = boost::beast::http;

namespace {

/// The pause after a failure to accept, as when file descriptors run out.
constexpr Time kAcceptPause = std::chrono::milliseconds(100);

std::map<std::string, std::string> read_query(std::string text) {
  std::ranges::replace(text, '+', ' ');
  std::map<std::string, std::string> query;
  std::istringstream pairs(text);
  for (std::string pair; std::getline(pairs, pair, '&');) {
    const std::size_t equals = std::min(pair.find('='), pair.size());
    if (!pair.empty())
      query.emplace(url_unescaped(pair.substr(0, equals)),
                    url_unescaped(pair.substr(std::min(equals + 1, pair.size()))));
  }
  return query;
}

HttpRequest plain_request(http::request<http::string_body> given, std::string peer) {
  const std::string target(given.target());
  const std::size_t mark = target.find('?');
  HttpRequest request{.method = std::string(given.method_string()),
                      .path = url_unescaped(target.substr(0, mark)),
                      .query = read_query(mark == std::string::npos ? "" : target.substr(mark + 1)),
                      .body = std::move(given.body()),
                      .peer = std::move(peer)};
  for (const auto& field : given) {
    std::string name(field.name_string());
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    std::string& joined = request.headers[name];
    joined += (joined.empty() ? "" : ",") + std::string(field.value());
  }
  return request;
}

/// `why` must not need escaping in JSON.
HttpResponse service_error(int status, const std::string& why) { return {status, R"({"error":")" + why + "\"}\n"}; }

HttpResponse refusal_of_unread(const boost::system::error_code& error) {
  if (error == http::error::body_limit) return service_error(413, "the request's body has over 32 KiB");
  if (error == http::error::header_limit || error == http::error::buffer_overflow)
    return service_error(431, "the request's head has over 32 KiB");
  return service_error(400, "the request is not HTTP/1");
}

}  // namespace

/// The listening socket and its connections. Everything but the workers runs on one thread.
class HttpService::Engine {
 public:
  explicit Engine(Handlers handlers) : handlers_(std::move(handlers)) {}

  ~Engine() {
    workers_.join();
    // It goes behind the workers' answers.
    asio::post(context_, [this] { context_.stop(); });
    if (thread_.joinable()) thread_.join();
  }

  /// Throws `system_error`.
  HostPort listen(const HostPort& address) {
    using asio::ip::tcp;
    const auto found =
        tcp::resolver(context_).resolve(address.host, std::to_string(address.port), tcp::resolver::passive);
    acceptor_ = tcp::acceptor(context_, found.begin()->endpoint());
    const tcp::endpoint bound = acceptor_.local_endpoint();
    accept();
    thread_ = std::thread([this] { context_.run(); });
    return {bound.address().to_string(), bound.port()};
  }

  void answer(const std::shared_ptr<Connection>& connection, HttpRequest request);

 private:
  void accept();
  void make_room();
  [[nodiscard]] HttpResponse work_on(const HttpRequest& request) const;

  Handlers handlers_;
  asio::io_context context_{1};
  asio::ip::tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  std::deque<std::weak_ptr<Connection>> connections_;  ///< The oldest first.
  std::size_t calls_ = 0;
  asio::thread_pool workers_{kThreads};
  std::thread thread_;
};

/// One request and its response. Its pending operation or its worker keeps it alive.
class HttpService::Connection : public std::enable_shared_from_this<Connection> {
 public:
  explicit Connection(asio::ip::tcp::socket socket) : socket_(std::move(socket)) {
    parser_.header_limit(kMaxRequestBytes);
    parser_.body_limit(kMaxRequestBytes);
  }

  void read(Engine& engine) {
    wait_for_client();
    http::async_read(socket_, buffer_, parser_,
                     [self = shared_from_this(), &engine](const boost::system::error_code& error,
                                                          std::size_t /*size*/) { self->on_read(engine, error); });
  }

  void write(HttpResponse response) {
    response_.result(static_cast<unsigned>(response.status));
    response_.keep_alive(false);
    response.headers.insert({{"Content-Type", response.type},
                             {"Content-Length", std::to_string(response.body.size())},
                             {"Cache-Control", "no-store"},
                             {"X-Content-Type-Options", "nosniff"},
                             {"Cross-Origin-Resource-Policy", "same-origin"},
                             {"Referrer-Policy", "same-origin"}});
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    if (parser_.get().method() != http::verb::head) response_.body() = std::move(response.body);
    wait_for_client();
    http::async_write(socket_, response_,
                      [self = shared_from_this()](boost::system::error_code error, std::size_t /*size*/) {
                        if (!error) self->socket_.shutdown(asio::socket_base::shutdown_send, error);
                        if (!error) self->discard(kMaxRequestBytes);
                      });
  }

  [[nodiscard]] bool waits_for_client() const { return waits_for_client_; }

  void close() {
    waits_for_client_ = false;
    boost::system::error_code ignored;
    socket_.close(ignored);
  }

 private:
  void wait_for_client() {
    waits_for_client_ = true;
    deadline_.expires_after(kPatience);
    deadline_.async_wait([weak = weak_from_this()](const boost::system::error_code& error) {
      if (const auto self = weak.lock(); self && !error) self->close();
    });
  }

  void on_read(Engine& engine, const boost::system::error_code& error) {
    boost::system::error_code gone;
    const auto peer = socket_.remote_endpoint(gone);
    if (gone || error == http::error::end_of_stream) return;
    if (error) {
      write(refusal_of_unread(error));
      return;
    }
    waits_for_client_ = false;
    deadline_.cancel();
    engine.answer(shared_from_this(), plain_request(parser_.get(), peer.address().to_string()));
  }

  /// To close with bytes unread would reset the connection, and the client could lose the answer.
  void discard(std::size_t most) {
    buffer_.clear();
    socket_.async_read_some(
        buffer_.prepare(std::min<std::size_t>(most, 4096)),
        [self = shared_from_this(), most](const boost::system::error_code& error, std::size_t size) {
          if (!error && size < most) self->discard(most - size);
        });
  }

  asio::ip::tcp::socket socket_;
  asio::steady_timer deadline_{socket_.get_executor()};
  boost::beast::flat_buffer buffer_{kMaxRequestBytes};
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> response_;
  bool waits_for_client_ = false;
};

void HttpService::Engine::accept() {
  acceptor_.async_accept([this](const boost::system::error_code& error, asio::ip::tcp::socket socket) {
    if (error) {
      pause_.expires_after(kAcceptPause);
      pause_.async_wait([this](const boost::system::error_code& /*error*/) { accept(); });
      return;
    }
    make_room();
    const auto connection = std::make_shared<Connection>(std::move(socket));
    connections_.push_back(connection);
    connection->read(*this);
    accept();
  });
}

void HttpService::Engine::make_room() {
  std::erase_if(connections_, [](const std::weak_ptr<Connection>& one) { return one.expired(); });
  const auto waits = [](const std::weak_ptr<Connection>& one) { return one.lock()->waits_for_client(); };
  if (std::cmp_greater_equal(std::ranges::count_if(connections_, waits), kMostConnections))
    std::ranges::find_if(connections_, waits)->lock()->close();
}

void HttpService::Engine::answer(const std::shared_ptr<Connection>& connection, HttpRequest request) {
  std::optional<HttpResponse> response = handlers_.at_once ? handlers_.at_once(request) : std::nullopt;
  if (!response && calls_ == kMostCalls) response = service_error(503, "too many calls are waiting; try again");
  if (response) {
    connection->write(std::move(*response));
    return;
  }
  ++calls_;
  // The worker hands its reference back, so that only the sockets' thread ever destroys a connection.
  asio::post(workers_, [this, caller = connection, request = std::move(request)]() mutable {
    asio::post(context_, [this, caller = std::move(caller), answer = work_on(request)]() mutable {
      --calls_;
      caller->write(std::move(answer));
    });
  });
}

HttpResponse HttpService::Engine::work_on(const HttpRequest& request) const {
  try {
    return handlers_.on_worker(request);
  } catch (const std::bad_alloc&) {
    return service_error(500, "the server has no memory left for this call");
  } catch (const std::exception&) {
    return service_error(500, "the call failed with an exception");
  }
}

HttpService::HttpService(Handlers handlers) : engine_(std::make_unique<Engine>(std::move(handlers))) {}
HttpService::~HttpService() = default;

Result<HostPort> HttpService::listen(const HostPort& address) {
  try {
    return engine_->listen(address);
  } catch (const boost::system::system_error& failure) {
    return Error{ErrorCode::network, "cannot listen on " + quote(address.text()) + ": " + failure.code().message()};
  }
}

}  // namespace tidepool::detail
