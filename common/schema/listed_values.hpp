// The members of an input or event, for a program that knows them only from the manifest.
#pragma once

#include "tidepool/members.hpp"

namespace tidepool::detail {

/// One value for each member, in order. Use it only if `check` passes.
class ListedValues final : public MemberValues {
 public:
  ListedValues(PoolId kind, std::span<const FieldDesc> members, std::span<const Value> values)
      : kind_(kind), members_(members), values_(values) {}

  Result<void> check(const std::string& subject) const {
    if (values_.size() == members_.size()) return {};
    return Error{ErrorCode::invalid_argument, subject + " has " + std::to_string(members_.size()) + " members, and " +
                                                  std::to_string(values_.size()) + " were given"};
  }
  [[nodiscard]] std::size_t size() const override { return values_.size(); }
  [[nodiscard]] std::uint64_t key(std::size_t index) const override {
    return field_key(kind_, members_[index].name, members_[index].type);
  }
  [[nodiscard]] Value value(std::size_t index) const override { return values_[index]; }

 private:
  PoolId kind_;
  std::span<const FieldDesc> members_;
  std::span<const Value> values_;
};

}  // namespace tidepool::detail
