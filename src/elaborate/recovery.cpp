// How the elaborator goes on after an error. The names of a faulty declaration are marked as broken, and what
// reads one fails with no message of its own. The spec may be left with half of a declaration, but it is
// never given out: `finish` throws once anything has failed.
#include "elaborate/elaborator.hpp"
#include "support/errors.hpp"

namespace pagoda::elaborate {

bool Elaborator::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const InputError& error) {
    errors_.add(error.diagnostics());
  } catch (const InternalError&) {
    if (!errors_.has_failed()) throw;  // else it met what an error left behind
  }
  terms_.typing.match_members_by_name = false;
  return false;
}

void Elaborator::declare_or_spoil(const syntax::Declaration& written) {
  using Kind = syntax::Declaration::Kind;
  if (written.is_broken) return spoil(written);
  if (attempt([&] { declare(written); }) || written.kind == Kind::move) return;  // a move sees to itself
  // A variable with a faulty start still has its domain, against which its uses can be checked.
  if (written.kind == Kind::variable && written.value) {
    syntax::Declaration bare = written;
    bare.value.reset();
    if (Attempts().make([&] { variable(bare); })) return;
  }
  spoil(written);
}

void Elaborator::spoil(const syntax::Declaration& written) {
  using Kind = syntax::Declaration::Kind;
  const auto spoil_value = [&](const syntax::Name& name, syntax::Role role) {
    terms_.scope.spoil(name);
    broken_roles_[name.text] = role;
  };
  switch (written.kind) {
    case Kind::move: return moves_.spoil(written.name.text);
    case Kind::plan: return plans_.spoil(written.name.text);
    case Kind::strategy: return strategies_.spoil(written.name.text);
    case Kind::claim:
    case Kind::lemma: return claims_.spoil(written.name.text);
    case Kind::import:
    case Kind::library: errors_.excuse_unknown_names(written.span); [[fallthrough]];
    case Kind::payoff: lacks_rules_ = true; return;
    case Kind::players:
      terms_.has_broken_players = lacks_rules_ = true;
      for (const syntax::Name& name : written.members) spoil_value(name, syntax::Role::player);
      return;
    case Kind::enumeration:
    case Kind::type:
    case Kind::shape: spoil_value(written.name, syntax::Role::domain); break;
    case Kind::parameter:
    case Kind::constant:
    case Kind::variable:
    case Kind::definition: spoil_value(written.name, syntax::Role::value); break;
    default: return;
  }
  if (written.kind == Kind::shape) return;  // its members are rows
  for (const syntax::Name& name : written.members) spoil_value(name, syntax::Role::value);
}

}  // namespace pagoda::elaborate
