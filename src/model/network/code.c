/* Integers are computed in 64 bits, and divide as in C. */
#include "model/network/code.h"

enum { MOST_TURNS = 1000000 };

static int64_t fail(const Code *code, CodeRun *run, const char *what) {
    if (!run->fault.what) run->fault = (Fault){code->at, what};
    return 0;
}

static size_t element(const Code *read, CodeRun *run) {
    const int64_t index = read->a ? code_value(read->a, run) : 0;
    return index >= 0 && index < read->variable->size ? index
                                                      : fail(read, run, "this index is out of bounds");
}

static int64_t *cell(const NetVariable *variable, size_t index, const CodeRun *run) {
    return (variable->is_local ? run->locals : run->values) + variable->slot + index;
}

static int64_t calculate(const Code *term, int64_t a, int64_t b, CodeRun *run) {
    int64_t result = 0;
    bool overflows = false;
    switch (term->op) {
    case CODE_EQ: return a == b;
    case CODE_NE: return a != b;
    case CODE_LT: return a < b;
    case CODE_LE: return a <= b;
    case CODE_GT: return a > b;
    case CODE_GE: return a >= b;
    case CODE_ADD: overflows = __builtin_add_overflow(a, b, &result); break;
    case CODE_SUB: overflows = __builtin_sub_overflow(a, b, &result); break;
    case CODE_MUL: overflows = __builtin_mul_overflow(a, b, &result); break;
    default:
        if (b == 0) return fail(term, run, "this divides by zero");
        result = term->op == CODE_DIV ? a / b : a % b;
    }
    return overflows || result == INT64_MIN ? fail(term, run, "this overflows 64 bits") : result;
}

int64_t code_value(const Code *term, CodeRun *run) {
    switch (term->op) {
    case CODE_NUMBER: return term->number;
    case CODE_READ: {
        const size_t index = element(term, run);
        return term->variable->is_written ? *cell(term->variable, index, run) : term->variable->initial;
    }
    case CODE_NOT: return !code_value(term->a, run);
    case CODE_AND: return code_value(term->a, run) && code_value(term->b, run);
    case CODE_CHAIN: {
        const int64_t low = code_value(term->a->a, run), middle = code_value(term->a->b, run);
        return calculate(term->a, low, middle, run) &&
               calculate(term->b, middle, code_value(term->b->b, run), run);
    }
    case CODE_CHOOSE: return code_value(code_value(term->a, run) ? term->b : term->c, run);
    default: {
        const int64_t a = code_value(term->a, run);
        return calculate(term, a, code_value(term->b, run), run);
    }
    }
}

bool code_holds(const Code *guard, CodeRun *run) { return !guard || code_value(guard, run); }

static void assign(const Code *statement, CodeRun *run) {
    const NetVariable *variable = statement->a->variable;
    const size_t index = element(statement->a, run);
    const int64_t value = code_value(statement->b, run);
    if (variable->is_clock && value < 0) fail(statement, run, "this sets a clock below zero");
    if (!variable->is_clock && !variable->is_local && (value < variable->min || value > variable->max))
        run->out_of_range = true;
    *cell(variable, index, run) = variable->is_clock ? MIN(value, variable->max) : value;
}

static void execute_one(const Code *statement, CodeRun *run) {
    switch (statement->op) {
    case CODE_ASSIGN: assign(statement, run); break;
    case CODE_LOCAL: {
        const int64_t value = statement->a ? code_value(statement->a, run) : 0;
        for (size_t i = 0; i < statement->variable->size; i++) *cell(statement->variable, i, run) = value;
        break;
    }
    case CODE_IF: code_execute(code_value(statement->a, run) ? statement->b : statement->c, run); break;
    case CODE_WHILE:
        while (!code_stopped(run) && code_value(statement->a, run)) {
            if (++run->turns > MOST_TURNS) fail(statement, run, "this loop turns more than a million times");
            code_execute(statement->b, run);
        }
        break;
    default: break;
    }
}

void code_execute(const Code *statements, CodeRun *run) {
    for (; statements && !code_stopped(run); statements = statements->next) execute_one(statements, run);
}
