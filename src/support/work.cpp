#include "support/work.hpp"

#include "support/error.hpp"

namespace relane {

void WorkBudget::give_up() { throw Exhausted{}; }

Error WorkBudget::exhaustion() const {
  return fail(ErrorKind::LimitExceeded, "compiling takes more than {} steps of work", steps_)
      .value();
}

}  // namespace relane
