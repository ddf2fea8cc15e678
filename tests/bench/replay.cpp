#include "tests/bench/replay.hpp"

#include <algorithm>
#include <ctime>
#include <deque>

#include "tests/bench/freshness.hpp"
#include "tests/bench/staged_transport.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/server.hpp"

namespace tidepool::bench {
namespace {

constexpr std::size_t kCheckedClients = 8;
constexpr int kMostSecondsToJoin = 30;

/// The CPU time that `work` takes, in microseconds.
template <class Work>
double cpu_us(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
  };
  const double start = now();
  work();
  return now() - start;
}

GameConfig config_for(const yardstick::Header& header, const ReplayOptions& options) {
  GameConfig config;
  const Vec3 corner{header.half_extent, header.half_extent, header.half_extent};
  config.manifest.tick_rate = static_cast<int>(header.tick_rate);
  config.manifest.bounds = {-corner, corner};
  config.manifest.view_radius = header.view_radius;
  config.manifest.position_precision = options.position_precision.value_or(config.manifest.position_precision);
  config.settings.max_players = header.clients + 1;
  config.settings.budget_bytes_per_second = options.budget.value_or(config.settings.budget_bytes_per_second);
  return config;
}

/// The server ticks in virtual time, and every client polls one one-way delay after each tick.
class Replay {
 public:
  Replay(TraceStream trace, const ReplayOptions& options)
      : trace_(std::move(trace)),
        header_(trace_.header()),
        options_(options),
        faults_{.delay = Time(std::llround(options.rtt_ms * 1e6 / 2)), .loss = options.loss},
        link_(options.seed) {}

  Result<Figures> run() {
    const GameConfig config = config_for(header_, options_);
    if (auto sound = resolve(config, game_.schema); !sound) return sound.error();
    auto transport = std::make_unique<StagedTransport>(link_.listen(transport_options(config.settings)));
    stage_ = transport.get();
    server_ = *Server::create(config, rules_, std::move(transport));
    if (auto joined = join(); !joined) return joined.error();

    std::uint64_t bytes_before = 0;
    for (std::uint32_t tick = 0; tick < header_.ticks; ++tick) {
      auto records = trace_.next_tick();
      if (!records) return records.error();
      if (tick == header_.warmup_ticks) {
        bytes_before = bytes_sent();
        latecomer_ = connect(0).client;
      }
      step(std::move(*records), tick >= header_.warmup_ticks);
    }
    poll_clients_before(Time::max());

    const double ticks = header_.ticks - header_.warmup_ticks;
    return Figures{server_us_ / ticks,
                   static_cast<double>(bytes_sent() - bytes_before) / ticks / header_.clients,
                   join_bytes_,
                   client_us_ / ticks / header_.clients,
                   freshness_.fresh_share(),
                   freshness_.max_error_m(),
                   freshness_.max_yaw_error_deg()};
  }

 private:
  struct Seat {
    Client client;
    PeerId peer;
  };
  struct Frame {
    Time arrival;
    Records records;
    bool measured;
  };

  Seat connect(std::uint32_t eye) {
    auto [transport, peer] = link_.dial(faults_);
    return {*Client::connect(game_.schema, std::move(transport), {.name = std::to_string(eye)}), peer};
  }

  Result<void> join() {
    for (std::uint32_t eye = 0; eye < header_.clients; ++eye) seats_.push_back(connect(eye));
    while (!std::ranges::all_of(seats_, [](const Seat& seat) { return seat.client.complete_tick() > 0; })) {
      if (ticks_ > std::int64_t{kMostSecondsToJoin} * header_.tick_rate) {
        return Error{ErrorCode::network, "the clients could not join over this link"};
      }
      step({}, false);
    }
    return {};
  }

  [[nodiscard]] Time time_of(std::int64_t tick) const { return Time(std::chrono::seconds(tick)) / header_.tick_rate; }

  [[nodiscard]] std::uint64_t bytes_sent() const {
    std::uint64_t bytes = 0;
    for (const Seat& seat : seats_) bytes += link_.bytes_sent(seat.peer, Direction::to_client);
    return bytes;
  }

  void step(Records records, bool measured) {
    const Time now = time_of(ticks_++);
    rules_.play(records);
    stage_->take_in(now);
    const double spent = cpu_us([&] { server_->tick(now); });
    stage_->give_out();
    if (measured) server_us_ += spent;
    frames_.push_back({now + faults_.delay, std::move(records), measured});
    poll_clients_before(time_of(ticks_));
  }

  void poll_clients_before(Time limit) {
    for (; !frames_.empty() && frames_.front().arrival < limit; frames_.pop_front()) {
      const Frame& frame = frames_.front();
      const double spent = cpu_us([&] {
        for (Seat& seat : seats_) seat.client.poll(frame.arrival);
      });
      poll_latecomer(frame.arrival);
      freshness_.advance(frame.records);
      if (!frame.measured) continue;
      client_us_ += spent;
      for (std::uint32_t eye = 0; eye < std::min(seats_.size(), kCheckedClients); ++eye)
        freshness_.check(seats_[eye].client, eye);
    }
  }

  void poll_latecomer(Time now) {
    if (!latecomer_) return;
    latecomer_->poll(now);
    if (latecomer_->complete_tick() == 0) return;
    join_bytes_ = latecomer_->stats().bytes_received;
    latecomer_.reset();
  }

  TraceStream trace_;
  yardstick::Header header_;
  ReplayOptions options_;
  LinkFaults faults_;
  MemoryLink link_;
  TraceSchema game_;
  TraceRules rules_{game_, header_};
  Freshness freshness_{game_, rules_, header_};
  std::optional<Server> server_;
  StagedTransport* stage_ = nullptr;
  std::vector<Seat> seats_;
  std::optional<Client> latecomer_;
  std::deque<Frame> frames_;
  std::int64_t ticks_ = 0;
  double server_us_ = 0;
  double client_us_ = 0;
  std::uint64_t join_bytes_ = 0;
};

}  // namespace

Result<Figures> replay(const ReplayOptions& options) {
  auto trace = TraceStream::open(options.trace);
  if (!trace) return trace.error();
  return Replay(std::move(*trace), options).run();
}

}  // namespace tidepool::bench
