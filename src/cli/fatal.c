#include "cli/fatal.h"

#include "report/report.h"
#include <poll.h>
#include <unistd.h>

static atomic_bool owes_document;

void json_document_expect(void) { owes_document = true; }

bool json_document_claim(void) { return atomic_exchange(&owes_document, false); }

static void write_if_ready(int descriptor, const char *text, size_t size, int length) {
    if (poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, 0) <= 0) return;
    G_GNUC_UNUSED const ssize_t written = write(descriptor, text, MIN((size_t)length, size - 1));
}

void fatal_exit(int status, const char *message, const char *detail) {
    char text[1024];
    write_if_ready(STDERR_FILENO, text, sizeof text,
                   snprintf(text, sizeof text, "hypertwtl: error: %s%s%s\n", message, detail ? ": " : "",
                            detail ? detail : ""));
    if (json_document_claim())
        write_if_ready(STDOUT_FILENO, text, sizeof text,
                       snprintf(text, sizeof text, "{\"format\": %d, \"error\": {\"message\": \"%s\"}}\n",
                                RESULT_FORMAT, message));
    _exit(status);
}
