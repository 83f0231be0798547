#include "simulator/task.hpp"

#include <algorithm>
#include <bit>
#include <list>

#include "simulator/data_path.hpp"
#include "simulator/texture_unit.hpp"
#include "support/error.hpp"
#include "usc/accesses.hpp"

namespace relane::simulator {
namespace {

using usc::Bank;
using usc::Field;
using usc::Group;
using usc::Opcode;
using usc::Operation;
using usc::Register;

/// What the tasks of a workgroup have in common.
struct Workgroup {
  Task& first;
  /// By mutex, the task that holds it.
  std::array<const Task*, 16> holders{};
  /// By mutex, how often it has been released with a wake-up.
  std::array<u64, 16> wake_ups{};
};

class TaskRunner {
 public:
  TaskRunner(const usc::DecodedProgram& program, Task& task, Workgroup& workgroup,
             interp::AddressSpace& memory)
      : program_(program), task_(task), workgroup_(workgroup), memory_(memory) {}

  bool has_ended() const { return ended_; }

  /// Issues a few groups. False if the task could issue none.
  Result<bool> take_turn() {
    // Short and odd, so that tasks which race do not keep in step.
    constexpr u32 kTurn = 37;
    u64& budget = workgroup_.first.budget;
    u32 issued = 0;
    for (; issued < kTurn && !ended_; ++issued) {
      if (at_ >= program_.groups.size()) {
        return fail(ErrorKind::InvalidInput, "the USC program has no end");
      }
      const Group& group = program_.groups[at_];
      if (is_blocked(group)) break;
      const u32 next = issue(group, at_);
      if (group.ends) end();
      if (budget == 0) fault("runs too long");
      if (!fault_.empty()) {
        return tl::unexpected(
            Error{budget == 0 ? ErrorKind::LimitExceeded : ErrorKind::InvalidInput,
                  "the USC program " + fault_, program_.offsets[at_], usc::disassemble(group)});
      }
      --budget;
      at_ = next;
    }
    return issued != 0;
  }

 private:
  struct Sleep {
    u32 mutex;
    u64 wake_ups;
  };
  struct Delivery {
    RegisterState* target;
    u32 value;
  };
  struct Counter {
    bool open = false;
    std::vector<Delivery> deliveries;
  };

  /// Keeps the first fault. The group runs on harmlessly, and then the task stops.
  void fault(std::string_view what) {
    if (fault_.empty()) fault_ = what;
  }

  void end() {
    ended_ = true;
    if (in_flight_[0].open || in_flight_[1].open) fault("ends before a wait");
    if (std::ranges::count(workgroup_.holders, &task_) != 0) fault("ends while it holds a mutex");
  }

  bool is_blocked(const Group& next) const {
    if (sleep_ && workgroup_.wake_ups[sleep_->mutex] == sleep_->wake_ups) return true;
    const Operation& operation = next.phases[usc::kPhase0];
    return next.is(Opcode::Mutex) && operation.get<usc::Lock>(Field::Lock) == usc::Lock::Take &&
           workgroup_.holders[operation.get(Field::Mutex)] != nullptr;
  }

  void use_mutex(const Operation& operation) {
    const u32 mutex = operation.get(Field::Mutex);
    const auto lock = operation.get<usc::Lock>(Field::Lock);
    const Task*& holder = workgroup_.holders[mutex];
    if (lock != usc::Lock::Take && holder != &task_)
      fault("releases a mutex that it does not hold");
    holder = lock == usc::Lock::Take ? &task_ : nullptr;
    if (lock == usc::Lock::ReleaseAndSleep) sleep_ = {mutex, workgroup_.wake_ups[mutex]};
    if (lock == usc::Lock::ReleaseAndWake) ++workgroup_.wake_ups[mutex];
  }

  RegisterState& element(std::span<RegisterState> file, u32 index) {
    if (index < file.size()) return file[index];
    fault("uses a register that it was not given");
    return nowhere_;
  }

  RegisterState& register_in(Lane& lane, Register reg) {
    switch (reg.bank) {
      case Bank::Special: return element(lane.specials, reg.index);
      case Bank::Temporary: return element(lane.temporaries, reg.index);
      case Bank::VertexInput: return element(lane.vertex_inputs, reg.index);
      case Bank::Coefficient: return element(workgroup_.first.coefficients, reg.index);
      case Bank::Shared: return element(task_.shareds, reg.index);
      default: return element({}, 0);
    }
  }

  /// The register `repetition` places on from an operand, through its index register if it has one.
  RegisterState& register_in(Lane& lane, Register reg, u32 repetition) {
    if (!reg.is_indexed()) return register_in(lane, reg + repetition);
    RegisterState& index = lane.indices[reg.bank == Bank::Indexed1 ? 1 : 0];
    const u32 bank = reg.index % 8;
    if (bank == usc::kIndex0.index) return index;
    constexpr std::array kBanks{Bank::Temporary, Bank::VertexInput, Bank::Coefficient,
                                Bank::Shared};
    if (bank >= kBanks.size()) return element({}, 0);
    return register_in(lane, {kBanks[bank], value_of(index) + reg.index / 8 + repetition});
  }

  u32 value_of(const RegisterState& source) {
    if (source.state == RegisterState::State::InFlight) fault("reads a register before its wait");
    if (source.state == RegisterState::State::Unwritten)
      fault("reads a register that nothing wrote");
    return source.value;
  }

  u32 read(Lane& lane, const std::optional<Register>& reg, u32 repetition = 0) {
    const Register named = reg.value_or(usc::kZero);
    if (const std::optional<u32> constant = usc::constant_value(named)) return *constant;
    return value_of(register_in(lane, named, repetition));
  }

  RegisterState& writable(Lane& lane, const std::optional<Register>& reg, u32 repetition) {
    const Register named = reg.value_or(usc::kZero);
    if (usc::constant_value(named)) fault("writes a constant register");
    RegisterState& target = register_in(lane, named, repetition);
    if (target.state == RegisterState::State::InFlight) fault("writes a register before its wait");
    return target;
  }

  /// Poisons a register until the wait that delivers its value.
  void deliver_later(RegisterState& target, u32 value, const Operation& operation) {
    in_flight_[operation.get(Field::Counter)].deliveries.push_back({&target, value});
    // Lanes take turns here, but all may load one shared register at once.
    poisoned_.push_back(&target);
  }

  static bool runs(const Group& group, const Lane& lane) {
    if (group.condition == usc::Condition::EveryLane) return true;
    if (group.condition == usc::Condition::Enabled) return lane.enabled;
    return lane.enabled && lane.predicate == (group.condition == usc::Condition::Predicate);
  }

  /// Gives the next group.
  u32 issue(const Group& group, u32 at) {
    const Operation& first = group.phases[usc::kPhase0];
    if (group.is(Opcode::Branch)) return branch(group, at);
    if (group.is(Opcode::Wait)) {
      Counter& counter = in_flight_[first.get(Field::Counter)];
      for (const Delivery& delivery : counter.deliveries) *delivery.target = delivery.value;
      counter = {};
    } else if (group.unit == usc::Unit::Control && group.results[0]) {
      update_masks(group);
    } else if (group.is(Opcode::Mutex)) {
      use_mutex(first);
    } else if (!group.is(Opcode::Nop)) {
      execute(group);
    }
    return at + 1;
  }

  u32 branch(const Group& group, u32 at) {
    const bool some = std::any_of(task_.lanes.begin(), task_.lanes.end(),
                                  [&](const Lane& lane) { return runs(group, lane); });
    const auto lanes = group.phases[usc::kPhase0].get<usc::Lanes>(Field::Lanes);
    if (some == (lanes == usc::Lanes::None)) return at + 1;
    const std::optional<u32> target = program_.branch_target(at);
    if (!target) fault("branches to no group");
    return target.value_or(at);
  }

  /// Each lane counts how deep it is in regions that it does not run, and runs while that is 0.
  void update_masks(const Group& group) {
    const Operation& operation = group.phases[usc::kPhase0];
    const u32 adjust = operation.get(Field::Adjust);
    const auto passes = [when = operation.get<usc::When>(Field::When)](const Lane& lane) {
      return when == usc::When::Always ||
             (when != usc::When::Never && lane.predicate == (when == usc::When::Predicate));
    };
    const bool looping = std::any_of(task_.lanes.begin(), task_.lanes.end(), [&](const Lane& lane) {
      return lane.enabled && passes(lane);
    });
    for (Lane& lane : task_.lanes) {
      if (!runs(group, lane)) continue;
      u32 depth = read(lane, group.sources[0]);
      const bool passed = passes(lane);
      if (operation.opcode == Opcode::MaskStart) {
        if (depth != 0 || !passed) depth += adjust;
      } else if (operation.opcode == Opcode::MaskElse) {
        depth = depth == 0 ? adjust : depth == 1 && passed ? 0 : depth;
      } else if (operation.opcode == Opcode::MaskSet) {
        if (depth == 0 && passed) depth = read(lane, group.sources[2]);
      } else if (operation.opcode == Opcode::MaskLoop && looping) {
        if (depth == 0 && !passed) depth = adjust;
      } else {
        depth -= std::min(depth, adjust);
      }
      if (operation.opcode == Opcode::MaskLoop) lane.predicate = looping;
      writable(lane, group.results[0], 0) = depth;
      lane.enabled = depth == 0;
    }
  }

  void execute(const Group& group) {
    const usc::Accesses accesses = usc::accesses_of(group);
    const Operation* asynchronous = usc::asynchronous_operation(group);
    if (asynchronous) in_flight_[asynchronous->get(Field::Counter)].open = true;
    const Opcode first = group.phases[usc::kPhase0].opcode;
    const bool derives = first >= Opcode::DerivativeX && first <= Opcode::FineDerivativeY;
    // Before any lane writes its result, which may replace its source.
    std::array<u32, usc::kTaskLanes> derivatives{};
    for (u32 i = 0; derives && i < task_.lanes.size(); ++i) {
      const u32 kind = static_cast<u32>(first) - static_cast<u32>(Opcode::DerivativeX);
      derivatives[i] = std::bit_cast<u32>(derivative(group, i, group.sources[0], 0, kind));
    }
    for (u32 i = 0; i < task_.lanes.size(); ++i) {
      Lane& lane = task_.lanes[i];
      if (!runs(group, lane)) continue;
      if (group.unit == usc::Unit::Control) {
        iterate_directly(group.phases[usc::kPhase0], lane);
      } else if (group.is(Opcode::Sample)) {
        sample(group, i);
      } else {
        execute(group, accesses, lane, derives ? &derivatives[i] : nullptr);
      }
    }
    for (RegisterState* target : poisoned_) target->state = RegisterState::State::InFlight;
    poisoned_.clear();
  }

  /// Of word `offset` of an operand. Bit 0 of `kind` asks for y, and bit 1 for the lane's own row
  /// or column. Vulkan leaves it open what a lane that is not running gives, so that is no error.
  float derivative(const Group& group, u32 lane, std::optional<Register> reg, u32 offset,
                   u32 kind) {
    const u32 step = test_bit(kind, 0) ? 2 : 1;
    const u32 from = lane & ~(test_bit(kind, 1) ? step : 3);
    if (from + step >= task_.lanes.size() || !runs(group, task_.lanes[from]) ||
        !runs(group, task_.lanes[from + step])) {
      return 0;
    }
    return std::bit_cast<float>(read(task_.lanes[from + step], reg, offset)) -
           std::bit_cast<float>(read(task_.lanes[from], reg, offset));
  }

  void sample(const Group& group, u32 number) {
    Lane& lane = task_.lanes[number];
    const Operation& operation = group.phases[usc::kBackEnd];
    TextureRequest request{usc::SampleControl::of(operation)};
    const usc::SampleControl control = request.control;
    if (control.data_words() > request.data.size()) return fault("gives a sample too much data");
    for (u32 i = 0; i < usc::kStateWords; ++i) {
      request.image[i] = read(lane, group.sources[0], i);
      request.sampler[i] = read(lane, group.sources[2], i);
    }
    for (u32 i = 0; i < control.data_words(); ++i)
      request.data[i] = read(lane, group.sources[1], i);
    for (u32 axis = 0; control.lod <= usc::LodMode::Bias && axis < control.dimensions; ++axis) {
      request.quad_gradients[0][axis] = derivative(group, number, group.sources[1], axis, 0);
      request.quad_gradients[1][axis] = derivative(group, number, group.sources[1], axis, 1);
    }
    if (!fault_.empty()) return;
    const Result<TextureWords> words = use_texture_unit(request, memory_);
    if (!words) return fault(words.error().message);
    for (u32 i = 0; i < control.result_words(); ++i) {
      deliver_later(writable(lane, group.sources[4], i), (*words)[i], operation);
    }
  }

  void execute(const Group& group, const usc::Accesses& accesses, Lane& lane, const u32* derived) {
    PathInput input{.predicate = lane.predicate};
    for (; input.repetition < group.repeat; ++input.repetition) {
      for (u32 i = 0; i < input.sources.size(); ++i) {
        const usc::Accesses::Source& source = accesses.sources[i];
        if (source.count == 0 || source.written) continue;
        input.sources[i] = read(lane, group.sources[i], source.count > 1 ? input.repetition : 0);
      }
      if (derived != nullptr) input.sources[0] = *derived;
      std::optional<PathOutput> output = evaluate(group, input);
      if (!output) return fault("uses a mode that the simulator does not know");
      if (group.is(Opcode::SaveCoverage)) output->results[0] = lane.coverage;
      input.packed = output->results[0];
      lane.predicate = output->predicate;
      back_end(group, lane, input, output->results[0]);
      for (u32 i = 0; i < group.results.size(); ++i) {
        if (!group.results[i]) continue;
        writable(lane, group.results[i], accesses.result_count > 1 ? input.repetition : 0) =
            output->results[i];
      }
    }
  }

  void back_end(const Group& group, Lane& lane, const PathInput& input, u32 result) {
    const Operation& operation = group.phases[usc::kBackEnd];
    switch (operation.opcode) {
      case Opcode::WriteVertex:
      case Opcode::WriteEmitAndEndTask:
        if (lane.emitted) fault("writes a vertex that it has emitted");
        element(lane.vertex_outputs, operation.get(Field::VertexOutput) + input.repetition) =
            result;
        lane.emitted = operation.opcode == Opcode::WriteEmitAndEndTask;
        return;
      case Opcode::EmitVertex:
      case Opcode::EmitAndEndTask: lane.emitted = true; return;
      case Opcode::DepthFeedback:
        lane.depth = result;
        lane.fed_back = true;
        return;
      case Opcode::AlphaFeedback:
        if (input.sources[2] != usc::kAlphaTestAlways) fault("uses an alpha test");
        lane.fed_back = true;
        return;
      case Opcode::Iterate:
        return iterate(operation, lane, group.sources[3], group.sources[0], group.sources[2]);
      case Opcode::Load:
      case Opcode::LoadCounted:
      case Opcode::Store:
      case Opcode::StoreCounted:
      case Opcode::Atomic: return access_memory(group, lane);
      default: return;
    }
  }

  void iterate_directly(const Operation& operation, Lane& lane) {
    iterate(operation, lane, Register{Bank::Temporary, operation.get(Field::Target)},
            Register{Bank::Coefficient, operation.get(Field::Plane) * usc::kPlaneSize},
            Register{Bank::Coefficient, operation.get(Field::WPlane) * usc::kPlaneSize});
  }

  void iterate(const Operation& operation, Lane& lane, std::optional<Register> target,
               std::optional<Register> planes, std::optional<Register> w_plane) {
    const u32 position = operation.get(Field::Position);
    if (position >= lane.positions.size()) return fault("iterates at an unknown position");
    const auto at_position = [&](std::optional<Register> plane, u32 first) {
      const auto term = [&](u32 i) {
        return double{std::bit_cast<float>(read(lane, plane, first + i))};
      };
      return term(0) * lane.positions[position][0] + term(1) * lane.positions[position][1] +
             term(2);
    };
    const double w = operation.has(Field::Perspective) ? at_position(w_plane, 0) : 1;
    for (u32 i = 0; i < operation.count(); ++i) {
      auto value = static_cast<float>(at_position(planes, i * usc::kPlaneSize) / w);
      if (operation.has(Field::Saturate)) value = value > 0 ? std::min(value, 1.0F) : 0;
      deliver_later(writable(lane, target, i), std::bit_cast<u32>(value), operation);
    }
  }

  void access_memory(const Group& group, Lane& lane) {
    const Operation& operation = group.phases[usc::kBackEnd];
    const Opcode opcode = operation.opcode;
    const auto source = [&](Field field) {
      const u32 number = operation.get(field);
      return number < group.sources.size() ? group.sources[number] : std::nullopt;
    };
    const std::optional<Register> pointer = source(Field::AddressSource);
    const std::optional<Register> data = source(Field::DataSource);
    const u64 address = join_halves(read(lane, pointer, 0), read(lane, pointer, 1));
    if (address % 4 != 0) return fault("uses an address that is not a word's");
    if (opcode == Opcode::Atomic) {
      const u32 old = load(address);
      store(address,
            combine(operation.get<usc::AtomicOp>(Field::AtomicOp), old, read(lane, pointer, 2)));
      return deliver_later(writable(lane, data, 0), old, operation);
    }
    constexpr u32 kMaxCounted = 1024;
    const bool counted = opcode == Opcode::LoadCounted || opcode == Opcode::StoreCounted;
    const u32 count = counted ? (read(lane, source(Field::CountSource)) - 1) % kMaxCounted + 1
                              : operation.count();
    for (u32 i = 0; i < count; ++i) {
      if (opcode <= Opcode::LoadCounted) {
        deliver_later(writable(lane, group.sources[3], i), load(address + u64{4} * i), operation);
      } else if (operation.get<usc::DataSize>(Field::DataSize) == usc::DataSize::Word) {
        store(address + u64{4} * i, read(lane, data, i));
      } else {
        fault("stores less than a word");
      }
    }
  }

  u32 combine(usc::AtomicOp kind, u32 old, u32 operand) {
    switch (kind) {
      case usc::AtomicOp::Add: return old + operand;
      case usc::AtomicOp::Subtract: return old - operand;
      case usc::AtomicOp::Exchange: return operand;
      case usc::AtomicOp::UMin: return std::min(old, operand);
      case usc::AtomicOp::SMin: return std::min(i32(old), i32(operand));
      case usc::AtomicOp::UMax: return std::max(old, operand);
      case usc::AtomicOp::SMax: return std::max(i32(old), i32(operand));
      case usc::AtomicOp::And: return old & operand;
      case usc::AtomicOp::Or: return old | operand;
      case usc::AtomicOp::Xor: return old ^ operand;
    }
    fault("uses an unknown atomic operation");
    return old;
  }

  u32 load(u64 address) {
    u32 word = 0;
    if (!memory_.load(address, std::as_writable_bytes(std::span(&word, 1)))) {
      fault(fmt::format("loads from unmapped address {:#x}", address));
    }
    return word;
  }

  void store(u64 address, u32 word) {
    if (fault_.empty() && !memory_.store(address, std::as_bytes(std::span(&word, 1)))) {
      fault(fmt::format("stores to unmapped address {:#x}", address));
    }
  }

  const usc::DecodedProgram& program_;
  Task& task_;
  Workgroup& workgroup_;
  interp::AddressSpace& memory_;
  std::array<Counter, 2> in_flight_;
  std::vector<RegisterState*> poisoned_;
  RegisterState nowhere_;
  std::string fault_;
  u32 at_ = 0;
  bool ended_ = false;
  std::optional<Sleep> sleep_;
};

}  // namespace

Result<void> run(const usc::DecodedProgram& program, Task& task, interp::AddressSpace& memory) {
  return run(program, std::span(&task, 1), memory);
}

Result<void> run(const usc::DecodedProgram& program, std::span<Task> tasks,
                 interp::AddressSpace& memory) {
  Workgroup workgroup{tasks.front()};
  std::list<TaskRunner> running;
  for (Task& task : tasks) running.emplace_back(program, task, workgroup, memory);
  while (!running.empty()) {
    bool progressed = false;
    for (TaskRunner& runner : running) {
      const Result<bool> turn = runner.take_turn();
      if (!turn) return pass_on(turn);
      progressed |= *turn;
    }
    if (!progressed) {
      return fail(ErrorKind::InvalidInput, "the USC program's tasks all wait for each other");
    }
    running.remove_if([](const TaskRunner& runner) { return runner.has_ended(); });
  }
  return {};
}

}  // namespace relane::simulator
