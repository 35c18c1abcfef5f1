/* Z3 reasons poorly about remainders by a variable. These linear truths about them settle the common cases.
 */
#pragma once

#include <z3.h>

/* For any two remainders a mod d and b mod d among the solver's assertions, with d > 0, it asserts: they are
 * equal if a and b lie d apart, and they differ if a and b differ by less. */
void remainders_relate(Z3_context z3, Z3_solver solver);
