// A run over the in-memory link.
#include "tests/bench/gallery.hpp"
#include "tests/bench/staged_transport.hpp"
#include "tests/bench/timing.hpp"
#include "tests/bench/trace_run.hpp"
#include "tidepool/memory_link.hpp"

namespace tidepool::bench {
namespace {

class MemoryRun : public TraceRun {
 public:
  using TraceRun::TraceRun;

 private:
  Result<std::unique_ptr<Transport>> listen(const TransportOptions& limits) override {
    auto transport = std::make_unique<StagedTransport>(link_.listen(limits));
    stage_ = transport.get();
    if (auto admitted = gallery_.admit(header.clients); !admitted) return admitted.error();
    return std::unique_ptr<Transport>(std::move(transport));
  }

  double tick(Server& server, Time now, Phase /*phase*/) override {
    stage_->take_in(now);
    const double spent = cpu_us([&] { server.tick(now); });
    stage_->give_out();
    return spent;
  }

  Result<bool> show(Time now, Records records, Phase phase) override {
    if (phase == Phase::measured && !std::exchange(measuring_, true)) {
      if (auto admitted = gallery_.admit_latecomer(); !admitted) return admitted.error();
    }
    gallery_.show(now, std::move(records), measuring_);
    gallery_.poll_before(time_of(++ticks_shown_, header));
    return phase != Phase::joining || gallery_.seated();
  }

  Result<void> finish(Figures& figures) override {
    gallery_.poll_before(Time::max());
    static_cast<MirrorFigures&>(figures) = gallery_.figures();
    return {};
  }

  MemoryLink link_{options.seed};
  StagedTransport* stage_ = nullptr;
  Gallery gallery_{game, rules.actors(), header, faults_of(options).delay, [this](const ClientOptions& wishes) {
                     return Client::connect(game.schema, link_.dial(faults_of(options)).transport, wishes);
                   }};
  std::int64_t ticks_shown_ = 0;
  bool measuring_ = false;
};

}  // namespace

Result<Figures> replay(const ReplayOptions& options) {
  auto trace = TraceStream::open(options.trace);
  if (!trace) return trace.error();
  return MemoryRun(std::move(*trace), options).run();
}

}  // namespace tidepool::bench
