/* Small random teams, as the text that a user would write. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct RandomTeam {
    GString *model, *formula;
} RandomTeam;

RandomTeam random_team(guint32 seed, bool has_robots);
/* On a larger map, with shared stops, and robots that keep some distance. */
RandomTeam random_group(guint32 seed, bool has_robots);
void random_team_clear(RandomTeam *team);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RandomTeam, random_team_clear)
