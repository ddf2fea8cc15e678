// A run over the in-memory link.
#include "tests/bench/staged_transport.hpp"
#include "tests/bench/timing.hpp"
#include "tests/bench/trace_clients.hpp"
#include "tests/bench/trace_run.hpp"
#include "tidepool/memory_link.hpp"

namespace tidepool::bench {
namespace {

/// What the two runs share.
class StagedRun : public TraceRun {
 public:
  StagedRun(TraceStream trace, const ReplayOptions& given, RecordedInput& shared)
      : TraceRun(std::move(trace), given), recording(shared) {}

  std::size_t sent_hash = 0;

 protected:
  std::unique_ptr<Transport> stage(std::unique_ptr<Transport> network) {
    auto transport = std::make_unique<StagedTransport>(std::move(network), recording);
    stage_ = transport.get();
    return transport;
  }

  RecordedInput& recording;

 private:
  double tick(Server& server, Time now, Phase /*phase*/) override {
    stage_->take_in(now);
    const double spent = cpu_us([&] { server.tick(now); });
    stage_->give_out();
    sent_hash = stage_->sent_hash();
    return spent;
  }

  StagedTransport* stage_ = nullptr;
};

/// A run with no clients on the processor between the server's ticks, which is how the other systems are measured.
class LoneRun : public StagedRun {
 public:
  using StagedRun::StagedRun;

 private:
  Result<std::unique_ptr<Transport>> listen(const TransportOptions& /*limits*/) override { return stage(nullptr); }
  Result<bool> show(Time /*now*/, Records /*records*/, Phase /*phase*/) override {
    return ++ticks_shown_ + header.ticks >= recording.ticks.size();
  }
  Result<void> finish(Figures& /*figures*/) override { return {}; }

  std::size_t ticks_shown_ = 0;
};

class MemoryRun : public StagedRun {
 public:
  using StagedRun::StagedRun;

 private:
  Result<std::unique_ptr<Transport>> listen(const TransportOptions& limits) override {
    auto transport = stage(link_.listen(limits));
    if (auto admitted = trace_clients_.admit(header.clients); !admitted) return admitted.error();
    return transport;
  }

  Result<bool> show(Time now, Records records, Phase phase) override {
    if (phase == Phase::measured && !std::exchange(measuring_, true)) {
      if (auto admitted = trace_clients_.admit_latecomer(); !admitted) return admitted.error();
    }
    trace_clients_.show(now, std::move(records), measuring_);
    trace_clients_.poll_before(time_of(++ticks_shown_, header));
    return phase != Phase::joining || trace_clients_.seated();
  }

  Result<void> finish(Figures& figures) override {
    trace_clients_.poll_before(Time::max());
    static_cast<MirrorFigures&>(figures) = trace_clients_.figures();
    return {};
  }

  MemoryLink link_{options.seed};
  TraceClients trace_clients_{game, rules.actors(), header, faults_of(options).delay,
                              [this](ClientOptions wishes) -> Result<Client> {
                                if (!options.record.empty() && !std::exchange(recording_, true)) {
                                  auto sink = record_to_file(options.record);
                                  if (!sink) return sink.error();
                                  wishes.record = std::move(*sink);
                                }
                                return Client::connect(game.schema, link_.dial(faults_of(options)).transport, wishes);
                              }};
  std::int64_t ticks_shown_ = 0;
  bool measuring_ = false, recording_ = false;
};

}  // namespace

Result<Figures> replay(const ReplayOptions& options) {
  auto trace = TraceStream::open(options.trace), again = TraceStream::open(options.trace);
  if (!trace) return trace.error();
  if (!again) return again.error();
  RecordedInput recording;
  MemoryRun first(std::move(*trace), options, recording);
  auto figures = first.run();
  if (!figures) return figures;
  LoneRun second(std::move(*again), options, recording);
  const auto alone = second.run();
  if (!alone) return alone.error();
  if (second.sent_hash != first.sent_hash) return Error{ErrorCode::network, "alone, the server sent other bytes"};
  figures->server_cpu_alone_us_per_tick = alone->server_cpu_us_per_tick;
  return figures;
}

}  // namespace tidepool::bench
