/* Text with coloured verdicts. */
#pragma once

#include "problem/result.h"
#include <stdio.h>

void text_verdict(GString *out, Verdict verdict, bool capital);
/* Every control character but the line feed becomes a space. */
void text_write(const GString *text, bool colour, FILE *out);
