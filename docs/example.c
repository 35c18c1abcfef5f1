/* Prints the cells of the earliest plan that reaches a region of a grid.
 *
 *     cc example.c $(pkg-config --cflags --libs hypertwtl) -o example
 *     ./example MODEL.yaml '[dock]^[0,100]'
 */
#include <hypertwtl.h>
#include <stdio.h>

int main(int count, char **arguments) {
    if (count != 3) return HYPERTWTL_BAD_INPUT;
    const char *const models[] = {arguments[1], NULL};
    const HypertwtlRequest request = {
        .command = HYPERTWTL_SYNTH, .models = models, .formula = arguments[2], .timeout = 60};

    HypertwtlJob *job = hypertwtl_new(&request);
    const HypertwtlStatus status = hypertwtl_solve(job);
    if (status == HYPERTWTL_HOLDS) {
        printf("done at step %ld:", hypertwtl_done(job));
        int x, y;
        for (size_t step = 0; hypertwtl_cell(job, "run", step, &x, &y); step++) printf(" %d,%d", x, y);
        printf("\n");
    } else {
        fputs(hypertwtl_error(job) ? hypertwtl_error(job) : hypertwtl_text(job), stderr);
    }
    hypertwtl_free(job);
    return (int)status;
}
