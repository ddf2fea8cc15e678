// Field values, as the model sees them: from their descriptions alone.
#pragma once

#include "tidepool/manifest.hpp"
#include "tidepool/random.hpp"

namespace tidepool::testing {

std::string to_text(const Value& value);
/// Whether a client's value is within the field's precision of the server's.
bool close_enough(const FieldDesc& field, const Value& mirrored, const Value& truth);
/// Whether it is what each life starts with.
bool is_initial(const Manifest& manifest, const FieldDesc& field, const Value& value);
/// One within the field's range. References are null.
Value random_value(const Manifest& manifest, const FieldDesc& field, Random& random);

}  // namespace tidepool::testing
