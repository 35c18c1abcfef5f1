#include "engine/invariant/image.h"

#include "expr/exact.h"

enum { LOOK_AHEAD = 3, DEEPEST = 2000, TEST_WORK = 8 };

/* Without changing the box; it looks only a few levels down. */
static Truth test(ImageSearch *search, const Box *box, const Condition *condition, int depth) {
    search->work += TEST_WORK;
    if (condition->kind == CONDITION_BOOLEAN) {
        const Setting setting = box_settings(box)[condition->i];
        return setting == SET_FREE ? TRUTH_UNKNOWN : setting == condition->j ? TRUTH_TRUE : TRUTH_FALSE;
    }
    if (condition->kind == CONDITION_BOUND) {
        if (*box_bound(box, condition->i, condition->j) <= condition->bound) return TRUTH_TRUE;
        return *box_bound(box, condition->j, condition->i) <= bound_negated(condition->bound) ? TRUTH_FALSE
                                                                                              : TRUTH_UNKNOWN;
    }
    if (!depth) return TRUTH_UNKNOWN;
    const Truth decisive = condition->kind == CONDITION_ANY ? TRUTH_TRUE : TRUTH_FALSE;
    Truth truth = condition->kind == CONDITION_ANY ? TRUTH_FALSE : TRUTH_TRUE;
    for (size_t i = 0; i < condition->count && truth != decisive; i++) {
        const Truth part = test(search, box, condition->parts[i], depth - 1);
        if (part == decisive || part == TRUTH_UNKNOWN) truth = part;
    }
    return truth;
}

/* Applies what needs no choice, and stacks the choices with the first on top. False if nothing is left. */
static bool impose(ImageSearch *search, Box *box, const Condition *condition, GPtrArray *choices) {
    search->work += TEST_WORK;
    if (condition->kind == CONDITION_ANY) g_ptr_array_add(choices, (void *)condition);
    if (condition->kind == CONDITION_BOOLEAN) {
        uint8_t *setting = &box_settings(box)[condition->i];
        if (*setting == SET_FREE) *setting = condition->j;
        return *setting == condition->j;
    }
    if (condition->kind == CONDITION_BOUND) {
        search->work += 4 * box->numbers;
        return box_constrain(box, condition->i, condition->j, condition->bound);
    }
    for (size_t i = condition->kind == CONDITION_ALL ? condition->count : 0; i-- > 0;)
        if (search->work > search->most_work || !impose(search, box, condition->parts[i], choices))
            return false;
    return true;
}

static bool choose(ImageSearch *search, Box *box, GPtrArray *choices, int depth);

static bool try_each(ImageSearch *search, const Box *box, const GPtrArray *options, GPtrArray *choices,
                     int depth) {
    for (size_t i = 0; i < options->len; i++) {
        g_autofree Box *copy = g_memdup2(box, box_bytes(box));
        g_autoptr(GPtrArray) rest = g_ptr_array_copy(choices, NULL, NULL);
        search->work += box->numbers * box->numbers / 4 + choices->len + 100;
        if (impose(search, copy, options->pdata[i], rest) && !choose(search, copy, rest, depth + 1))
            return false;
    }
    return search->work <= search->most_work;
}

static bool choose(ImageSearch *search, Box *box, GPtrArray *choices, int depth) {
    if (depth > DEEPEST) search->work = search->most_work + 1;
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    while (search->work <= search->most_work && !budget_stopped(search->budget)) {
        if (!choices->len) return search->found(search->context, box);
        const Condition *choice = g_ptr_array_steal_index(choices, choices->len - 1);
        g_ptr_array_set_size(options, 0);
        Truth truth = TRUTH_FALSE;
        for (size_t i = 0; i < choice->count && truth != TRUTH_TRUE; i++)
            if ((truth = test(search, box, choice->parts[i], LOOK_AHEAD)) == TRUTH_UNKNOWN)
                g_ptr_array_add(options, (void *)choice->parts[i]);
        if (truth == TRUTH_TRUE) continue;
        if (options->len != 1) return try_each(search, box, options, choices, depth);
        if (!impose(search, box, options->pdata[0], choices)) return search->work <= search->most_work;
    }
    return false;
}

bool image_search(ImageSearch *search, Box *box, const Condition *condition) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    return impose(search, box, condition, choices) ? choose(search, box, choices, 0)
                                                   : search->work <= search->most_work;
}
