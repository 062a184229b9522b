#pragma once

#include <optional>

#include "encode/collections.hpp"

// The orders in which a measure falls. docs/termination.md says why none has an endless descent.
namespace pagoda::rules {

// An amount stands for itself times or divided by this, so that it need be right only up to a factor.
inline constexpr long kLeeway = 1024;

// How values are compared. No term in it changes in the course of a play.
struct Order {
  logic::Terms floors = {logic::integer(0)};  // a number falls only from above one of them
  logic::Terms steps = {};                    // a real falls by the size of one of them that is not 0
  bool is_finite = false;                     // only finitely many values occur, so neither is needed
  bool from_end = false;                      // the last place of a sequence counts most
  bool least_first = false;                   // the size of a bag counts most, and then its least items

  logic::Term is_above_floor(const logic::Term& number) const;
  logic::Term is_lower(const logic::Term& after, const logic::Term& before) const;
};

// A bag or a sequence, as numbers in numbered slots.
struct Slots {
  bool is_bag = false;
  logic::Term size = {};   // null for a bag gathered from a board
  logic::Terms slot = {};  // the variables that number a slot, which the next two read; one for a sequence
  logic::Term is_live = {};
  logic::Term item = {};
};

struct Change {
  logic::Term falls;
  logic::Term does_not_rise;  // it need not hold where `falls` does
};

Change change_of(const Order& order, const logic::Term& before, const logic::Term& after);
Change change_of(const Order& order, const Slots& before, const Slots& after);

}  // namespace pagoda::rules
