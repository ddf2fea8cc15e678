// A client's copy of what it may see: state packets in, events and views out. It knows nothing of connections.
#pragma once

#include "client/mirror/array_set.hpp"
#include "client/mirror/presenter.hpp"
#include "client/mirror/receipts.hpp"

namespace tidepool::detail {

class Mirror {
 public:
  Mirror(std::unique_ptr<Catalog> catalog, const MirrorLimits& limits, Sequence first)
      : catalog_(std::move(catalog)), lives_(*catalog_, limits), arrays_(*catalog_, lives_), receipts_(first) {}

  /// Safe on any bytes. False if they are malformed, and then it must be given no more.
  [[nodiscard]] bool receive(ByteView packet);

  [[nodiscard]] Catalog& catalog() { return *catalog_; }
  [[nodiscard]] const LifeTable& lives() const { return lives_; }
  [[nodiscard]] const ArraySet& arrays() const { return arrays_; }
  [[nodiscard]] const Receipts& receipts() const { return receipts_; }
  [[nodiscard]] Presenter& presenter() { return presenter_; }

 private:
  std::unique_ptr<Catalog> catalog_;
  LifeTable lives_;
  ArraySet arrays_;
  Receipts receipts_;
  Presenter presenter_{lives_};
};

}  // namespace tidepool::detail
