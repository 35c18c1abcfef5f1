/* A system whose counterexample is a million steps long: it keeps every prover busy in Z3. */
#pragma once

#define FAR_SYSTEM                                                                                           \
    "(define-state-type S ((x Int) (y Int)) ((d Int)))\n"                                                    \
    "(define-transition-system T S (and (= x 0) (= y 0))\n"                                                  \
    "  (and (<= 1 input.d) (<= input.d 2) (= next.x (+ state.x input.d)) (= next.y (+ state.y state.x))))\n" \
    "(query T (< y 1000000000000))\n"
