/* A circular assume-guarantee proof: lemmas about single components, and a goal that follows from them.
 *
 * Each lemma is checked on its own component alone, with the lemmas that it relies on in place of the other
 * components. Lemmas of an earlier kind may be assumed outright. Automata may rely on each other in a circle,
 * and so may `always` formulas (McMillan's rule), but only on what happened *before* the step in question. So
 * no lemma can be the first to fail. */
#pragma once

#include "engine/product/inquiry.h"

typedef enum LemmaKind {
    LEMMA_AUTOMATON, /* every finite run shows a trace of `automaton` */
    LEMMA_INITIALLY, /* every fair run satisfies `claim` */
    LEMMA_ALWAYS,    /* every fair run satisfies `claim` at each position */
    LEMMA_GOAL,      /* the inquiry's question */
} LemmaKind;

typedef struct Lemma {
    LemmaKind kind;
    uint32_t component;
    bool is_given, is_proved;
    GPtrArray *relies; /* on these Lemmas */

    Lts *automaton; /* deterministic, from state 0, over actions of the component */

    const Temporal *formula; /* read on the component's own visible events */
    Nnf claim;               /* the same, or its operand, on the network's */

    /* A learned formula owns its text, and remembers what it was learned for. */
    TemporalSpec *spec;
    Schedule *excluded;
    uint32_t within, rung;
} Lemma;

#define PROOF_UNLIMITED UINT64_MAX

typedef struct Proof {
    Inquiry *inquiry;
    EventLogic *logic;
    Lts *others; /* one state with every action that the question sees: stands for the absent components */
    GPtrArray *lemmas;
    Lemma *goal;
    /* What the checks of learned automata that rely on others may still spend, in states times parts; or
     * PROOF_UNLIMITED. The check that uses it up is broken off. */
    uint64_t allowance;
    uint32_t largest; /* states of any one check */
} Proof;

Proof *proof_new(Inquiry *inquiry);
void proof_free(Proof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proof, proof_free)

/* Takes the automaton. */
Lemma *proof_add_automaton(Proof *proof, uint32_t component, Lts *automaton);
Lemma *proof_add_formula(Proof *proof, uint32_t component, const Temporal *formula);
/* Takes the automaton. The lemma and those that rely on it are no longer proved. */
void proof_replace_automaton(Proof *proof, Lemma *lemma, Lts *automaton);
/* Frees the lemma. Those that relied on it are no longer proved. */
void proof_remove(Proof *proof, Lemma *lemma);

/* A schedule that breaks the lemma and that no other lemma rules out, or NULL if it is proved or the check
 * was broken off. Makes the lemma rely on others only as it needs them. */
Schedule *proof_attempt(Proof *proof, Lemma *lemma);
/* Drops reliances that a finished proof can do without, as far as that is cheap. */
void proof_trim(Proof *proof);
/* The goal, then the given lemmas and whatever these rely on. The caller frees the array. */
GPtrArray *proof_needed(const Proof *proof);
/* Checks each of `lemmas` anew, on the components as their files define them. */
bool proof_confirm(Proof *proof, const GPtrArray *lemmas);

/* The shortest part of `schedule`, projected on its alphabet, that the deterministic `automaton` cannot
 * follow; or NULL. */
Schedule *proof_refusal(Lts *automaton, const Schedule *schedule, Budget *budget);
/* What the other lemmas may be assumed of: all of `broken`, but for an automaton not its last action. */
Schedule *proof_past(const Lemma *lemma, const Schedule *broken);

/* Adds the lemmas to the result, as evidence and as a diagram. */
void proof_describe(const Proof *proof, const GPtrArray *lemmas);
/* Appends the names of the actions, with the loop in brackets. */
void proof_print_schedule(const Network *network, const Schedule *schedule, GString *out);
