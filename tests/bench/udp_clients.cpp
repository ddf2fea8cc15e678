#include "tests/bench/udp_clients.hpp"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "common/net/memory/faulty_transport.hpp"
#include "tests/bench/trace_clients.hpp"
#include "tidepool/udp.hpp"

namespace tidepool::bench {
namespace {

/// Well under the connections that one address may have pending.
constexpr std::size_t kJoinsInATick = 16;

template <class T>
bool put_all(int socket, std::span<const T> items) {
  const std::size_t count = items.size();
  return send(socket, &count, sizeof count, MSG_NOSIGNAL) == sizeof count &&
         (count == 0 ||
          send(socket, items.data(), items.size_bytes(), MSG_NOSIGNAL) == std::ssize(std::as_bytes(items)));
}

template <class T>
bool take_all(int socket, std::vector<T>& items) {
  std::size_t count = 0;
  if (recv(socket, &count, sizeof count, MSG_WAITALL) != sizeof count) return false;
  items.resize(count);
  return count == 0 ||
         recv(socket, items.data(), count * sizeof(T), MSG_WAITALL) == static_cast<ssize_t>(count * sizeof(T));
}

class Follower {
 public:
  Follower(TraceStream trace, const ReplayOptions& options)
      : trace_(std::move(trace)), faults_(faults_of(options)), seed_(options.seed), game_(options.pool_size) {}

  Result<UdpClients::Answer> play(const UdpClients::Turn& turn, std::span<const UdpClients::Named> born,
                                  std::span<const PacketShape> answers) {
    if (turn.last) {
      trace_clients_.poll_before(Time::max());
      return UdpClients::Answer{true, trace_clients_.figures()};
    }
    port_ = turn.port;
    for (const auto [trace_id, actor] : born) actors_[trace_id] = actor;
    set_enet_clock(turn.now);
    Result<void> admitted = trace_clients_.admit(kJoinsInATick);
    if (admitted) admitted = bare_.admit(turn.bare_port, header_.clients, kJoinsInATick);
    if (admitted && turn.measured && !std::exchange(measuring_, true)) admitted = trace_clients_.admit_latecomer();
    if (!admitted) return admitted.error();
    auto records = turn.joining ? Records() : trace_.next_tick();
    if (!records) return records.error();

    bare_.poll(answers);
    // A simulated delay runs from the poll that reads a packet off its socket.
    if (faults_.delay > Time()) trace_clients_.poll(turn.now, turn.measured);
    trace_clients_.show(turn.now, std::move(*records), turn.measured);
    trace_clients_.poll_before(time_of(++ticks_, header_));
    return UdpClients::Answer{!turn.joining || trace_clients_.seated()};
  }

 private:
  Result<Client> connect(const ClientOptions& wishes) {
    auto udp = dial_udp("127.0.0.1:" + std::to_string(port_), {.connect_timeout = std::chrono::minutes(1)});
    if (!udp) return udp.error();
    auto link = std::make_unique<detail::FaultyTransport>(std::move(*udp), seed_ += 2);
    link->set_faults(faults_);
    return Client::connect(game_.schema, std::move(link), wishes);
  }

  TraceStream trace_;
  yardstick::Header header_ = trace_.header();
  LinkFaults faults_;
  std::uint64_t seed_;
  TraceSchema game_;
  std::vector<ActorId> actors_ = std::vector<ActorId>(header_.id_count);
  std::uint16_t port_ = 0;
  std::int64_t ticks_ = 0;
  bool measuring_ = false;
  TraceClients trace_clients_{game_, actors_, header_, faults_.delay,
                              [this](const ClientOptions& wishes) { return connect(wishes); }};
  BareClients bare_;
};

Result<void> follow(int socket, const ReplayOptions& options) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  auto trace = TraceStream::open(options.trace);
  if (!trace) return trace.error();
  Follower follower(std::move(*trace), options);
  std::vector<UdpClients::Turn> turn;
  std::vector<UdpClients::Named> born;
  std::vector<PacketShape> answers;
  while (take_all(socket, turn) && take_all(socket, born) && take_all(socket, answers)) {
    const auto answer = follower.play(turn.front(), born, answers);
    if (!answer) return answer.error();
    if (!put_all(socket, std::span(&*answer, 1))) break;
  }
  return {};
}

}  // namespace

UdpClients::UdpClients(const ReplayOptions& options) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  child_ = fork();
  close(ends[child_ == 0 ? 0 : 1]);
  socket_ = ends[child_ == 0 ? 1 : 0];
  if (child_ != 0) return;
  const Result<void> followed = follow(socket_, options);
  if (!followed) (void)std::fprintf(stderr, "%s\n", followed.error().message.c_str());
  _exit(followed ? 0 : 1);
}

UdpClients::~UdpClients() {
  if (socket_ >= 0) close(socket_);
  if (child_ > 0) waitpid(child_, nullptr, 0);
}

Result<UdpClients::Answer> UdpClients::play(const Turn& turn, std::span<const Named> born,
                                            std::span<const PacketShape> answers) const {
  std::vector<Answer> answer;
  if (put_all(socket_, std::span(&turn, 1)) && put_all(socket_, born) && put_all(socket_, answers) &&
      take_all(socket_, answer))
    return answer.front();
  return Error{ErrorCode::network, "the clients' process has ended, or could not start"};
}

}  // namespace tidepool::bench
