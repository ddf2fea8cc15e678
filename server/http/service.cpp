#include "server/launcher/admin/http_service.hpp"

#include <httplib.h>
#include <poll.h>

#include <charconv>
#include <semaphore>

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

/// How soon a connection that is waiting finds that the service is to stop.
constexpr int kGlanceMs = 50;

/// httplib's own stream bounds neither the size of a request's head nor the time that it takes to come.
class BoundedStream final : public httplib::Stream {
 public:
  BoundedStream(socket_t socket, const std::atomic<bool>& stopping) : socket_(socket), stopping_(stopping) {}

  [[nodiscard]] bool is_readable() const override { return next_ < filled_ || await(POLLIN); }
  [[nodiscard]] bool is_writable() const override { return true; }
  [[nodiscard]] socket_t socket() const override { return socket_; }

  ssize_t read(char* into, std::size_t size) override {
    if (next_ == filled_) {
      if (filled_ == request_.size() || !await(POLLIN)) return -1;
      const ssize_t count = recv(socket_, &request_[filled_], request_.size() - filled_, MSG_DONTWAIT);
      if (count <= 0) return count;
      filled_ += static_cast<std::size_t>(count);
    }
    size = std::min(size, filled_ - next_);
    std::copy_n(&request_[std::exchange(next_, next_ + size)], size, into);
    return static_cast<ssize_t>(size);
  }

  ssize_t write(const char* from, std::size_t size) override {
    if (!std::exchange(answering_, true)) deadline_ = steady_now() + HttpService::kPatience;
    for (std::size_t sent = 0; sent < size;) {
      const ssize_t count = await(POLLOUT) ? send(socket_, from + sent, size - sent, MSG_DONTWAIT | MSG_NOSIGNAL) : -1;
      if (count < 0) return -1;
      sent += static_cast<std::size_t>(count);
    }
    return static_cast<ssize_t>(size);
  }

  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    std::array<char, NI_MAXHOST> text{};
    auto* address = reinterpret_cast<sockaddr*>(&peer);
    if (getpeername(socket_, address, &size) == 0)
      getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    ip = text.data();
    port = 0;
  }
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}

 private:
  [[nodiscard]] bool await(short events) const {
    for (pollfd watched{socket_, events, 0}; steady_now() < deadline_;) {
      if (poll(&watched, 1, stopping_ ? 0 : kGlanceMs) > 0) return true;
      if (stopping_) break;
    }
    return false;
  }

  socket_t socket_;
  const std::atomic<bool>& stopping_;
  Time deadline_ = steady_now() + HttpService::kPatience;
  bool answering_ = false;
  std::vector<char> request_ = std::vector<char>(HttpService::kMaxRequestBytes);
  std::size_t filled_ = 0;
  std::size_t next_ = 0;
};

/// httplib's own queue has no bound, and each connection in it holds a file descriptor.
class BoundedQueue final : public httplib::TaskQueue {
 public:
  void enqueue(std::function<void()> task) override {
    room_.acquire();
    pool_.enqueue([this, task = std::move(task)] {
      task();
      room_.release();
    });
  }
  void shutdown() override { pool_.shutdown(); }

 private:
  std::counting_semaphore<> room_{HttpService::kMostConnections};
  httplib::ThreadPool pool_{HttpService::kThreads};
};

HttpRequest plain_request(const httplib::Request& given) {
  HttpRequest request{.method = given.method,
                      .path = given.path,
                      .query = {given.params.begin(), given.params.end()},
                      .body = given.body,
                      .peer = given.remote_addr};
  for (auto [name, value] :
       std::vector<std::pair<std::string, std::string>>(given.headers.begin(), given.headers.end())) {
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    std::string& joined = request.headers[name];
    joined += (joined.empty() ? "" : ",") + value;
  }
  return request;
}

/// Takes away what httplib would act on by itself: ranges multiply an answer, a body that is compressed can grow
/// without bound, one with no length is waited for, and one that claims to be a form is read into the query.
void disarm(httplib::Request& request) {
  request.ranges.clear();
  for (const char* name : {"Content-Encoding", "Accept-Encoding", "Content-Type"}) request.headers.erase(name);
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
    request.set_header("Content-Length", "0");
}

void fill(httplib::Response& out, const HttpResponse& response) {
  out.status = response.status;
  out.set_content(response.body, response.type);
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
}

}  // namespace

class HttpService::Engine : public httplib::Server {
 public:
  explicit Engine(HttpService::Handler handler) {
    const auto answer = [handler = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
      fill(response, handler(plain_request(request)));
    };
    // A pattern would take its time over a long path.
    set_pre_routing_handler([answer](const httplib::Request& request, httplib::Response& response) {
      constexpr std::size_t kLongestPostedPath = 256;
      if (request.method == "POST" && request.path.size() <= kLongestPostedPath) return HandlerResponse::Unhandled;
      answer(request, response);
      return HandlerResponse::Handled;
    });
    Post(".*", answer);
    set_error_handler([](const httplib::Request& /*request*/, httplib::Response& response) {
      if (response.body.empty())
        fill(response, http_error(response.status, "the request is malformed, over 32 KiB, or took over 3 s to come"));
    });
    set_default_headers({{"Cache-Control", "no-store"},
                         {"X-Content-Type-Options", "nosniff"},
                         {"Cross-Origin-Resource-Policy", "same-origin"},
                         {"Referrer-Policy", "same-origin"}});
    // The default would let two servers share a port.
    set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    set_tcp_nodelay(true);
    new_task_queue = [] { return new BoundedQueue; };
  }

  ~Engine() override {
    stopping_ = true;
    if (!thread_.joinable()) return;
    while (!is_running() && !ended_) std::this_thread::yield();
    stop();
    thread_.join();
  }

  void start() {
    ::listen(svr_sock_, SOMAXCONN);  // httplib leaves room for five, fewer than one page opens at once.
    thread_ = std::thread([this] {
      listen_after_bind();
      ended_ = true;
    });
  }

 private:
  /// One request to a connection, so that one that is idle holds no thread.
  bool process_and_close_socket(socket_t socket) override {
    BoundedStream stream(socket, stopping_);
    bool closed = false;
    const bool answered = process_request(stream, true, closed, disarm);
    shutdown(socket, SHUT_RDWR);
    close(socket);
    return answered;
  }

  std::atomic<bool> stopping_ = false;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

HttpService::HttpService(Handler handler) : engine_(std::make_unique<Engine>(std::move(handler))) {}
HttpService::~HttpService() = default;

Result<std::uint16_t> HttpService::listen(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const char* end = address.data() + address.size();
  std::uint16_t port = 0;
  const auto parsed = std::from_chars(address.data() + (colon + 1), end, port);
  if (colon == std::string::npos || colon == 0 || parsed.ec != std::errc{} || parsed.ptr != end)
    return Error{ErrorCode::invalid_argument, quote(address) + " is no address, expected HOST:PORT or off"};
  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  errno = 0;
  int bound = port;
  if (port == 0) bound = engine_->bind_to_any_port(host);
  if (bound < 0 || (port != 0 && !engine_->bind_to_port(host, port))) {
    const bool from_socket = errno == EADDRINUSE || errno == EADDRNOTAVAIL || errno == EACCES;
    const std::string why = from_socket ? std::generic_category().message(errno) : "the host is not known";
    return Error{ErrorCode::network, "cannot listen on " + quote(address) + ": " + why};
  }
  engine_->start();
  return static_cast<std::uint16_t>(bound);
}

}  // namespace tidepool::detail
