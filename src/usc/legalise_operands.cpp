#include <algorithm>

#include "usc/accesses.hpp"
#include "usc/code.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

class OperandLegaliser {
 public:
  explicit OperandLegaliser(Code& code) : code_(code) {}

  void run() {
    statements_.reserve(code_.statements.size() + code_.statements.size() / 4);
    for (Statement& statement : code_.statements) {
      Group& group = statement.group;
      if (is_copy(group) && group.sources[0]->bank == Bank::Literal) {
        group = load(*group.results[0], *group.sources[0]);
      }
      for (u32 position = 0; position < group.sources.size(); ++position) {
        if (group.sources[position])
          group.sources[position] = legal(position, *group.sources[position]);
      }
      statements_.push_back(statement);
      if (statement.marker != Marker::None) recent_.clear();
    }
    code_.statements = std::move(statements_);
  }

 private:
  /// How many groups on a copy is still reused. Longer saves groups and costs temporaries.
  static constexpr size_t kReuseDistance = 16;

  struct Loaded {
    Register source;
    Register copy;
    size_t last_use;
  };

  static Group load(Register target, Register source) {
    if (source.bank != Bank::Literal) return copy_group(target, source);
    if (const auto constant = find_constant(source.index)) return copy_group(target, *constant);
    return make_group(Shape::Immediate, {{}, {{Field::Immediate, source.index}}}, {}, target);
  }

  Register legal(u32 position, Register source) {
    if (source.bank == Bank::Literal) source = find_constant(source.index).value_or(source);
    if (source.bank != Bank::Literal && reaches(position, source)) return source;
    std::erase_if(recent_, [&](const Loaded& old) {
      return old.last_use + kReuseDistance < statements_.size();
    });
    for (Loaded& loaded : recent_) {
      if (loaded.source != source) continue;
      loaded.last_use = statements_.size();
      return loaded.copy;
    }
    const Register copy = code_.new_range();
    statements_.push_back({.group = load(copy, source)});
    recent_.push_back({source, copy, statements_.size()});
    return copy;
  }

  Code& code_;
  std::vector<Statement> statements_;
  std::vector<Loaded> recent_;
};

}  // namespace

void legalise_operands(Code& code) { OperandLegaliser(code).run(); }

}  // namespace relane::usc
