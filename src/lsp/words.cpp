#include <fmt/core.h>

#include "lsp/features.hpp"

namespace pagoda::lsp {
namespace {

// How it is written, which starts with its word, and what it means.
constexpr std::pair<std::string_view, std::string_view> kWords[] = {
    {"abs(x)", "the absolute value"},
    {"floor(x)", "rounds down"},
    {"ceil(x)", "rounds up"},
    {"min(a, b, ...), min(x in D: E)", "the least"},
    {"max(a, b, ...), max(x in D: E)", "the greatest"},
    {"mex(a, b, ...), mex(x in D: E)", "the least int >= 0 that is none of them"},
    {"gcd(a, b, ...)", "the greatest common divisor"},
    {"lcm(a, b)", "the least common multiple"},
    {"int, int(P)", "all integers; 1 if P holds, and else 0"},
    {"real", "all exact real numbers"},
    {"bool", "true and false"},
    {"Player", "the two players"},
    {"bit(n, i)", "binary digit i of n, from 0"},
    {"sqrt(x)", "the exact square root"},
    {"isqrt(n)", "the square root, rounded down"},
    {"digits(n, base)", "the sequence of digits, the highest first; the base is 10 unless given"},
    {"digit(n, i, base)", "digit i from the units, which are 0"},
    {"from_digits(s, base)", "the number that these digits write"},
    {"opponent(p)", "the other player"},
    {"forall(x in D where P: Q)", "Q holds for every x"},
    {"exists(x in D where P: Q)", "Q holds for some x"},
    {"count(x in D: P)", "how many satisfy P"},
    {"sum(x in D where P: E), sum(c)", "the sum"},
    {"product(x in D where P: E), product(c)", "the product"},
    {"xorsum(x in D where P: E), xorsum(c)", "the nim-sum"},
    {"path(u, v in D: P; s, t)", "t can be reached from s by hops from u to v for which P holds"},
    {"size(c)", "the number of items"},
    {"sorted(c)", "the items in ascending order"},
    {"reverse(s)", "the sequence backwards"},
    {"start(E)", "E at the start of this game"},
    {"turn", "the player to move"},
    {"stuck", "no move is legal"},
    {"box(Shape)", "the rectangle in which it is drawn"},
    {"neighbours(c, Board)", "the cells that share a side with c"},
    {"around(c, Board)", "the cells that share a side or a corner with c"},
    {"placements(Piece, ..., Board)", "every way to lay one of the pieces, turned or flipped"},
    {"rotations(Piece, ..., Board)", "the placements with no flips"},
    {"translations(Piece, ..., Board)", "the placements with no turns or flips"},
    {"initially P", "P holds at every start"},
    {"always P", "P holds in every reachable state"},
    {"never P", "P holds in no reachable state"},
    {"invariant E", "no move changes E"},
    {"decreases E", "every move lowers E"},
    {"increases E", "every move raises E"},
    {"nonincreasing E", "no move raises E"},
    {"nondecreasing E", "no move lowers E"},
    {"step P", "P, with primes, holds on every move"},
    {"terminates by E", "no play is endless; the measure is a hint"},
    {"finally P", "every play ends, and P holds where it does"},
    {"reachable P after K moves", "some play leads to P; with `after`, the shortest takes K moves"},
    {"exactly K states, exactly K plays", "a count of the reachable states, or of the plays"},
    {"line m(1), m(2) from P ends Q", "these moves are legal, and Q holds after them"},
    {"losing iff P", "the player to move loses exactly where P holds"},
    {"grundy E", "E is the Sprague-Grundy value of every state"},
    {"drawn from P", "neither player can force a win"},
    {"greatest E is K", "E reaches K and never passes it"},
    {"least E is K", "E reaches K and never goes below it"},
    {"longest play is K moves", "some play has K moves, and none has more"},
    {"eventually P", "every play passes through P"},
    {"unbounded E", "E takes ever greater values"},
    {"value is K", "the payoff under best play"},
    {"isomorphic to \"other.pgd\" by v = E", "the map is a bijection that keeps starts, moves and outcomes"},
};

}  // namespace

std::string help_for(const std::string& word) {
  for (const auto& [written, meaning] : kWords) {
    if (written.substr(0, written.find_first_of("(, ")) == word)
      return fmt::format("`{}`: {}", written, meaning);
  }
  return "";
}

}  // namespace pagoda::lsp
